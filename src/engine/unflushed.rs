//! Write-behind: the keys whose newest acknowledged value is not in the store.

use std::collections::VecDeque;

use super::Engine;
use super::agenda::Event;
use super::busy_keys::Carried;
use super::store::{Admission, Job};
use super::write::{Pending, Write};
use crate::cache::scope::Scope;
use crate::cache::{Moment, Policy, Value};
use crate::collections::KeyMap;
use crate::error::Error;
use crate::limits;
use crate::metrics::Period;
use crate::time::Nanos;
use crate::workload::Op;

#[derive(Default)]
pub struct Unflushed {
    keys: KeyMap<Behind>,
    /// The keys to flush, each with the write that made it dirty, oldest first. Some of those
    /// writes may have been overtaken since.
    order: VecDeque<(u64, u64)>,
    dirty: u64,
    next_flush: Option<Nanos>,
    /// The period that ended just as the next flush fell due.
    closing_period: Option<Period>,
    fruitless_flushes: u32,
}

/// A write, by its number among all acknowledged writes and among those to its key.
#[derive(Clone, Copy)]
struct Version {
    overall: u64,
    of_key: u64,
}

struct Behind {
    /// When the store's value was first superseded.
    since: Moment,
    stored: Version,
    newest: Version,
    /// The newest write's text and op. `None` once a restart has lost it.
    held: Option<(u32, Op)>,
    /// The first write that has yet to be sent.
    dirtied_by: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Flush {
    key: u64,
    version: Version,
    text: u32,
    /// Tells when the flushed value was itself superseded.
    carried: Carried,
}

impl Unflushed {
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn has_dirty_keys(&self) -> bool {
        self.dirty > 0
    }

    #[inline(always)]
    fn get(&self, key: u64) -> Option<&Behind> {
        if self.keys.is_empty() { None } else { self.keys.get(&key) }
    }

    #[inline(always)]
    pub fn store_behind_since(&self, key: u64) -> Option<Moment> {
        self.get(key).map(|behind| behind.since)
    }

    /// Whether a write waits for its flush, so that the store's value must not replace it.
    #[inline(always)]
    pub fn holds(&self, key: u64) -> bool {
        self.get(key).is_some_and(|behind| behind.held.is_some())
    }

    #[inline(always)]
    pub fn readable(&self, key: u64) -> Option<Value> {
        let (text, op) = self.get(key)?.held?;
        (op == Op::Write).then_some(Value::current(text))
    }

    pub fn add(&mut self, write: &Write, overall: u64, moment: Moment) {
        let key = write.request.key;
        let before = Version { overall: overall - 1, of_key: 0 };
        let fresh =
            Behind { since: moment, stored: before, newest: before, held: None, dirtied_by: None };
        let behind = self.keys.entry(key).or_insert(fresh);
        behind.newest = Version { overall, of_key: behind.newest.of_key + 1 };
        behind.held = Some((write.text, write.request.op));
        if behind.dirtied_by.is_none() {
            behind.dirtied_by = Some(overall);
            self.order.push_back((key, overall));
            self.dirty += 1;
        }
    }

    /// A newer write went straight to the store, and no flush may overwrite it.
    #[inline(always)]
    pub fn forget(&mut self, key: u64) {
        if !self.keys.is_empty()
            && let Some(behind) = self.keys.remove(&key)
        {
            self.dirty -= u64::from(behind.dirtied_by.is_some());
        }
    }

    /// Loses every write that the store lacks, flushes under way included, and counts them.
    pub fn wipe(&mut self) -> u64 {
        self.order.clear();
        self.dirty = 0;
        let lose = |behind: &mut Behind| {
            let lost = behind.newest.of_key - behind.stored.of_key;
            (behind.stored, behind.held, behind.dirtied_by) = (behind.newest, None, None);
            lost
        };
        self.keys.values_mut().map(lose).sum()
    }
}

impl<P: Policy, S: Scope> Engine<P, S> {
    pub(super) fn plan_flush(&mut self) {
        if self.unflushed.next_flush.is_none() {
            let delay = self.strategy.flush_interval - self.now % self.strategy.flush_interval;
            self.unflushed.next_flush = Some(self.now + delay);
            self.schedule(delay, Event::Flush);
        }
    }

    /// A flush on a boundary carries the writes from before it, and is counted with them. Else the
    /// warm-up's last flush would add to the store's load.
    pub(super) fn hold_period_for_flush_at(&mut self, boundary: Nanos) {
        if self.unflushed.next_flush == Some(boundary) {
            let period = self.recorder.period();
            self.recorder.hold(period);
            self.unflushed.closing_period = Some(period);
        }
    }

    pub(super) fn flush_as_planned(&mut self) {
        self.unflushed.next_flush = None;
        let held = self.unflushed.closing_period.take();
        self.flush(held.unwrap_or(self.recorder.period()));
        held.inspect(|&period| self.recorder.release(period));
    }

    #[inline(never)]
    pub(super) fn flush(&mut self, period: Period) {
        let dirty = self.unflushed.dirty;
        while let Some(&(key, write)) = self.unflushed.order.front()
            && self.flush_key(key, write)
        {
            self.unflushed.order.pop_front();
        }
        // Whatever made the store refuse one write at this instant holds for the rest.
        let refused = self.unflushed.dirty;
        let counts = self.recorder.of(period);
        counts.store_writes += dirty;
        counts.store_refusals += refused;
        let fruitless = &mut self.unflushed.fruitless_flushes;
        *fruitless = if refused > 0 && refused == dirty { *fruitless + 1 } else { 0 };
        if *fruitless > limits::REFUSED_FLUSHES {
            let message = format!("the store refused {} flushes in a row", limits::REFUSED_FLUSHES);
            self.fail(Error::new(message).help("lengthen `strategy.flush_interval`"));
        } else if refused > 0 {
            self.plan_flush();
        }
        self.check_work_in_flight();
    }

    /// Returns false if the store refused.
    fn flush_key(&mut self, key: u64, dirtied_by: u64) -> bool {
        let Some(&Behind { newest: version, held: Some((text, _)), .. }) =
            self.unflushed.keys.get(&key).filter(|behind| behind.dirtied_by == Some(dirtied_by))
        else {
            return true;
        };
        let carried = self.busy.carry_new(key, text);
        let id = self.put_pending(Pending::Flush(Flush { key, version, text, carried }));
        if let Admission::Refused = self.submit(Job::Write(id)) {
            self.take_pending(id);
            self.busy.set_down(carried);
            return false;
        }
        self.unflushed.keys.entry(key).and_modify(|behind| behind.dirtied_by = None);
        self.unflushed.dirty -= 1;
        true
    }

    pub(super) fn commit_flush(&mut self, Flush { key, version, text, carried }: Flush) {
        let superseded = self.busy.set_down(carried);
        let Some(behind) = self.unflushed.keys.get_mut(&key) else { return };
        if version.overall <= behind.stored.overall {
            return;
        }
        match superseded {
            Some(since) => (behind.since, behind.stored) = (since, version),
            None => self.unflushed.forget(key),
        }
        if let Some(journal) = &mut self.journal {
            journal.store_text(key, text);
        }
    }
}
