//! Results that are known from outside the simulator: formulas, textbooks, and faults that real
//! caches have had.

#![allow(clippy::disallowed_methods, reason = "a formula's last digit does not matter here")]

mod bad_service;
mod distributions;
mod formulas;
mod intervals;
mod policies;
mod real_faults;
mod textbook;
mod warm_start;

use cachelab::{Loader, Outcome, Table};

fn run(scenario: &str) -> Outcome {
    run_with(Loader::new(), scenario)
}

/// Runs a scenario whose `workload.path` is `name`.
fn replay(name: &str, trace: &str, scenario: &str) -> Outcome {
    run_with(Loader::new().trace(name, trace.to_owned()), scenario)
}

fn run_with(loader: Loader, scenario: &str) -> Outcome {
    let parsed = loader.parse("known.toml", scenario);
    parsed.and_then(|scenario| scenario.run()).unwrap_or_else(|error| panic!("{error}"))
}

fn numbers(table: &Table, name: &str) -> Vec<f64> {
    let column = table.column(name).unwrap_or_else(|| panic!("no column {name}"));
    column.cells().map(|cell| cell.number().unwrap_or_else(|| panic!("{name} is empty"))).collect()
}

fn texts(table: &Table, name: &str) -> Vec<String> {
    table.column(name).unwrap().cells().map(|cell| cell.to_string()).collect()
}

/// A scenario with one row and at least ten repeats.
struct Estimates(Outcome);

impl Estimates {
    fn of(scenario: &str) -> Self {
        Self(run(&format!("repeats = 10\n{scenario}")))
    }

    fn mean(&self, name: &str) -> f64 {
        numbers(self.0.table(), name)[0]
    }

    #[track_caller]
    fn assert_is(&self, name: &str, truth: f64) {
        self.assert_is_about(name, truth, 0.0);
    }

    /// The tolerance is twice the 95% interval, which chance exceeds about once in 700 times,
    /// plus the share by which `truth` itself is only approximate. So that the test can fail, the
    /// interval must also be narrow.
    #[track_caller]
    fn assert_is_about(&self, name: &str, truth: f64, approximation: f64) {
        let (mean, interval) = (self.mean(name), self.mean(&format!("{name}_ci95")));
        let report = format!("{name} is {mean} ± {interval}, and should be {truth}");
        assert!((mean - truth).abs() <= 2.0 * interval + approximation * truth, "{report}");
        assert!(interval <= 0.02 * truth, "too vague: {report}");
    }
}

/// Each key's share of the requests.
fn zipf_shares(keys: u32, skew: f64) -> Vec<f64> {
    let weights = (1..=keys).map(|rank| f64::from(rank).powf(-skew));
    let total: f64 = weights.clone().sum();
    weights.map(|weight| weight / total).collect()
}
