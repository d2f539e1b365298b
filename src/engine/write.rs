//! The write path: commit to the store, acknowledge, and then act on the caches.

use super::agenda::Event;
use super::busy_keys::Carried;
use super::store::{Admission, Job};
use super::unflushed::Flush;
use super::{Engine, WriteStrategy};
use crate::cache::scope::Scope;
use crate::cache::{Item, Moment, Policy, Value};
use crate::metrics::Period;
use crate::workload::{Op, Request};

pub type WriteId = u32;

#[derive(Clone, Copy)]
pub struct Write {
    pub request: Request,
    period: Period,
    /// Which of a walk-through's texts it writes.
    pub text: u32,
    /// Whether a walk-through makes its cache action fail.
    must_fail: bool,
}

/// A write that waits for something.
pub enum Pending {
    Commit(Write),
    Flush(Flush),
    CacheAction(Write, Carried),
    SecondDelete { key: u64, period: Period },
}

impl<P: Policy, S: Scope> Engine<P, S> {
    #[inline(never)]
    pub(super) fn write(&mut self, request: &Request, text: u32, must_fail: bool) {
        let write = Write { request: *request, period: self.recorder.period(), text, must_fail };
        self.recorder.current().writes += 1;
        if S::FULL
            && self.strategy.write == WriteStrategy::Behind
            && self.reach_cache(write.period, must_fail)
        {
            return self.write_behind(&write);
        }
        let counts = self.recorder.current();
        counts.store_writes += 1;
        counts.touches += 1;
        if self.serve_at_once(self.store.config.write_latency.is_zero()) {
            self.commit(&write);
            return self.follow_commit(write);
        }
        let id = self.put_pending(Pending::Commit(write));
        if let Admission::Refused = self.submit(Job::Write(id)) {
            self.take_pending(id);
            let counts = self.recorder.current();
            counts.store_refusals += 1;
            counts.failed_writes += 1;
        }
    }

    /// The worker is freed after the commit, so that a read that was waiting sees the write.
    #[inline(never)]
    pub(super) fn end_write_service(&mut self, id: WriteId) {
        match self.take_pending(id) {
            Pending::Commit(write) => {
                self.commit(&write);
                self.free_worker();
                self.follow_commit(write);
            }
            Pending::Flush(flush) => {
                self.commit_flush(flush);
                self.free_worker();
            }
            _ => unreachable!("only commits and flushes go to the store"),
        }
    }

    #[inline(always)]
    fn commit(&mut self, write: &Write) {
        let key = write.request.key;
        let latency = self.now - write.request.time;
        self.counts_of(write.period).write_latency_sum += u128::from(latency);
        self.acknowledge(key);
        if S::FULL {
            self.unflushed.forget(key);
        }
        if S::FULL
            && let Some(journal) = &mut self.journal
        {
            journal.store_text(key, write.text);
        }
    }

    /// From here on, every copy of the key's value is stale, wherever it is.
    #[inline(always)]
    fn acknowledge(&mut self, key: u64) {
        self.acknowledged += 1;
        let moment = self.moment();
        self.cache.supersede(key, moment);
        if S::FULL {
            self.layers.supersede(key, moment);
            self.busy.supersede(key, moment);
        }
    }

    #[inline(always)]
    pub(super) fn moment(&self) -> Moment {
        Moment { time: self.now, writes: self.acknowledged as u32 }
    }

    fn write_behind(&mut self, write: &Write) {
        let key = write.request.key;
        self.acknowledge(key);
        self.invalidate_layers(key);
        self.update_cache(write, Value::current(write.text));
        self.unflushed.add(write, self.acknowledged, self.moment());
        self.plan_flush();
    }

    #[inline(always)]
    pub(super) fn follow_commit(&mut self, write: Write) {
        let (key, value) = (write.request.key, Value::current(write.text));
        match (self.strategy.write, self.strategy.invalidation_delay) {
            (WriteStrategy::Ignore, _) => {}
            // It went to the store because the cache had failed.
            (WriteStrategy::Behind, _) => self.invalidate_layers(key),
            (_, 0) => self.act_on_caches(&write, value),
            (_, delay) => {
                let carried = self.busy.carry_new(key, write.text);
                let id = self.put_pending(Pending::CacheAction(write, carried));
                self.schedule(delay, Event::CacheAction(id));
            }
        }
    }

    #[inline(never)]
    pub(super) fn run_cache_action(&mut self, id: WriteId) {
        match self.take_pending(id) {
            Pending::CacheAction(write, carried) => {
                let value = self.busy.deliver(carried);
                self.act_on_caches(&write, value);
            }
            Pending::SecondDelete { key, period } => self.invalidate(key, period, false),
            _ => unreachable!("commits and flushes go to the store"),
        }
    }

    #[inline(always)]
    fn act_on_caches(&mut self, write: &Write, value: Value) {
        let (key, period) = (write.request.key, write.period);
        if self.strategy.write == WriteStrategy::Through {
            self.invalidate_layers(key);
            if self.reach_cache(period, write.must_fail) {
                self.update_cache(write, value);
            }
        } else {
            self.invalidate(key, period, write.must_fail);
            if let Some(delay) = self.strategy.second_delete {
                let id = self.put_pending(Pending::SecondDelete { key, period });
                self.schedule(delay, Event::CacheAction(id));
            }
        }
    }

    #[inline(always)]
    pub(super) fn invalidate(&mut self, key: u64, period: Period, must_fail: bool) {
        self.invalidate_layers(key);
        if self.reach_cache(period, must_fail) {
            self.void_loads(key);
            self.delete(key, period);
        }
    }

    #[inline(always)]
    fn invalidate_layers(&mut self, key: u64) {
        if S::FULL {
            self.layers.invalidate(key, self.now);
        }
    }

    #[inline(always)]
    fn delete(&mut self, key: u64, period: Period) {
        let was_cached = self.cache.delete(key, self.now);
        self.counts_of(period).invalidations += u64::from(was_cached);
    }

    fn update_cache(&mut self, write: &Write, value: Value) {
        let Request { key, size, ttl, op, .. } = write.request;
        self.void_loads(key);
        if op == Op::Delete {
            self.delete(key, write.period);
        } else {
            self.cache
                .store(&Item { key, size, ttl, value, load_time: self.mean_load_time }, self.now);
        }
    }

    /// Makes a write's call to the cache, and returns whether it got through.
    #[inline(always)]
    fn reach_cache(&mut self, period: Period, must_fail: bool) -> bool {
        let fails = self.cache_fails(must_fail);
        let counts = self.counts_of(period);
        counts.touches += 1;
        counts.lost_invalidations += u64::from(fails);
        !fails
    }

    /// The key's loads in flight will fill nothing, and take no new readers.
    #[inline(always)]
    fn void_loads(&mut self, key: u64) {
        if S::FULL
            && self.strategy.leases
            && let Some(busy) = self.busy.of_key(key)
        {
            (busy.voidings, busy.shared) = (busy.voidings.wrapping_add(1), None);
        }
    }

    pub(super) fn put_pending(&mut self, pending: Pending) -> WriteId {
        pending.period().inspect(|&period| self.recorder.hold(period));
        self.pending_writes.insert(pending) as WriteId
    }

    /// Its period stays open until the next boundary, so the caller can still count in it.
    pub(super) fn take_pending(&mut self, id: WriteId) -> Pending {
        let pending = self.pending_writes.remove(id as usize);
        pending.period().inspect(|&period| self.recorder.release(period));
        pending
    }
}

impl Pending {
    fn period(&self) -> Option<Period> {
        match self {
            Self::Commit(write) | Self::CacheAction(write, _) => Some(write.period),
            Self::SecondDelete { period, .. } => Some(*period),
            Self::Flush(_) => None,
        }
    }
}
