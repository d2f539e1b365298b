//! The store behind the cache: workers, a queue, and the time that each job takes.

use std::collections::VecDeque;

use super::agenda::Event;
use super::loads::Attempt;
use super::watch::Carried;
use super::write::WriteId;
use super::{Engine, StoreConfig};
use crate::cache::{Policy, Value};
use crate::error::Error;
use crate::limits;
use crate::random::{Pcg, Spread};
use crate::time::Nanos;

#[derive(Clone, Copy)]
pub enum Job {
    Read(Attempt),
    Write(WriteId),
}

pub enum Admission {
    Started { latency: Nanos },
    Waiting,
    Refused,
}

pub struct Store {
    pub config: StoreConfig,
    in_service: u64,
    waiting: VecDeque<Job>,
    rng: Pcg,
}

impl Store {
    pub fn new(config: StoreConfig, rng: Pcg) -> Self {
        Self { config, in_service: 0, waiting: VecDeque::new(), rng }
    }

    #[inline(always)]
    pub fn backlog(&self) -> u64 {
        self.in_service + self.waiting.len() as u64
    }
}

impl<P: Policy, const FULL: bool> Engine<P, FULL> {
    /// The limits rest during the warm-up, so that the counted part starts from a healthy store.
    #[inline(always)]
    fn has_free_worker(&self) -> bool {
        self.store.config.workers.is_none_or(|workers| self.store.in_service < workers)
            || self.recorder.is_warming_up()
    }

    /// Serves a job on the spot, if it would neither wait nor take time.
    #[inline(always)]
    pub(super) fn serve_at_once(&mut self, latency: Spread) -> bool {
        let is_instant =
            latency.is_zero() && !self.conditions.store_is_down && self.has_free_worker();
        let is_served = !FULL || is_instant;
        if is_served {
            self.note_backlog(if FULL { self.store.backlog() + 1 } else { 1 });
        }
        is_served
    }

    #[inline]
    pub(super) fn submit(&mut self, job: Job) -> Admission {
        let waiting = self.store.waiting.len();
        let admission = if self.conditions.store_is_down {
            return Admission::Refused;
        } else if self.has_free_worker() {
            Admission::Started { latency: self.begin_service(job) }
        } else if self.store.config.queue.is_some_and(|queue| waiting as u64 >= queue) {
            return Admission::Refused;
        } else if waiting >= limits::BACKLOG {
            let message = format!("the store's backlog passed {} operations", limits::BACKLOG);
            self.fail(self.overloaded(message));
            return Admission::Refused;
        } else {
            self.store.waiting.push_back(job);
            Admission::Waiting
        };
        self.note_backlog(self.store.backlog());
        admission
    }

    #[cold]
    pub(super) fn overloaded(&self, message: String) -> Error {
        Error::new(format!("{message} at {} s", self.now / crate::time::SECOND))
            .help("the store cannot keep up: set `store.queue`, add workers, or shorten the run")
    }

    #[inline(always)]
    pub(super) fn note_backlog(&mut self, backlog: u64) {
        let peak = &mut self.recorder.current().peak_store_backlog;
        *peak = backlog.max(*peak);
    }

    #[inline]
    fn begin_service(&mut self, job: Job) -> Nanos {
        let (spread, taken) = match job {
            Job::Read(attempt) => {
                let key = self.loads.key_if_wanted(attempt, self.store.config.late_fill);
                (
                    self.store.config.read_latency,
                    key.map(|key| self.carry(key, self.stored_value(key))),
                )
            }
            Job::Write(_) => (self.store.config.write_latency, None),
        };
        let latency = (spread.draw(&mut self.store.rng) * self.conditions.slowdown + 0.5) as Nanos;
        self.store.in_service += 1;
        self.schedule(latency, Event::Served(job, taken));
        latency
    }

    #[inline]
    pub(super) fn end_service(&mut self, job: Job, taken: Option<Carried>) {
        self.store.in_service -= 1;
        let action = match job {
            Job::Read(attempt) => {
                taken.inspect(|&carried| self.receive_answer(attempt, carried));
                None
            }
            Job::Write(id) => self.end_write_service(id),
        };
        // After the commit, so that a read that was waiting sees the write.
        if self.has_free_worker()
            && let Some(next) = self.store.waiting.pop_front()
        {
            self.begin_service(next);
        }
        if let Some(write) = action {
            self.follow_commit(write);
        }
    }

    /// What a read of the store would get now.
    #[inline(always)]
    pub(super) fn stored_value(&self, key: u64) -> Value {
        let text = self.journal().map_or(0, |journal| journal.stored_text(key));
        let mut value = Value::current(text);
        if FULL && let Some(since) = self.unflushed.store_behind_since(key) {
            value.supersede(since);
        }
        value
    }

    #[inline(always)]
    pub(super) fn carry(&mut self, key: u64, value: Value) -> Carried {
        Carried { value, ticket: self.has_writes.then(|| self.in_transit.watch(key)) }
    }
}
