//! Results as CSV, a web page, a workbook or terminal text. Nothing here chooses where they go.

mod chart;
pub mod csv;
pub mod entry;
#[cfg(test)]
mod fixtures;
pub mod html;
mod readable;
#[cfg(feature = "cli")]
pub mod terminal;
mod view;
#[cfg(feature = "cli")]
pub mod xlsx;
