//! Takes an engine through the steps of warming.

use rand::RngExt;

use super::ageing::Ageing;
use super::placing::placements;
use super::rehearsal::{Rehearsal, Stage};
use super::steady::Steady;
use super::store_limits::within_store_limits;
use super::tier::tiers;
use crate::cache::{Eviction, NextReads};
use crate::collections::mix;
use crate::design::{Design, Reach, WriteStrategy};
use crate::engine::{Simulation, Usage};
use crate::error::Result;
use crate::limits::Headroom;
use crate::random::{Pcg, Spread, Stream};
use crate::time::{LONGEST, Nanos, SECOND, from_seconds, to_seconds};
use crate::workload::{Future, GeneratedConfig, Length, Origin, Request, Sizes, Workload};

pub struct Warming<'a> {
    design: &'a Design,
    workload: &'a Workload,
    traffic: &'a GeneratedConfig,
    sizes: Sizes,
    steady: Steady,
}

/// Is called between batches of requests, and fails to cancel the rest.
type CarryOn<'a> = &'a dyn Fn() -> Result<()>;

impl<'a> Warming<'a> {
    /// `None` for a workload that has no steady state.
    pub fn new(design: &'a Design, workload: &'a Workload) -> Option<Self> {
        let Origin::Generated(traffic) = &workload.origin else { return None };
        let mean_size = workload.value_size.map_or(1.0, Spread::mean);
        let steady = Steady::solve(tiers(design, mean_size), traffic.bands()?);
        let steady = within_store_limits(steady, design, traffic.write_rate);
        let sizes = Sizes::new(workload.value_size, workload.seed);
        Some(Self { design, workload, traffic, sizes, steady })
    }

    /// About how many all caches will hold between them.
    pub fn entries(&self) -> u64 {
        self.steady.all_entries().round() as u64
    }

    /// The simulation, ready for the run's first request.
    pub fn start(mut self, carry_on: CarryOn) -> Result<Simulation> {
        let design = self.design;
        Usage::holding(design, self.entries()).check_memory(&mut Headroom::default())?;
        let (rehearsal, lead_in) = (Rehearsal::plan(&self.steady), self.lead_in());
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
        if matches!(design.warmup, None | Some(Length::Reads(0) | Length::Duration(0))) {
            simulation.warm_at(now).apply_store_limits();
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
        let mut ageings = Vec::new();
        for (number, stage) in (1..).zip(rehearsal.stages()) {
            self.play(stage, &mut rng, |batch| {
                simulation.warm_with(batch, *now).and_then(|()| carry_on())
            })?;
            *now += stage.length;
            let caches = simulation.warm_at(*now);
            match number {
                2 => {
                    ageings.extend(tiers.iter().map(|&it| Ageing::begin(it, stage.length, caches)))
                }
                3 => ageings.iter_mut().for_each(|it| it.watch(&self.steady, *now, caches)),
                4 => (ageings.drain(..))
                    .for_each(|it| it.finish(&mut self.steady, *now, &mut ageing_rng, caches)),
                _ => {}
            }
        }
        Ok(())
    }

    fn rehearsal_rng(&self) -> Pcg {
        self.design.seed.pcg(Stream::Rehearsal)
    }

    fn play(
        &self,
        stage: Stage,
        rng: &mut Pcg,
        visit: impl FnMut(&[Request]) -> Result<()>,
    ) -> Result<()> {
        stage.for_each_batch(&self.steady, self.sizes, rng, visit)
    }

    /// How long the workload itself is played for, to put in flight all that would be.
    fn lead_in(&self) -> Nanos {
        const MOST_REQUESTS: f64 = 5e6;
        let Design { store, strategy, contents, .. } = self.design;
        // A write that races with a load leaves a stale entry, which lasts until the next write.
        let has_races = contents.writes && strategy.write != WriteStrategy::Ignore;
        let latency = store.slower_latency();
        let flush =
            if strategy.write == WriteStrategy::Behind { strategy.flush_interval } else { 0 };
        let delays = strategy.invalidation_delay + strategy.second_delete.unwrap_or(0) + flush;
        let wanted = to_seconds((latency * if has_races { 300.0 } else { 10.0 }) as Nanos)
            + if contents.writes { to_seconds(2 * delays) } else { 0.0 };
        let GeneratedConfig { read_rate, write_rate, .. } = self.traffic;
        let seconds = wanted.min(MOST_REQUESTS / (read_rate + write_rate));
        // Reads that arrive evenly keep their pace into the run.
        let whole_reads = (seconds * read_rate).ceil() / read_rate;
        from_seconds(whole_reads.max(seconds)).min(LONGEST)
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
        rehearsal.stages().try_for_each(|stage| self.play(stage, &mut rng, &mut add))?;
        self.workload.for_each_batch(&mut add)?;
        rehearsal.quarters.iter().try_for_each(|&stage| self.play(stage, &mut rng, &mut add))?;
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
