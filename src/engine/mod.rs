//! The one engine: it plays requests against a design in virtual time.

mod agenda;
mod busy_keys;
mod clock;
mod incidents;
mod journal;
mod layers;
mod loading;
mod loads;
mod read;
mod store;
#[cfg(test)]
mod tests;
mod unflushed;
mod write;

use slab::Slab;

pub use journal::{Action, Answerer, MISSING, Script, Step, StepRecord};

use crate::cache::scope::{Full, Instant, ReadsOnly, Scope};
use crate::cache::{AnyPolicy, Cache, Capacity, Eviction, NextReads, Policy, WithPolicy};
use crate::design::{
    Design, Incident, IncidentKind, LayerConfig, Reach, StoreConfig, Strategy, WriteStrategy,
};
use crate::error::{Error, Result};
use crate::limits;
use crate::limits::Headroom;
use crate::metrics::{Counts, Period, Recorder, Recording};
use crate::random::{Generator, Pcg, Stream};
use crate::time::{NEVER, Nanos};
use crate::wording::{counted, grouped};
use crate::workload::{Length, Op, Request};

/// How many requests ahead the cache is told what is coming.
const LOOKAHEAD: usize = 20;
/// A cache of fewer keys stays in the processor's own, where prefetching only costs.
const PREFETCH_FROM: usize = 12_000;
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

/// A run in progress.
pub trait Simulation: Send {
    fn feed(&mut self, requests: &[Request]) -> Result<()>;

    /// Roughly how much memory it takes now.
    fn bytes(&self) -> usize;

    /// `end` is the end of arrivals, if they had times.
    fn finish(self: Box<Self>, end: Option<Nanos>) -> Result<Measured>;
}

pub fn start(design: &Design, next_reads: NextReads) -> Box<dyn Simulation> {
    struct Start<'a>(&'a Design, NextReads);

    impl WithPolicy for Start<'_> {
        type Output = Box<dyn Simulation>;

        fn call<P: Policy>(self) -> Self::Output {
            let Self(design, next_reads) = self;
            match design.features().reach() {
                Reach::Full => Box::new(Engine::<P, Full>::new(design, next_reads)),
                Reach::Instant => Box::new(Engine::<P, Instant>::new(design, next_reads)),
                Reach::ReadsOnly => Box::new(Engine::<P, ReadsOnly>::new(design, next_reads)),
            }
        }
    }

    let mut design = design.clone();
    if design.cache.capacity == Capacity::Unlimited {
        // Nothing is ever evicted, so the policy that does least will do.
        design.cache.eviction = Eviction::Fifo;
    }
    design.cache.eviction.with_policy(Start(&design, next_reads))
}

pub fn walk_through(design: &Design, script: &Script) -> Result<Measured> {
    let mut engine = Box::new(Engine::<AnyPolicy, Full>::new(design, None));
    engine.walk(script);
    engine.finish(Some(script.steps.last().map_or(0, |step| step.time)))
}

struct Engine<P, S> {
    now: Nanos,
    agenda: agenda::Agenda,
    recorder: Recorder,
    /// What is left of a warm-up that is counted in reads.
    warmup_left: Option<Length>,
    requests: u64,
    /// The first limit that was passed. The run ends with it at the next check.
    failure: Option<Error>,
    headroom: Headroom,

    strategy: Strategy,
    cache: Cache<P, S>,
    layers: layers::Layers,
    store: store::Store,
    loads: loads::Loads,
    busy: busy_keys::BusyKeys,
    mean_load_time: Nanos,
    early_refresh_rng: Pcg,

    /// How many writes have been acknowledged.
    acknowledged: u64,
    pending_writes: Slab<write::Pending>,
    unflushed: unflushed::Unflushed,

    conditions: incidents::Conditions,
    fault_rate: f64,
    fault_rng: Generator,

    journal: Option<Box<journal::Journal>>,
}

impl<P: Policy, S: Scope> Engine<P, S> {
    fn new(design: &Design, next_reads: NextReads) -> Self {
        let (warmup_end, warmup_left) = match design.warmup {
            Some(Length::Duration(duration)) => (duration, None),
            None | Some(Length::Reads(0)) => (0, None),
            reads => (NEVER, reads),
        };
        let conditions = incidents::Conditions::new(&design.incidents);
        Self {
            now: 0,
            agenda: agenda::Agenda::default(),
            recorder: Recorder::new(design.recorder.clone(), warmup_end, conditions.span()),
            warmup_left,
            requests: 0,
            failure: None,
            headroom: Headroom::default(),
            strategy: design.strategy,
            cache: Cache::new(design.cache, design.seed, 0, next_reads),
            layers: layers::Layers::new(design),
            store: store::Store::new(design.store, design.seed),
            loads: loads::Loads::default(),
            busy: busy_keys::BusyKeys::default(),
            mean_load_time: design.store.read_latency.mean() as Nanos,
            early_refresh_rng: design.seed.pcg(Stream::EarlyRefresh),
            acknowledged: 0,
            pending_writes: Slab::new(),
            unflushed: unflushed::Unflushed::default(),
            conditions,
            fault_rate: design.fault_rate,
            fault_rng: design.fault_seed.generator(Stream::Faults),
            journal: None,
        }
    }

    #[inline(never)]
    fn play(&mut self, requests: &[Request]) {
        const HINTS: usize = LOOKAHEAD.next_power_of_two();
        let mut hints = [0; HINTS];
        let first_number = self.requests as u32;
        let is_large = self.keys_held() > PREFETCH_FROM;
        for (index, request) in requests.iter().enumerate() {
            if is_large && let Some(coming) = requests.get(index..index + LOOKAHEAD) {
                self.cache.prefetch_index(coming[LOOKAHEAD - 1].key);
                hints[(index + LOOKAHEAD / 2) % HINTS] =
                    self.cache.prefetch_entry(coming[LOOKAHEAD / 2].key);
                if S::FULL && !self.layers.is_empty() {
                    let number = first_number.wrapping_add((index + LOOKAHEAD / 4) as u32);
                    self.layers.prefetch(coming[LOOKAHEAD / 4].key, number);
                }
            }
            self.arrive(request.time);
            if !S::VALUES || request.op == Op::Read {
                self.read(
                    request,
                    first_number.wrapping_add(index as u32),
                    false,
                    hints[index % HINTS],
                );
            } else {
                self.write(request, 0, false);
            }
        }
        self.requests += requests.len() as u64;
    }

    /// Outside the full scope nothing outlasts its request, so every period is the current one.
    #[inline(always)]
    fn counts_of(&mut self, period: Period) -> &mut Counts {
        if S::FULL { self.recorder.of(period) } else { self.recorder.current() }
    }

    #[cold]
    fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
    }

    fn keys_held(&self) -> usize {
        self.cache.footprint() + self.layers.footprint()
    }

    fn unfinished_requests(&self) -> usize {
        self.loads.len() + self.pending_writes.len() + self.unflushed.len()
    }

    fn check_work_in_flight(&mut self) {
        let in_flight = self.unfinished_requests();
        if in_flight.max(self.agenda.len()) > limits::IN_FLIGHT {
            self.fail_overloaded("unfinished requests", limits::IN_FLIGHT);
        }
    }

    fn check_memory(&mut self) {
        let bytes = self.bytes();
        let keys = self.keys_held();
        if keys > limits::ENTRIES || !self.headroom.allows(bytes) {
            let backlog = (self.store.backlog() as usize).max(self.loads.len());
            let (keys, backlog) = (counted(keys, "key"), grouped(backlog as u64));
            let message =
                format!("memory ran out, with {keys} in the caches and a backlog of {backlog}");
            let help = "set a capacity or `store.queue`, use fewer instances, or shorten the run";
            self.fail(Error::new(message).help(help));
        }
    }
}

impl<P: Policy, S: Scope> Simulation for Engine<P, S> {
    fn feed(&mut self, mut requests: &[Request]) -> Result<()> {
        if let Some(end) = self.warmup_left.as_mut().and_then(|left| left.end_within(requests)) {
            self.warmup_left = None;
            self.feed(&requests[..end])?;
            requests = &requests[end..];
            self.recorder.end_warmup_at(requests[0].time);
        }
        for piece in requests.chunks(CHECK_EVERY) {
            self.play(piece);
            self.check_work_in_flight();
            self.check_memory();
            self.failure.take().map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        const PER_REQUEST: usize = 120;
        let per_key = if S::VALUES { 130 } else { 50 };
        let requests = self.unfinished_requests();
        self.keys_held() * per_key
            + self.layers.instances_used() * size_of::<layers::Instance>()
            + (requests + self.agenda.len() / 2) * PER_REQUEST
            + self.store.backlog() as usize * size_of::<store::Job>()
            + self.recorder.bytes()
    }

    fn finish(mut self: Box<Self>, end: Option<Nanos>) -> Result<Measured> {
        let end = end.map(|end| end.max(self.now));
        self.wind_down(end.unwrap_or(self.now));
        self.failure.take().map_or(Ok(()), Err)?;
        if self.recorder.is_warming_up() {
            let error = Error::new("the requests ended during the warm-up, so none was counted");
            return Err(error.help("shorten the warm-up"));
        }
        Ok(Measured {
            steps: self.journal.map(|journal| journal.records).unwrap_or_default(),
            requests: self.requests,
            recording: self.recorder.finish(end),
            end,
        })
    }
}
