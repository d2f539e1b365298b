//! Date-times, in any spelling that leaves no doubt about the day and the month.

use jiff::SignedDuration;
use jiff::civil::{Date, Time, date};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use super::cell::quoted;
use crate::error::{Error, Result};
use crate::time::NEVER;
use crate::workload::trace::clock::Stamp;

const EPOCH: Date = date(1970, 1, 1);
const UNREADABLE: &str = "is not a number or a date-time";
const IMPOSSIBLE: &str = "is not on the calendar";

/// Reads the date-times of one file.
#[derive(Default)]
pub struct Dates {
    /// Known once a date such as `25/12/2024` has shown it.
    day_first: Option<bool>,
    /// The latest date that was not ISO's, and its spelling, which the next line often repeats.
    latest: Option<(Date, Vec<u8>)>,
}

impl Dates {
    /// Nanoseconds since 1970. A time with no zone is taken for UTC.
    pub fn stamp(&mut self, text: &[u8]) -> Result<Stamp> {
        let fault = |cause: &str| Error::new(format!("the time {} {cause}", quoted(text)));
        let refuse = |cause| fault(cause).help("write times as 2024-12-31 23:59:59, or as seconds");
        let (day, time) = match self.latest.is_none().then(|| iso(text)).flatten() {
            Some(parts) => parts,
            None => {
                let (day, rest) = self.split_date(text).map_err(refuse)?;
                (day, since_utc_midnight(rest).ok_or_else(|| refuse(UNREADABLE))?)
            }
        };
        let stamp = Stamp::try_from((day.duration_since(EPOCH) + time).as_nanos()).ok();
        stamp.filter(|&stamp| stamp < NEVER).ok_or_else(|| fault("is not between 1970 and 2554"))
    }

    /// The date that `text` starts with, and what follows it.
    fn split_date<'a>(&mut self, text: &'a [u8]) -> Result<(Date, &'a [u8]), &'static str> {
        if let Some((day, spelling)) = &self.latest
            && let Some(rest) = text.strip_prefix(&spelling[..])
            && !rest.first().is_some_and(u8::is_ascii_digit)
        {
            return Ok((*day, rest));
        }
        if text.iter().take(3).any(|&byte| byte == b':') {
            return Ok((EPOCH, text));
        }
        let (day, length) = self.parse_date(&short_words(text))?;
        self.latest = Some((day, text[..length].to_vec()));
        Ok((day, &text[length..]))
    }

    /// The date that `words` start with, and its length.
    fn parse_date(&mut self, words: &[u8]) -> Result<(Date, usize), &'static str> {
        let start = BrokenDownTime::parse_prefix("%a ", words).map_or(0, |(_, length)| length);
        let read = |pattern: &str| {
            let (fields, length) = BrokenDownTime::parse_prefix(pattern, &words[start..]).ok()?;
            // Digits that run together, as in `2024-085`, could be parted in several ways.
            let parts = words[start..][..length].split(|byte| !byte.is_ascii_digit());
            let numbers = parts.filter(|part| !part.is_empty()).count();
            let is_clear = fields.year()? >= 1000 && (numbers == 3 || pattern.contains("%b"));
            is_clear.then(|| (fields.to_date().ok(), start + length))
        };
        let found =
            match ["%Y %m %d", "%Y %b %d", "%d %b %Y", "%b %d %Y"].into_iter().find_map(read) {
                Some(found) => found,
                None => match (read("%d %m %Y"), read("%m %d %Y")) {
                    (None, None) => return Err(UNREADABLE),
                    (Some(one), Some(other)) if one != other && self.day_first.is_none() => {
                        return Err("could have the day or the month first");
                    }
                    (Some(one), Some(other)) if one == other => one,
                    (one, other) => {
                        let day_first = *self.day_first.get_or_insert(one.is_some());
                        if day_first { one } else { other }.ok_or(IMPOSSIBLE)?
                    }
                },
            };
        Ok((found.0.ok_or(IMPOSSIBLE)?, found.1))
    }
}

/// The date and the time since its midnight in UTC, by a parser that is quicker than any pattern.
fn iso(text: &[u8]) -> Option<(Date, SignedDuration)> {
    (text.get(13) == Some(&b':') && !text.ends_with(b"]")).then_some(())?;
    let pieces = Pieces::parse(text).ok()?;
    let ahead = pieces.to_numeric_offset().unwrap_or(Offset::UTC).duration_since(Offset::UTC);
    Some((pieces.date(), pieces.time()?.duration_since(Time::midnight()) - ahead))
}

/// Blanks a date's punctuation, and each name past its third letter, so that few patterns do.
fn short_words(text: &[u8]) -> Vec<u8> {
    let mut letters = 0;
    let blank = |&byte: &u8| {
        letters = if byte.is_ascii_alphabetic() { letters + 1 } else { 0 };
        if letters > 3 || b"-/.,".contains(&byte) { b' ' } else { byte }
    };
    text.iter().map(blank).collect()
}

/// Reads what follows a date: nothing, or a time of day and perhaps a zone.
fn since_utc_midnight(text: &[u8]) -> Option<SignedDuration> {
    let text = &text[text.iter().take_while(|byte| b"Tt ,:_".contains(byte)).count()..];
    if text.is_empty() {
        return Some(SignedDuration::ZERO);
    }
    let starts_zone =
        |byte: &u8| matches!(byte.to_ascii_lowercase(), b'+' | b'-' | b'z' | b'u' | b'g');
    let (clock, zone) = text.split_at(text.iter().position(starts_zone).unwrap_or(text.len()));
    Some(time_of_day(clock.trim_ascii_end())? - ahead_of_utc(zone)?)
}

fn time_of_day(text: &[u8]) -> Option<SignedDuration> {
    let has_seconds = text.iter().filter(|&&byte| byte == b':').count() > 1;
    let pattern = match (text, has_seconds) {
        ([.., b'm' | b'M'], true) => "%I:%M:%S%.f %p",
        ([.., b'm' | b'M'], false) => "%I:%M %p",
        (_, true) => "%H:%M:%S%.f",
        (_, false) => "%H:%M",
    };
    since_midnight(pattern, text).or_else(|| since_midnight(pattern, &plain_fraction(text)))
}

/// With a point for a decimal comma, and no digits below a nanosecond.
fn plain_fraction(text: &[u8]) -> Vec<u8> {
    let mut digits = 0;
    let kept = text.iter().filter(|byte| {
        digits = if byte.is_ascii_digit() { digits + 1 } else { 0 };
        digits <= 9
    });
    kept.map(|&byte| if byte == b',' { b'.' } else { byte }).collect()
}

fn ahead_of_utc(zone: &[u8]) -> Option<SignedDuration> {
    let (name, offset) =
        zone.split_at(zone.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    [&b""[..], b"z", b"utc", b"gmt"].iter().find(|known| name.eq_ignore_ascii_case(known))?;
    let [sign @ (b'+' | b'-'), length @ ..] = offset else {
        return offset.is_empty().then_some(SignedDuration::ZERO);
    };
    let pattern = match length {
        [_] | [_, _] => "%H",
        [_, b'0'..=b'9', _, _] => "%H%M",
        _ => "%H:%M",
    };
    since_midnight(pattern, length).map(|length| if *sign == b'-' { -length } else { length })
}

fn since_midnight(pattern: &str, text: &[u8]) -> Option<SignedDuration> {
    Some(Time::strptime(pattern, text).ok()?.duration_since(Time::midnight()))
}
