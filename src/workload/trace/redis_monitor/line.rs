//! Takes one line of `MONITOR` output apart.
//!
//! ```text
//! 1700000000.123456 [0 127.0.0.1:52044] "SET" "user:7" "caf\xc3\xa9" "EX" "60"
//! ```

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::workload::trace::text::{Decimal, TextLine, digits, find};

/// One quoted word of a command.
pub struct Word {
    /// Where it stands in the line, escapes and all.
    span: Range<usize>,
    /// How many bytes it stands for.
    size: usize,
}

pub struct LoggedCommand<'a> {
    /// Nanoseconds since 1970.
    pub nanos: u128,
    pub database: u64,
    text: &'a [u8],
    /// The command, then its arguments.
    words: &'a [Word],
}

/// The line's first key if it is a usual line of `database`, found without checking anything.
#[inline(always)]
pub fn likely_key(line: TextLine, database: u64) -> Option<u64> {
    let quote_after = |from: usize| {
        Some(find(line.padded, from, [b'"', b'\n'])).filter(|&found| found < line.length)
    };
    let start = quote_after(quote_after(quote_after(0)? + 1)? + 1)? + 1;
    Some(xxh3_64_with_seed(&line.padded[start..quote_after(start)?], database))
}

impl<'a> LoggedCommand<'a> {
    /// `words` is space to work in.
    #[inline(always)]
    pub fn parse(line: TextLine<'a>, words: &'a mut Vec<Word>) -> Option<Self> {
        let text = line.text().trim_ascii_end();
        // The server's own protocol starts each line with a plus, which redis-cli drops.
        let start = usize::from(text.starts_with(b"+"));
        let point = find(line.padded, 0, [b'.', b'\n']);
        let space = find(line.padded, 0, [b' ', b'\n']);
        let nanos = Decimal::plain_seconds(text.get(start..point)?, text.get(point + 1..space)?)?;
        let client = text.get(space..)?.strip_prefix(b" [")?;
        let database = digits(&client[..client.iter().position(|&byte| byte == b' ')?])?;
        let mut next = find(line.padded, space, [b'"', b'\n']);
        text.get(..next)?.ends_with(b"] ").then_some(())?;
        words.clear();
        loop {
            (*text.get(next)? == b'"').then_some(())?;
            let mut saved = 0;
            let end =
                line.closing_quote(next + 1, |kind| saved += if kind == b'x' { 3 } else { 1 })?;
            words.push(Word { span: next + 1..end, size: (end - next - 1).checked_sub(saved)? });
            match text.get(end + 1) {
                None => return Some(Self { nanos, database, text, words }),
                Some(b' ') => next = end + 2,
                Some(_) => return None,
            }
        }
    }

    /// How many words there are, the command included.
    pub fn count(&self) -> usize {
        self.words.len()
    }

    pub fn word(&self, index: usize) -> &'a [u8] {
        &self.text[self.words[index].span.clone()]
    }

    pub fn size(&self, index: usize) -> u64 {
        self.words[index].size as u64
    }

    /// The server always escapes the same bytes in the same way, so the escaped text will do.
    #[inline]
    pub fn key(&self, index: usize) -> u64 {
        xxh3_64_with_seed(self.word(index), self.database)
    }

    /// The word in capitals, in `space`; empty if it is longer than any command or option here.
    #[inline]
    pub fn capitals<'b>(&self, index: usize, space: &'b mut [u8; 16]) -> &'b [u8] {
        let word = self.word(index);
        for (capital, letter) in space.iter_mut().zip(word) {
            *capital = letter.to_ascii_uppercase();
        }
        space.get(..word.len()).unwrap_or_default()
    }
}
