//! `access-log`: the common and combined log formats of nginx and Apache.
//!
//! ```text
//! 203.0.113.7 - ada [10/Oct/2024:13:55:36 +0200] "GET /a?b=1 HTTP/1.1" 200 2326 "-" "curl"
//! ```

#[cfg(test)]
mod tests;

use xxhash_rust::xxh3::xxh3_64;

use super::clock::{Stamp, TraceClock};
use super::notes::set_aside;
use super::reader::FormatReader;
use super::size_guess::SizeGuess;
use super::text::{Dates, TextLine, TextLines, digits, find, trim};
use crate::error::{Error, Result};
use crate::wording::counted;
use crate::workload::request::{Contents, Op, Request};

pub struct AccessLog {
    lines: TextLines,
    times: LogTimes,
    other_methods: u64,
    junk: u64,
    without_size: u64,
}

/// Remembers the last time that it read, which the next line most often repeats.
#[derive(Default)]
struct LogTimes {
    dates: Dates,
    last_text: Vec<u8>,
    last_stamp: Stamp,
}

struct LogFields<'a> {
    time: &'a [u8],
    request: &'a [u8],
    size: u64,
}

enum Asked<'a> {
    Path(Op, &'a [u8]),
    OtherMethod,
    Junk,
}

pub fn recognizes(line: TextLine) -> bool {
    fields(line).is_some()
}

impl AccessLog {
    pub fn new(lines: TextLines) -> Self {
        Self { lines, times: LogTimes::default(), other_methods: 0, junk: 0, without_size: 0 }
    }
}

impl FormatReader for AccessLog {
    fn contents(&self) -> Contents {
        Contents { times: true, sizes: true, writes: true, ttls: false }
    }

    fn read(
        &mut self,
        clock: &mut TraceClock,
        sizes: &mut SizeGuess,
        batch: &mut Vec<Request>,
        wanted: usize,
    ) -> Result<bool> {
        self.lines.each(wanted, |line| {
            let Some(LogFields { time, request, size }) = fields(line) else {
                return if trim(line.text()).is_empty() { Ok(()) } else { Err(malformed(line)) };
            };
            match asked(request) {
                Asked::OtherMethod => self.other_methods += 1,
                Asked::Junk => self.junk += 1,
                Asked::Path(op, path) => {
                    let arrival = self.times.stamp(time).and_then(|stamp| clock.arrival(stamp));
                    let time = arrival.map_err(|error| line.blame(error, time))?;
                    // The response to a write is not the value that was written.
                    let size =
                        u32::try_from(if op == Op::Read { size } else { 0 }).map_err(|_| {
                            line.blame(
                                Error::new("the response's size is 4 GiB or more"),
                                line.text(),
                            )
                        })?;
                    self.without_size += u64::from(size == 0 && op != Op::Delete);
                    let key = xxh3_64(path);
                    let size = sizes.size(key, (size > 0).then_some(size));
                    batch.push(Request { time, key, size, op, ..Request::default() });
                }
            }
            Ok(())
        })
    }

    fn notes(&self) -> Vec<String> {
        let without_size = (self.without_size > 0).then(|| {
            let requests = counted(self.without_size, "request");
            format!("The log gives no size for {requests}: writes, and responses with no body.")
        });
        let other = set_aside(self.other_methods, "other methods, such as OPTIONS");
        let junk = set_aside(self.junk, "junk requests, with no method and path");
        [other, junk, without_size].into_iter().flatten().collect()
    }
}

impl LogTimes {
    #[inline]
    fn stamp(&mut self, text: &[u8]) -> Result<Stamp> {
        if text != self.last_text || text.is_empty() {
            self.last_stamp = self.dates.stamp(text)?;
            text.clone_into(&mut self.last_text);
        }
        Ok(self.last_stamp)
    }
}

#[inline(always)]
fn fields(line: TextLine<'_>) -> Option<LogFields<'_>> {
    let (text, padded) = (line.text(), line.padded);
    // The user's name comes first and may hold anything but a bare quote.
    let mut opening = find(padded, 0, [b'"', b'\n']);
    while !text[..opening].ends_with(b"] ") {
        text.get(opening)?;
        opening = find(padded, opening + 1, [b'"', b'\n']);
    }
    text.get(opening)?;
    let time = &text[..opening - 2];
    let time = &time[memchr::memrchr(b'[', time)? + 1..];
    let closing = line.closing_quote(opening + 1, |_| {})?;
    let [b' ', status @ .., b' '] = text.get(closing + 1..closing + 6)? else { return None };
    let size = match &text[closing + 6..find(padded, closing + 6, [b' ', b'\n'])] {
        b"-" => 0,
        size => digits(size)?,
    };
    digits(status).map(|_| LogFields { time, request: &text[opening + 1..closing], size })
}

#[inline(always)]
fn asked(request: &[u8]) -> Asked<'_> {
    let Some(space) = request.iter().position(|&byte| byte == b' ') else { return Asked::Junk };
    // nginx serves a request with extra spaces between its parts, and logs it as it came.
    let (method, mut target) = (&request[..space], request[space + 1..].trim_ascii());
    let op = match method {
        b"GET" | b"HEAD" => Op::Read,
        b"POST" | b"PUT" | b"PATCH" => Op::Write,
        b"DELETE" => Op::Delete,
        [_, ..] if method.iter().all(u8::is_ascii_uppercase) => return Asked::OtherMethod,
        _ => return Asked::Junk,
    };
    if let [path @ .., b' ', b'H', b'T', b'T', b'P', b'/', _, b'.', _]
    | [path @ .., b' ', b'H', b'T', b'T', b'P', b'/', _] = target
    {
        target = path.trim_ascii_end();
    }
    if target.starts_with(b"/") {
        return Asked::Path(op, target);
    }
    // A client may name the host too, as it would to a proxy.
    match target.strip_prefix(b"http://").or_else(|| target.strip_prefix(b"https://")) {
        Some(rest) => Asked::Path(op, memchr::memchr(b'/', rest).map_or(b"/", |at| &rest[at..])),
        None => Asked::Junk,
    }
}

#[cold]
fn malformed(line: TextLine) -> Error {
    let error = Error::new("this line is not in the common or combined log format").help(
        "expected HOST - USER [TIME] \"METHOD PATH PROTOCOL\" STATUS SIZE; \
         delete the line if the log was cut off here",
    );
    line.blame(error, line.text())
}
