//! Tells a queue that keeps growing from one that is long by chance, or is being worked off.

use crate::time::Nanos;

/// How many standard deviations chance is allowed. That of n random arrivals is √n.
const CHANCE: f64 = 3.0;
const FEWEST_JOBS: u64 = 20;
/// Enough for the queue's course to tell more than its length.
const MANY_JOBS: u64 = 200;

/// Of the time since the queue was last empty.
#[derive(Default)]
pub struct QueueTrend {
    since: Nanos,
    joined: u64,
    peak: u64,
    joined_by_peak: u64,
    /// Its length at the last two powers of two of `joined`, the earlier first.
    milestones: [u64; 2],
    /// The jobs that joined at the latest instant, and the most at any, such as a flush.
    burst: (Nanos, u64),
    largest_burst: u64,
}

impl QueueTrend {
    /// A job joins the `waiting` ones.
    #[inline]
    pub fn join(&mut self, waiting: u64, now: Nanos) {
        if waiting == 0 {
            *self = Self { since: now, ..Self::default() };
        }
        self.joined += 1;
        if self.joined.is_power_of_two() {
            self.milestones = [self.milestones[1], waiting + 1];
        }
        if waiting >= self.peak {
            (self.peak, self.joined_by_peak) = (waiting + 1, self.joined);
        }
        self.burst = (now, if self.burst.0 == now { self.burst.1 + 1 } else { 1 });
        self.largest_burst = self.largest_burst.max(self.burst.1);
    }

    /// `elapsed` is the length of the run until `now`.
    pub fn is_growing(&self, waiting: u64, now: Nanos, elapsed: Nanos) -> bool {
        let chance = |jobs: u64| CHANCE * (jobs as f64).sqrt();
        let since_peak = self.joined - self.joined_by_peak;
        let is_at_peak = 3 * since_peak < self.joined
            && (self.peak - waiting) as f64
                <= chance(since_peak + MANY_JOBS) + self.largest_burst as f64;
        // A queue that has not been empty for half the run needs less other proof.
        let is_old = self.joined >= MANY_JOBS && now - self.since > elapsed / 2;
        let least = chance(self.joined) / if is_old { CHANCE } else { 1.0 };
        let is_long = waiting.saturating_sub(self.largest_burst) as f64 > least;
        // Steady growth would have doubled it at least. Single flight lets a long queue level off.
        let has_grown = 3 * (waiting + self.largest_burst) > 4 * self.milestones[0];
        self.joined >= FEWEST_JOBS && is_long && is_at_peak && has_grown
    }
}
