//! Splits a row into cells.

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
        Self { separator, parser, unquoted: Vec::new(), ends: Vec::new() }
    }

    #[inline(always)]
    pub fn split<'a>(&'a mut self, line: TextLine<'a>) -> Result<SplitRow<'a>, BadQuote> {
        self.ends.clear();
        let mut start = 0;
        while start < line.length {
            let window = &line.padded[start..];
            let within_line = u32::MAX >> (start + WINDOW).saturating_sub(line.length);
            if marks(window, [b'"']) & within_line != 0 {
                return self.split_quoted(&line.padded[..=line.length]);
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

    /// Splits `text`, which ends in `\n`. Alone, the parser would keep quotes that follow a space,
    /// and would pass over a quote that closes too early.
    pub fn split_quoted(&mut self, mut text: &[u8]) -> Result<SplitRow<'_>, BadQuote> {
        self.parser.reset();
        self.ends.clear();
        self.unquoted.resize(text.len() + 1, 0);
        let mut start = 0;
        loop {
            text = &text[text.iter().take_while(|&&byte| byte == b' ').count()..];
            let (result, read, written) = self.parser.read_field(text, &mut self.unquoted[start..]);
            let ReadFieldResult::Field { record_end } = result else { return Err(BadQuote::Open) };
            if let [b'"', inner @ ..] = text[..read.saturating_sub(1)].trim_ascii_end()
                && !(inner.ends_with(b"\"") && memchr::memchr_iter(b'"', inner).count() % 2 == 1)
            {
                return Err(BadQuote::TextAfterClosing);
            }
            self.ends.push(start + written);
            (start, text) = (start + written + 1, &text[read..]);
            if record_end {
                return Ok(SplitRow { text: &self.unquoted, ends: &self.ends });
            }
        }
    }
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
