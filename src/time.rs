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

/// When read `index` arrives, of reads that come evenly at `rate` a second, before rounding.
#[inline(always)]
pub fn evenly(index: u64, rate: f64) -> f64 {
    index as i64 as f64 * SECOND as f64 / rate
}

/// Rounds `time`, which is not negative. A tie goes to the even nanosecond.
#[inline(always)]
pub fn nearest_nano(time: f64) -> Nanos {
    // Adding this leaves the rounded time in the low bits, far faster than a checked cast.
    const WHOLE: f64 = (1u64 << 52) as f64;
    if time < WHOLE { (time + WHOLE).to_bits() - WHOLE.to_bits() } else { late_nano(time) }
}

/// After 52 days, every f64 is whole.
#[cold]
fn late_nano(time: f64) -> Nanos {
    (time as Nanos).min(2 * LONGEST)
}
