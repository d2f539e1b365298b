//! The write path: commit to the store, acknowledge, and then act on the caches.

use slab::Slab;

use crate::cache::scope::Scope;
use crate::cache::{Item, Policy, Value};
use crate::design::{Design, WriteStrategy};
use crate::engine::agenda::Task;
use crate::engine::busy_keys::Carried;
use crate::engine::context::Context;
use crate::engine::store::{Admission, Job};
use crate::engine::tickets::{ActionId, Commit, WriteId};
use crate::engine::world::World;
use crate::events::{Cause, Event};
use crate::time::Nanos;
use crate::workload::{Op, Request};

pub struct WritePath {
    strategy: WriteStrategy,
    invalidation_delay: Nanos,
    second_delete: Option<Nanos>,
    leases: bool,
    /// Stands for the load time of a value that was written and not loaded.
    mean_load_time: Nanos,
    at_store: Slab<Write>,
    delayed: Slab<Delayed>,
}

#[derive(Clone, Copy)]
pub struct Write {
    request: Request,
    cause: Cause,
    /// Which of a walk-through's texts it writes.
    text: u32,
    /// Whether a walk-through makes its cache action fail.
    must_fail: bool,
}

/// What is left to do for a write that has been committed.
enum Delayed {
    CacheAction(Write, Carried),
    SecondDelete(u64, Cause),
}

impl WritePath {
    pub fn new(Design { strategy, store, .. }: &Design) -> Self {
        Self {
            strategy: strategy.write,
            invalidation_delay: strategy.invalidation_delay,
            second_delete: strategy.second_delete,
            leases: strategy.leases,
            mean_load_time: store.read_latency.mean() as Nanos,
            at_store: Slab::new(),
            delayed: Slab::new(),
        }
    }

    /// The writes that wait for something.
    pub fn len(&self) -> usize {
        self.at_store.len() + self.delayed.len()
    }

    #[inline(never)]
    pub fn write<P: Policy, S: Scope>(
        &mut self,
        request: &Request,
        number: u32,
        text: u32,
        must_fail: bool,
        world: &mut World<P, S>,
    ) {
        let cause = world.context.cause(request, number);
        let request = Request { time: world.context.now(), ..*request };
        let write = Write { request, cause, text, must_fail };
        world.context.emit(cause, Event::WriteArrived);
        if S::FULL
            && self.strategy == WriteStrategy::Behind
            && world.cluster.reach(cause, must_fail, &mut world.context)
        {
            return self.write_behind(&write, world);
        }
        world.context.emit(cause, Event::WriteSent);
        if world.store.write_at_once(&mut world.context) {
            acknowledge_commit(&write, world);
            self.follow_commit(write, world);
        } else if S::FULL {
            self.submit(write, world);
        }
    }

    #[inline(always)]
    fn submit<P: Policy, S: Scope>(&mut self, write: Write, world: &mut World<P, S>) {
        let place = self.at_store.vacant_entry();
        let job = Job::Write(Commit::of_write(place.key() as WriteId));
        if let Admission::Refused = world.store.submit(job, &mut world.context) {
            world.context.emit(write.cause, Event::WriteRefused);
        } else {
            place.insert(write);
            world.context.hold(write.cause);
        }
    }

    /// The store has ended the write's service. [`Self::follow_commit`] comes next.
    #[inline(always)]
    pub fn commit<P: Policy, S: Scope>(&mut self, id: WriteId, world: &mut World<P, S>) -> Write {
        let write = self.at_store.remove(id as usize);
        world.context.release(write.cause);
        acknowledge_commit(&write, world);
        write
    }

    fn write_behind<P: Policy, S: Scope>(&self, write: &Write, world: &mut World<P, S>) {
        let key = write.request.key;
        let number = world.acknowledge(key);
        invalidate_layers(key, world);
        self.update_cache(write, Value::current(write.text), world);
        world.buffer.add(&write.request, write.text, number, world.moment(), &mut world.context);
    }

    #[inline(always)]
    pub fn follow_commit<P: Policy, S: Scope>(&mut self, write: Write, world: &mut World<P, S>) {
        let key = write.request.key;
        match (self.strategy, self.invalidation_delay) {
            (WriteStrategy::Ignore, _) => {}
            // It went to the store because the cache had failed.
            (WriteStrategy::Behind, _) => invalidate_layers(key, world),
            (_, delay @ 1..) if S::FULL => {
                let action = Delayed::CacheAction(write, world.busy.carry_new(key, write.text));
                self.delay(delay, action, write.cause, &mut world.context);
            }
            _ => self.act_on_caches(&write, Value::current(write.text), world),
        }
    }

    fn delay<S: Scope>(
        &mut self,
        delay: Nanos,
        action: Delayed,
        cause: Cause,
        context: &mut Context<S>,
    ) {
        context.hold(cause);
        context.schedule(delay, Task::CacheAction(self.delayed.insert(action) as ActionId));
    }

    #[inline(never)]
    pub fn run_delayed<P: Policy, S: Scope>(&mut self, id: ActionId, world: &mut World<P, S>) {
        match self.delayed.remove(id as usize) {
            Delayed::CacheAction(write, carried) => {
                world.context.release(write.cause);
                self.act_on_caches(&write, world.busy.deliver(carried), world);
            }
            Delayed::SecondDelete(key, cause) => {
                world.context.release(cause);
                self.invalidate(key, cause, false, world);
            }
        }
    }

    #[inline(always)]
    fn act_on_caches<P: Policy, S: Scope>(
        &mut self,
        write: &Write,
        value: Value,
        world: &mut World<P, S>,
    ) {
        let (key, cause) = (write.request.key, write.cause);
        if self.strategy == WriteStrategy::Through {
            invalidate_layers(key, world);
            if world.cluster.reach(cause, write.must_fail, &mut world.context) {
                self.update_cache(write, value, world);
            }
        } else {
            self.invalidate(key, cause, write.must_fail, world);
            if S::FULL
                && let Some(delay) = self.second_delete
            {
                self.delay(delay, Delayed::SecondDelete(key, cause), cause, &mut world.context);
            }
        }
    }

    #[inline(always)]
    pub fn invalidate<P: Policy, S: Scope>(
        &self,
        key: u64,
        cause: Cause,
        must_fail: bool,
        world: &mut World<P, S>,
    ) {
        invalidate_layers(key, world);
        if world.cluster.reach(cause, must_fail, &mut world.context) {
            self.void_loads(key, world);
            world.cluster.delete(key, cause, &mut world.context);
        }
    }

    fn update_cache<P: Policy, S: Scope>(
        &self,
        write: &Write,
        value: Value,
        world: &mut World<P, S>,
    ) {
        let Request { key, size, ttl, op, .. } = write.request;
        self.void_loads(key, world);
        if op == Op::Delete {
            world.cluster.delete(key, write.cause, &mut world.context);
        } else {
            let item = Item { key, size, ttl, value, load_time: self.mean_load_time };
            world.cluster.store(&item, world.context.now());
        }
    }

    #[inline(always)]
    fn void_loads<P: Policy, S: Scope>(&self, key: u64, world: &mut World<P, S>) {
        if S::FULL && self.leases {
            world.busy.void_loads(key);
        }
    }
}

#[inline(always)]
fn acknowledge_commit<P: Policy, S: Scope>(write: &Write, world: &mut World<P, S>) {
    let Request { key, time, .. } = write.request;
    world.context.emit(write.cause, Event::Committed { wait: world.context.now() - time });
    world.acknowledge(key);
    if S::FULL {
        world.buffer.forget(key);
    }
    if S::STEPS {
        world.store.set_text(key, write.text);
    }
}

#[inline(always)]
fn invalidate_layers<P: Policy, S: Scope>(key: u64, world: &mut World<P, S>) {
    if S::FULL {
        world.layers.invalidate(key, world.context.now());
    }
}
