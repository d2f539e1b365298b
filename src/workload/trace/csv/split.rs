//! Splits a row into cells.
//!
//! The `csv` crate's parser takes every row that has a quote. The others are cut here: through
//! `csv::Reader` a replay takes 1.3x as long, and through the parser, cell by cell, 2.2x.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};

use crate::workload::trace::text::{TextLine, WINDOW, marks, trim};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BadQuote {
    /// The row ends inside quotes, and may go on in the next line.
    Open,
    TextAfterClosing,
}

pub struct Splitter {
    pub separator: u8,
    parser: csv_core::Reader,
    /// The cells of a row that had quotes, each followed by one spare byte like a separator.
    unquoted: Vec<u8>,
    /// How much of `unquoted` is in use.
    filled: usize,
    /// Where each cell ends. The next begins one byte later.
    ends: Vec<usize>,
}

/// The cells of one row.
#[derive(Clone, Copy)]
pub struct SplitRow<'a> {
    text: &'a [u8],
    ends: &'a [usize],
}

impl Splitter {
    pub fn new(separator: u8) -> Self {
        let parser =
            ReaderBuilder::new().delimiter(separator).terminator(Terminator::Any(b'\n')).build();
        Self { separator, parser, unquoted: Vec::new(), filled: 0, ends: Vec::new() }
    }

    #[inline(always)]
    pub fn split<'a>(&'a mut self, line: &TextLine<'a>) -> Result<SplitRow<'a>, BadQuote> {
        self.ends.clear();
        let mut start = 0;
        while start < line.length {
            let window = &line.padded[start..];
            let within_line = u32::MAX >> (start + WINDOW).saturating_sub(line.length);
            if marks(window, [b'"']) & within_line != 0 {
                self.parser.reset();
                self.ends.clear();
                self.filled = 0;
                return self.parse(line, false).map(|()| self.parsed_row());
            }
            let mut separators = marks(window, [self.separator]) & within_line;
            while separators != 0 {
                self.ends.push(start + separators.trailing_zeros() as usize);
                separators &= separators - 1;
            }
            start += WINDOW;
        }
        self.ends.push(line.length);
        Ok(SplitRow { text: line.padded, ends: &self.ends })
    }

    /// Goes on with the row that the line before left open.
    pub fn resume(&mut self, line: TextLine) -> Result<SplitRow<'_>, BadQuote> {
        self.parse(&line, true).map(|()| self.parsed_row())
    }

    /// Apart from [`Self::parse`], so that a row need not pass through memory.
    #[inline(always)]
    fn parsed_row(&self) -> SplitRow<'_> {
        SplitRow { text: &self.unquoted, ends: &self.ends }
    }

    /// Alone, the parser would keep quotes that follow a space, and would pass over a quote that
    /// closes too early.
    fn parse(&mut self, line: &TextLine, mut in_quotes: bool) -> Result<(), BadQuote> {
        let mut text = &line.padded[..=line.length];
        self.unquoted.resize(self.filled + text.len() + 1, 0);
        loop {
            if !in_quotes {
                text = &text[text.iter().take_while(|&&byte| byte == b' ').count()..];
            }
            let (result, read, written) =
                self.parser.read_field(text, &mut self.unquoted[self.filled..]);
            self.filled += written;
            let ReadFieldResult::Field { record_end } = result else { return Err(BadQuote::Open) };
            let cell = text[..read.saturating_sub(1)].trim_ascii_end();
            let after_opening = if in_quotes { Some(cell) } else { cell.strip_prefix(b"\"") };
            if after_opening.is_some_and(|rest| !ends_in_closing_quote(rest)) {
                return Err(BadQuote::TextAfterClosing);
            }
            self.ends.push(self.filled);
            (self.filled, text, in_quotes) = (self.filled + 1, &text[read..], false);
            if record_end {
                return Ok(());
            }
        }
    }
}

fn ends_in_closing_quote(text: &[u8]) -> bool {
    text.ends_with(b"\"") && memchr::memchr_iter(b'"', text).count() % 2 == 1
}

impl<'a> SplitRow<'a> {
    #[inline(always)]
    pub fn width(self) -> usize {
        self.ends.len()
    }

    /// The cell without the spaces around it.
    #[inline(always)]
    pub fn cell(self, index: usize) -> &'a [u8] {
        trim(&self.text[self.span(index)])
    }

    pub fn cells(self) -> impl Iterator<Item = &'a [u8]> {
        (0..self.width()).map(move |index| self.cell(index))
    }

    pub fn is_empty(self) -> bool {
        self.cells().all(<[u8]>::is_empty)
    }

    #[inline(always)]
    fn span(self, index: usize) -> Range<usize> {
        index.checked_sub(1).map_or(0, |before| self.ends[before] + 1)..self.ends[index]
    }
}
