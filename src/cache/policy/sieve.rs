//! SIEVE (Zhang et al., NSDI 2024): a hand moves from old entries to new ones, clears those that
//! were read, and evicts the first that was not. Survivors stay where they are.

use super::hooks::{Policy, Setup};
use crate::cache::slots::{Queue, Slot, Slots};
use crate::time::Nanos;

pub struct Sieve {
    /// The anchor stands for the oldest entry.
    hand: Slot,
}

impl Policy for Sieve {
    fn new(_: &Setup) -> Self {
        Self { hand: Queue::First.anchor() }
    }

    #[inline(always)]
    fn hit(&mut self, slots: &mut Slots, slot: Slot, _: Nanos) {
        slots[slot].uses = 1;
    }

    #[inline(always)]
    fn evict(&mut self, slots: &mut Slots, _: u32, _: Nanos) -> Slot {
        let mut victim = self.hand;
        while victim == Queue::First.anchor() || std::mem::take(&mut slots[victim].uses) > 0 {
            victim = slots[victim].newer;
        }
        self.hand = slots[victim].newer;
        slots.unlink(victim);
        slots.prefetch_victim(self.hand);
        victim
    }

    #[inline(always)]
    fn remove(&mut self, slots: &mut Slots, slot: Slot) {
        if self.hand == slot {
            self.hand = slots[slot].newer;
        }
        slots.unlink(slot);
    }
}
