//! Results as data: the one model that every output format reads.

mod cell;
mod column;
mod outcome;
mod sheet;
mod steps;
mod unit;
mod verdict;

pub use cell::{Cell, as_whole, round_to_digits, write_number};
pub use column::{Column, ColumnData, Role};
pub use outcome::{ChartRequest, Outcome, Shading};
pub use sheet::Table;
pub use steps::{ReadStatus, StepColumn, StepKind, StepSummary};
pub use unit::Unit;
pub use verdict::Verdict;
