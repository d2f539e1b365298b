//! Gives the caches of a run that starts warm the entries that they would hold by then.

use super::agenda::Task;
use super::cluster::EarlierAbsence;
use super::layers::Placement;
use super::store::{Admission, Job};
use super::tickets::Attempt;
use super::world::World;
use crate::cache::scope::Scope;
use crate::cache::{Policy, Preset};
use crate::random::Seed;
use crate::time::Nanos;

/// How many entries ahead the cache is told what is coming.
const LOOKAHEAD: usize = 16;

/// The caches of an engine of any policy and scope. A tier is a layer, by its position, or else
/// the cache behind the layers.
pub trait Warm {
    /// Fills the empty caches, the least recently used entries first.
    fn place(&mut self, batches: &mut dyn Iterator<Item = Vec<Placement>>, load_time: Nanos);
    fn revise(&mut self, tier: usize, revise: &mut dyn FnMut(&mut Preset));
    fn explain_absences(&mut self, earlier: EarlierAbsence);
    /// From here on all is as in the run: the store has its limits, and first gets `backlog` reads
    /// that nobody waits for.
    fn begin_lead_in(&mut self, backlog: u64);
    /// Starts the streams of latencies and of faults anew.
    fn restart_draws(&mut self, seed: Seed, fault_seed: Seed);
}

impl<P: Policy, S: Scope> Warm for World<P, S> {
    fn place(&mut self, batches: &mut dyn Iterator<Item = Vec<Placement>>, load_time: Nanos) {
        let (cache, now) = (self.cluster.cache_mut(), self.context.now());
        for batch in batches {
            for (index, placement) in batch.iter().enumerate() {
                batch.get(index + LOOKAHEAD).inspect(|it| cache.prefetch_index(it.preset.key));
                if S::FULL && usize::from(placement.tier) < self.layers.len() {
                    self.layers.place(placement, now);
                } else {
                    cache.preset(&placement.preset, placement.size, load_time, now);
                }
            }
        }
        cache.reset_timers();
        self.layers.reset_timers();
    }

    fn revise(&mut self, tier: usize, revise: &mut dyn FnMut(&mut Preset)) {
        if tier < self.layers.len() {
            self.layers.revise(tier, self.context.now(), revise);
        } else {
            self.cluster.cache_mut().revise(self.context.now(), revise);
        }
    }

    fn explain_absences(&mut self, earlier: EarlierAbsence) {
        self.cluster.explain_absences(earlier);
    }

    fn begin_lead_in(&mut self, backlog: u64) {
        let now = self.context.now();
        self.context.recorder_mut().begin_lead_in(now);
        self.store.apply_limits();
        for _ in 0..backlog {
            let admission = self.store.submit(Job::Read(Attempt::ABANDONED), &mut self.context);
            if let Admission::Started { latency } = admission {
                self.context.schedule(latency, Task::UnwantedAnswer);
            }
        }
    }

    fn restart_draws(&mut self, seed: Seed, fault_seed: Seed) {
        self.store.restart_draws(seed);
        self.cluster.restart_draws(fault_seed);
    }
}
