//! From a policy's name to its code, when compiling or at run time.

use super::eviction::Eviction;
use super::hooks::{Policy, Setup};
use super::redis::Redis;
use super::{
    arc, clock, fifo, lfu, lru, optimal, random, redis_lfu, redis_lru, s3_fifo, sieve, w_tinylfu,
};
use crate::cache::slots::{Slot, Slots};
use crate::time::Nanos;

/// Work that is compiled once for each policy.
pub trait WithPolicy {
    type Output;

    fn call<P: Policy>(self) -> Self::Output;
}

impl Eviction {
    pub fn with_policy<W: WithPolicy>(self, work: W) -> W::Output {
        match self {
            Self::Lru => work.call::<lru::Lru>(),
            Self::Fifo => work.call::<fifo::Fifo>(),
            Self::Clock => work.call::<clock::Clock>(),
            Self::Random => work.call::<random::Random>(),
            Self::Lfu => work.call::<lfu::Lfu>(),
            Self::Sieve => work.call::<sieve::Sieve>(),
            Self::S3Fifo => work.call::<s3_fifo::S3Fifo>(),
            Self::Arc => work.call::<arc::Arc>(),
            Self::WTinylfu => work.call::<w_tinylfu::WTinyLfu>(),
            Self::RedisLru => work.call::<Redis<redis_lru::IdleTime>>(),
            Self::RedisLfu => work.call::<Redis<redis_lfu::Counter>>(),
            Self::Optimal => work.call::<optimal::Optimal>(),
        }
    }
}

/// A policy chosen at run time.
pub struct AnyPolicy {
    policy: Box<dyn Policy>,
    keeps_ghosts: bool,
}

impl WithPolicy for &Setup {
    type Output = Box<dyn Policy>;

    fn call<P: Policy>(self) -> Self::Output {
        Box::new(P::new(self))
    }
}

impl Policy for AnyPolicy {
    fn new(setup: &Setup) -> Self {
        let policy = setup.eviction.with_policy(setup);
        Self { keeps_ghosts: policy.keeps_ghosts(), policy }
    }

    #[inline(always)]
    fn hit(&mut self, slots: &mut Slots, slot: Slot, now: Nanos) {
        self.policy.hit(slots, slot, now);
    }

    #[inline(always)]
    fn announce(&mut self, slots: &mut Slots, ghost: Option<Slot>, weight: u32) {
        self.policy.announce(slots, ghost, weight);
    }

    #[inline(always)]
    fn evict(&mut self, slots: &mut Slots, incoming: u32, now: Nanos) -> Slot {
        self.policy.evict(slots, incoming, now)
    }

    #[inline(always)]
    fn insert(&mut self, slots: &mut Slots, slot: Slot, now: Nanos) {
        self.policy.insert(slots, slot, now);
    }

    #[inline(always)]
    fn remove(&mut self, slots: &mut Slots, slot: Slot) {
        self.policy.remove(slots, slot);
    }

    #[inline(always)]
    fn keeps_ghosts(&self) -> bool {
        self.keeps_ghosts
    }

    #[inline(always)]
    fn prefetch(&self, key: u64) {
        self.policy.prefetch(key);
    }
}
