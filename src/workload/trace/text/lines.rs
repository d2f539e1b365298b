//! Splits text into lines, whatever ends them, and points errors at them.
//!
//! With `BufRead::read_until` instead, replaying a list of keys takes 1.4x as long.

use std::path::Path;

use memchr::{memchr, memchr_iter, memchr2, memrchr};

use super::scan::{WINDOW, find};
use crate::error::{Error, Result};
use crate::wording::grouped;
use crate::workload::trace::input::Input;

const BLOCK: usize = 128 << 10;
const LONGEST_LINE_MIB: usize = 64;

pub struct TextLines {
    input: Input,
    /// Holds unread lines at `next..whole`, each ending in `\n`, then the start of another up to
    /// `filled`, then at least [`WINDOW`] spare bytes.
    buffer: Vec<u8>,
    next: usize,
    whole: usize,
    filled: usize,
    /// The number of the line before `next`.
    number: u64,
    /// Whether the last block ended in `\r`, so that a `\n` now ends no line.
    after_return: bool,
    ended: bool,
}

/// One line, without its ending.
#[derive(Clone, Copy)]
pub struct TextLine<'a> {
    /// The line, its `\n`, and at least [`WINDOW`] more bytes, so that scans need no slow tail.
    pub padded: &'a [u8],
    pub length: usize,
    pub number: u64,
    pub path: &'a Path,
}

impl TextLines {
    pub fn open(input: Input) -> Result<Self> {
        let mut lines = Self {
            input: input.decoded(),
            buffer: Vec::new(),
            next: 0,
            whole: 0,
            filled: 0,
            number: 0,
            after_return: false,
            ended: false,
        };
        lines.refill()?;
        Ok(lines)
    }

    /// The next lines, as many as are in memory, without taking them.
    pub fn peek(&self) -> impl Iterator<Item = TextLine<'_>> {
        let (mut start, mut number) = (self.next, self.number);
        std::iter::from_fn(move || {
            (start < self.whole).then(|| {
                number += 1;
                let line = self.line_at(start, number);
                start += line.length + 1;
                line
            })
        })
    }

    /// Takes up to `wanted` lines, and returns whether more may follow.
    #[inline(always)]
    pub fn each(
        &mut self,
        wanted: usize,
        mut take: impl FnMut(TextLine) -> Result<()>,
    ) -> Result<bool> {
        let last = self.number + wanted as u64;
        while self.number < last {
            if self.next == self.whole && !self.refill()? {
                return Ok(false);
            }
            let (mut start, mut number) = (self.next, self.number);
            while start < self.whole && number < last {
                number += 1;
                let line = self.line_at(start, number);
                start += line.length + 1;
                take(line)?;
            }
            (self.next, self.number) = (start, number);
        }
        Ok(true)
    }

    /// Whether a last line or row that is unfinished was still being written.
    pub fn leaves_out_end(&self) -> bool {
        self.input.progress.leaves_out_end()
    }

    pub fn path(&self) -> &Path {
        &self.input.path
    }

    #[inline(always)]
    fn line_at(&self, start: usize, number: u64) -> TextLine<'_> {
        let padded = &self.buffer[start..];
        TextLine { padded, length: find(padded, 0, [b'\n']), number, path: self.path() }
    }

    /// Reads until there is a whole line, and returns whether there is.
    fn refill(&mut self) -> Result<bool> {
        self.buffer.copy_within(self.whole..self.filled, 0);
        (self.filled, self.next, self.whole) = (self.filled - self.whole, 0, 0);
        while self.whole == 0 && !self.ended {
            let start = self.filled;
            if start > LONGEST_LINE_MIB << 20 {
                let error = Error::new(format!("this line is longer than {LONGEST_LINE_MIB} MiB"));
                return Err(self.blame_byte(error, 0));
            }
            self.buffer.resize(self.buffer.len().max(start + BLOCK + 1 + WINDOW), 0);
            let count = self.input.fill(&mut self.buffer[start..start + BLOCK])?;
            self.filled += count;
            self.ended = count < BLOCK;
            if self.after_return || memchr2(b'\r', 0, &self.buffer[start..self.filled]).is_some() {
                self.unify_endings(start);
                self.refuse_binary()?;
            }
            let is_open = self.buffer[..self.filled].last().is_some_and(|&last| last != b'\n');
            if self.ended && is_open && !self.leaves_out_end() {
                self.buffer[self.filled] = b'\n';
                self.filled += 1;
            }
            let last_ending = memrchr(b'\n', &self.buffer[start..self.filled]);
            self.whole = last_ending.map_or(0, |offset| start + offset + 1);
        }
        Ok(self.whole > 0)
    }

    /// Rewrites `\r\n` and a lone `\r` as `\n`, from `start` on.
    fn unify_endings(&mut self, start: usize) {
        let (mut from, mut to) = (start, start);
        while from < self.filled {
            if std::mem::take(&mut self.after_return) && self.buffer[from] == b'\n' {
                from += 1;
            }
            let found = memchr(b'\r', &self.buffer[from..self.filled]);
            let length = found.map_or(self.filled - from, |offset| offset + 1);
            self.buffer.copy_within(from..from + length, to);
            (from, to) = (from + length, to + length);
            if found.is_some() {
                self.buffer[to - 1] = b'\n';
                self.after_return = true;
            }
        }
        self.filled = to;
    }

    fn refuse_binary(&self) -> Result<()> {
        let Some(zero) = memchr(0, &self.buffer[..self.filled]) else { return Ok(()) };
        let (what, help) = match self.buffer[..] {
            [b'P', b'K', 3, 4, ..] => ("an xlsx or zip file", "save it as CSV, or unpack it"),
            [0xD0, 0xCF, 0x11, 0xE0, ..] => ("an Excel workbook", "save it as CSV"),
            [0x1F, 0x8B, ..] => ("a gzip archive", "end its name in .gz"),
            [0x28, 0xB5, 0x2F, 0xFD, ..] => ("a zstd archive", "end its name in .zst"),
            _ => {
                let error = Error::new("this line has a zero byte, so the file is not text")
                    .help("check `format`; UTF-16 needs a byte-order mark, or save it as UTF-8");
                return Err(self.blame_byte(error, zero));
            }
        };
        Err(Error::new(format!("this is {what}, not text")).help(help))
    }

    fn blame_byte(&self, error: Error, offset: usize) -> Error {
        let before = &self.buffer[..offset];
        let start = memrchr(b'\n', before).map_or(0, |ending| ending + 1);
        let number = self.number + 1 + memchr_iter(b'\n', before).count() as u64;
        let padded = &self.buffer[start..self.filled];
        let length = memchr(b'\n', padded).unwrap_or(padded.len());
        TextLine { padded, length, number, path: self.path() }
            .blame(error, &self.buffer[offset..][..1])
    }
}

impl<'a> TextLine<'a> {
    /// Lends `text`, which has no line ending, as a line of no file.
    pub fn with_text<T>(text: &[u8], take: impl FnOnce(TextLine) -> T) -> T {
        let padded = [text, &[b'\n'; 1 + WINDOW]].concat();
        take(TextLine { padded: &padded, length: text.len(), number: 1, path: Path::new("") })
    }

    /// Where the quoted text that begins at `from` ends. `escape` is given what follows each
    /// backslash.
    #[inline(always)]
    pub fn closing_quote(&self, mut from: usize, mut escape: impl FnMut(u8)) -> Option<usize> {
        loop {
            let found = find(self.padded, from, [b'"', b'\\', b'\n']);
            if *self.text().get(found)? == b'"' {
                return Some(found);
            }
            escape(*self.text().get(found + 1)?);
            from = found + 2;
        }
    }

    #[inline(always)]
    pub fn text(&self) -> &'a [u8] {
        &self.padded[..self.length]
    }

    /// Refuses a line with more than `most` of `byte`, each of which would take memory to split.
    #[inline(always)]
    pub fn limit(&self, byte: u8, most: usize, plural: &str) -> Result<()> {
        if self.length > most && memchr_iter(byte, self.text()).count() > most {
            let cause = format!("this line has more than {} {plural}", grouped(most as u64));
            return Err(self.blame(Error::new(cause), self.text()));
        }
        Ok(())
    }

    /// Places `error` on this line, underlining `part` if that is a slice of it, or else all of it.
    #[cold]
    pub fn blame(&self, error: Error, part: &[u8]) -> Error {
        const SHOWN_FROM_PART: usize = 1000;
        let start = part.as_ptr().addr().wrapping_sub(self.text().as_ptr().addr());
        let (start, length) =
            if start <= self.length { (start, part.len()) } else { (0, self.length) };
        let text = &self.text()[..self.length.min(start + SHOWN_FROM_PART)];
        let end = text.len().min(start + length);
        let shown = |end: usize| String::from_utf8_lossy(&text[..end]);
        let span = shown(start).len()..shown(end).len();
        error.on_line(self.path, self.number, &shown(text.len()), span)
    }
}
