//! `oracle-general`: records of 24 bytes, little-endian, with no header. Each is a read.
//!
//! A record is the time (u32), the key (u64), the size (u32) and the index of the key's next
//! request (i64), which is not needed here.

use super::clock::{TraceClock, numeric_stamp};
use super::input::Input;
use super::reader::FormatReader;
use super::size_guess::SizeGuess;
use crate::error::{Error, Result};
use crate::time::{Nanos, SECOND};
use crate::wording::grouped;
use crate::workload::request::{Contents, Request};

const RECORD: usize = 24;
const RECORDS_PER_READ: usize = 4096;

pub struct OracleGeneral {
    input: Input,
    time_unit: Option<Nanos>,
    records: Vec<[u8; RECORD]>,
    /// The first of `records` that is not decoded yet.
    next: usize,
    records_before: u64,
}

impl OracleGeneral {
    pub fn new(input: Input, time_unit: Option<Nanos>) -> Self {
        Self { input, time_unit, records: Vec::new(), next: 0, records_before: 0 }
    }

    fn refill(&mut self) -> Result<bool> {
        self.records_before += self.records.len() as u64;
        self.records.resize(RECORDS_PER_READ, [0; RECORD]);
        let bytes = self.input.fill(self.records.as_flattened_mut())?;
        self.records.truncate(bytes / RECORD);
        self.next = 0;
        if bytes % RECORD > 0 && !self.input.progress.leaves_out_end() {
            let cause = format!("the last record has {} of its {RECORD} bytes", bytes % RECORD);
            let error = Error::new(cause).help("the file is cut off, or is not `oracle-general`");
            return Err(self.locate(error, self.records.len()));
        }
        Ok(bytes >= RECORD)
    }

    fn locate(&self, error: Error, index: usize) -> Error {
        error.within(&format!("record {}", grouped(self.records_before + index as u64 + 1)))
    }
}

impl FormatReader for OracleGeneral {
    fn contents(&self) -> Contents {
        Contents { times: true, sizes: true, ..Contents::default() }
    }

    fn read(
        &mut self,
        clock: &mut TraceClock,
        _: &mut SizeGuess,
        batch: &mut Vec<Request>,
        wanted: usize,
    ) -> Result<bool> {
        let (goal, unit) = (batch.len() + wanted, self.time_unit);
        while batch.len() < goal {
            if self.next == self.records.len() && !self.refill()? {
                return Ok(false);
            }
            let records = &self.records[self.next..];
            let records = &records[..records.len().min(goal - batch.len())];
            // Going on after a fault lets the loop write straight into the batch.
            let mut fault = None;
            batch.extend(records.iter().enumerate().map(|(index, record)| {
                let units = u32::from_le_bytes(field(record, 0));
                let nanos = u128::from(units) * u128::from(unit.unwrap_or(SECOND));
                let time = numeric_stamp(nanos, unit).and_then(|stamp| clock.arrival(stamp));
                Request {
                    time: time.unwrap_or_else(|error| keep_first(&mut fault, error, index)),
                    key: u64::from_le_bytes(field(record, 4)),
                    size: u32::from_le_bytes(field(record, 12)),
                    ..Request::default()
                }
            }));
            if let Some((error, index)) = fault {
                return Err(self.locate(error, self.next + index));
            }
            self.next += records.len();
        }
        Ok(true)
    }
}

#[cold]
fn keep_first(fault: &mut Option<(Error, usize)>, error: Error, index: usize) -> Nanos {
    fault.get_or_insert((error, index));
    0
}

#[inline(always)]
fn field<const LENGTH: usize>(record: &[u8; RECORD], offset: usize) -> [u8; LENGTH] {
    *record[offset..].first_chunk().expect("the field lies within the record")
}
