//! Everything that running one scenario yields.

use std::ops::Range;

use serde::Serialize;

use super::sheet::Table;
use super::steps::StepSummary;
use super::verdict::Verdict;

/// The results of one scenario. With serde, it can be written as JSON or in any other format.
/// A table is then a list of columns, each with its `name`, `unit`, `meaning` and `cells`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Outcome {
    /// The scenario file's name without `.toml`, which its output files take.
    pub(crate) name: String,
    pub(crate) title: Option<String>,
    pub(crate) description: Option<String>,
    /// The scenario file's text.
    #[serde(skip)]
    pub(crate) source: String,
    /// Each `--set`, as `KEY=VALUE`.
    pub(crate) overrides: Vec<String>,
    /// A row per sweep point and case or, in a walk-through, per step of each.
    pub(crate) table: Table,
    /// For each row of `table` in turn, a row per window.
    pub(crate) timeline: Option<Table>,
    pub(crate) verdicts: Vec<Verdict>,
    pub(crate) notes: Vec<String>,
    /// The `[[chart]]` tables. With none, the charts choose themselves.
    #[serde(skip)]
    pub(crate) charts: Vec<ChartRequest>,
    /// In a walk-through, one for each row of `table`.
    #[serde(skip)]
    pub(crate) steps: Vec<StepSummary>,
    /// The names of the columns that an expectation or the search is about.
    #[serde(skip)]
    pub(crate) checked_columns: Vec<String>,
    /// The warm-ups and incidents of all rows, without repeats.
    #[serde(skip)]
    pub(crate) incidents: Vec<Shading>,
    pub(crate) runs: u64,
    /// Simulated in all runs together, warm-up included.
    pub(crate) requests: u64,
}

impl Outcome {
    /// The scenario's `title`.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// The scenario's `description`.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// The table that `NAME.csv` holds.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The table that `NAME.timeline.csv` holds, if the scenario has a `[timeline]`.
    pub fn timeline(&self) -> Option<&Table> {
        self.timeline.as_ref()
    }

    /// Sentences that a reader of the tables should know, such as how many lines of a log were set
    /// aside.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// How the search, each step's `expect` and each `[[expect]]` fared, in that order.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// Whether every expectation held, and every search found a value. With `repeats` this follows
    /// the means, even where one is [too close to call](Verdict::close_rows).
    pub fn passed(&self) -> bool {
        self.verdicts.iter().all(|verdict| verdict.failed_rows == 0)
    }
}

/// One `[[chart]]`. Every name is a column of the table that it draws.
#[derive(Clone, Debug, Default)]
pub struct ChartRequest {
    pub title: Option<String>,
    pub on_timeline: bool,
    pub x: Option<String>,
    /// At least one.
    pub y: Vec<String>,
    pub series: Option<String>,
}

/// A stretch of time to mark in a timeline's chart. It is empty for an instant restart.
#[derive(Clone, Debug, PartialEq)]
pub struct Shading {
    pub label: String,
    pub is_warmup: bool,
    pub seconds: Range<f64>,
}
