//! Date-times, in any spelling that leaves no doubt about the day and the month.
//!
//! jiff knows the calendar. With its patterns reading the text too, a replay of a CSV trace with
//! times like `25/03/2024 14:05:09` takes 1.5x as long.

use jiff::civil::{Date, date};

use super::cell::cell_fault;
use super::number::{Decimal, digits};
use crate::error::Result;
use crate::time::{NEVER, SECOND};
use crate::workload::trace::clock::Stamp;

const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

/// Reads the date-times of one file.
#[derive(Default)]
pub struct Dates {
    /// Known once a date such as `25/12/2024` has shown it.
    day_first: Option<bool>,
}

enum Written {
    Plain {
        year: u64,
        month: u64,
        day: u64,
    },
    /// The day and the month, in an order that the spelling does not tell.
    YearLast {
        first: u64,
        second: u64,
        year: u64,
    },
}

impl Dates {
    /// Nanoseconds since 1970. A time with no zone is taken for UTC.
    pub fn stamp(&mut self, text: &[u8]) -> Result<Stamp> {
        let fault = |cause: &str| cell_fault("the time", text, cause);
        let remedy = "write times as 2024-12-31 23:59:59, or as seconds";
        let (written, nanos) = Cursor(text)
            .date_time()
            .ok_or_else(|| fault("is not a number or a date-time").help(remedy))?;
        let (year, month, day) = match written {
            Written::Plain { year, month, day } => (year, month, day),
            Written::YearLast { first, second, year } => {
                if (first > 12) != (second > 12) {
                    self.day_first.get_or_insert(first > 12);
                }
                match self.day_first.or((first == second).then_some(true)) {
                    Some(true) => (year, second, first),
                    Some(false) => (year, first, second),
                    None => return Err(fault("could have the day or the month first").help(remedy)),
                }
            }
        };
        let days = days_since_1970(year, month, day)
            .ok_or_else(|| fault("is not on the calendar").help(remedy))?;
        let stamp = Stamp::try_from(days * 86_400 * i128::from(SECOND) + nanos).ok();
        stamp.filter(|&stamp| stamp < NEVER).ok_or_else(|| fault("is not between 1970 and 2554"))
    }
}

fn days_since_1970(year: u64, month: u64, day: u64) -> Option<i128> {
    let day =
        Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
    Some(i128::from(day.duration_since(date(1970, 1, 1)).as_secs() / 86_400))
}

/// The text that is still to be read.
#[derive(Clone, Copy)]
struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    /// The date, and the nanoseconds from its midnight in UTC.
    fn date_time(mut self) -> Option<(Written, i128)> {
        let day = if self.0.iter().take(3).any(|&byte| byte == b':') {
            Written::Plain { year: 1970, month: 1, day: 1 }
        } else {
            self.date()?
        };
        self.skip(b"Tt ,:_");
        let nanos = if self.0.is_empty() { 0 } else { self.time_of_day()? };
        let offset = self.offset()?;
        self.0.is_empty().then_some((day, nanos - offset * i128::from(SECOND)))
    }

    fn date(&mut self) -> Option<Written> {
        const BETWEEN: &[u8] = b"-/., ";
        self.name(WEEKDAYS);
        self.skip(BETWEEN);
        // Each part is its value and its count of digits, which is 0 for a month's name.
        let mut part = || {
            self.skip(BETWEEN);
            self.name(MONTHS).map(|month| (month, 0)).or_else(|| self.number())
        };
        Some(match [part()?, part()?, part()?] {
            [(year, 4), (month, 0..=2), (day, 1..=2)]
            | [(day, 1..=2), (month, 0), (year, 4)]
            | [(month, 0), (day, 1..=2), (year, 4)] => Written::Plain { year, month, day },
            [(first, 1..=2), (second, 1..=2), (year, 4)] => {
                Written::YearLast { first, second, year }
            }
            _ => return None,
        })
    }

    fn time_of_day(&mut self) -> Option<i128> {
        let (mut hour, _) = self.number()?;
        self.eat(b":").then_some(())?;
        let minute = self.sixtieths()?;
        let has_seconds = self.eat(b":");
        let second = if has_seconds { self.sixtieths()? } else { 0 };
        let mut nanos = 0;
        if has_seconds && (self.eat(b".") || self.eat(b",")) {
            let fraction = self.take(u8::is_ascii_digit);
            nanos = Decimal::plain_seconds(b"0", &fraction[..fraction.len().min(9)])?;
        }
        self.skip(b" ");
        let afternoon = self.eat(b"pm");
        if afternoon || self.eat(b"am") {
            (1..=12).contains(&hour).then_some(())?;
            hour = hour % 12 + if afternoon { 12 } else { 0 };
        }
        (hour < 24)
            .then(|| i128::from((hour * 3600 + minute * 60 + second) * SECOND) + nanos as i128)
    }

    /// Minutes or seconds, a leap second included.
    fn sixtieths(&mut self) -> Option<u64> {
        self.number().filter(|&(value, length)| length == 2 && value <= 60).map(|(value, _)| value)
    }

    /// Seconds ahead of UTC.
    fn offset(&mut self) -> Option<i128> {
        self.skip(b" ");
        let _ = self.eat(b"z") || self.eat(b"utc") || self.eat(b"gmt");
        let behind = self.eat(b"-");
        if !behind && !self.eat(b"+") {
            return Some(0);
        }
        let (hours, minutes) = match self.number()? {
            (both, 4) => (both / 100, both % 100),
            (hours, 1..=2) => (hours, if self.eat(b":") { self.sixtieths()? } else { 0 }),
            _ => return None,
        };
        let seconds = i128::from(hours * 3600 + minutes * 60);
        (hours < 24 && minutes < 60).then_some(if behind { -seconds } else { seconds })
    }

    /// The place from 1, among `names`, of the one whose first three or more letters come next.
    fn name(&mut self, names: &str) -> Option<u64> {
        let mut after = *self;
        let word = Some(after.take(u8::is_ascii_alphabetic)).filter(|word| word.len() >= 3)?;
        let index = names.split(' ').position(|name| Cursor(name.as_bytes()).eat(word))?;
        *self = after;
        Some(index as u64 + 1)
    }

    fn number(&mut self) -> Option<(u64, usize)> {
        let text = self.take(u8::is_ascii_digit);
        Some((digits(text)?, text.len()))
    }

    fn eat(&mut self, word: &[u8]) -> bool {
        let found = self.0.get(..word.len()).is_some_and(|next| next.eq_ignore_ascii_case(word));
        if found {
            self.0 = &self.0[word.len()..];
        }
        found
    }

    fn skip(&mut self, bytes: &[u8]) {
        self.take(|byte| bytes.iter().any(|skipped| skipped == byte));
    }

    fn take(&mut self, test: impl Fn(&u8) -> bool) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(self.0.iter().take_while(|byte| test(byte)).count());
        self.0 = rest;
        taken
    }
}
