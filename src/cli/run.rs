//! `cachelab run`.

use std::collections::HashSet;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Mutex;

use rayon::prelude::*;

use super::args::{OutputFormat, RunArguments};
use super::batch::{self, Member, inputs_of};
use super::console::Console;
use super::outputs::{Outputs, table_names};
use super::status::Status;
use crate::error::Result;
use crate::report::entry::BatchEntry;
use crate::report::{html, terminal, xlsx};
use crate::runner::output_name;
use crate::table::Outcome;
use crate::wording::printable;

struct Batch<'a> {
    outputs: Outputs,
    writes_csv: bool,
    console: &'a Console,
    size: usize,
    /// Of each scenario's main table, in lower case.
    table_names: HashSet<String>,
}

/// What came of each scenario. They finish in any order, and are shown in their own.
struct Finished {
    results: Vec<Option<(BatchEntry, Vec<PathBuf>)>>,
    shown: usize,
}

pub fn run(arguments: &RunArguments, console: &Console) -> Result<Status> {
    let members = batch::load(&arguments.selection, console)?;
    // Faults in the files show at once, not after the scenarios before them have run.
    members
        .iter()
        .filter_map(|member| member.scenario.as_ref().err())
        .for_each(|error| console.error(error));
    let wants = |format| arguments.format.contains(&format);
    let outputs = Outputs::new(&arguments.out, arguments.dialect.csv(), &inputs_of(&members));
    let table_names = members.iter().map(|it| table_names(&it.path)[0].to_lowercase()).collect();
    let batch = Batch {
        outputs,
        writes_csv: wants(OutputFormat::Csv),
        console,
        size: members.len(),
        table_names,
    };

    let finished =
        Mutex::new(Finished { results: members.iter().map(|_| None).collect(), shown: 0 });
    members.par_iter().enumerate().with_max_len(1).for_each(|(index, member)| {
        let result = batch.run(member);
        let mut finished = finished.lock().expect("no holder of the lock panics");
        finished.results[index] = Some(result);
        while let Some(Some((entry, _))) = finished.results.get(finished.shown) {
            batch.show(entry, &members[finished.shown]);
            finished.shown += 1;
        }
    });
    console.end_progress();
    let results = finished.into_inner().expect("no holder of the lock panics").results;
    let (entries, written): (Vec<BatchEntry>, Vec<Vec<PathBuf>>) =
        results.into_iter().flatten().unzip();
    let mut written = written.concat();

    let mut status = entries.iter().map(status_of).max().unwrap_or(Status::Fine);
    let any_ran = entries.iter().any(|entry| matches!(entry, BatchEntry::Ran(_)));
    let any_old = entries.iter().any(
        |entry| matches!(entry, BatchEntry::Failed { old_tables, .. } if !old_tables.is_empty()),
    );
    let reports = [(OutputFormat::Html, "index.html"), (OutputFormat::Xlsx, "results.xlsx")];
    // A mistyped path is no run, and must not cost the last one's reports.
    for (format, name) in reports.into_iter().filter(|_| members.iter().any(|it| it.path.exists()))
    {
        let write = |out: &mut dyn Write| match format {
            OutputFormat::Html => html::write(&entries, batch.writes_csv, out),
            _ => xlsx::write(&entries, out),
        };
        // Where nothing ran, a report is written only to say so in the place of earlier results.
        let is_due = wants(format) && (any_ran || any_old || batch.outputs.earlier(name).is_some());
        let done = match is_due {
            true => batch.outputs.write(name, write).map(|path| written.push(path)),
            false => batch.clear_away(name),
        };
        if let Err(error) = done {
            console.error(&error);
            status = Status::Unusable;
        }
    }
    if console.quiet {
        for warning in entries.iter().filter_map(BatchEntry::old_tables_warning) {
            console.complain(&format!("warning: {}\n", printable(&warning)));
        }
    }
    console.print(&terminal::summary(&entries, &written, console.style()));
    Ok(status)
}

fn status_of(entry: &BatchEntry) -> Status {
    match entry {
        BatchEntry::Ran(outcome) if outcome.passed() => Status::Fine,
        BatchEntry::Ran(_) => Status::ExpectationFailed,
        BatchEntry::Failed { .. } => Status::Unusable,
    }
}

impl Batch<'_> {
    fn run(&self, member: &Member) -> (BatchEntry, Vec<PathBuf>) {
        match self.run_and_write(member) {
            Ok((outcome, written)) => (BatchEntry::Ran(outcome), written),
            Err(error) => {
                let old_tables = self.outputs.old_tables(&member.path);
                (
                    BatchEntry::Failed { name: output_name(&member.path), error, old_tables },
                    Vec::new(),
                )
            }
        }
    }

    fn run_and_write(
        &self,
        Member { path, scenario, .. }: &Member,
    ) -> Result<(Outcome, Vec<PathBuf>)> {
        let scenario = scenario.as_ref().map_err(Clone::clone)?;
        let [table_name, timeline_name] = table_names(path);
        if self.writes_csv {
            // Better to refuse before a long run than after it.
            self.outputs.path(&table_name).map_err(|error| error.in_file(path))?;
        }
        let mut shown = 0.0;
        let mut outcome = scenario.run_with_progress(|done| {
            self.console.advance((done - std::mem::replace(&mut shown, done)) / self.size as f64);
            ControlFlow::Continue(())
        })?;
        let mut written = Vec::new();
        if self.writes_csv {
            written = self.outputs.write_tables(path, &outcome)?;
            // A scenario named `NAME.timeline` has a table of that name.
            if outcome.timeline.is_none()
                && !self.table_names.contains(&timeline_name.to_lowercase())
            {
                self.clear_away(&timeline_name)?;
            }
        }
        let is_written = |name: &String| written.iter().any(|path| path.ends_with(name));
        let left = self.outputs.old_tables(path).into_iter().filter(|name| !is_written(name));
        outcome.notes.extend(left.map(|name| format!("{name} is not from this run.")));
        Ok((outcome, written))
    }

    fn clear_away(&self, name: &str) -> Result<()> {
        self.outputs.clear_away(name).map(|done| done.iter().for_each(|it| self.console.note(it)))
    }

    fn show(&self, entry: &BatchEntry, member: &Member) {
        match entry {
            BatchEntry::Ran(outcome) => {
                if !self.console.quiet {
                    self.console.print(&(terminal::outcome(outcome, self.console.style()) + "\n"));
                }
                self.console.complain(&terminal::failures(outcome, self.console.error_style()));
            }
            BatchEntry::Failed { error, .. } if member.scenario.is_ok() => {
                self.console.error(error)
            }
            BatchEntry::Failed { .. } => {}
        }
    }
}
