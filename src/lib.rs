//! Simulates cache designs in virtual time.

mod cache;
mod cli;
mod due_queue;
mod engine;
mod error;
mod expr;
mod hash;
mod inspect;
mod key_table;
mod limits;
mod metrics;
mod prefetch;
mod random;
mod report;
mod runner;
mod scenario;
mod scope;
mod table;
mod time;
mod wording;
mod workload;

pub use cli::command_line;
pub use error::Error;
pub use scenario::Scenario;
pub use table::{Cell, Column, Outcome, Table};
