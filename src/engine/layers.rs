//! The caches in front of the main one: browsers, edge nodes, in-process maps.

use rand::Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::cache::scope::Full;
use crate::cache::{AnyPolicy, Cache, Item, Moment, Preset, Value};
use crate::collections::KeyTable;
use crate::design::{Design, LayerConfig};
use crate::events::Answerer;
use crate::random::{Seed, Stream, scale};
use crate::time::Nanos;

pub type Instance = Cache<AnyPolicy, Full>;

/// With no more instances than this, a write asks them all rather than keep a directory.
const FEW_INSTANCES: u64 = 4;

/// An entry that a cache holds before the first request is played, and which cache that is.
#[derive(Clone, Copy)]
pub struct Placement {
    pub preset: Preset,
    pub size: u32,
    /// A layer's position, or else the number of layers, for the cache behind them.
    pub tier: u8,
    pub instance: u32,
    /// For how many seconds its place in the order of eviction has not been renewed.
    pub idle: f32,
}

pub struct Layers(Vec<Layer>);

struct Layer {
    config: LayerConfig,
    /// Tells the random streams of its instances from all others.
    first_owner: u64,
    seed: Seed,
    route_salt: u64,
    /// Each is made when it is first filled.
    instances: Vec<Option<Box<Instance>>>,
    footprint: usize,
    instances_used: usize,
    holders: Option<Holders>,
}

/// For each key, a chain of the instances that may hold it. Evictions leave it alone, so it is
/// rebuilt when most of it has gone out of date.
#[derive(Default)]
struct Holders {
    first: KeyTable<Option<u32>>,
    /// An instance, and the next link of its chain.
    links: Vec<(u32, Option<u32>)>,
}

impl Holders {
    #[inline(always)]
    fn add(&mut self, key: u64, instance: usize) {
        let next = self.first.entry(key).replace(self.links.len() as u32);
        self.links.push((instance as u32, next));
    }
}

impl Layer {
    #[inline]
    fn route(&self, read_number: u32) -> usize {
        let draw = xxh3_64_with_seed(&read_number.to_le_bytes(), self.route_salt);
        scale(draw, self.config.instances).0 as usize
    }

    /// Lets `store` put `key` into an instance.
    #[inline(always)]
    fn fill(&mut self, index: usize, key: u64, store: impl FnOnce(&mut Instance)) {
        let before = self.instances[index].as_ref().map_or(0, |instance| instance.footprint());
        let owner = self.first_owner + index as u64;
        let instance = self.instances[index]
            .get_or_insert_with(|| Box::new(Cache::new(self.config.cache, self.seed, owner, None)));
        store(instance);
        self.instances_used += usize::from(before == 0);
        self.footprint += instance.footprint() - before;
        let Some(holders) = &mut self.holders else { return };
        holders.add(key, index);
        if holders.links.len() > 3 * self.footprint + self.instances.len() {
            self.list_holders();
        }
    }

    #[cold]
    fn list_holders(&mut self) {
        let Some(holders) = &mut self.holders else { return };
        holders.first.clear();
        holders.links.clear();
        for (index, instance) in self.instances.iter().enumerate() {
            instance.iter().flat_map(|cache| cache.keys()).for_each(|key| holders.add(key, index));
        }
    }

    /// Visits the instances that may hold `key`. After a `last_visit`, only new fills are visited.
    fn visit_holders(&mut self, key: u64, last_visit: bool, mut visit: impl FnMut(&mut Instance)) {
        let Some(holders) = &mut self.holders else {
            return self.instances.iter_mut().flatten().for_each(|instance| visit(instance));
        };
        let mut link = holders.first.get(key);
        if last_visit && link.is_some() {
            *holders.first.entry(key) = None;
        }
        while let Some((index, next)) = link.map(|link| holders.links[link as usize]) {
            self.instances[index as usize].iter_mut().for_each(|instance| visit(instance));
            link = next;
        }
    }
}

impl Layers {
    pub fn new(design: &Design) -> Self {
        let layer = |(config, position): (&LayerConfig, u64)| Layer {
            config: config.clone(),
            first_owner: position << 32,
            seed: design.seed,
            route_salt: design.seed.pcg_for(Stream::Routes, position).next_u64(),
            instances: (0..config.instances).map(|_| None).collect(),
            footprint: 0,
            instances_used: 0,
            holders: (design.contents.writes && config.instances > FEW_INSTANCES)
                .then(Holders::default),
        };
        Self(design.layers.iter().zip(1..).map(layer).collect())
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn instances_used(&self) -> usize {
        self.0.iter().map(|layer| layer.instances_used).sum()
    }

    pub fn footprint(&self) -> usize {
        self.0.iter().map(|layer| layer.footprint).sum()
    }

    /// Prepares for a read that will come soon.
    #[inline(never)]
    pub fn prefetch(&self, key: u64, read_number: u32) {
        for layer in &self.0 {
            layer.holders.iter().for_each(|holders| holders.first.prefetch(key));
            layer.instances[layer.route(read_number)]
                .iter()
                .for_each(|instance| instance.prefetch_index(key));
        }
    }

    /// The outermost layer that has the key, and its value.
    #[inline(always)]
    pub fn read(&mut self, key: u64, read_number: u32, now: Nanos) -> Option<(usize, Value)> {
        if self.is_empty() { None } else { self.read_each(key, read_number, now) }
    }

    #[inline(never)]
    fn read_each(&mut self, key: u64, read_number: u32, now: Nanos) -> Option<(usize, Value)> {
        self.0.iter_mut().enumerate().find_map(|(position, layer)| {
            let index = layer.route(read_number);
            let instance = layer.instances[index].as_mut()?;
            let slot = instance.find(key, now)?;
            Some((position, instance.read(slot, now)))
        })
    }

    /// Fills the layers in front of the one that answered.
    #[inline(never)]
    pub fn fill(&mut self, answerer: Answerer, item: &Item, read_number: u32, now: Nanos) {
        let passed = if let Answerer::Layer(position) = answerer { position } else { self.0.len() };
        for layer in &mut self.0[..passed] {
            layer.fill(layer.route(read_number), item.key, |instance| instance.store(item, now));
        }
    }

    pub fn place(
        &mut self,
        Placement { preset, size, tier, instance, .. }: &Placement,
        now: Nanos,
    ) {
        let store = |instance: &mut Instance| instance.preset(preset, *size, 0, now);
        self.0[usize::from(*tier)].fill(*instance as usize, preset.key, store);
    }

    pub fn reset_timers(&mut self) {
        let instances = self.0.iter_mut().flat_map(|layer| &mut layer.instances);
        instances.flatten().for_each(|instance| instance.reset_timers());
    }

    pub fn revise(&mut self, position: usize, now: Nanos, revise: &mut dyn FnMut(&mut Preset)) {
        let layer = &mut self.0[position];
        layer.instances.iter_mut().flatten().for_each(|instance| instance.revise(now, revise));
        // A copy that was stale may be current again, and then a write must find it.
        layer.list_holders();
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn supersede(&mut self, key: u64, acknowledged: Moment) {
        for layer in &mut self.0 {
            layer.visit_holders(key, !layer.config.invalidated, |instance| {
                instance.supersede(key, acknowledged);
            });
        }
    }

    #[inline]
    pub fn invalidate(&mut self, key: u64, now: Nanos) {
        for layer in self.0.iter_mut().filter(|layer| layer.config.invalidated) {
            layer.visit_holders(key, true, |instance| {
                instance.delete(key, now);
            });
        }
    }
}
