//! The life of a load: it is sent, and then answers, or fails and may be tried again.

use super::Engine;
use super::agenda::Event;
use super::journal::{Answerer, MISSING};
use super::loads::{Attempt, Load, LoadId, Purpose};
use super::read::Reader;
use super::store::{Admission, Job};
use super::watch::Carried;
use crate::cache::{Item, Policy, Value};

impl<P: Policy, const FULL: bool> Engine<P, FULL> {
    #[inline(always)]
    pub(super) fn begin_load(&mut self, load: Load, is_shared: bool) {
        if FULL && let Some(journal) = &mut self.journal {
            journal.loads += 1;
        }
        if self.serve_at_once(self.store.config.read_latency) {
            self.count_store_read(&load);
            self.finish_load(&load, &[], self.stored_value(load.key), false);
        } else {
            self.begin_flight(load, is_shared);
        }
    }

    #[inline(never)]
    fn begin_flight(&mut self, load: Load, is_shared: bool) {
        self.recorder.hold(load.reader.period);
        let id = self.loads.add(load, self.store.config.retries, is_shared, self.strategy.leases);
        self.send(id);
    }

    #[inline(always)]
    fn count_store_read(&mut self, load: &Load) {
        let counts = self.counts_of(load.reader.period);
        counts.store_reads += 1;
        counts.touches += 1;
    }

    #[inline]
    pub(super) fn send(&mut self, id: LoadId) {
        let load = self.loads.get(id).load;
        self.count_store_read(&load);
        let attempt = self.loads.begin_attempt(id);
        match (self.submit(Job::Read(attempt)), self.store.config.timeout) {
            (Admission::Refused, _) => {
                self.recorder.of(load.reader.period).store_refusals += 1;
                self.retry_or_fail(id);
            }
            (Admission::Started { latency }, Some(timeout)) if latency <= timeout => {}
            (_, Some(timeout)) => {
                let is_awaited = |attempt| self.loads.is_awaited(attempt);
                self.agenda.push_timeout(self.now + timeout, attempt, is_awaited);
            }
            (_, None) => {}
        }
    }

    #[inline]
    pub(super) fn receive_answer(&mut self, attempt: Attempt, carried: Carried) {
        let (id, value) = (attempt.load, self.in_transit.deliver(carried));
        if self.loads.is_awaited(attempt) {
            let (load, is_void) = (self.loads.get(id).load, self.loads.is_void(id));
            self.loads.end_attempt(id);
            let joined = self.loads.end(id);
            self.finish_load(&load, &joined, value, is_void);
            self.drop_flight(id, &joined);
        } else if self.store.config.late_fill {
            let (load, is_void) = (self.loads.get(id).load, self.loads.is_void(id));
            self.fill(&load, value, is_void);
            self.loads.get(id).late_attempts -= 1;
            self.drop_flight(id, &[]);
        }
    }

    #[inline(always)]
    fn finish_load(&mut self, load: &Load, joined: &[Reader], value: Value, is_void: bool) {
        self.fill(load, value, is_void);
        let may_fill = !is_void && value.text != MISSING;
        if load.purpose == Purpose::Answer {
            self.answer(load.key, load.reader, value, Answerer::Store, may_fill);
        }
        for &reader in joined {
            self.answer(load.key, reader, value, Answerer::Store, may_fill);
        }
    }

    #[inline(always)]
    fn fill(&mut self, load: &Load, value: Value, is_void: bool) {
        if !load.fills_cache || value.text == MISSING {
            return;
        }
        self.counts_of(load.reader.period).touches += 1;
        if FULL && (is_void || self.conditions.cache_is_down || self.unflushed.holds(load.key)) {
            return;
        }
        let load_time = self.now - load.reader.arrived;
        let item = Item { key: load.key, size: load.reader.size, ttl: load.ttl, value, load_time };
        self.cache.store(&item, self.now);
    }

    pub(super) fn time_out(&mut self, attempt: Attempt) {
        if self.loads.is_awaited(attempt) {
            let flight = self.loads.get(attempt.load);
            flight.late_attempts += u8::from(self.store.config.late_fill);
            self.recorder.of(flight.load.reader.period).timeouts += 1;
            self.retry_or_fail(attempt.load);
        }
    }

    fn retry_or_fail(&mut self, id: LoadId) {
        self.loads.end_attempt(id);
        let flight = self.loads.get(id);
        if flight.retries_left > 0 {
            flight.retries_left -= 1;
            return self.schedule(self.store.config.retry_backoff, Event::Retry(id));
        }
        let load = flight.load;
        let joined = self.loads.end(id);
        let fallback = self.value_for_errors(&load);
        let first = (load.purpose == Purpose::Answer).then_some(load.reader);
        for reader in first.into_iter().chain(joined.iter().copied()) {
            match fallback {
                // An expired value must not start a new life in a layer.
                Some(value) => self.answer(load.key, reader, value, Answerer::Cache, false),
                None => self.leave_unserved(reader),
            }
        }
        self.drop_flight(id, &joined);
    }

    fn value_for_errors(&mut self, load: &Load) -> Option<Value> {
        let can_look = load.fills_cache && !self.conditions.cache_is_down;
        let window = self.strategy.stale_if_error.filter(|_| can_look)?;
        let slot = self.cache.find(load.key, self.now)?;
        (self.now < self.cache.expires(slot).saturating_add(window)).then(|| self.cache.peek(slot))
    }

    #[inline]
    fn drop_flight(&mut self, id: LoadId, joined: &[Reader]) {
        joined.iter().for_each(|reader| self.recorder.release(reader.period));
        if let Some(load) = self.loads.remove_if_done(id) {
            self.recorder.release(load.reader.period);
        }
    }
}
