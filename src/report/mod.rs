//! Results as files and as terminal text.

pub mod csv;
mod entry;
mod file;
#[cfg(test)]
mod fixtures;
mod readable;
pub mod terminal;
mod view;

pub use entry::Entry;
pub use file::{Staged, replace_file};
