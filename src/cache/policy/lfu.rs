//! Least frequently used, in constant time. Counts never age, and ties go to the least recently
//! used.
//!
//! The one queue is sorted by count and then by recency. Entries of equal count form a band, and
//! a hit moves an entry to the newest end of the next band.

use slab::Slab;

use super::hooks::{Policy, Setup};
use crate::cache::slots::{Queue, Slot, Slots};
use crate::time::Nanos;

pub struct Lfu {
    /// A node's `note` is its band. Band 0, of count 0, holds the queue's anchor alone.
    bands: Slab<Band>,
}

struct Band {
    count: u64,
    newest: Slot,
}

impl Lfu {
    /// Links `slot` with `count`, which belongs right after the band that ends at `below`.
    #[inline(always)]
    fn place(&mut self, slots: &mut Slots, slot: Slot, below: Slot, count: u64) {
        let above = slots[slots[below].newer].note;
        let band = &mut self.bands[above as usize];
        if band.count == count {
            slots.insert_after(std::mem::replace(&mut band.newest, slot), Queue::First, slot);
            slots[slot].note = above;
        } else {
            slots.insert_after(below, Queue::First, slot);
            slots[slot].note = self.bands.insert(Band { count, newest: slot }) as u32;
        }
    }
}

impl Policy for Lfu {
    fn new(_: &Setup) -> Self {
        let mut bands = Slab::new();
        bands.insert(Band { count: 0, newest: Queue::First.anchor() });
        Self { bands }
    }

    #[inline(always)]
    fn hit(&mut self, slots: &mut Slots, slot: Slot, _: Nanos) {
        let node = slots[slot];
        let Band { count, newest } = self.bands[node.note as usize];
        let above = &self.bands[slots[node.newer].note as usize];
        // A hot key has a band to itself, and rarely catches up with the next.
        if newest == slot && slots[node.older].note != node.note && above.count != count + 1 {
            self.bands[node.note as usize].count += 1;
            return;
        }
        self.remove(slots, slot);
        self.place(slots, slot, if newest == slot { node.older } else { newest }, count + 1);
    }

    #[inline(always)]
    fn evict(&mut self, slots: &mut Slots, _: u32, _: Nanos) -> Slot {
        let victim = slots.oldest(Queue::First);
        self.remove(slots, victim);
        slots.prefetch_victim(slots.oldest(Queue::First));
        victim
    }

    #[inline(always)]
    fn insert(&mut self, slots: &mut Slots, slot: Slot, _: Nanos) {
        self.place(slots, slot, Queue::First.anchor(), 1);
    }

    #[inline(always)]
    fn remove(&mut self, slots: &mut Slots, slot: Slot) {
        let node = slots[slot];
        let band = &mut self.bands[node.note as usize];
        if band.newest == slot {
            band.newest = node.older;
            if slots[node.older].note != node.note {
                self.bands.remove(node.note as usize);
            }
        }
        slots.unlink(slot);
    }
}
