//! A copy of a key's value, as far as the model cares: whether a newer one has been written.

use crate::time::{NEVER, Nanos};

#[derive(Clone, Copy, Debug)]
pub struct Value {
    /// When the first newer write was acknowledged, or [`NEVER`].
    superseded_at: Nanos,
    /// That write's number, which orders it among the arrivals of the same instant.
    superseded_by: u32,
    /// Which of a walk-through's texts this is.
    pub text: u32,
}

/// Something to store.
#[derive(Clone, Copy)]
pub struct Item {
    pub key: u64,
    pub size: u32,
    /// The TTL that a trace gave it, or 0.
    pub ttl: Nanos,
    pub value: Value,
    pub load_time: Nanos,
}

/// A point in the history of acknowledged writes.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub time: Nanos,
    /// How many writes had been acknowledged by then. It wraps.
    pub writes: u32,
}

impl Value {
    #[inline(always)]
    pub const fn current(text: u32) -> Self {
        Self { superseded_at: NEVER, superseded_by: 0, text }
    }

    #[inline(always)]
    pub fn new(text: u32, superseded: Option<Moment>) -> Self {
        let mut value = Self::current(text);
        superseded.inspect(|&moment| value.supersede(moment));
        value
    }

    /// Notes that a newer write was acknowledged. Only the first such write counts.
    #[inline(always)]
    pub fn supersede(&mut self, acknowledged: Moment) {
        if self.superseded_at == NEVER {
            (self.superseded_at, self.superseded_by) = (acknowledged.time, acknowledged.writes);
        }
    }

    /// The age of this value if it is stale for a read that arrived at `arrival`.
    #[inline(always)]
    pub fn stale_age(self, arrival: Moment) -> Option<Nanos> {
        let age = arrival.time.checked_sub(self.superseded_at)?;
        (age > 0 || arrival.writes.wrapping_sub(self.superseded_by) as i32 >= 0).then_some(age)
    }
}
