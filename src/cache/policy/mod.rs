//! Eviction policies. A policy sees slots and their order; it knows no TTL and counts no hits.

mod arc;
mod clock;
mod fifo;
mod lfu;
mod lru;
mod optimal;
mod random;
mod redis;
mod redis_lfu;
mod redis_lru;
mod roster;
mod s3_fifo;
mod sieve;
mod sketch;
mod w_tinylfu;

pub use optimal::NextReads;

use super::slots::{Queue, Slot, Slots};
use crate::random::Pcg;
use crate::time::Nanos;

pub struct Setup {
    pub eviction: Eviction,
    /// In the unit of the slots' weights.
    pub capacity: u64,
    pub rng: Pcg,
    pub next_reads: NextReads,
}

/// The hooks' defaults keep one queue in order of insertion.
pub trait Policy: Send + 'static {
    fn new(setup: &Setup) -> Self
    where
        Self: Sized;

    /// An entry was read, or stored again.
    fn hit(&mut self, slots: &mut Slots, slot: Slot, now: Nanos);

    /// A key is about to be inserted, and nothing has been evicted for it yet. If the key is a
    /// ghost, this takes it out of its queue.
    #[inline(always)]
    fn announce(&mut self, _slots: &mut Slots, _ghost: Option<Slot>, _weight: u32) {}

    /// Picks a victim to make room for `incoming`, and unlinks it or moves it among the ghosts.
    /// The cache is not empty.
    #[inline(always)]
    fn evict(&mut self, slots: &mut Slots, _incoming: u32, _now: Nanos) -> Slot {
        slots.pop(Queue::First)
    }

    /// Puts a new entry into a queue.
    #[inline(always)]
    fn insert(&mut self, slots: &mut Slots, slot: Slot, _now: Nanos) {
        slots.push(Queue::First, slot);
    }

    /// Unlinks an entry that was deleted or has expired.
    #[inline(always)]
    fn remove(&mut self, slots: &mut Slots, slot: Slot) {
        slots.unlink(slot);
    }

    #[inline(always)]
    fn keeps_ghosts(&self) -> bool {
        false
    }

    /// Prepares for a request for `key` that will come soon.
    #[inline(always)]
    fn prefetch(&self, _key: u64) {}
}

/// Work that is compiled once for each policy.
pub trait WithPolicy {
    type Output;

    fn call<P: Policy>(self) -> Self::Output;
}

macro_rules! policies {
    ($($name:literal => $variant:ident($policy:ty),)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Eviction {
            $($variant,)+
        }

        impl Eviction {
            pub const NAMES: &[&str] = &[$($name,)+];
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            pub fn with_policy<W: WithPolicy>(self, work: W) -> W::Output {
                match self {
                    $(Self::$variant => work.call::<$policy>(),)+
                }
            }
        }
    };
}

policies! {
    "lru" => Lru(lru::Lru),
    "fifo" => Fifo(fifo::Fifo),
    "clock" => Clock(clock::Clock),
    "random" => Random(random::Random),
    "lfu" => Lfu(lfu::Lfu),
    "sieve" => Sieve(sieve::Sieve),
    "s3-fifo" => S3Fifo(s3_fifo::S3Fifo),
    "arc" => Arc(arc::Arc),
    "w-tinylfu" => WTinyLfu(w_tinylfu::WTinyLfu),
    "redis-lru" => RedisLru(redis::Redis<redis_lru::IdleTime>),
    "redis-lfu" => RedisLfu(redis::Redis<redis_lfu::Counter>),
    "optimal" => Optimal(optimal::Optimal),
}

impl Eviction {
    /// Whether the policy's choices depend on the clock.
    pub fn reads_clock(self) -> bool {
        matches!(self, Self::RedisLru | Self::RedisLfu)
    }
}

impl Default for Eviction {
    fn default() -> Self {
        Self::ALL[0]
    }
}

/// A policy chosen at run time, for a cache whose code is not compiled for each policy.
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
}
