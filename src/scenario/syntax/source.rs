//! The text of a scenario file or of a `--set`, and places in it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Position, Result};
use crate::limits;

#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
    line_starts: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Source {
    pub fn new(path: &Path, text: &str) -> Result<Arc<Self>> {
        Self::from_line(path, 1, text)
    }

    /// The text starts on line `first`, as if empty lines stood before it.
    pub fn from_line(path: &Path, first: usize, text: &str) -> Result<Arc<Self>> {
        if text.len() as u64 > limits::SCENARIO_BYTES {
            let message = format!("a scenario file may have {} MiB", limits::SCENARIO_BYTES >> 20);
            return Err(Error::new(message).in_file(path));
        }
        // Windows line ends must not reach a multi-line description.
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let after_breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::repeat_n(0, first).chain(after_breaks).collect();
        Ok(Arc::new(Self { path: path.to_owned(), text, line_starts }))
    }

    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        Span { source: self.clone(), range }
    }
}

impl Span {
    pub fn text(&self) -> &str {
        self.source.text.get(self.range.clone()).unwrap_or_default()
    }

    /// Tells this place from every other.
    pub fn identity(&self) -> (usize, usize) {
        (Arc::as_ptr(&self.source) as usize, self.range.start)
    }

    /// The bytes `part` of a string with `content` that stands here, or all of it if escapes hide
    /// where they are.
    pub fn part(&self, content: &str, part: &Range<usize>) -> Self {
        match self.text().find(content).map(|offset| self.range.start + offset) {
            Some(start) => self.source.span(start + part.start..start + part.end),
            None => self.clone(),
        }
    }

    /// Where `text` next stands on this line, or else this place.
    pub fn part_after(&self, text: &str) -> Self {
        let rest = self.source.text.get(self.range.end..).and_then(|rest| rest.lines().next());
        match rest.and_then(|rest| rest.find(text)).map(|offset| self.range.end + offset) {
            Some(start) => self.source.span(start..start + text.len()),
            None => self.clone(),
        }
    }

    /// The line's number from 1, its text, and this span within it.
    pub fn line(&self) -> (u64, &str, Range<usize>) {
        let text = &self.source.text;
        let first = text.floor_char_boundary(self.range.start);
        let number = self.source.line_starts.partition_point(|&start| start <= first);
        let start = self.source.line_starts[number - 1];
        let line = text[start..].lines().next().unwrap_or_default();
        (number as u64, line, first - start..self.range.end.saturating_sub(start))
    }

    pub fn position(&self) -> Position {
        let (number, line, range) = self.line();
        Position::new(self.source.path.clone(), number, line, &range)
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        let (number, line, range) = self.line();
        Error::new(message).on_line(&self.source.path, number, line, range)
    }
}
