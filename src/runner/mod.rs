//! Runs a scenario: its runs in parallel, then its tables and its expectations.

mod caveats;
mod close_calls;
mod execute;
mod intervals;
mod measure;
mod parallel;
mod progress;
mod search;
mod size;
mod stale_spells;
mod step_cells;
mod tabulate;
mod verdicts;

use std::ops::ControlFlow;
use std::path::Path;

pub use size::Size;

use crate::error::Result;
use crate::scenario::{Point, Scenario};
use crate::table::Outcome;
use close_calls::Evidence;
use measure::Measurer;
use progress::{Advance, Progress};
use tabulate::tabulate;

/// The name that the output files of the scenario at `path` take.
pub fn output_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

impl Scenario {
    /// Runs every row. With the feature `threads`, rows run in parallel on the current `rayon` thread
    /// pool. The results are the same with any number of threads.
    pub fn run(&self) -> Result<Outcome> {
        self.run_with_progress(|_| ControlFlow::Continue(()))
    }

    /// As [`Self::run`], and tells `progress` now and then what share of the work is done. The share
    /// never falls, and ends at 1. Returning [`ControlFlow::Break`] ends the run with an error that
    /// [`is_cancelled`](crate::Error::is_cancelled). The calls come between blocks of requests, so
    /// a walk-through, or a run of very few requests, is told only of its end.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let text = "workload = { kind = 'zipf', keys = 1e6, reads = 1e12 }";
    /// let scenario = cachelab::Scenario::parse("endless.toml", text)?;
    /// let stopped = scenario.run_with_progress(|_| ControlFlow::Break(()));
    /// assert!(stopped.is_err_and(|error| error.is_cancelled()));
    /// # Ok::<(), cachelab::Error>(())
    /// ```
    pub fn run_with_progress(
        &self,
        mut progress: impl FnMut(f64) -> ControlFlow<()> + Send,
    ) -> Result<Outcome> {
        let progress = Progress::new(&mut progress);
        let outcome = self.outcome(&|share| progress.advance(share));
        // A search may need fewer runs than were planned for it.
        let outcome = outcome.and_then(|outcome| progress.advance(1.0).map(|()| outcome));
        outcome.map_err(|error| error.in_file(&self.source.path))
    }

    fn outcome(&self, progress: Advance) -> Result<Outcome> {
        let mut measurer = Measurer::new(self, progress);
        let mut verdicts = Vec::new();
        let mut rows = match self.grid.search.as_ref().zip(self.plan.such_that.as_ref()) {
            Some((search, such_that)) => {
                let (rows, verdict) = search::run(&mut measurer, search, such_that)?;
                verdicts.push(verdict);
                rows
            }
            None => {
                let points: Vec<_> =
                    (0..self.grid.rows()).map(|row| Point { row, searched: None }).collect();
                measurer.measure(&points, 1.0)?.into_iter().map(Some).collect()
            }
        };
        rows.iter()
            .flatten()
            .flat_map(|row| &row.caveats)
            .for_each(|&note| measurer.note(note.into()));
        let table = tabulate(self, &mut rows, false)?;
        let timeline =
            self.plan.timeline.is_some().then(|| tabulate(self, &mut rows, true)).transpose()?;
        let found_nothing = rows.iter().any(Option::is_none);
        for check in &self.plan.checks {
            let tabulated = timeline.as_ref().filter(|_| check.on_timeline).unwrap_or(&table);
            let evidence =
                Evidence { scenario: self, tabulated, runs: &rows, is_timeline: check.on_timeline };
            let verdict = verdicts::judge(check, evidence);
            // A `--set` or a fruitless search may rightly take an expectation's rows away.
            if verdict.checked_rows == 0 && self.grid.overrides.is_empty() && !found_nothing {
                return Err(check.matches_no_row());
            }
            verdicts.push(verdict);
        }
        let written = self.builder.steps.iter().flat_map(|steps| &steps.0);
        let steps = rows.iter().flatten().flat_map(|row| written.clone().zip(&row.steps));
        Ok(Outcome {
            name: output_name(&self.source.path),
            title: self.title.clone(),
            description: self.description.clone(),
            source: self.source.text.clone(),
            overrides: self.grid.overrides.iter().map(|set| set.text.clone()).collect(),
            table: table.table,
            timeline: timeline.map(|timeline| timeline.table),
            verdicts,
            notes: measurer.notes,
            charts: self.plan.charts.clone(),
            steps: steps
                .map(|(written, (_, record))| step_cells::summary(written, record))
                .collect(),
            checked_columns: self.plan.checked_columns(),
            incidents: self.survey.incidents.clone(),
            runs: measurer.runs,
            requests: measurer.requests,
        })
    }
}
