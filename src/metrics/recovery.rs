//! Finds the second from which reads are served as well as before the incidents.

use std::ops::Range;

use super::counts::Counts;
use crate::time::{Nanos, SECOND};

const TOLERANCE: f64 = 0.01;

pub struct Recovery {
    /// From the start of the first incident to the end of the last.
    incidents: Range<Nanos>,
    before: Service,
    /// The second being added up, counted from the end of the incidents.
    second: u64,
    in_second: Service,
    /// The first second of the unbroken good stretch that reaches the present.
    good_since: u64,
    is_good: bool,
}

#[derive(Clone, Copy, Default)]
struct Service {
    all: u64,
    served: u64,
}

impl Service {
    fn served_ratio(self) -> Option<f64> {
        (self.all > 0).then(|| self.served as f64 / self.all as f64)
    }
}

impl Recovery {
    pub fn new(incidents: Range<Nanos>) -> Self {
        let (before, in_second) = Default::default();
        Self { incidents, before, second: 0, in_second, good_since: 0, is_good: false }
    }

    /// The first time after `time` at which the counts must be split. No read arrives before
    /// `next_arrival`, so the seconds until then need no split.
    pub fn next_boundary(&self, time: Nanos, next_arrival: Nanos) -> Nanos {
        let Range { start, end } = self.incidents;
        if time < end {
            return if time < start { start } else { end };
        }
        end + ((time - end) / SECOND + 1).max((next_arrival - end) / SECOND) * SECOND
    }

    /// Takes the counted periods in order.
    pub fn add(&mut self, start: Nanos, counts: &Counts) {
        let reads = if start < self.incidents.start {
            &mut self.before
        } else if let Some(since_end) = start.checked_sub(self.incidents.end) {
            if since_end / SECOND != self.second {
                self.judge_second();
                self.second = since_end / SECOND;
            }
            &mut self.in_second
        } else {
            return;
        };
        reads.all += counts.reads;
        reads.served += counts.served;
    }

    fn judge_second(&mut self) {
        if let Some(ratio) = std::mem::take(&mut self.in_second).served_ratio() {
            self.is_good = ratio >= self.before.served_ratio().unwrap_or(1.0) - TOLERANCE;
            if !self.is_good {
                self.good_since = self.second + 1;
            }
        }
    }

    /// NaN if the run ended before it recovered.
    pub fn seconds(mut self) -> f64 {
        self.judge_second();
        if self.is_good { self.good_since as f64 } else { f64::NAN }
    }
}
