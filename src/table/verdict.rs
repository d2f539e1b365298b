//! How one expectation fared.

use serde::Serialize;

use crate::error::Position;

const LISTED_ROWS: usize = 5;

/// How one `[[expect]]`, one step's `expect`, or the `[search]` fared.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// What had to hold, and on which rows, such as `stale_ratio < 0.01 when cache.ttl <= 60`.
    pub claim: String,
    /// Where it stands in the scenario.
    pub position: Position,
    /// How many rows it was checked on. It was skipped if an override left it none.
    pub checked_rows: usize,
    /// On how many of those it did not hold.
    pub failed_rows: usize,
    /// The first few failures, each as `row 3 (cache.ttl = 60): stale_ratio = 0.02`.
    pub failures: Vec<String>,
    /// On how many rows it was too close to call: the 95% intervals of the `repeats` take in values
    /// at which it holds, and values at which it fails. More repeats or a longer run narrow them.
    pub close_rows: usize,
    /// How many of those are also among `failed_rows`, since it did not hold on the means.
    pub close_failures: usize,
    /// The first few close calls, each as
    /// `row 3: stale_ratio = 0.0094 ± 0.0008; holds on the mean, but too close to call`.
    pub close_calls: Vec<String>,
}

impl Verdict {
    /// Whether chance could have decided the whole verdict: some row is a close call, and no row
    /// clearly failed.
    pub fn is_too_close_to_call(&self) -> bool {
        self.close_rows > 0 && self.close_failures == self.failed_rows
    }

    pub(crate) fn record_failure(&mut self, line: impl FnOnce() -> String) {
        self.failed_rows += 1;
        self.failures.extend((self.failed_rows <= LISTED_ROWS).then(line));
    }

    pub(crate) fn record_close_call(&mut self, line: impl FnOnce() -> String) {
        self.close_rows += 1;
        self.close_calls.extend((self.close_rows <= LISTED_ROWS).then(line));
    }
}
