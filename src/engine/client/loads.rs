//! The life of a load: it is sent, and then answers, or fails and may be tried again.

use super::flights::{Flight, Flights, Load};
use super::reader::Reader;
use crate::cache::scope::Scope;
use crate::cache::{Item, Policy, Value};
use crate::design::Design;
use crate::engine::agenda::Task;
use crate::engine::busy_keys::Carried;
use crate::engine::context::Context;
use crate::engine::script::MISSING;
use crate::engine::store::{Admission, Job};
use crate::engine::tickets::{Attempt, LoadId};
use crate::engine::world::World;
use crate::events::{Answerer, Event, Purpose};
use crate::time::Nanos;

pub struct Loads {
    flights: Flights,
    timeout: Option<Nanos>,
    late_fill: bool,
    retries: u8,
    retry_backoff: Nanos,
    stale_if_error: Option<Nanos>,
}

impl Loads {
    pub fn new(Design { store, strategy, .. }: &Design) -> Self {
        Self {
            flights: Flights::default(),
            timeout: store.timeout,
            late_fill: store.late_fill,
            retries: store.retries,
            retry_backoff: store.retry_backoff,
            stale_if_error: strategy.stale_if_error,
        }
    }

    /// Loads in flight and the readers who joined them.
    pub fn len(&self) -> usize {
        self.flights.len()
    }

    /// A load that `is_shared` holds off others of its key.
    #[inline(always)]
    pub fn begin<P: Policy, S: Scope>(
        &mut self,
        load: Load,
        is_shared: bool,
        world: &mut World<P, S>,
    ) {
        let cause = load.reader.cause;
        world.context.emit(cause, Event::LoadBegan(load.purpose));
        if world.store.read_at_once(&mut world.context) {
            world.context.emit(cause, Event::LoadSent);
            let (text, superseded) = world.stored_value(load.key);
            finish(&load, Value::new(text, superseded), false, world);
        } else if S::FULL {
            self.begin_flight(load, is_shared, world);
        }
    }

    #[inline(always)]
    fn begin_flight<P: Policy, S: Scope>(
        &mut self,
        load: Load,
        is_shared: bool,
        world: &mut World<P, S>,
    ) {
        world.context.hold(load.reader.cause);
        let hold = world.busy.hold(load.key);
        let id = self.flights.add(load, hold, world.busy.voidings(hold), self.retries);
        if is_shared {
            world.busy.share(hold, id);
        }
        self.send(id, world);
    }

    #[inline(always)]
    pub fn join<S: Scope>(
        &mut self,
        id: LoadId,
        reader: Reader,
        fills_cache: bool,
        context: &mut Context<S>,
    ) {
        self.flights.join(id, fills_cache).push(reader);
        context.emit(reader.cause, Event::JoinedLoad);
        context.hold(reader.cause);
    }

    /// Makes the next try of a load.
    #[inline(never)]
    pub fn send<P: Policy, S: Scope>(&mut self, id: LoadId, world: &mut World<P, S>) {
        let (attempt, &Flight { load: Load { reader, .. }, .. }) = self.flights.begin_attempt(id);
        world.context.emit(reader.cause, Event::LoadSent);
        let may_be_late = match world.store.submit(Job::Read(attempt), &mut world.context) {
            Admission::Started { latency } => {
                self.take_value(attempt, latency, world);
                self.timeout.filter(|&timeout| latency > timeout)
            }
            Admission::Waiting => self.timeout,
            Admission::Refused => {
                world.context.emit(reader.cause, Event::LoadRefused);
                return self.retry_or_fail(id, world);
            }
        };
        if let Some(timeout) = may_be_late {
            let is_awaited = |attempt| self.flights.is_awaited(attempt);
            world.context.schedule_timeout(timeout, attempt, is_awaited);
        }
    }

    /// The store has begun to serve a try, and will answer after `latency` with what it has now.
    #[inline(always)]
    pub fn take_value<P: Policy, S: Scope>(
        &self,
        attempt: Attempt,
        latency: Nanos,
        world: &mut World<P, S>,
    ) {
        let Some(flight) = self.flights.wanting(attempt, self.late_fill) else {
            return world.context.schedule(latency, Task::UnwantedAnswer);
        };
        let (text, superseded) = world.stored_value(flight.load.key);
        let carried = world.busy.carry(flight.hold, text, superseded);
        world.context.schedule(latency, Task::Answer(attempt, carried));
    }

    #[inline(always)]
    pub fn receive_answer<P: Policy, S: Scope>(
        &mut self,
        attempt: Attempt,
        carried: Carried,
        world: &mut World<P, S>,
    ) {
        let value = world.busy.deliver(carried);
        let Some(&flight) = self.flights.wanting(attempt, self.late_fill) else { return };
        let is_void = world.busy.voidings(flight.hold) != flight.voidings;
        if flight.awaits(attempt) {
            let may_fill = finish(&flight.load, value, is_void, world);
            self.end(attempt.load, &flight, world, |reader, world| {
                reader.answer(flight.load.key, value, Answerer::Store, may_fill, world);
            });
        } else {
            self.fill_late(attempt.load, value, is_void, world);
        }
    }

    #[inline(never)]
    fn fill_late<P: Policy, S: Scope>(
        &mut self,
        id: LoadId,
        value: Value,
        is_void: bool,
        world: &mut World<P, S>,
    ) {
        let flight = self.flights.get(id);
        flight.late_attempts -= 1;
        let flight = *flight;
        fill(&flight.load, value, is_void, world);
        if flight.has_ended && flight.late_attempts == 0 {
            self.forget(id, &flight, world);
        }
    }

    #[inline(never)]
    pub fn time_out<P: Policy, S: Scope>(&mut self, attempt: Attempt, world: &mut World<P, S>) {
        if self.flights.is_awaited(attempt) {
            let flight = self.flights.get(attempt.load);
            flight.late_attempts += u8::from(self.late_fill);
            world.context.emit(flight.load.reader.cause, Event::LoadTimedOut);
            self.retry_or_fail(attempt.load, world);
        }
    }

    #[inline(never)]
    fn retry_or_fail<P: Policy, S: Scope>(&mut self, id: LoadId, world: &mut World<P, S>) {
        let flight = self.flights.get(id);
        flight.awaited = None;
        if flight.retries_left > 0 {
            flight.retries_left -= 1;
            return world.context.schedule(self.retry_backoff, Task::Retry(id));
        }
        let flight = *flight;
        let Load { key, reader, purpose, fills_cache, .. } = flight.load;
        let grace = self.stale_if_error.filter(|_| fills_cache);
        let fallback = grace.and_then(|grace| world.cluster.peek(key, grace, world.context.now()));
        let give_up = |reader: Reader, world: &mut World<P, S>| match fallback {
            // An expired value must not start a new life in a layer.
            Some(value) => reader.answer(key, value, Answerer::Cache, false, world),
            None => world.context.emit(reader.cause, Event::Unserved),
        };
        if purpose == Purpose::Answer {
            give_up(reader, world);
        }
        self.end(id, &flight, world, give_up);
    }

    /// Lets `reply` end the wait of each reader who joined the load.
    #[inline(always)]
    fn end<P: Policy, S: Scope>(
        &mut self,
        id: LoadId,
        flight: &Flight,
        world: &mut World<P, S>,
        reply: impl Fn(Reader, &mut World<P, S>),
    ) {
        world.busy.stop_sharing(flight.hold, id);
        if let Some(crowd) = self.flights.take_crowd(flight) {
            for reader in crowd {
                reply(reader, world);
                world.context.release(reader.cause);
            }
        }
        if flight.late_attempts == 0 {
            self.forget(id, flight, world);
        } else {
            let flight = self.flights.get(id);
            (flight.has_ended, flight.awaited) = (true, None);
        }
    }

    #[inline(always)]
    fn forget<P: Policy, S: Scope>(
        &mut self,
        id: LoadId,
        flight: &Flight,
        world: &mut World<P, S>,
    ) {
        self.flights.remove(id);
        world.busy.release(flight.hold);
        world.context.release(flight.load.reader.cause);
    }
}

/// Returns whether the value may fill layers.
#[inline(always)]
fn finish<P: Policy, S: Scope>(
    load: &Load,
    value: Value,
    is_void: bool,
    world: &mut World<P, S>,
) -> bool {
    fill(load, value, is_void, world);
    let may_fill = !is_void && value.text != MISSING;
    if load.purpose == Purpose::Answer {
        load.reader.answer(load.key, value, Answerer::Store, may_fill, world);
    }
    may_fill
}

#[inline(always)]
fn fill<P: Policy, S: Scope>(load: &Load, value: Value, is_void: bool, world: &mut World<P, S>) {
    if !load.fills_cache || value.text == MISSING {
        return;
    }
    world.context.emit(load.reader.cause, Event::FillSent);
    if S::FULL && (is_void || world.buffer.holds(load.key)) {
        return;
    }
    let now = world.context.now();
    let load_time = now - load.reader.arrived;
    let item = Item { key: load.key, size: load.reader.size, ttl: load.ttl, value, load_time };
    world.cluster.store(&item, now);
}
