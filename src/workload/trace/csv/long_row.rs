//! A row that goes on over several lines, because a quoted cell holds line breaks.

use std::path::Path;

use super::split::{BadQuote, SplitRow, Splitter};
use crate::error::{Error, Result};
use crate::workload::trace::text::TextLine;

/// Past either of these, the quote is taken to be unclosed.
const MOST_LINES: u64 = 1000;
const MOST_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct LongRow {
    /// How many such rows there have been.
    pub count: u64,
    /// The number of its first line, while it is unfinished.
    start: Option<u64>,
    first_line: Vec<u8>,
    bytes: usize,
}

impl LongRow {
    #[inline]
    pub fn is_open(&self) -> bool {
        self.start.is_some()
    }

    #[cold]
    pub fn begin(&mut self, line: TextLine, fault: BadQuote) -> Result<()> {
        if fault == BadQuote::TextAfterClosing {
            return Err(unclosed(line));
        }
        line.text().clone_into(&mut self.first_line);
        (self.start, self.bytes) = (Some(line.number), line.length + 1);
        self.count += 1;
        Ok(())
    }

    /// Adds a line. Once the row is whole, returns it with its first line.
    #[cold]
    pub fn extend<'a>(
        &'a mut self,
        line: TextLine<'a>,
        splitter: &'a mut Splitter,
        key_index: usize,
    ) -> Result<Option<(TextLine<'a>, SplitRow<'a>)>> {
        let start = self.start.take().unwrap_or(line.number);
        let first = kept_line(&self.first_line, start, line.path);
        self.bytes += line.length + 1;
        if line.number - start >= MOST_LINES || self.bytes > MOST_BYTES {
            return Err(unclosed(first));
        }
        match splitter.resume(line) {
            Ok(row) if row.cells().nth(key_index).is_some_and(|key| key.contains(&b'\n')) => {
                let error = Error::new("the key has a line break").help("a quote may be missing");
                Err(first.blame(error, first.text()))
            }
            Ok(row) => Ok(Some((first, row))),
            Err(BadQuote::TextAfterClosing) => Err(unclosed(first)),
            Err(BadQuote::Open) => {
                self.start = Some(start);
                Ok(None)
            }
        }
    }

    /// Checks that the file did not end inside it.
    pub fn finish(&self, path: &Path) -> Result<()> {
        self.start.map_or(Ok(()), |start| Err(unclosed(kept_line(&self.first_line, start, path))))
    }
}

fn kept_line<'a>(text: &'a [u8], number: u64, path: &'a Path) -> TextLine<'a> {
    TextLine { padded: text, length: text.len(), number, path }
}

fn unclosed(line: TextLine) -> Error {
    let error = Error::new("a quote in this row is not closed at the end of its cell")
        .help("close it, and write a quote inside a quoted cell as two");
    line.blame(error, line.text())
}
