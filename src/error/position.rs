//! A place in a file.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use serde::Serialize;

/// A stretch of one line of a scenario or a trace. It displays as `file:line:column`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Position {
    /// As it was named when it was read. For an override, it is `command line`.
    pub file: PathBuf,
    /// From 1. For an override, it is the override's place among those given.
    pub line: u64,
    /// In characters, from 1. The end is the first one after the stretch, which is empty where
    /// something is missing. A byte order mark does not count.
    pub columns: Range<usize>,
}

impl Position {
    /// `bytes` are those of `text`, the line, that are meant.
    pub(crate) fn new(file: PathBuf, line: u64, text: &str, bytes: &Range<usize>) -> Self {
        let column = |at| text[..text.floor_char_boundary(at)].chars().count() + 1;
        Self { file, line, columns: column(bytes.start)..column(bytes.end) }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file.display(), self.line, self.columns.start)
    }
}
