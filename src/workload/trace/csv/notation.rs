//! How a file writes its times, sizes and TTLs.

use super::columns::{Cells, Positions, stated_unit};
use crate::error::{Error, Result};
use crate::time::{LONGEST, LONGEST_YEARS, Nanos, SECOND};
use crate::workload::trace::clock::{Stamp, numeric_stamp};
use crate::workload::trace::text::{Dates, Decimal, cell_fault, digits};

pub struct Notation {
    time_unit: Option<Nanos>,
    ttl_unit: Nanos,
    /// Decides what `1.234` and `1,234` mean, where the file shows it.
    decimal_mark: Option<u8>,
    dates: Dates,
}

impl Notation {
    /// Learns the file's habits from its first rows.
    pub fn learn(
        separator: u8,
        header: &[Vec<u8>],
        rows: &[&Cells],
        positions: Positions,
        time_unit: Option<Nanos>,
    ) -> Result<Self> {
        let unit = |index: Option<usize>| stated_unit(header.get(index?)?);
        let column =
            |index: Option<usize>| rows.iter().filter_map(move |row| Some(&row[index?][..]));
        let numbers = [positions.time, positions.ttl, positions.size].into_iter().flat_map(column);
        let mut clear = numbers.filter_map(Decimal::parse).filter(|number| !number.may_be_grouped);
        let usual_mark = (separator != b';').then_some(b'.');
        let mut notation = Self {
            time_unit: time_unit.or(unit(positions.time)),
            ttl_unit: unit(positions.ttl).unwrap_or(SECOND),
            decimal_mark: clear.find_map(|number| number.mark).or(usual_mark),
            dates: Dates::default(),
        };
        // A later date may settle the order of day and month. Faults are met again on their lines.
        column(positions.time).for_each(|cell| drop(notation.dates.stamp(cell)));
        if notation.time_unit.is_none() {
            refuse_day_numbers(column(positions.time).filter_map(Decimal::parse).collect())?;
        }
        Ok(notation)
    }

    #[inline(always)]
    pub fn stamp(&mut self, cell: &[u8]) -> Result<Stamp> {
        let unit = self.time_unit.unwrap_or(SECOND);
        match digits(cell) {
            Some(count) => numeric_stamp(u128::from(count) * u128::from(unit), self.time_unit),
            None => self.other_stamp(cell, unit),
        }
    }

    fn other_stamp(&mut self, cell: &[u8], unit: Nanos) -> Result<Stamp> {
        if unit == SECOND
            && self.decimal_mark == Some(b'.')
            && let Some(point) = cell.iter().position(|&byte| byte == b'.')
            && let Some(nanos) = Decimal::plain_seconds(&cell[..point], &cell[point + 1..])
        {
            return numeric_stamp(nanos, self.time_unit);
        }
        let unsigned = cell.strip_prefix(b"-").unwrap_or(cell);
        if !cell.is_empty() && (cell.contains(&b':') || Decimal::parse(unsigned).is_none()) {
            return self.dates.stamp(cell);
        }
        let number = number("time", cell, self.decimal_mark)?;
        if number.exponent > 0 && number.mantissa < 1_000_000 && number.times(1) >= 1_000_000_000 {
            return Err(fault("time", cell, "has been rounded, as spreadsheets do").help(
                "use the original file, or show the column with all its digits before saving",
            ));
        }
        numeric_stamp(number.times(unit), self.time_unit)
    }

    /// `None` where the cell leaves the size out.
    #[inline(always)]
    pub fn size(cell: &[u8]) -> Result<Option<u32>> {
        match digits(cell).map(u32::try_from) {
            Some(Ok(size)) => Ok(Some(size)),
            _ => Self::other_size(cell),
        }
    }

    fn other_size(cell: &[u8]) -> Result<Option<u32>> {
        if is_left_out(cell) {
            return Ok(None);
        }
        let number = number("size", cell, None)?;
        if !number.is_whole() {
            return Err(fault("size", cell, "is not a whole number of bytes"));
        }
        number.times(1).try_into().map(Some).map_err(|_| fault("size", cell, "is 4 GiB or more"))
    }

    /// 0 for none.
    #[inline]
    pub fn ttl(&self, cell: &[u8]) -> Result<Nanos> {
        let nanos = match digits(cell) {
            Some(count) => u128::from(count) * u128::from(self.ttl_unit),
            None if is_left_out(cell) => 0,
            None => number("TTL", cell, self.decimal_mark)?.times(self.ttl_unit),
        };
        if nanos > u128::from(LONGEST) {
            return Err(fault("TTL", cell, &format!("is more than {LONGEST_YEARS} years"))
                .help("a TTL is a number of seconds, not the time of the expiry"));
        }
        Ok(nanos as Nanos)
    }
}

fn is_left_out(cell: &[u8]) -> bool {
    matches!(cell, b"" | b"-")
}

fn number(what: &str, cell: &[u8], decimal_mark: Option<u8>) -> Result<Decimal> {
    match Decimal::parse(cell) {
        Some(number) if number.may_be_grouped && number.mark != decimal_mark => Err(fault(
            what,
            cell,
            "could be a fraction, or a whole number with its thousands marked",
        )
        .help("save numbers without grouping, and fractions with other than three decimals")),
        Some(number) => Ok(number),
        None if cell.is_empty() => Err(Error::new(format!("the {what} is empty"))),
        None if cell.strip_prefix(b"-").and_then(Decimal::parse).is_some() => {
            Err(fault(what, cell, "is negative"))
        }
        None => Err(fault(what, cell, "is not a number")),
    }
}

fn fault(what: &str, cell: &[u8], cause: &str) -> Error {
    cell_fault(&format!("the {what}"), cell, cause)
}

/// A spreadsheet that loses a date's format saves it as days since 1900, such as `45292.5000116`.
fn refuse_day_numbers(times: Vec<Decimal>) -> Result<()> {
    const YEARS_2000_TO_2050: std::ops::Range<u128> = 36_526..54_789;
    let is_on_a_second = |time: &Decimal| matches!(time.times(86_400_000) % 1000, 0..=5 | 995..);
    let are_days =
        times.iter().any(|time| time.exponent < -6 && !time.times(SECOND).is_multiple_of(1000))
            && times
                .iter()
                .all(|time| YEARS_2000_TO_2050.contains(&time.times(1)) && is_on_a_second(time));
    if are_days {
        return Err(Error::new("the times look like a spreadsheet's day numbers, not seconds")
            .help("save them as 2024-12-31 23:59:59, or set `time_unit` to say what they are"));
    }
    Ok(())
}
