//! S3-FIFO (Yang et al., SOSP 2023): a small queue weeds out keys that are read only once, its
//! ghosts let such a key into the main queue if it returns, and the main queue works like CLOCK.

use super::hooks::{Policy, Setup};
use crate::cache::slots::{Queue, Slot, Slots};
use crate::time::Nanos;

const SMALL: Queue = Queue::First;
const MAIN: Queue = Queue::Second;
const GHOSTS: Queue = Queue::FirstGhosts;

const MOST_USES: u8 = 3;
const USES_TO_PROMOTE: u8 = 2;

pub struct S3Fifo {
    small_share: u64,
    main_share: u64,
    ghost_share: u64,
    has_evicted: bool,
    /// Whether the key being inserted was a ghost.
    returning: bool,
}

impl Policy for S3Fifo {
    fn new(setup: &Setup) -> Self {
        let small_share = setup.capacity / 10;
        Self {
            small_share,
            main_share: setup.capacity - small_share,
            ghost_share: setup.capacity * 9 / 10,
            has_evicted: false,
            returning: false,
        }
    }

    #[inline(always)]
    fn hit(&mut self, slots: &mut Slots, slot: Slot, _: Nanos) {
        slots[slot].uses = (slots[slot].uses + 1).min(MOST_USES);
    }

    #[inline(always)]
    fn announce(&mut self, slots: &mut Slots, ghost: Option<Slot>, _: u32) {
        self.returning = ghost.map(|ghost| slots.unlink(ghost)).is_some();
    }

    #[inline(always)]
    fn evict(&mut self, slots: &mut Slots, _: u32, _: Nanos) -> Slot {
        self.has_evicted = true;
        if slots.weight(MAIN) <= self.main_share {
            while !slots.is_empty(SMALL) {
                let oldest = slots.pop(SMALL);
                if std::mem::take(&mut slots[oldest].uses) < USES_TO_PROMOTE {
                    slots.push(GHOSTS, oldest);
                    return oldest;
                }
                slots.push(MAIN, oldest);
            }
        }
        loop {
            let oldest = slots.pop(MAIN);
            if slots[oldest].uses == 0 {
                return oldest;
            }
            slots[oldest].uses -= 1;
            slots.push(MAIN, oldest);
        }
    }

    #[inline(always)]
    fn insert(&mut self, slots: &mut Slots, slot: Slot, _: Nanos) {
        let filling_up = !self.has_evicted && slots.weight(SMALL) >= self.small_share;
        slots.push(if self.returning || filling_up { MAIN } else { SMALL }, slot);
        while slots.weight(GHOSTS) > self.ghost_share {
            slots.forget_oldest(GHOSTS);
        }
    }

    #[inline(always)]
    fn keeps_ghosts(&self) -> bool {
        true
    }
}
