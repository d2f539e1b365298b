//! The store behind the cache: workers, a queue, and the time that each job takes.

use std::collections::VecDeque;

use super::agenda::Task;
use super::context::Context;
use super::incidents::Conditions;
use super::queue_trend::QueueTrend;
use super::script::{MISSING, Script};
use super::tickets::{Attempt, Commit};
use super::usage::overloaded;
use crate::cache::scope::Scope;
use crate::collections::KeyMap;
use crate::design::{IncidentKind, StoreConfig};
use crate::events::Event;
use crate::limits;
use crate::random::{Draws, Seed, Stream};
use crate::time::Nanos;

#[derive(Clone, Copy)]
pub enum Job {
    Read(Attempt),
    Write(Commit),
}

/// The store schedules a write's commit itself. A read's answer is scheduled by its sender, who
/// takes the value when the service starts.
pub enum Admission {
    Started { latency: Nanos },
    Waiting,
    Refused,
}

pub struct Store {
    workers: Option<u64>,
    queue: Option<u64>,
    read_latencies: Draws,
    write_latencies: Draws,
    has_instant_reads: bool,
    has_instant_writes: bool,
    /// Whether `workers` and `queue` apply before anything is counted.
    is_limited_early: bool,
    is_down: bool,
    slowdown: f64,
    in_service: u64,
    waiting: VecDeque<Job>,
    trend: QueueTrend,
    /// Only a walk-through has values.
    texts: Option<KeyMap<u32>>,
}

impl Store {
    pub fn new(config: &StoreConfig, seed: Seed, script: Option<&Script>) -> Self {
        Self {
            workers: config.workers,
            queue: config.queue,
            read_latencies: Draws::new(config.read_latency, seed.pcg_for(Stream::Latencies, 0)),
            write_latencies: Draws::new(config.write_latency, seed.pcg_for(Stream::Latencies, 1)),
            has_instant_reads: config.read_latency.is_zero(),
            has_instant_writes: config.write_latency.is_zero(),
            is_limited_early: false,
            is_down: false,
            slowdown: 1.0,
            in_service: 0,
            waiting: VecDeque::new(),
            trend: QueueTrend::default(),
            texts: script.map(|script| script.data.iter().copied().collect()),
        }
    }

    #[inline(always)]
    pub fn backlog(&self) -> u64 {
        self.in_service + self.waiting.len() as u64
    }

    /// Whether its queue is still growing, with no limit to stop it.
    pub fn falls_behind<S: Scope>(&self, context: &Context<S>) -> bool {
        let waiting = self.waiting.len() as u64;
        self.queue.is_none() && self.trend.is_growing(waiting, context.now(), context.elapsed())
    }

    #[inline(always)]
    pub fn text(&self, key: u64) -> u32 {
        self.texts.as_ref().map_or(0, |texts| texts.get(&key).copied().unwrap_or(MISSING))
    }

    #[inline(always)]
    pub fn set_text(&mut self, key: u64, text: u32) {
        if let Some(texts) = &mut self.texts {
            texts.insert(key, text);
        }
    }

    pub fn restart_draws(&mut self, seed: Seed) {
        self.read_latencies.restart(seed.pcg_for(Stream::Latencies, 0));
        self.write_latencies.restart(seed.pcg_for(Stream::Latencies, 1));
    }

    pub fn apply_limits(&mut self) {
        self.is_limited_early = true;
    }

    pub fn undergo(&mut self, conditions: Conditions) {
        self.is_down = conditions.has(IncidentKind::StoreOutage);
        self.slowdown =
            conditions.active(IncidentKind::StoreSlowdown).map(|one| one.factor).product();
    }

    /// Serves a read on the spot, if it would neither wait nor take time.
    #[inline(always)]
    pub fn read_at_once<S: Scope>(&self, context: &mut Context<S>) -> bool {
        self.serve_at_once(self.has_instant_reads, context)
    }

    #[inline(always)]
    pub fn write_at_once<S: Scope>(&self, context: &mut Context<S>) -> bool {
        self.serve_at_once(self.has_instant_writes, context)
    }

    #[inline(always)]
    fn serve_at_once<S: Scope>(&self, takes_no_time: bool, context: &mut Context<S>) -> bool {
        let is_served = !S::FULL || takes_no_time && !self.is_down && self.has_free_worker(context);
        if is_served {
            let backlog = if S::FULL { self.backlog() + 1 } else { 1 };
            context.emit(context.background(), Event::Backlog(backlog));
        }
        is_served
    }

    /// The limits rest during the warm-up, so that the counted part starts from a healthy store.
    #[inline(always)]
    fn has_free_worker<S: Scope>(&self, context: &Context<S>) -> bool {
        self.workers.is_none_or(|workers| self.in_service < workers)
            || context.is_warming_up() && !self.is_limited_early
    }

    #[inline(always)]
    pub fn submit<S: Scope>(&mut self, job: Job, context: &mut Context<S>) -> Admission {
        let waiting = self.waiting.len();
        let admission = if self.is_down {
            return Admission::Refused;
        } else if self.has_free_worker(context) {
            Admission::Started { latency: self.begin_service(job, context) }
        } else if self.queue.is_some_and(|queue| waiting as u64 >= queue) {
            return Admission::Refused;
        } else if waiting >= limits::BACKLOG {
            context.fail(overloaded("operations", limits::BACKLOG, context.elapsed()));
            return Admission::Refused;
        } else {
            self.trend.join(waiting as u64, context.now());
            self.waiting.push_back(job);
            Admission::Waiting
        };
        context.emit(context.background(), Event::Backlog(self.backlog()));
        admission
    }

    #[inline(always)]
    fn begin_service<S: Scope>(&mut self, job: Job, context: &mut Context<S>) -> Nanos {
        self.in_service += 1;
        let draws = match job {
            Job::Read(_) => &mut self.read_latencies,
            Job::Write(_) => &mut self.write_latencies,
        };
        let latency = (draws.next() * self.slowdown + 0.5) as i64 as Nanos;
        if let Job::Write(commit) = job {
            context.schedule(latency, Task::Commit(commit));
        }
        latency
    }

    /// Ends a job's service, and returns whether the next in line can start.
    #[inline(always)]
    pub fn free_worker<S: Scope>(&mut self, context: &Context<S>) -> bool {
        self.in_service -= 1;
        !self.waiting.is_empty() && self.has_free_worker(context)
    }

    /// Starts the next job in line. If that is a read, returns it and its latency.
    #[inline(always)]
    pub fn serve_next<S: Scope>(&mut self, context: &mut Context<S>) -> Option<(Attempt, Nanos)> {
        let job = self.waiting.pop_front()?;
        let latency = self.begin_service(job, context);
        if let Job::Read(attempt) = job { Some((attempt, latency)) } else { None }
    }
}
