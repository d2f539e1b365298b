//! Reads a scenario file, checks all of it, and yields typed runs.

mod assignment;
mod build;
mod byte_capacities;
mod checked;
mod document;
mod grid;
mod loader;
#[cfg(feature = "cli")]
mod on_disk;
mod plan;
mod row_settings;
mod search;
mod settings;
mod survey;
mod sweep;
mod syntax;
mod target;
#[cfg(test)]
mod tests;
mod vars;

pub use build::{Requests, Run, WrittenStep};
pub use checked::Scenario;
pub use grid::Point;
pub use loader::Loader;
#[cfg(feature = "cli")]
pub use on_disk::{ScenarioFile, skim, trace_config};
pub use plan::{Bound, Check, Content, TablePlan, Test};
pub use search::Search;
#[cfg(feature = "cli")]
pub use settings::words;
pub use settings::{Measure, schema};
#[cfg(test)]
pub use tests::variants;
