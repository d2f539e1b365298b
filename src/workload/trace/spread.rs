//! Spreads the requests of each whole second evenly over it, so that no false burst appears.

use crate::error::{Error, Result};
use crate::time::{NEVER, Nanos, SECOND};
use crate::wording::grouped;
use crate::workload::request::Request;

/// Times are whole seconds if those of this many first requests are.
pub const LOOK_AHEAD: usize = 1 << 16;

/// The most requests that may wait in memory for their times or sizes.
pub const MOST_HELD: usize = 8_000_000;

/// When request `index` arrives, of the `count` that say `second`.
#[inline]
pub fn spread_time(second: Nanos, index: u64, count: u64) -> Nanos {
    second + (index as f64 * SECOND as f64 / count as f64) as Nanos
}

/// Holds requests back until their second is complete.
#[derive(Default)]
pub struct Spreader {
    /// The reader appends here. Those before `ready` have their final times.
    pub held: Vec<Request>,
    ready: usize,
    released: usize,
    /// Whether the look-ahead found whole seconds, once it is over.
    whole_seconds: Option<bool>,
}

impl Spreader {
    /// Moves up to `wanted` requests to `batch`, and returns whether any were ready.
    pub fn release(&mut self, batch: &mut Vec<Request>, wanted: usize) -> bool {
        let ready = &self.held[self.released..self.ready];
        let count = wanted.min(ready.len());
        batch.extend_from_slice(&ready[..count]);
        self.released += count;
        if self.released == self.ready {
            self.held.drain(..self.ready);
            (self.released, self.ready) = (0, 0);
        }
        count > 0
    }

    /// Whether later requests can pass it by.
    pub fn is_done(&self) -> bool {
        self.whole_seconds == Some(false) && self.held.is_empty()
    }

    /// Gives final times to what it can. `more` says whether the trace goes on.
    pub fn settle(&mut self, first_fraction: Nanos, more: bool) -> Result<()> {
        let Some(last) = self.held.last().map(|request| request.time) else { return Ok(()) };
        if self.whole_seconds.is_none() && more && self.held.len() < LOOK_AHEAD {
            return Ok(());
        }
        let looked_until = self.held.get(LOOK_AHEAD - 1).map_or(last, |request| request.time);
        if !*self.whole_seconds.get_or_insert(first_fraction > looked_until) {
            self.ready = self.held.len();
            return Ok(());
        }
        let open_from = self.held.partition_point(|request| request.time < last);
        let last_is_open = more && first_fraction == NEVER;
        self.ready = if last_is_open { open_from } else { self.held.len() };
        for second in self.held[..self.ready].chunk_by_mut(|a, b| a.time == b.time) {
            let count = within_limit(second.len())? as u64;
            if count > 1 && second[0].time + SECOND <= first_fraction {
                for (index, request) in (0..).zip(second) {
                    request.time = spread_time(request.time, index, count);
                }
            }
        }
        within_limit(self.held.len() - self.ready).map(drop)
    }

    pub fn note(&self, first_fraction: Nanos) -> Option<String> {
        (self.whole_seconds == Some(true) && first_fraction != NEVER).then(|| {
            let seconds = grouped(first_fraction / SECOND);
            format!(
                "Times are whole seconds for the first {seconds} s, and only those were spread."
            )
        })
    }
}

fn within_limit(count: usize) -> Result<usize> {
    if count <= MOST_HELD {
        return Ok(count);
    }
    let most = grouped(MOST_HELD as u64);
    Err(Error::new(format!("more than {most} requests have the same second as their time"))
        .help("give the trace real times, or read it without its times and set `read_rate`"))
}
