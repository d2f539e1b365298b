//! Turns one row's settings into a typed run, and refuses those that do not fit together.

mod design;
mod draws;
mod generated;
mod incidents;
mod measurement;
mod run;
mod start;
mod steps;
pub mod trace;
mod trace_files;

pub use run::{Requests, Run, Wanted};
pub use start::check_entries;
pub use steps::{Steps, WrittenStep};
pub use trace_files::{Supplied, TraceFiles};

use super::row_settings::RowSettings;
use crate::error::Result;

pub struct Builder {
    pub steps: Option<Steps>,
    pub traces: TraceFiles,
}

impl Builder {
    pub fn build(&self, row: &RowSettings, wanted: &Wanted) -> Result<Run> {
        match &self.steps {
            Some(steps) => steps.run(row),
            None => measurement::run(row, &self.traces, wanted),
        }
    }
}
