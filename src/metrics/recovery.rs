//! Finds the second from which reads are served as often and as quickly as before the incidents.

use std::ops::Range;

use super::counts::Counts;
use super::lapses::{Lapses, Second, Standard};
use crate::time::{Nanos, SECOND};

/// The level to recover to is that of this long before the first incident.
pub const BASELINE: Nanos = 300 * SECOND;
/// After this many good seconds, only a much worse one is bad again.
const LONG: i64 = 30;
/// A share is judged more slowly where reads are few, so for one it takes this many good reads too.
const MANY_READS: f64 = 3000.0;

pub struct Recovery {
    /// From the start of the first incident to the end of the last.
    incidents: Range<Nanos>,
    /// The mean time of the store's work, without its queue.
    latency: f64,
    /// For each second before the incidents: the unserved reads, the misses, and the waits.
    before: Vec<[Second; 3]>,
    /// The second being added up, counted from the end of the incidents, and so below 0 before them.
    second: i64,
    in_second: [Second; 3],
    lapses: Option<[Lapses; 3]>,
    /// The end of the last bad second.
    good_since: i64,
    good_reads: f64,
}

impl Recovery {
    pub fn new(incidents: Range<Nanos>, latency: f64) -> Self {
        let (before, second, in_second, lapses, good_since, good_reads) = Default::default();
        Self { incidents, latency, before, second, in_second, lapses, good_since, good_reads }
    }

    /// The first time after `time` at which the counts must be split. No read arrives before
    /// `next_arrival`, so the seconds until then need no split.
    pub fn next_boundary(&self, time: Nanos, next_arrival: Nanos) -> Nanos {
        let Range { start, end } = self.incidents;
        if time < start {
            start - (start - time - 1).min(BASELINE) / SECOND * SECOND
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
        } else if time < start && start - time <= BASELINE {
            -((start - time).div_ceil(SECOND) as i64)
        } else {
            return;
        };
        if second != self.second {
            self.end_second();
            self.second = second;
        }
        let [unserved, misses, waits] = &mut self.in_second;
        unserved.add(counts.reads, counts.unserved as f64);
        misses.add(counts.reads, if self.latency > 0.0 { counts.misses as f64 } else { 0.0 });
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
        let is_long = self.second - self.good_since >= LONG;
        let are_many = is_long && self.good_reads >= MANY_READS;
        let judged = lapses.iter_mut().zip(second).zip([are_many, are_many, is_long]);
        self.good_reads += second[0].reads;
        if judged
            .fold(false, |is_bad, ((lapses, second), late)| is_bad | lapses.is_bad(second, late))
        {
            (self.good_since, self.good_reads) = (self.second + 1, 0.0);
        }
    }

    /// Infinite if the run ended before it recovered, and NaN if no read came after the incidents, or
    /// if hardly any was served before them.
    pub fn seconds(mut self) -> f64 {
        self.end_second();
        match self.lapses {
            _ if Second::mean(&column(&self.before, 0)).is_some_and(|unserved| unserved > 0.9) => {
                f64::NAN
            }
            Some(lapses) if lapses.iter().all(Lapses::is_over) => self.good_since as f64,
            Some(_) => f64::INFINITY,
            None => f64::NAN,
        }
    }
}

fn column(seconds: &[[Second; 3]], which: usize) -> Vec<Second> {
    seconds.iter().map(|second| second[which]).collect()
}

fn levels(before: &[[Second; 3]], latency: f64) -> [Lapses; 3] {
    let [unserved, misses, waits] = [0, 1, 2].map(|which| column(before, which));
    let level = Second::mean(&unserved).unwrap_or(0.0);
    let later_tolerance = (10.0 * level).min(0.25);
    let as_often =
        Standard { level, tolerance: 0.01, later_tolerance, lump: f64::from(level > 0.0) };
    // Misses show a cold cache far more clearly than waits that vary. Later on they are no sign of the
    // incident: a hot key that expires brings them too.
    let level = Second::mean(&misses).unwrap_or(1.0);
    let as_warm =
        Standard { level, tolerance: 0.5 * level + 0.01, later_tolerance: 1.0, lump: 1.0 };
    // With nothing to go by, reads are quick enough if they do not queue.
    let level = Second::mean(&waits).unwrap_or(latency);
    let as_quickly = Standard {
        level,
        tolerance: 0.5 * level + 0.01 * latency,
        later_tolerance: 10.0 * level + latency,
        lump: 2.0 * latency,
    };
    [
        Lapses::new(&unserved, as_often),
        Lapses::new(&misses, as_warm),
        Lapses::new(&waits, as_quickly),
    ]
}
