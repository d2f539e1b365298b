//! Writes, their cache actions, and flushes.

use super::store::Operation;
use super::{Event, Model, Stamp, Value};
use crate::settings::{Action, Time, Write};

/// An acknowledged write that only the cache holds.
#[derive(Clone, Copy)]
pub struct Unflushed {
    key: u8,
    value: Value,
    is_sent: bool,
}

impl Model<'_> {
    pub fn write(&mut self, write: usize) {
        self.count(write, "writes");
        if let Write::Behind { flush_interval } = self.settings.strategy.write {
            self.count(write, "touches");
            if !self.cache_fails(self.requests[write].must_fail) {
                let (key, value) = (self.requests[write].key, self.acknowledge(write));
                self.apply(write, Some(value));
                self.unflushed.retain(|other| other.key != key || !other.is_sent);
                match self.unflushed.iter_mut().find(|other| other.key == key) {
                    Some(merged) => merged.value = value,
                    None => self.unflushed.push(Unflushed { key, value, is_sent: false }),
                }
                return self.plan_flush(flush_interval);
            }
            self.count(write, "lost_invalidations");
        }
        self.count(write, "touches");
        self.count(write, "store_writes");
        if !self.submit(Operation::Write { write }) {
            self.count(write, "store_refusals");
            self.count(write, "failed_writes");
        }
    }

    pub fn commit(&mut self, write: usize) {
        let (key, value) = (self.requests[write].key, self.acknowledge(write));
        self.stored.insert(key, value);
        self.unflushed.retain(|older| older.key != key);
    }

    pub fn follow_commit(&mut self, write: usize) {
        let key = self.requests[write].key;
        let stores = match self.settings.strategy.write {
            Write::Invalidate => None,
            Write::Through => Some(self.stored_value(key)),
            Write::Ignore => return,
            Write::Behind { .. } => return self.purge_layers(key),
        };
        match self.settings.strategy.invalidation_delay {
            0 => self.first_action(write, stores),
            delay => self.schedule(delay, Event::FirstAction { write, stores }),
        }
    }

    fn acknowledge(&mut self, write: usize) -> Value {
        let request = self.requests[write];
        let history = self.histories.entry(request.key).or_default();
        let value = Value { version: history.len() + 1, writer: Some(write), exists: true };
        history.push(self.now);
        self.stories[write].ended = Some(self.now);
        value
    }

    pub fn first_action(&mut self, write: usize, stores: Option<Value>) {
        self.cache_action(write, stores, self.requests[write].must_fail);
        if self.settings.strategy.second_delete > 0 {
            self.schedule(self.settings.strategy.second_delete, Event::SecondDelete { write });
        }
    }

    pub fn cache_action(&mut self, write: usize, stores: Option<Value>, must_fail: bool) {
        self.count(write, "touches");
        if self.cache_fails(must_fail) {
            self.count(write, "lost_invalidations");
            self.purge_layers(self.requests[write].key);
        } else {
            self.apply(write, stores);
        }
    }

    fn apply(&mut self, write: usize, stores: Option<Value>) {
        let key = self.requests[write].key;
        self.purge_layers(key);
        if self.settings.strategy.leases {
            self.void_loads(key);
        }
        match stores.filter(|&value| !self.is_delete(value)) {
            Some(value) => self.put(write, value),
            None => {
                let was_there = self.cache.remove(key, "misses_invalidated");
                self.add(write, "invalidations", u64::from(was_there));
            }
        }
    }

    pub fn is_delete(&self, value: Value) -> bool {
        value.writer.is_some_and(|write| self.requests[write].action == Action::Delete)
    }

    fn purge_layers(&mut self, key: u8) {
        for (settings, instances) in self.settings.layers.iter().zip(&mut self.layers) {
            for cache in instances.iter_mut().filter(|_| settings.invalidated) {
                cache.remove(key, "misses_invalidated");
            }
        }
    }

    pub fn unflushed_value(&self, key: u8) -> Option<Value> {
        self.unflushed.iter().find(|write| write.key == key).map(|write| write.value)
    }

    fn plan_flush(&mut self, interval: Time) {
        if !self.agenda.iter().any(|(_, event)| matches!(event, Event::Flush)) {
            self.schedule(interval - self.now % interval, Event::Flush);
        }
    }

    pub fn flush(&mut self, stamp: Stamp) {
        let Write::Behind { flush_interval } = self.settings.strategy.write else { return };
        for position in 0..self.unflushed.len() {
            let Unflushed { key, value, is_sent } = self.unflushed[position];
            if is_sent {
                continue;
            }
            self.facts.push((stamp, "store_writes".into(), 1));
            if self.submit(Operation::Flush { key, value, restarts: self.restarts }) {
                self.unflushed[position].is_sent = true;
            } else {
                self.facts.push((stamp, "store_refusals".into(), 1));
                self.plan_flush(flush_interval);
            }
        }
    }

    pub fn flushed(&mut self, key: u8, value: Value) {
        if value.version > self.stored_value(key).version {
            self.stored.insert(key, value);
        }
        self.unflushed.retain(|write| (write.key, write.value.version) != (key, value.version));
    }

    pub fn restart(&mut self) {
        for Unflushed { key, .. } in std::mem::take(&mut self.unflushed) {
            let stored = self.stored_value(key).version;
            let newer = stored + 1..=self.history(key).len();
            // A write that an earlier restart lost is not lost again.
            let lost = newer.filter(|&version| self.lost.insert((key, version))).count();
            self.count_now("lost_writes", lost as u64);
        }
        self.cache.wipe();
        self.restarts += 1;
    }
}
