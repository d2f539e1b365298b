//! Simulates cache designs in virtual time.

mod error;
mod hash;
mod prefetch;
mod report;
mod table;
mod time;
mod workload;

pub use error::Error;
pub use table::{Cell, Column, Outcome, Table};
