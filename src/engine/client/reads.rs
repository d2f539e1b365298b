//! The read path: look in each layer and in the cache, and turn to the store on a miss.

use rand::RngExt;
use rand_distr::Exp1;

use super::flights::Load;
use super::loads::Loads;
use super::reader::Reader;
use crate::cache::scope::Scope;
use crate::cache::{Absence, Policy, Slot, Value};
use crate::design::{Design, ReadStrategy};
use crate::engine::cluster::{Expiry, Look};
use crate::engine::world::World;
use crate::events::{Answerer, Event, Purpose};
use crate::random::{Pcg, Stream};
use crate::time::Nanos;
use crate::workload::Request;

pub struct ReadPath {
    strategy: ReadStrategy,
    coalesce: bool,
    stale_while_revalidate: Nanos,
    early_refresh: Option<f64>,
    early_refresh_rng: Pcg,
}

impl ReadPath {
    pub fn new(Design { strategy, seed, .. }: &Design) -> Self {
        Self {
            strategy: strategy.read,
            coalesce: strategy.coalesce,
            stale_while_revalidate: strategy.stale_while_revalidate,
            early_refresh: strategy.early_refresh,
            early_refresh_rng: seed.pcg(Stream::EarlyRefresh),
        }
    }

    /// The rare paths make their own `Reader`, which lets this one stay in registers.
    #[inline(always)]
    pub fn read<P: Policy, S: Scope>(
        &mut self,
        request: &Request,
        number: u32,
        must_fail: bool,
        hint: Slot,
        loads: &mut Loads,
        world: &mut World<P, S>,
    ) {
        let (key, now) = (request.key, world.context.now());
        let reader = Reader::arriving(request, number, world);
        world.context.emit(reader.cause, Event::ReadArrived);
        if S::FULL
            && let Some((layer, value)) = world.layers.read(key, number, now)
        {
            return hit(key, reader, value, Answerer::Layer(layer), world);
        }

        world.context.emit(reader.cause, Event::Looked);
        let is_expired =
            match world.cluster.look(key, hint, self.stale_while_revalidate, must_fail, now) {
                Look::Failed => return self.bypass_cache(request, number, loads, world),
                Look::Usable(value, expiry) => {
                    hit(key, reader, value, Answerer::Cache, world);
                    if S::FULL && (now >= expiry.time || self.early_refresh.is_some()) {
                        self.consider_refresh(request, number, expiry, loads, world);
                    }
                    return;
                }
                Look::Expired => true,
                Look::Nothing => false,
            };
        if S::FULL
            && let Some(value) = world.buffer.readable(key)
        {
            return hit(key, reader, value, Answerer::Cache, world);
        }

        if let Some(absence) = world.cluster.absence(key) {
            let absence = if is_expired { Absence::Expired } else { absence };
            world.context.emit(reader.cause, Event::FoundNothing(absence));
        }
        self.miss(request, reader, true, loads, world);
    }

    #[inline(always)]
    fn miss<P: Policy, S: Scope>(
        &self,
        request: &Request,
        reader: Reader,
        fills_cache: bool,
        loads: &mut Loads,
        world: &mut World<P, S>,
    ) {
        world.context.emit(reader.cause, Event::Missed { size: reader.size });
        let is_shared = S::FULL && self.coalesce;
        if is_shared && let Some(id) = world.busy.shared_load(request.key) {
            loads.join(id, reader, fills_cache, &mut world.context);
        } else {
            loads.begin(Load::new(request, reader, Purpose::Answer, fills_cache), is_shared, world);
        }
    }

    #[inline(never)]
    fn bypass_cache<P: Policy, S: Scope>(
        &self,
        request: &Request,
        number: u32,
        loads: &mut Loads,
        world: &mut World<P, S>,
    ) {
        let reader = Reader::arriving(request, number, world);
        match self.strategy {
            ReadStrategy::CacheAside => {
                world.context.emit(reader.cause, Event::BypassedCache);
                self.miss(request, reader, false, loads, world);
            }
            ReadStrategy::ReadThrough => {
                world.context.emit(reader.cause, Event::FailedWithCache { size: reader.size });
                world.context.emit(reader.cause, Event::Unserved);
            }
        }
    }

    #[inline(never)]
    fn consider_refresh<P: Policy, S: Scope>(
        &mut self,
        request: &Request,
        number: u32,
        expiry: Expiry,
        loads: &mut Loads,
        world: &mut World<P, S>,
    ) {
        let now = world.context.now();
        let is_expired = now >= expiry.time;
        // XFetch: −ln U is an exponential draw.
        let is_due = is_expired
            || self.early_refresh.is_some_and(|beta| {
                let draw: f64 = self.early_refresh_rng.sample(Exp1);
                world.cluster.load_time(expiry) as f64 * beta * draw >= (expiry.time - now) as f64
            });
        // XFetch takes no lock, so only single flight holds its refreshes to one.
        let is_shared = is_expired || self.coalesce;
        if is_due && !(is_shared && world.busy.shared_load(request.key).is_some()) {
            let reader = Reader::arriving(request, number, world);
            loads.begin(Load::new(request, reader, Purpose::Refresh, true), is_shared, world);
        }
    }
}

#[inline(always)]
fn hit<P: Policy, S: Scope>(
    key: u64,
    reader: Reader,
    value: Value,
    by: Answerer,
    world: &mut World<P, S>,
) {
    world.context.emit(reader.cause, Event::Hit { by, size: reader.size });
    reader.answer(key, value, by, true, world);
}
