//! The read path: look in each layer and in the cache, and turn to the store on a miss.

use rand::RngExt;
use rand_distr::Exp1;

use super::Engine;
use super::journal::{Answerer, Compute, Found};
use super::loads::{Load, LoadId, Purpose};
use crate::cache::scope::Scope;
use crate::cache::{Absence, Item, Moment, Policy, Slot, Value};
use crate::metrics::Period;
use crate::time::Nanos;
use crate::workload::Request;

/// A read that has not been answered yet.
#[derive(Clone, Copy)]
pub struct Reader {
    pub arrived: Nanos,
    /// How many writes had been acknowledged when it arrived. It wraps.
    writes_before: u32,
    pub period: Period,
    /// Its place among the requests, which picks its layers' instances. It wraps.
    pub number: u32,
    pub size: u32,
}

impl<P: Policy, S: Scope> Engine<P, S> {
    #[inline(always)]
    fn reader(&self, request: &Request, number: u32) -> Reader {
        let (writes_before, period) = (self.acknowledged as u32, self.recorder.period());
        Reader { arrived: self.now, writes_before, period, number, size: request.size }
    }

    /// The rare paths make their own `Reader`, which lets this one stay in registers.
    #[inline(always)]
    pub(super) fn read(&mut self, request: &Request, number: u32, must_fail: bool, hint: Slot) {
        let (key, now) = (request.key, self.now);
        let reader = self.reader(request, number);
        self.recorder.current().reads += 1;
        if S::FULL
            && let Some((layer, value)) = self.layers.read(key, number, now)
        {
            self.recorder.current().layer_hits[layer] += 1;
            return self.hit(key, reader, value, Answerer::Layer(layer));
        }

        self.recorder.current().touches += 1;
        if S::VALUES && self.cache_fails(must_fail) {
            return self.bypass_cache(request, number);
        }
        let entry = self.cache.find_hinted(key, now, hint);
        if let Some(slot) = entry {
            let expires = self.cache.expires(slot);
            if !S::FULL || now < expires.saturating_add(self.strategy.stale_while_revalidate) {
                let value = self.cache.read(slot, now);
                self.hit(key, reader, value, Answerer::Cache);
                if S::FULL && (now >= expires || self.strategy.early_refresh.is_some()) {
                    self.consider_refresh(request, number, slot, expires);
                }
                return;
            }
        }
        if S::FULL
            && let Some(value) = self.unflushed.readable(key)
        {
            return self.hit(key, reader, value, Answerer::Cache);
        }

        if let Some(absence) = self.cache.absence(key) {
            self.note_absence(number, if entry.is_some() { Absence::Expired } else { absence });
        }
        self.miss(request, reader, true);
    }

    #[inline(always)]
    fn hit(&mut self, key: u64, reader: Reader, value: Value, answerer: Answerer) {
        let counts = self.recorder.current();
        counts.hits += 1;
        counts.hit_bytes += u128::from(reader.size);
        self.note_step(reader.number, |step| step.found = Some(Found::Hit));
        self.answer(key, reader, value, answerer, true);
    }

    #[inline(always)]
    fn miss(&mut self, request: &Request, reader: Reader, fills_cache: bool) {
        let counts = self.recorder.current();
        counts.misses += 1;
        counts.miss_bytes += u128::from(reader.size);
        if S::FULL
            && self.strategy.coalesce
            && let Some(id) = self.shared_load(request.key)
        {
            self.loads.join(id, fills_cache).push(reader);
            self.recorder.current().joined_reads += 1;
            self.recorder.hold(reader.period);
        } else {
            self.note_step(reader.number, |step| step.compute = Compute::Ran);
            let is_shared = S::FULL && self.strategy.coalesce;
            self.begin_load(Load::new(request, reader, Purpose::Answer, fills_cache), is_shared);
        }
    }

    #[inline(always)]
    fn shared_load(&mut self, key: u64) -> Option<LoadId> {
        self.busy.of_key(key)?.shared
    }

    #[inline(never)]
    fn bypass_cache(&mut self, request: &Request, number: u32) {
        let reader = self.reader(request, number);
        self.note_step(reader.number, |step| step.found = Some(Found::Fault));
        if self.strategy.read_through {
            self.recorder.current().failed_bytes += u128::from(reader.size);
            self.note_step(reader.number, |step| step.compute = Compute::Unbound);
            self.leave_unserved(reader);
        } else {
            self.recorder.current().misses_fault += 1;
            self.miss(request, reader, false);
        }
    }

    fn note_absence(&mut self, number: u32, absence: Absence) {
        let counts = self.recorder.current();
        *match absence {
            Absence::Cold => &mut counts.misses_cold,
            Absence::Expired => &mut counts.misses_expired,
            Absence::Evicted => &mut counts.misses_evicted,
            Absence::Invalidated => &mut counts.misses_invalidated,
        } += 1;
        let found = if absence == Absence::Expired { Found::Expired } else { Found::Miss };
        self.note_step(number, |step| step.found = Some(found));
    }

    #[inline(never)]
    fn consider_refresh(&mut self, request: &Request, number: u32, slot: Slot, expires: Nanos) {
        let reader = self.reader(request, number);
        let is_expired = self.now >= expires;
        // XFetch: −ln U is an exponential draw.
        let is_due = is_expired
            || self.strategy.early_refresh.is_some_and(|beta| {
                let draw: f64 = self.early_refresh_rng.sample(Exp1);
                self.cache.load_time(slot) as f64 * beta * draw >= (expires - self.now) as f64
            });
        // XFetch takes no lock, so only single flight holds its refreshes to one.
        let is_shared = is_expired || self.strategy.coalesce;
        if is_due && !(is_shared && self.shared_load(request.key).is_some()) {
            self.note_step(reader.number, |step| step.compute = Compute::Deferred);
            self.begin_load(Load::new(request, reader, Purpose::Refresh, true), is_shared);
        }
    }

    /// Gives a read its value, and fills the layers that it passed if `may_fill`.
    #[inline(always)]
    pub(super) fn answer(
        &mut self,
        key: u64,
        reader: Reader,
        value: Value,
        by: Answerer,
        may_fill: bool,
    ) {
        let now = self.now;
        let counts = self.counts_of(reader.period);
        counts.served += 1;
        if S::FULL && now > reader.arrived {
            counts.read_latency.record(now - reader.arrived);
        }
        let age = value.stale_age(Moment { time: reader.arrived, writes: reader.writes_before });
        if S::VALUES
            && let Some(age) = age
        {
            counts.stale_reads += 1;
            counts.stale_age.record(age);
        }
        if S::FULL && may_fill && !self.layers.is_empty() {
            let item = Item { key, size: reader.size, ttl: 0, value, load_time: 0 };
            self.layers.fill(by, &item, reader.number, now);
        }
        self.note_step(reader.number, |step| step.end(now, Some((by, value.text)), age.is_some()));
    }

    pub(super) fn leave_unserved(&mut self, reader: Reader) {
        let now = self.now;
        self.recorder.of(reader.period).unserved += 1;
        self.note_step(reader.number, |step| step.end(now, None, false));
    }
}
