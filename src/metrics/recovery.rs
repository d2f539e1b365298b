//! Finds the second from which reads are served as often and as quickly as before the incidents.

use std::ops::Range;

use super::counts::Counts;
use super::lapses::{Lapses, Second, Standard};
use crate::time::{Nanos, SECOND};

/// The level to recover to is that of this long before the first incident.
const BEFORE: Nanos = 300 * SECOND;
/// After so many good seconds, only a much worse one is bad again.
const LONG: i64 = 30;

pub struct Recovery {
    /// From the start of the first incident to the end of the last.
    incidents: Range<Nanos>,
    /// The mean time of the store's work, without its queue.
    latency: f64,
    /// For each second before the incidents: the unserved reads, and the waits of the others.
    before: Vec<[Second; 2]>,
    /// The second being added up, counted from the end of the incidents, and so below 0 before them.
    second: i64,
    in_second: [Second; 2],
    lapses: Option<[Lapses; 2]>,
    /// The end of the last bad second.
    good_since: i64,
}

impl Recovery {
    pub fn new(incidents: Range<Nanos>, latency: f64) -> Self {
        let (before, second, in_second, lapses, good_since) = Default::default();
        Self { incidents, latency, before, second, in_second, lapses, good_since }
    }

    /// The first time after `time` at which the counts must be split. No read arrives before
    /// `next_arrival`, so the seconds until then need no split.
    pub fn next_boundary(&self, time: Nanos, next_arrival: Nanos) -> Nanos {
        let Range { start, end } = self.incidents;
        if time < start {
            start - (start - time - 1).min(BEFORE) / SECOND * SECOND
        } else if time < end {
            end
        } else {
            end + ((time - end) / SECOND + 1).max((next_arrival - end) / SECOND) * SECOND
        }
    }

    /// Takes the counted periods in order.
    pub fn add(&mut self, time: Nanos, counts: &Counts) {
        let Range { start, end } = self.incidents;
        let second = if time >= end {
            ((time - end) / SECOND) as i64
        } else if time < start && start - time <= BEFORE {
            -((start - time).div_ceil(SECOND) as i64)
        } else {
            return;
        };
        if second != self.second {
            self.end_second();
            self.second = second;
        }
        let [unserved, waits] = &mut self.in_second;
        unserved.add(counts.reads, counts.unserved as f64);
        waits.add(counts.served, counts.read_latency.sum());
    }

    fn end_second(&mut self) {
        let second = std::mem::take(&mut self.in_second);
        if second[0].reads == 0.0 {
            return;
        }
        if self.second < 0 {
            return self.before.push(second);
        }
        let lapses = self.lapses.get_or_insert_with(|| levels(&self.before, self.latency));
        let long_after = self.second - self.good_since >= LONG;
        if lapses[0].is_bad(second[0], long_after) | lapses[1].is_bad(second[1], long_after) {
            self.good_since = self.second + 1;
        }
    }

    /// Infinite if the run ended before it recovered, and NaN if no read came after the incidents.
    pub fn seconds(mut self) -> f64 {
        self.end_second();
        match self.lapses {
            Some(lapses) if lapses.iter().all(Lapses::is_over) => self.good_since as f64,
            Some(_) => f64::INFINITY,
            None => f64::NAN,
        }
    }
}

fn levels(before: &[[Second; 2]], latency: f64) -> [Lapses; 2] {
    let [unserved, waits] = [0, 1].map(|which| Vec::from_iter(before.iter().map(|it| it[which])));
    let share = Second::mean(&unserved).unwrap_or(0.0);
    let as_often = Standard {
        level: share,
        tolerance: 0.01,
        later_tolerance: (10.0 * share).min(0.25),
        lump: f64::from(share > 0.0),
    };
    // With nothing to go by, reads are quick enough if they do not queue.
    let wait = Second::mean(&waits).unwrap_or(latency);
    let as_quickly = Standard {
        level: wait,
        tolerance: 0.5 * wait + 0.01 * latency,
        later_tolerance: 10.0 * wait,
        lump: 2.0 * latency,
    };
    [Lapses::new(&unserved, as_often), Lapses::new(&waits, as_quickly)]
}
