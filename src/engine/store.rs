//! The store behind the cache: workers, a queue, and the time that each job takes.

use std::collections::VecDeque;

use super::agenda::Event;
use super::busy_keys::Carried;
use super::loads::Attempt;
use super::write::WriteId;
use super::{Engine, StoreConfig};
use crate::cache::scope::Scope;
use crate::cache::{Moment, Policy};
use crate::error::Error;
use crate::limits;
use crate::random::{Draws, Seed, Stream};
use crate::time::{Nanos, SECOND};
use crate::wording::grouped;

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
    read_latencies: Draws,
    write_latencies: Draws,
}

impl Store {
    pub fn new(config: StoreConfig, seed: Seed) -> Self {
        Self {
            config,
            in_service: 0,
            waiting: VecDeque::new(),
            read_latencies: Draws::new(config.read_latency, seed.pcg_for(Stream::Latencies, 0)),
            write_latencies: Draws::new(config.write_latency, seed.pcg_for(Stream::Latencies, 1)),
        }
    }

    #[inline(always)]
    pub fn backlog(&self) -> u64 {
        self.in_service + self.waiting.len() as u64
    }
}

impl<P: Policy, S: Scope> Engine<P, S> {
    /// The limits rest during the warm-up, so that the counted part starts from a healthy store.
    #[inline(always)]
    fn has_free_worker(&self) -> bool {
        self.store.config.workers.is_none_or(|workers| self.store.in_service < workers)
            || self.recorder.is_warming_up()
    }

    /// Serves a job on the spot, if it would neither wait nor take time.
    #[inline(always)]
    pub(super) fn serve_at_once(&mut self, takes_no_time: bool) -> bool {
        let is_instant = takes_no_time && !self.conditions.store_is_down && self.has_free_worker();
        let is_served = !S::FULL || is_instant;
        if is_served {
            self.note_backlog(if S::FULL { self.store.backlog() + 1 } else { 1 });
        }
        is_served
    }

    #[inline(always)]
    pub(super) fn submit(&mut self, job: Job) -> Admission {
        let waiting = self.store.waiting.len();
        let admission = if self.conditions.store_is_down {
            return Admission::Refused;
        } else if self.has_free_worker() {
            Admission::Started { latency: self.begin_service(job) }
        } else if self.store.config.queue.is_some_and(|queue| waiting as u64 >= queue) {
            return Admission::Refused;
        } else if waiting >= limits::BACKLOG {
            self.fail_overloaded("operations", limits::BACKLOG);
            return Admission::Refused;
        } else {
            self.store.waiting.push_back(job);
            Admission::Waiting
        };
        self.note_backlog(self.store.backlog());
        admission
    }

    #[cold]
    pub(super) fn fail_overloaded(&mut self, of_what: &str, limit: usize) {
        let (limit, seconds) = (grouped(limit as u64), self.now / SECOND);
        let error = Error::new(format!("the backlog passed {limit} {of_what} at {seconds} s"));
        let help = "the store cannot keep up: set `store.queue`, add workers, or shorten the run";
        self.fail(error.help(help));
    }

    #[inline(always)]
    pub(super) fn note_backlog(&mut self, backlog: u64) {
        let peak = &mut self.recorder.current().peak_store_backlog;
        *peak = backlog.max(*peak);
    }

    #[inline(always)]
    fn begin_service(&mut self, job: Job) -> Nanos {
        self.store.in_service += 1;
        let draws = match job {
            Job::Read(_) => &mut self.store.read_latencies,
            Job::Write(_) => &mut self.store.write_latencies,
        };
        let latency = (draws.next() * self.conditions.slowdown + 0.5) as i64 as Nanos;
        match job {
            Job::Read(attempt) => match self.take_value(attempt) {
                Some(carried) => self.schedule(latency, Event::Answer(attempt, carried)),
                None => self.schedule(latency, Event::UnwantedAnswer),
            },
            Job::Write(id) => self.schedule(latency, Event::Commit(id)),
        }
        latency
    }

    #[inline(always)]
    fn take_value(&mut self, attempt: Attempt) -> Option<Carried> {
        let flight = self.loads.wanting(attempt, self.store.config.late_fill)?;
        let (text, superseded) = self.stored_value(flight.load.key);
        Some(self.busy.carry(flight.hold, text, superseded))
    }

    /// Ends a job's service, and starts that of the next in line.
    #[inline(always)]
    pub(super) fn free_worker(&mut self) {
        self.store.in_service -= 1;
        if !self.store.waiting.is_empty() && self.has_free_worker() {
            self.serve_next();
        }
    }

    #[inline(never)]
    fn serve_next(&mut self) {
        if let Some(next) = self.store.waiting.pop_front() {
            self.begin_service(next);
        }
    }

    /// The text that a read of the store would get now, and the write that has superseded it.
    #[inline(always)]
    pub(super) fn stored_value(&self, key: u64) -> (u32, Option<Moment>) {
        let text = self.journal().map_or(0, |journal| journal.stored_text(key));
        (text, if S::FULL { self.unflushed.store_behind_since(key) } else { None })
    }
}
