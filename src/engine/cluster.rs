//! The cache as a service: where a key's entry lives, and whether a call gets through to it.

use super::context::Context;
use super::incidents::Conditions;
use crate::cache::scope::Scope;
use crate::cache::{Absence, Activity, Cache, Item, Moment, NextReads, Policy, Slot, Value};
use crate::design::{Design, IncidentKind};
use crate::events::{Cause, Event};
use crate::random::{Generator, Seed, Stream};
use crate::time::Nanos;

pub struct Cluster<P, S> {
    cache: Cache<P, S>,
    is_down: bool,
    fault_rate: f64,
    fault_rng: Generator,
    /// Speaks for the keys that the cache's own history lacks, until a restart.
    earlier_absence: Option<EarlierAbsence>,
}

/// Tells why a key was absent before the first request was played.
pub type EarlierAbsence = Box<dyn Fn(u64) -> Absence + Send>;

/// What a read finds.
pub enum Look {
    Failed,
    Usable(Value, Expiry),
    /// There is an entry, but only for when the store fails.
    Expired,
    Nothing,
}

/// When an entry expires.
#[derive(Clone, Copy)]
pub struct Expiry {
    pub time: Nanos,
    slot: Slot,
}

impl<P: Policy, S: Scope> Cluster<P, S> {
    pub fn new(design: &Design, next_reads: NextReads) -> Self {
        Self {
            cache: Cache::new(design.cache, design.seed, 0, next_reads),
            is_down: false,
            fault_rate: design.fault_rate,
            fault_rng: design.fault_seed.generator(Stream::Faults),
            earlier_absence: None,
        }
    }

    /// For warming alone: no call through this can fail, or is counted.
    pub fn cache_mut(&mut self) -> &mut Cache<P, S> {
        &mut self.cache
    }

    pub fn restart_draws(&mut self, fault_seed: Seed) {
        self.fault_rng = fault_seed.generator(Stream::Faults);
    }

    pub fn explain_absences(&mut self, earlier: EarlierAbsence) {
        self.earlier_absence = Some(earlier);
    }

    /// The first step in preparing for a look at `key`, some requests ahead.
    #[inline(always)]
    pub fn prefetch_index(&self, key: u64) {
        self.cache.prefetch_index(key);
    }

    /// The second step, once the first has had time to arrive. Returns a hint for the look.
    #[inline(always)]
    pub fn prefetch_entry(&self, key: u64) -> Slot {
        self.cache.prefetch_entry(key)
    }

    /// The draw is made even in an outage, so that one does not shift the faults after it.
    #[inline(always)]
    fn fails(&mut self, must_fail: bool) -> bool {
        let is_unlucky = self.fault_rate > 0.0 && self.fault_rng.unit() < self.fault_rate;
        is_unlucky | must_fail | (S::FULL && self.is_down)
    }

    /// An entry is usable, and counts as used, until `grace` after it has expired.
    #[inline(always)]
    pub fn look(
        &mut self,
        key: u64,
        hint: Slot,
        grace: Nanos,
        must_fail: bool,
        now: Nanos,
    ) -> Look {
        if S::VALUES && self.fails(must_fail) {
            return Look::Failed;
        }
        let Some(slot) = self.cache.find_hinted(key, now, hint) else { return Look::Nothing };
        let expires = self.cache.expires(slot);
        if S::FULL && now >= expires.saturating_add(grace) {
            return Look::Expired;
        }
        Look::Usable(self.cache.read(slot, now), Expiry { time: expires, slot })
    }

    /// Why `key` has no entry, if the cache keeps its history.
    #[inline(always)]
    pub fn absence(&self, key: u64) -> Option<Absence> {
        match (self.cache.absence(key)?, &self.earlier_absence) {
            (Absence::Cold, Some(earlier)) => Some(earlier(key)),
            (absence, _) => Some(absence),
        }
    }

    /// How long the load took that filled the entry just looked at.
    pub fn load_time(&self, expiry: Expiry) -> Nanos {
        self.cache.load_time(expiry.slot)
    }

    /// The key's value, if it expired less than `grace` ago or not at all. This is no use of it.
    pub fn peek(&mut self, key: u64, grace: Nanos, now: Nanos) -> Option<Value> {
        if self.is_down {
            return None;
        }
        let slot = self.cache.find(key, now)?;
        (now < self.cache.expires(slot).saturating_add(grace)).then(|| self.cache.peek(slot))
    }

    /// Makes a write's call to the cache, and returns whether it got through.
    #[inline(always)]
    pub fn reach(&mut self, cause: Cause, must_fail: bool, context: &mut Context<S>) -> bool {
        let failed = self.fails(must_fail);
        context.emit(cause, Event::CacheActionSent { failed });
        !failed
    }

    #[inline(always)]
    pub fn store(&mut self, item: &Item, now: Nanos) {
        if !(S::FULL && self.is_down) {
            self.cache.store(item, now);
        }
    }

    #[inline(always)]
    pub fn delete(&mut self, key: u64, cause: Cause, context: &mut Context<S>) {
        let was_cached = self.cache.delete(key, context.now());
        context.emit(cause, Event::Deleted { was_cached });
    }

    #[inline(always)]
    pub fn supersede(&mut self, key: u64, acknowledged: Moment) {
        self.cache.supersede(key, acknowledged);
    }

    /// Returns whether it has just lost all that it held.
    pub fn undergo(&mut self, conditions: Conditions, now: Nanos) -> bool {
        self.is_down =
            conditions.has(IncidentKind::CacheRestart) || conditions.has(IncidentKind::CacheOutage);
        let restarts = conditions.starting().any(|kind| kind == IncidentKind::CacheRestart);
        if restarts {
            self.cache.clear(now);
            self.earlier_absence = None;
        }
        restarts
    }

    /// What it has done on its own account since the last call, up to `time`.
    pub fn take_activity(&mut self, time: Nanos) -> Activity {
        self.cache.expire(time);
        self.cache.take_activity()
    }

    /// Starts the peaks of a new period from what it holds at `time`.
    pub fn restart_peaks(&mut self, time: Nanos) {
        self.cache.restart_peaks(time);
    }

    /// How many keys take memory.
    pub fn footprint(&self) -> usize {
        self.cache.footprint()
    }
}
