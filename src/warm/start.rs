//! Takes an engine through the steps of warming.

use rand::RngExt;

use super::ageing::Ageing;
use super::crowding::allow_for_crowding;
use super::lead_in;
use super::placing::placements;
use super::rehearsal::{Rehearsal, Stage};
use super::risks::{StaleRisk, stale_risks};
use super::steady::Steady;
use super::store_limits::{Queue, within_store_limits};
use super::tier::tiers;
use crate::cache::{Eviction, NextReads};
use crate::collections::mix;
use crate::design::{Design, Reach};
use crate::engine::{Simulation, Usage};
use crate::error::{Error, Result};
use crate::limits::{self, Headroom};
use crate::random::{Pcg, Spread, Stream};
use crate::time::{LONGEST, Nanos, SECOND, to_seconds};
use crate::wording::grouped;
use crate::workload::{Future, GeneratedConfig, Length, Origin, Request, Sizes, Workload};

pub struct Warming<'a> {
    design: &'a Design,
    workload: &'a Workload,
    traffic: &'a GeneratedConfig,
    sizes: Sizes,
    steady: Steady,
    queue: Queue,
}

/// Is called between batches of requests, and fails to cancel the rest.
type CarryOn<'a> = &'a dyn Fn() -> Result<()>;

impl<'a> Warming<'a> {
    /// `None` for a workload that has no steady state.
    pub fn new(design: &'a Design, workload: &'a Workload) -> Option<Self> {
        let Origin::Generated(traffic) = &workload.origin else { return None };
        let mean_size = workload.value_size.map_or(1.0, Spread::mean);
        let steady = Steady::solve(tiers(design, mean_size), traffic.bands()?);
        let (steady, queue) = within_store_limits(steady, design, traffic.write_rate);
        let sizes = Sizes::new(workload.value_size, workload.seed);
        Some(Self { design, workload, traffic, sizes, steady, queue })
    }

    /// About how many all caches will hold between them.
    pub fn entries(&self) -> u64 {
        self.steady.all_entries().round() as u64
    }

    /// Refuses a warm state that passes the limit on entries, or this machine's memory.
    pub fn check_room(&self) -> Result<()> {
        let entries = self.entries();
        let obstacle = if entries > limits::ENTRIES {
            format!("a run may have {}", grouped(limits::ENTRIES))
        } else if !Headroom::default().allows(Usage::holding(self.design, entries).bytes()) {
            "there is not enough memory for them".to_owned()
        } else {
            return Ok(());
        };
        let entries = grouped(entries);
        Err(Error::new(format!("once warm, the caches would hold about {entries} entries, and {obstacle}")).help(
            "set a capacity or a shorter TTL, use fewer `keys`, or begin with empty caches: `workload.start = \"cold\"`",
        ))
    }

    pub fn read_rate(&self) -> f64 {
        self.traffic.read_rate
    }

    /// No copy is taken to be older than `oldest`.
    pub fn stale_risks(&self, oldest: Nanos) -> Vec<StaleRisk> {
        let delay = self.design.strategy.invalidation_delay;
        stale_risks(&self.steady, to_seconds(oldest), to_seconds(delay))
    }

    /// The simulation, ready for the run's first request.
    pub fn start(mut self, carry_on: CarryOn) -> Result<Simulation> {
        self.check_room()?;
        self.steady = allow_for_crowding(self.steady, self.design.seed);
        let (design, backlog) = (self.design, self.backlog());
        let rehearsal = Rehearsal::plan(&self.steady);
        let lead_in = lead_in::length(design, self.traffic, backlog.is_some());
        let length = rehearsal.stages().map(|stage| stage.length).sum::<Nanos>() + lead_in + 1;
        let origin = self.origin(length);
        let mut now = origin - length;

        let next_reads = self.next_reads(&rehearsal, carry_on)?;
        let mut simulation = Simulation::new(design, origin, next_reads);
        simulation.warm_at(now).restart_draws(design.seed.earlier(), design.fault_seed.earlier());
        let batches = placements(&self.steady, self.sizes, design.seed, now);
        let mut batches = batches.take_while(|_| carry_on().is_ok());
        simulation.warm_at(now).place(&mut batches, design.store.read_latency.mean() as Nanos);
        drop(batches);
        carry_on()?;
        if design.cache.keeps_history {
            self.explain_absences(&mut simulation, now);
        }
        self.rehearse(&rehearsal, &mut simulation, &mut now, carry_on)?;
        if let Some(backlog) = backlog {
            simulation.warm_at(now).begin_lead_in(backlog);
        }
        if lead_in > 0 {
            self.workload.for_each_earlier_batch(self.traffic, lead_in, |batch| {
                simulation.warm_with(batch, origin - lead_in).and_then(|()| carry_on())
            })?;
        }
        // Rows that differ in how long they warm still get the same faults and latencies.
        simulation.warm_at(origin - 1).restart_draws(design.seed, design.fault_seed);
        Ok(simulation)
    }

    /// What the store has to do when the lead-in begins, if its limits apply in that.
    fn backlog(&self) -> Option<u64> {
        let has_warmup =
            !matches!(self.design.warmup, None | Some(Length::Reads(0) | Length::Duration(0)));
        match self.queue {
            _ if has_warmup => None,
            Queue::Short => Some(0),
            Queue::Full(jobs) => Some(jobs),
            Queue::Endless => None,
        }
    }

    /// The clock's reading at time 0. There is room before it for the oldest value, and flushes keep
    /// to their times. Redis's counters decay on the minute, so that comes at any time.
    fn origin(&self, warming: Nanos) -> Nanos {
        let Design { seed, strategy, .. } = self.design;
        let within_minute = seed.pcg(Stream::Clock).random_range(0..60) * SECOND;
        (LONGEST + warming + within_minute).next_multiple_of(strategy.flush_interval)
    }

    fn rehearse(
        &mut self,
        rehearsal: &Rehearsal,
        simulation: &mut Simulation,
        now: &mut Nanos,
        carry_on: CarryOn,
    ) -> Result<()> {
        let has_ages = self.design.features().reach() > Reach::ReadsOnly;
        let tiers = self.steady.tiers.iter().enumerate().rev();
        let tiers =
            tiers.filter(|(_, it)| has_ages && it.favours_reads() && it.policy != Eviction::Lru);
        let tiers: Vec<_> = tiers.map(|(position, _)| position).collect();
        let (mut rng, mut ageing_rng) =
            (self.rehearsal_rng(), self.design.seed.pcg(Stream::Ageing));
        let (steady, sizes) = (&mut self.steady, self.sizes);
        let mut play = |stages: &[Stage], steady: &Steady, simulation: &mut Simulation| {
            for stage in stages {
                let play =
                    |batch: &[Request]| simulation.warm_with(batch, *now).and_then(|()| carry_on());
                stage.for_each_batch(steady, sizes, &mut rng, play)?;
                *now += stage.length;
            }
            Ok::<_, Error>(*now)
        };
        let Some(quarter) = rehearsal.quarter else { return Ok(()) };
        let caches = play(&[quarter; 2], steady, simulation).map(|now| simulation.warm_at(now))?;
        let begin = |&tier: &usize| Ageing::begin(tier, quarter.length, caches);
        let mut ageings: Vec<_> = tiers.iter().map(begin).collect();
        let time = play(&[quarter], steady, simulation)?;
        ageings.iter_mut().for_each(|it| it.watch(steady, time, simulation.warm_at(time)));
        let time = play(&[quarter], steady, simulation)?;
        for ageing in ageings {
            ageing.finish(steady, time, &mut ageing_rng, simulation.warm_at(time));
        }
        play(&rehearsal.lifting, steady, simulation).map(|_| ())
    }

    fn rehearsal_rng(&self) -> Pcg {
        self.design.seed.pcg(Stream::Rehearsal)
    }

    /// `optimal` must know of warming too, and that reads go on after the run.
    fn next_reads(&self, rehearsal: &Rehearsal, carry_on: CarryOn) -> Result<NextReads> {
        if self.design.cache.policy() != Eviction::Optimal {
            return Ok(None);
        }
        let mut future = Future::default();
        let mut add = |batch: &[Request]| future.add(batch).and_then(|()| carry_on());
        for batch in placements(&self.steady, self.sizes, self.design.seed, LONGEST) {
            let reads = batch.iter().map(|it| Request { key: it.preset.key, ..Request::default() });
            add(&reads.collect::<Vec<_>>())?;
        }
        let mut rng = self.rehearsal_rng();
        let (steady, sizes) = (&self.steady, self.sizes);
        for stage in rehearsal.stages() {
            stage.for_each_batch(steady, sizes, &mut rng, &mut add)?;
        }
        self.workload.for_each_batch(&mut add)?;
        for stage in rehearsal.quarters() {
            stage.for_each_batch(steady, sizes, &mut rng, &mut add)?;
        }
        Ok(Some(future.next_reads()))
    }

    /// A key that a warm cache lacks is not new to it.
    fn explain_absences(&self, simulation: &mut Simulation, now: Nanos) {
        let steady = self.steady.clone();
        simulation.warm_at(now).explain_absences(Box::new(move |key| {
            let lifetimes = &steady.bands[steady.band_of(key)].lifetimes;
            lifetimes[lifetimes.len() - 1].absence(mix(mix(key)) as f64 / u64::MAX as f64)
        }));
    }
}
