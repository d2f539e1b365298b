//! What the text formats share: lines, and the keys, numbers and dates on them.

mod cell;
mod date;
mod lines;
mod number;
mod scan;
#[cfg(test)]
mod tests;

pub use cell::{cell_fault, cell_key, quoted, trim};
pub use date::Dates;
pub use lines::{TextLine, TextLines};
pub use number::{Decimal, digits};
pub use scan::{WINDOW, find, marks};
