//! Write-behind: the keys whose newest acknowledged value is not in the store.

use std::collections::VecDeque;

use slab::Slab;

use super::agenda::Task;
use super::busy_keys::{BusyKeys, Carried};
use super::context::Context;
use super::store::{Admission, Job, Store};
use super::tickets::{Commit, FlushId};
use crate::cache::scope::Scope;
use crate::cache::{Moment, Value};
use crate::collections::KeyMap;
use crate::error::Error;
use crate::events::{Cause, Event};
use crate::limits;
use crate::time::Nanos;
use crate::workload::{Op, Request};

#[derive(Default)]
pub struct WriteBuffer {
    interval: Nanos,
    keys: KeyMap<Behind>,
    /// The keys to flush, each with the write that made it dirty, oldest first. Some of those
    /// writes may have been overtaken since.
    order: VecDeque<(u64, u64)>,
    dirty: u64,
    next_flush: Option<Nanos>,
    /// The period that ended just as the next flush fell due.
    closing_period: Option<Cause>,
    under_way: Slab<Flush>,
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

struct Flush {
    key: u64,
    version: Version,
    text: u32,
    /// Tells when the flushed value was itself superseded.
    carried: Carried,
}

impl WriteBuffer {
    pub fn new(interval: Nanos) -> Self {
        Self { interval, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn flushes_under_way(&self) -> usize {
        self.under_way.len()
    }

    pub fn has_work_left(&self) -> bool {
        self.dirty > 0 || !self.under_way.is_empty()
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

    /// Takes a write that was acknowledged at `moment`, as number `overall`.
    pub fn add<S: Scope>(
        &mut self,
        &Request { key, op, .. }: &Request,
        text: u32,
        overall: u64,
        moment: Moment,
        context: &mut Context<S>,
    ) {
        let before = Version { overall: overall - 1, of_key: 0 };
        let fresh =
            Behind { since: moment, stored: before, newest: before, held: None, dirtied_by: None };
        let behind = self.keys.entry(key).or_insert(fresh);
        behind.newest = Version { overall, of_key: behind.newest.of_key + 1 };
        behind.held = Some((text, op));
        if behind.dirtied_by.is_none() {
            behind.dirtied_by = Some(overall);
            self.order.push_back((key, overall));
            self.dirty += 1;
        }
        self.plan_flush(context);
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

    fn plan_flush<S: Scope>(&mut self, context: &mut Context<S>) {
        if self.next_flush.is_none() {
            let delay = self.interval - context.now() % self.interval;
            self.next_flush = Some(context.now() + delay);
            context.schedule(delay, Task::Flush);
        }
    }

    /// A flush on a boundary carries the writes from before it, and is counted with them. Else the
    /// warm-up's last flush would add to the store's load.
    pub fn close_period_at<S: Scope>(&mut self, boundary: Nanos, context: &mut Context<S>) {
        if self.next_flush == Some(boundary) {
            context.hold(*self.closing_period.insert(context.background()));
        }
    }

    pub fn flush_as_planned<S: Scope>(
        &mut self,
        store: &mut Store,
        busy: &mut BusyKeys,
        context: &mut Context<S>,
    ) {
        self.next_flush = None;
        let held = self.closing_period.take();
        self.flush(held.unwrap_or(context.background()), store, busy, context);
        held.inspect(|&cause| context.release(cause));
    }

    /// Sends each dirty key to the store, until it refuses one.
    #[inline(never)]
    pub fn flush<S: Scope>(
        &mut self,
        cause: Cause,
        store: &mut Store,
        busy: &mut BusyKeys,
        context: &mut Context<S>,
    ) {
        let sent = self.dirty;
        while let Some(&(key, write)) = self.order.front() {
            if let Some(behind) = self.keys.get_mut(&key)
                && behind.dirtied_by == Some(write)
                && let Some((text, _)) = behind.held
            {
                let job = Job::Write(Commit::of_flush(self.under_way.vacant_key() as FlushId));
                if let Admission::Refused = store.submit(job, context) {
                    break;
                }
                let carried = busy.carry_new(key, text);
                self.under_way.insert(Flush { key, version: behind.newest, text, carried });
                behind.dirtied_by = None;
                self.dirty -= 1;
            }
            self.order.pop_front();
        }
        // Whatever made the store refuse one write at this instant holds for the rest.
        let refused = self.dirty;
        context.emit(cause, Event::Flushed { sent, refused });
        let is_fruitless = refused > 0 && refused == sent;
        self.fruitless_flushes = if is_fruitless { self.fruitless_flushes + 1 } else { 0 };
        if self.fruitless_flushes > limits::REFUSED_FLUSHES {
            let message = format!("the store refused {} flushes in a row", limits::REFUSED_FLUSHES);
            context.fail(Error::new(message).help("lengthen `strategy.flush_interval`"));
        } else if refused > 0 {
            self.plan_flush(context);
        }
    }

    /// The store has ended the service of one key's flush.
    pub fn commit(&mut self, id: FlushId, store: &mut Store, busy: &mut BusyKeys) {
        let Flush { key, version, text, carried } = self.under_way.remove(id as usize);
        let superseded = busy.set_down(carried);
        let Some(behind) = self.keys.get_mut(&key) else { return };
        if version.overall <= behind.stored.overall {
            return;
        }
        match superseded {
            Some(since) => (behind.since, behind.stored) = (since, version),
            None => self.forget(key),
        }
        store.set_text(key, text);
    }
}
