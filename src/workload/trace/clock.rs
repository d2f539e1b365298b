//! From the times that a trace states to the run's clock, which starts at 0 and never goes back.

use crate::error::{Error, Result};
use crate::time::{LONGEST, LONGEST_YEARS, NEVER, Nanos, SECOND, to_seconds};
use crate::wording::counted;

/// A time as the trace states it, in nanoseconds from the trace's own zero. Less than [`NEVER`].
pub type Stamp = u64;

const DISORDER_MINUTES: u64 = 5;

pub struct TraceClock {
    first: Stamp,
    /// [`NEVER`] before the first request, which thus takes the path of a late one.
    latest: Stamp,
    /// When the clock first stood between two whole seconds, or [`NEVER`].
    first_fraction: Nanos,
    late_requests: u64,
}

impl TraceClock {
    pub fn new() -> Self {
        Self { first: 0, latest: NEVER, first_fraction: NEVER, late_requests: 0 }
    }

    /// When the next request, which says `stamp`, arrives. The caller adds the place to an error.
    #[inline(always)]
    pub fn arrival(&mut self, stamp: Stamp) -> Result<Nanos> {
        if stamp > self.latest {
            // The last second leaves room for its requests to be spread.
            if stamp - self.first > LONGEST - SECOND {
                return Err(too_long());
            }
            self.advance(stamp);
        } else if stamp < self.latest {
            self.start_or_wait(stamp)?;
        }
        Ok(self.latest - self.first)
    }

    pub fn first_fraction(&self) -> Nanos {
        self.first_fraction
    }

    pub fn note(&self) -> Option<String> {
        let late = counted(self.late_requests, "line");
        (self.late_requests > 0)
            .then(|| format!("Moved {late} that stood out of order to the latest time so far."))
    }

    #[inline(always)]
    fn advance(&mut self, stamp: Stamp) {
        self.latest = stamp;
        if self.first_fraction == NEVER && !stamp.is_multiple_of(SECOND) {
            self.first_fraction = stamp - self.first;
        }
    }

    #[cold]
    fn start_or_wait(&mut self, stamp: Stamp) -> Result<()> {
        let behind = self.latest - stamp;
        if self.latest == NEVER {
            self.first = stamp;
            self.advance(stamp);
        } else if behind <= DISORDER_MINUTES * 60 * SECOND {
            self.late_requests += 1;
        } else {
            let behind = to_seconds(behind);
            return Err(Error::new(format!(
                "this request is {behind} s older than an earlier one"
            ))
            .help(format!(
                "sort the trace by time, oldest first; \
                     up to {DISORDER_MINUTES} minutes of disorder is accepted"
            )));
        }
        Ok(())
    }
}

#[cold]
pub fn too_long() -> Error {
    Error::new(format!("the trace lasts more than {LONGEST_YEARS} years"))
        .help("check its times and `time_unit`, or `read_rate` if it has no times")
}

/// The stamp of a numeric time, given its value in `nanos` under `unit`, or else under seconds.
#[inline(always)]
pub fn numeric_stamp(nanos: u128, unit: Option<Nanos>) -> Result<Stamp> {
    /// In the year 2286.
    const LAST_EPOCH_SECOND: u64 = 10_000_000_000;
    let limit = if unit.is_some() { NEVER } else { LAST_EPOCH_SECOND * SECOND };
    if nanos < u128::from(limit) { Ok(nanos as Stamp) } else { Err(too_large(nanos, unit)) }
}

#[cold]
fn too_large(nanos: u128, unit: Option<Nanos>) -> Error {
    if unit.is_some() {
        return Error::new("this time is too large for its unit").help("check `time_unit`");
    }
    let likely = match (nanos / u128::from(SECOND)).ilog10() {
        ..=13 => "ms",
        14..=16 => "us",
        _ => "ns",
    };
    Error::new("this time is too large to be seconds since 1970")
        .help(format!("set `time_unit`, probably to \"{likely}\""))
}
