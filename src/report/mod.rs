//! Results as files and as terminal text.

mod chart;
pub mod csv;
mod entry;
mod file;
#[cfg(test)]
mod fixtures;
pub mod html;
mod readable;
pub mod terminal;
mod view;
pub mod xlsx;

pub use entry::Entry;
pub use file::{Staged, replace_file};
