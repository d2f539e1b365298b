//! Virtual time: whole nanoseconds from the start of a run.

/// An instant or a length of virtual time.
pub type Nanos = u64;

pub const SECOND: Nanos = 1_000_000_000;

/// Later than anything that happens.
pub const NEVER: Nanos = Nanos::MAX;

/// The longest duration, run or trace. A few of these add up without overflow.
pub const LONGEST: Nanos = LONGEST_YEARS * 36_525 * 864 * SECOND;
pub const LONGEST_YEARS: u64 = 50;

pub fn to_seconds(nanos: Nanos) -> f64 {
    nanos as f64 / SECOND as f64
}

pub fn from_seconds(seconds: f64) -> Nanos {
    (seconds * SECOND as f64).round() as Nanos
}

/// When request `index` arrives, of requests that come evenly at `rate` a second.
#[inline]
pub fn evenly(index: u64, rate: f64) -> Nanos {
    (index as i64 as f64 * SECOND as f64 / rate + 0.5) as i64 as Nanos
}
