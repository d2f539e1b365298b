//! What a cache asks of its policy.

use std::sync::Arc;

use super::eviction::Eviction;
use crate::cache::slots::{Queue, Slot, Slots};
use crate::random::Pcg;
use crate::time::Nanos;

/// For each read of a workload, the number of the next read of the same key, or `u32::MAX`.
/// Only this policy needs it.
pub type NextReads = Option<Arc<Vec<u32>>>;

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
