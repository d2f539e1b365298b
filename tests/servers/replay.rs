//! Simulates a trace.

use std::path::Path;

use cachelab::{Outcome, Scenario};

pub struct Replay(Outcome);

impl Replay {
    /// `settings` are lines of a scenario file, with dotted keys. The file is left beside `trace`,
    /// with the extension `toml`.
    pub fn of(trace: &Path, settings: &str) -> Self {
        let (path, name) = (trace.with_extension("toml"), trace.file_name().unwrap());
        let text = format!("workload.kind = 'trace'\nworkload.path = {name:?}\n{settings}");
        std::fs::write(&path, &text).unwrap();
        let scenario = Scenario::parse(&path, &text).unwrap_or_else(|error| panic!("{error}"));
        Self(scenario.run().unwrap_or_else(|error| panic!("{error}")))
    }

    pub fn metric(&self, name: &str) -> f64 {
        let column = self.0.table().column(name).unwrap_or_else(|| panic!("no column {name}"));
        column.cell(0).number().unwrap_or_else(|| panic!("{name} is empty"))
    }
}
