//! `cachelab inspect`.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::json;

use super::args::InspectArguments;
use super::console::Console;
use super::outputs::Outputs;
use super::status::Status;
use crate::error::{Error, Result};
use crate::inspect::Inspection;
use crate::report::{csv, html};
use crate::runner::output_name;
use crate::scenario::{trace_config, words};
use crate::workload::trace::Format;

pub fn inspect(arguments: &InspectArguments, console: &Console) -> Result<Status> {
    let config = trace_config(&settings(arguments)?);
    let inspection =
        config.and_then(|config| crate::inspect::inspect(&config)).map_err(|error| {
            error.extend_help(
                "here, settings are flags, as in `--format csv --columns key=2,time=1`",
            )
        })?;
    describe(&inspection).lines().for_each(|line| console.say(line));
    let Some(folder) = &arguments.out else { return Ok(Status::Fine) };

    let dialect = arguments.dialect.csv();
    let outputs = Outputs::new(folder, dialect, std::slice::from_ref(&arguments.trace));
    let title = arguments.trace.file_name().unwrap_or_default().to_string_lossy();
    let name = output_name(Path::new(title.trim_end_matches(".gz").trim_end_matches(".zst")));
    let table_name = format!("{name}.lru.csv");
    let Inspection { facts, curve, .. } = &inspection;
    let table = outputs.write(&table_name, |out| csv::write(curve, dialect, out))?;
    let page = outputs.write(&format!("{name}.lru.html"), |out| {
        html::write_curve(&title, facts, curve, &table_name, out)
    })?;
    console.say("");
    console.say(&format!("Wrote {} and {}", table.display(), page.display()));
    Ok(Status::Fine)
}

/// The flags as `[workload]` settings, so that they are checked as a scenario's are.
fn settings(arguments: &InspectArguments) -> Result<Vec<String>> {
    let trace = &arguments.trace;
    trace
        .metadata()
        .map_err(|cause| Error::new(format!("cannot read the trace: {cause}")).in_file(trace))?;
    if arguments.format.is_none() && Format::of_path(trace).is_none() {
        let error = Error::new("the file's extension does not tell its format").in_file(trace);
        return Err(
            error.help(format!("add `--format` with one of: {}", words::<Format>().join(", ")))
        );
    }
    let header =
        arguments.header.or(arguments.no_header.then_some(false)).map(|header| header.to_string());
    let plain = [
        ("path", &Some(json!(trace.to_string_lossy()).to_string())),
        ("format", &arguments.format),
        ("header", &header),
        ("time_unit", &arguments.time_unit),
        ("read_rate", &arguments.read_rate),
        ("refill_window", &arguments.refill_window),
    ];
    let mut settings: Vec<_> = plain
        .into_iter()
        .filter_map(|(name, value)| Some(format!("{name}={}", value.as_ref()?)))
        .collect();
    settings.extend(arguments.columns.iter().map(|column| format!("columns.{}", column.trim())));
    let mut words: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for op in &arguments.ops {
        let unpaired = || {
            Error::new(format!(
                "expected `read=WORD`, `write=WORD` or `delete=WORD` in `--ops`, found `{op}`"
            ))
        };
        let (meaning, word) = op.split_once('=').ok_or_else(unpaired)?;
        words.entry(meaning.trim()).or_default().push(word);
    }
    settings.extend(
        words.into_iter().map(|(meaning, words)| format!("ops.{meaning}={}", json!(words))),
    );
    Ok(settings)
}

fn describe(Inspection { facts, notes, trace_block, zipf_block, .. }: &Inspection) -> String {
    let width = facts.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
    let mut text: String =
        facts.iter().map(|(label, fact)| format!("{label:<width$}  {fact}\n")).collect();
    text.extend(notes.iter().map(|note| format!("{note}\n")));
    text += &format!(
        "\n# To replay it, paste this into a scenario in the current folder:\n{trace_block}"
    );
    text.extend(
        zipf_block.iter().map(|block| format!("\n# Or generate requests like it:\n{block}")),
    );
    text
}
