//! Moves virtual time forward, and runs what falls due on the way.
//!
//! At one instant the order is: a new period begins, incidents start and end, scheduled work runs
//! in the order in which it was scheduled, loads time out, and then a request arrives.

use super::Engine;
use super::agenda::Event;
use crate::cache::Policy;
use crate::cache::scope::Scope;
use crate::error::Error;
use crate::limits;
use crate::time::{LONGEST, LONGEST_YEARS, NEVER, Nanos};
use crate::wording::grouped;

/// Work in flight may outlast the longest run, but not until the clock overflows.
const LATEST: Nanos = 4 * LONGEST;

impl<P: Policy, S: Scope> Engine<P, S> {
    #[inline(always)]
    pub(super) fn arrive(&mut self, time: Nanos) {
        if time >= self.recorder.next_boundary() {
            self.cross_boundaries(time, time);
        }
        if S::FULL && time >= self.next_due() {
            self.run_until(time);
        }
        self.now = time;
    }

    #[inline(always)]
    fn next_due(&self) -> Nanos {
        self.agenda.next_time().min(self.conditions.next_change)
    }

    #[inline(always)]
    pub(super) fn schedule(&mut self, delay: Nanos, event: Event) {
        let time = self.now.saturating_add(delay);
        if time > LATEST {
            return self.run_out_of_time();
        }
        self.agenda.push(time, event);
    }

    #[cold]
    fn run_out_of_time(&mut self) {
        let years = 4 * LONGEST_YEARS;
        let error = Error::new(format!("the store would still be working after {years} years"));
        self.fail(error.help("check the units of its latencies"));
    }

    #[inline(never)]
    fn run_until(&mut self, time: Nanos) {
        while S::FULL && self.next_due() <= time && self.failure.is_none() {
            self.run_next();
        }
    }

    #[inline(always)]
    fn run_next(&mut self) {
        self.now = self.next_due();
        if self.conditions.next_change == self.now {
            return self.change_conditions();
        }
        match self.agenda.pop() {
            Some(Event::Answer(attempt, carried)) => {
                self.receive_answer(attempt, carried);
                self.free_worker();
            }
            Some(Event::UnwantedAnswer) => self.free_worker(),
            Some(Event::Commit(write)) => self.end_write_service(write),
            Some(Event::Retry(load)) => self.retry(load),
            Some(Event::CacheAction(write)) => self.run_cache_action(write),
            Some(Event::Flush) => self.flush_as_planned(),
            Some(Event::Timeout(attempt)) => self.time_out(attempt),
            None => {}
        }
    }

    /// Begins each period that starts by `time`.
    #[inline(never)]
    fn cross_boundaries(&mut self, time: Nanos, next_arrival: Nanos) {
        if !self.recorder.has_room_until(time) {
            let error = Error::new(format!(
                "the timeline would pass {} rows",
                grouped(limits::TIMELINE_ROWS as u64)
            ));
            return self.fail(error.help("lengthen `timeline.every`, or make fewer runs"));
        }
        while self.recorder.next_boundary() <= time && self.failure.is_none() {
            let boundary = self.recorder.next_boundary();
            // A warm-up in reads can end between two requests of one instant.
            let last_instant = boundary.saturating_sub(1).max(self.now);
            self.run_until(last_instant);
            self.cache.expire(last_instant);
            self.collect_cache_activity();
            self.hold_period_for_flush_at(boundary);
            self.recorder.begin_period(next_arrival);
            self.check_memory();
            self.cache.restart_peaks(boundary);
            self.note_backlog(self.store.backlog());
        }
    }

    /// Returns the expirations among it.
    fn collect_cache_activity(&mut self) -> u64 {
        let activity = self.cache.take_activity();
        let counts = self.recorder.current();
        counts.evictions += activity.evictions;
        counts.expirations += activity.expirations;
        counts.peak_entries = counts.peak_entries.max(activity.peak_entries);
        counts.peak_bytes = counts.peak_bytes.max(activity.peak_bytes);
        activity.expirations
    }

    /// Runs to the end of arrivals, and then lets the work in flight finish.
    pub(super) fn wind_down(&mut self, end: Nanos) {
        self.cross_boundaries(end.saturating_sub(1).max(self.now), end);
        self.run_until(end);
        self.now = end;
        self.cache.expire(end);
        self.collect_cache_activity();
        if S::FULL {
            self.flush(self.recorder.period());
            while self.has_work_left() && self.failure.is_none() {
                self.run_until(self.next_due());
            }
        }
        // How long the stragglers took must not decide how many entries expired.
        let late_expirations = self.collect_cache_activity();
        self.recorder.current().expirations -= late_expirations;
    }

    fn has_work_left(&self) -> bool {
        let in_flight = self.loads.len() + self.pending_writes.len();
        self.agenda.next_time() != NEVER && (in_flight > 0 || self.unflushed.has_dirty_keys())
    }
}
