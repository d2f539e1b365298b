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
        if self.waiting.is_empty() {
            self.queueing.clear();
        }
        self.queueing.push((self.now, self.waiting.len() + 1));
        self.waiting.push(operation);
        self.serve_waiting();
        self.note_peaks();
        true
    }

    pub fn is_queue_growing(&self) -> bool {
        let (joined, waiting) = (self.queueing.len(), self.waiting.len() as f64);
        if joined < 20 || self.settings.store.queue.is_some() {
            return false;
        }
        let (at, &(_, peak)) = self.queueing.iter().enumerate().max_by_key(|(_, it)| it.1).unwrap();
        let since_peak = joined - 1 - at;
        let burst = self.queueing.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).max().unwrap() as f64;
        let earlier = self.queueing[(1 << joined.ilog2()) / 2 - 1].1 as f64;
        let is_old = joined >= 200 && self.now - self.queueing[0].0 > self.now / 2;
        3 * since_peak < joined
            && 3.0 * (waiting + burst) > 4.0 * earlier
            && peak as f64 - waiting <= 3.0 * (since_peak as f64 + 200.0).sqrt() + burst
            && waiting - burst > (joined as f64).sqrt() * if is_old { 1.0 } else { 3.0 }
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
