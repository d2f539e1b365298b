//! Belady's bound (1966): evict the entry whose next read is farthest away. It needs the future,
//! so no real cache can do it.

use std::collections::BinaryHeap;
use std::sync::Arc;

use super::hooks::{Policy, Setup};
use crate::cache::slots::{Queue, Slot, Slots};
use crate::time::Nanos;

pub struct Optimal {
    next_reads: Arc<Vec<u32>>,
    /// With reads alone, each read is exactly one hit or one insertion.
    reads: usize,
    /// The next read in the high half and the slot in the low. A hit leaves its old item here,
    /// which lies in the past and so is never the farthest.
    farthest: BinaryHeap<u64>,
}

impl Policy for Optimal {
    fn new(setup: &Setup) -> Self {
        let next_reads = setup.next_reads.clone().unwrap_or_default();
        Self { next_reads, reads: 0, farthest: BinaryHeap::new() }
    }

    #[inline(always)]
    fn hit(&mut self, slots: &mut Slots, slot: Slot, _: Nanos) {
        let next_read = self.next_reads[self.reads];
        self.reads += 1;
        slots[slot].note = next_read;
        self.farthest.push(u64::from(next_read) << 32 | u64::from(slot));
        if self.farthest.len() > 3 * slots.extent() {
            let reads = self.reads as u64;
            self.farthest.retain(|item| item >> 32 >= reads);
        }
    }

    #[inline(always)]
    fn evict(&mut self, slots: &mut Slots, _: u32, _: Nanos) -> Slot {
        let is_live = |item: &u64| {
            let node = &slots[*item as Slot];
            node.queue == Queue::First && u64::from(node.note) == item >> 32
        };
        let farthest = std::iter::from_fn(|| self.farthest.pop()).find(is_live);
        let victim = farthest.map_or(slots.oldest(Queue::First), |item| item as Slot);
        slots.unlink(victim);
        victim
    }

    #[inline(always)]
    fn insert(&mut self, slots: &mut Slots, slot: Slot, now: Nanos) {
        slots.add_unordered(slot);
        self.hit(slots, slot, now);
    }
}
