//! The store: workers, and a queue before them.

use super::{Event, Model, Value};
use crate::settings::{Time, Trouble};

#[derive(Clone, Copy)]
pub enum Operation {
    Read { load: usize, attempt: u32, key: u8 },
    Write { write: usize },
    Flush { key: u8, value: Value, restarts: u32 },
}

impl Model<'_> {
    /// Returns whether the store took it.
    pub fn submit(&mut self, operation: Operation) -> bool {
        let is_full = self.settings.store.queue.is_some_and(|queue| self.waiting.len() >= queue);
        let is_out = self.troubles().contains(&Trouble::StoreOutage);
        if is_out || (is_full && !self.has_free_worker()) {
            return false;
        }
        self.waiting.push(operation);
        self.serve_waiting();
        self.note_peaks();
        true
    }

    fn has_free_worker(&self) -> bool {
        !self.is_counting || self.settings.store.workers.is_none_or(|all| self.in_service < all)
    }

    fn serve_waiting(&mut self) {
        while !self.waiting.is_empty() && self.has_free_worker() {
            let operation = self.waiting.remove(0);
            let (latency, taken) = match operation {
                Operation::Read { key, .. } => {
                    (self.settings.store.read_latency, Some(self.stored_value(key)))
                }
                _ => (self.settings.store.write_latency, None),
            };
            let mut nanos = self.draws.latency(latency, taken.is_none());
            for trouble in self.troubles() {
                if let Trouble::StoreSlowdown { factor } = trouble {
                    nanos *= factor;
                }
            }
            self.in_service += 1;
            self.schedule(nanos.round() as Time, Event::Served { operation, taken });
        }
    }

    pub fn served(&mut self, operation: Operation, taken: Option<Value>) {
        self.in_service -= 1;
        match operation {
            Operation::Read { load, attempt, .. } => {
                self.store_answered(load, attempt, taken.expect("a read takes a value"));
            }
            Operation::Write { write } => self.commit(write),
            Operation::Flush { key, value, restarts } if restarts == self.restarts => {
                self.flushed(key, value);
            }
            Operation::Flush { .. } => {}
        }
        self.serve_waiting();
        if let Operation::Write { write } = operation {
            self.follow_commit(write);
        }
    }
}
