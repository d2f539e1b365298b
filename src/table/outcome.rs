//! Everything that running one scenario yields.

use std::ops::Range;

use super::Table;

/// The results of one scenario.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The scenario file's name without `.toml`, which its output files take.
    pub(crate) name: String,
    pub(crate) title: Option<String>,
    pub(crate) description: Option<String>,
    /// The scenario file's text.
    pub(crate) source: String,
    /// Each `--set`, as `KEY=VALUE`.
    pub(crate) overrides: Vec<String>,
    /// A row per sweep point and case or, in a walk-through, per step of each.
    pub(crate) table: Table,
    /// For each row of `table` in turn, a row per window.
    pub(crate) timeline: Option<Table>,
    pub(crate) verdicts: Vec<Verdict>,
    /// Sentences about the input, such as how many lines of a log were set aside.
    pub(crate) notes: Vec<String>,
    /// The `[[chart]]` tables. With none, the charts choose themselves.
    pub(crate) charts: Vec<ChartRequest>,
    /// The warm-ups and incidents of all rows, without repeats.
    pub(crate) incidents: Vec<Shading>,
    pub(crate) runs: u64,
    /// Simulated in all runs together, warm-up included.
    pub(crate) requests: u64,
}

impl Outcome {
    /// The table that `NAME.csv` holds.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The table that `NAME.timeline.csv` holds, if the scenario has a `[timeline]`.
    pub fn timeline(&self) -> Option<&Table> {
        self.timeline.as_ref()
    }

    /// Whether every expectation held, and every search found a value.
    pub fn passed(&self) -> bool {
        self.verdicts.iter().all(|verdict| verdict.failed_rows == 0)
    }
}

/// How one `[[expect]]`, one step's `expect`, or the `[search]` fared.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// What had to hold, and on which rows, such as `stale_ratio < 0.01 when cache.ttl <= 60`.
    pub claim: String,
    /// Where it stands, as `file:line:column`.
    pub place: String,
    /// 0 means skipped: `--set` left no row for it.
    pub checked_rows: usize,
    pub failed_rows: usize,
    /// The first few failures, each as `row 3 (cache.ttl = 60): stale_ratio = 0.02`.
    pub failures: Vec<String>,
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
    pub seconds: Range<f64>,
}

impl Shading {
    /// The label of the one that is no incident.
    pub const WARMUP: &str = "warm-up";
}
