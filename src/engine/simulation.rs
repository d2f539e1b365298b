//! One run, as the rest of the program sees it: requests go in, and measurements come out.

use super::event_loop::{Engine, Play};
use super::past::Warm;
use super::script::Script;
use crate::cache::scope::{Full, Instant, ReadsOnly, Scope, WalkThrough};
use crate::cache::{AnyPolicy, Eviction, Lru, NextReads, Policy, WithPolicy};
use crate::design::{Design, Reach};
use crate::error::{Error, Result};
use crate::events::StepRecord;
use crate::metrics::Recording;
use crate::time::Nanos;
use crate::workload::{Length, Request};

/// How many requests run between checks of the limits.
const CHECK_EVERY: usize = 2048;

/// What one run yields.
#[derive(Clone, Default)]
pub struct Measured {
    pub recording: Recording,
    /// Of a walk-through.
    pub steps: Vec<StepRecord>,
    /// Warm-up included.
    pub requests: u64,
    /// The end of arrivals, if they had times.
    pub end: Option<Nanos>,
}

pub struct Simulation {
    engine: Box<dyn Play>,
    /// What is left of a warm-up that is counted in reads.
    warmup_left: Option<Length>,
    /// The clock's reading at the run's time 0. Warming comes before it.
    origin: Nanos,
    requests: u64,
    /// Numbers the requests of warming, far from those of the run.
    warming_number: u32,
}

/// Where every request ends at once, the policy is much of the work. So those two scopes are
/// compiled for each policy. The full scope is compiled for the default policy, and once for all
/// the others.
struct Narrow<'a, S>(&'a Design, Nanos, NextReads, S);

impl<S: Scope> WithPolicy for Narrow<'_, S> {
    type Output = Box<dyn Play>;

    fn call<P: Policy>(self) -> Self::Output {
        Engine::<P, S>::new(self.0, self.1, self.2, None)
    }
}

impl Simulation {
    pub fn new(design: &Design, origin: Nanos, next_reads: NextReads) -> Self {
        let policy = design.cache.policy();
        let engine = match design.features().reach() {
            Reach::ReadsOnly => policy.with_policy(Narrow(design, origin, next_reads, ReadsOnly)),
            Reach::Instant => policy.with_policy(Narrow(design, origin, next_reads, Instant)),
            Reach::Full if policy == Eviction::Lru => {
                Engine::<Lru, Full>::new(design, origin, next_reads, None)
            }
            Reach::Full => Engine::<AnyPolicy, Full>::new(design, origin, next_reads, None),
        };
        let warmup_left = design.warmup.filter(|warmup| matches!(warmup, Length::Reads(1..)));
        Self { engine, warmup_left, origin, requests: 0, warming_number: 1 << 31 }
    }

    /// Moves the clock on to `time`, which is before the origin, and opens the caches for warming.
    pub fn warm_at(&mut self, time: Nanos) -> &mut dyn Warm {
        self.engine.warm_at(time)
    }

    /// Plays requests before the origin. Their times count from `since`.
    pub fn warm_with(&mut self, requests: &[Request], since: Nanos) -> Result<()> {
        let first_number = self.warming_number;
        self.warming_number = first_number.wrapping_add(requests.len() as u32);
        self.engine.play(requests, since, first_number)
    }

    /// Plays the next requests of the run.
    pub fn feed(&mut self, mut requests: &[Request]) -> Result<()> {
        if let Some(end) = self.warmup_left.as_mut().and_then(|left| left.end_within(requests)) {
            self.warmup_left = None;
            self.feed(&requests[..end])?;
            requests = &requests[end..];
            self.engine.end_warmup_at(self.origin + requests[0].time);
        }
        for piece in requests.chunks(CHECK_EVERY) {
            self.engine.play(piece, self.origin, self.requests as u32)?;
            self.requests += piece.len() as u64;
        }
        Ok(())
    }

    /// Roughly how much memory it takes now.
    pub fn bytes(&self) -> u64 {
        self.engine.usage().bytes()
    }

    /// `end` is the end of arrivals, if they had times.
    pub fn finish(self, end: Option<Nanos>) -> Result<Measured> {
        let (last_arrival, recorder, journal) =
            self.engine.finish(self.origin + end.unwrap_or(0))?;
        if recorder.is_warming_up() {
            let error = Error::new("the requests ended during the warm-up, so none was counted");
            return Err(error.help("shorten the warm-up"));
        }
        let recording = recorder.finish(end.map(|_| last_arrival));
        let end = end.map(|_| last_arrival - self.origin);
        let steps = journal.finish();
        Ok(Measured { recording, steps, requests: self.requests, end })
    }
}

pub fn walk_through(design: &Design, script: &Script) -> Result<Measured> {
    let mut engine = Engine::<AnyPolicy, WalkThrough>::new(design, 0, None, Some(script));
    script.steps.iter().zip(0..).for_each(|(step, number)| engine.take_step(step, number));
    let requests = script.steps.len() as u64;
    let end = script.steps.last().map_or(0, |step| step.time);
    Simulation { engine, warmup_left: None, origin: 0, requests, warming_number: 0 }
        .finish(Some(end))
}
