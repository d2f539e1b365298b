//! The life of a load: it is sent, and then answers, or fails and may be tried again.

use super::Engine;
use super::agenda::Event;
use super::busy_keys::Carried;
use super::journal::{Answerer, MISSING};
use super::loads::{Attempt, Flight, Load, LoadId, Purpose};
use super::read::Reader;
use super::store::{Admission, Job};
use crate::cache::scope::Scope;
use crate::cache::{Item, Policy, Value};
use crate::metrics::Period;

impl<P: Policy, S: Scope> Engine<P, S> {
    #[inline(always)]
    pub(super) fn begin_load(&mut self, load: Load, is_shared: bool) {
        if S::FULL
            && let Some(journal) = &mut self.journal
        {
            journal.loads += 1;
        }
        if self.serve_at_once(self.store.config.read_latency.is_zero()) {
            self.count_store_read(load.reader.period);
            let (text, superseded) = self.stored_value(load.key);
            self.finish_load(&load, Value::new(text, superseded), false);
        } else {
            self.begin_flight(&load, is_shared);
        }
    }

    #[inline(always)]
    fn begin_flight(&mut self, load: &Load, is_shared: bool) {
        self.recorder.hold(self.recorder.period());
        let hold = self.busy.hold(load.key);
        let busy = self.busy.get(hold);
        let id = self.loads.add(*load, hold, busy.voidings, self.store.config.retries);
        if is_shared {
            busy.shared = Some(id);
        }
        self.send(id, self.recorder.period());
    }

    #[inline(never)]
    pub(super) fn retry(&mut self, id: LoadId) {
        let period = self.loads.get(id).load.reader.period;
        self.send(id, period);
    }

    #[inline(always)]
    fn count_store_read(&mut self, period: Period) {
        let counts = self.counts_of(period);
        counts.store_reads += 1;
        counts.touches += 1;
    }

    #[inline(never)]
    fn send(&mut self, id: LoadId, period: Period) {
        self.count_store_read(period);
        let attempt = self.loads.begin_attempt(id);
        match (self.submit(Job::Read(attempt)), self.store.config.timeout) {
            (Admission::Refused, _) => {
                self.recorder.of(period).store_refusals += 1;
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

    #[inline(always)]
    pub(super) fn receive_answer(&mut self, attempt: Attempt, carried: Carried) {
        let value = self.busy.deliver(carried);
        let Some(&flight) = self.loads.wanting(attempt, self.store.config.late_fill) else {
            return;
        };
        let is_void = self.busy.get(flight.hold).voidings != flight.voidings;
        if flight.awaits(attempt) {
            let may_fill = self.finish_load(&flight.load, value, is_void);
            self.end_flight(attempt.load, &flight, |engine, reader| {
                engine.answer(flight.load.key, reader, value, Answerer::Store, may_fill);
            });
        } else {
            self.fill_late(attempt.load, value, is_void);
        }
    }

    #[inline(never)]
    fn fill_late(&mut self, id: LoadId, value: Value, is_void: bool) {
        let flight = self.loads.get(id);
        flight.late_attempts -= 1;
        let flight = *flight;
        self.fill(&flight.load, value, is_void);
        if flight.has_ended && flight.late_attempts == 0 {
            self.forget_flight(id, &flight);
        }
    }

    /// Returns whether the value may fill layers.
    #[inline(always)]
    fn finish_load(&mut self, load: &Load, value: Value, is_void: bool) -> bool {
        self.fill(load, value, is_void);
        let may_fill = !is_void && value.text != MISSING;
        if load.purpose == Purpose::Answer {
            self.answer(load.key, load.reader, value, Answerer::Store, may_fill);
        }
        may_fill
    }

    #[inline(always)]
    fn fill(&mut self, load: &Load, value: Value, is_void: bool) {
        if !load.fills_cache || value.text == MISSING {
            return;
        }
        self.counts_of(load.reader.period).touches += 1;
        if S::FULL && (is_void || self.conditions.cache_is_down || self.unflushed.holds(load.key)) {
            return;
        }
        let load_time = self.now - load.reader.arrived;
        let item = Item { key: load.key, size: load.reader.size, ttl: load.ttl, value, load_time };
        self.cache.store(&item, self.now);
    }

    #[inline(never)]
    pub(super) fn time_out(&mut self, attempt: Attempt) {
        if self.loads.is_awaited(attempt) {
            let flight = self.loads.get(attempt.load);
            flight.late_attempts += u8::from(self.store.config.late_fill);
            self.recorder.of(flight.load.reader.period).timeouts += 1;
            self.retry_or_fail(attempt.load);
        }
    }

    #[inline(never)]
    fn retry_or_fail(&mut self, id: LoadId) {
        let flight = self.loads.get(id);
        flight.awaited = None;
        if flight.retries_left > 0 {
            flight.retries_left -= 1;
            return self.schedule(self.store.config.retry_backoff, Event::Retry(id));
        }
        let flight = *flight;
        let fallback = self.value_for_errors(&flight.load);
        let give_up = |engine: &mut Self, reader| match fallback {
            // An expired value must not start a new life in a layer.
            Some(value) => engine.answer(flight.load.key, reader, value, Answerer::Cache, false),
            None => engine.leave_unserved(reader),
        };
        if flight.load.purpose == Purpose::Answer {
            give_up(self, flight.load.reader);
        }
        self.end_flight(id, &flight, give_up);
    }

    fn value_for_errors(&mut self, load: &Load) -> Option<Value> {
        let can_look = load.fills_cache && !self.conditions.cache_is_down;
        let window = self.strategy.stale_if_error.filter(|_| can_look)?;
        let slot = self.cache.find(load.key, self.now)?;
        (self.now < self.cache.expires(slot).saturating_add(window)).then(|| self.cache.peek(slot))
    }

    /// Lets `reply` end the wait of each reader who joined the load.
    #[inline(always)]
    fn end_flight(&mut self, id: LoadId, flight: &Flight, reply: impl Fn(&mut Self, Reader)) {
        self.busy.get(flight.hold).shared.take_if(|shared| *shared == id);
        if let Some(crowd) = self.loads.take_crowd(flight) {
            for reader in crowd {
                reply(self, reader);
                self.recorder.release(reader.period);
            }
        }
        if flight.late_attempts == 0 {
            self.forget_flight(id, flight);
        } else {
            let flight = self.loads.get(id);
            (flight.has_ended, flight.awaited) = (true, None);
        }
    }

    #[inline(always)]
    fn forget_flight(&mut self, id: LoadId, flight: &Flight) {
        self.loads.remove(id);
        self.busy.release(flight.hold);
        self.recorder.release(flight.load.reader.period);
    }
}
