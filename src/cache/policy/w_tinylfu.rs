//! W-TinyLFU (Einziger, Friedman and Manes, 2017): new keys enter a small LRU window. One that
//! leaves it displaces the victim of the main cache, a segmented LRU, only if a sketch of recent
//! popularity rates it higher.

use super::hooks::{Policy, Setup};
use super::sketch::Sketch;
use crate::cache::slots::{Queue, Slot, Slots};
use crate::time::Nanos;

const WINDOW: Queue = Queue::First;
const PROBATION: Queue = Queue::Second;
const PROTECTED: Queue = Queue::Third;

pub struct WTinyLfu {
    capacity: u64,
    window_share: u64,
    protected_share: u64,
    /// Made when the cache is half full, so that a huge capacity costs nothing until it is used.
    sketch: Option<Sketch>,
}

impl WTinyLfu {
    #[inline(always)]
    fn count(&mut self, key: u64) {
        if let Some(sketch) = &mut self.sketch {
            sketch.count(key);
        }
    }

    #[inline(always)]
    fn estimate(&self, key: u64) -> u64 {
        self.sketch.as_ref().map_or(0, |sketch| sketch.estimate(key))
    }

    /// With a capacity in bytes, how many entries fit shows only as they arrive.
    #[cold]
    fn size_sketch(&mut self, slots: &Slots) {
        let used = slots.weight(WINDOW) + main_weight(slots);
        if used >= self.capacity / 2 {
            let held = slots.keys().count() as u128;
            let entries = (held * u128::from(self.capacity) / u128::from(used)) as u64;
            self.sketch = Some(Sketch::new(entries.max(slots.extent() as u64)));
        }
    }
}

#[inline(always)]
fn main_weight(slots: &Slots) -> u64 {
    slots.weight(PROBATION) + slots.weight(PROTECTED)
}

impl Policy for WTinyLfu {
    fn new(setup: &Setup) -> Self {
        let window_share = setup.capacity.div_ceil(100);
        let protected_share = (setup.capacity - window_share) * 8 / 10;
        Self { capacity: setup.capacity, window_share, protected_share, sketch: None }
    }

    #[inline(always)]
    fn hit(&mut self, slots: &mut Slots, slot: Slot, _: Nanos) {
        self.count(slots[slot].key);
        slots.move_to(if slots[slot].queue == WINDOW { WINDOW } else { PROTECTED }, slot);
        while slots.weight(PROTECTED) > self.protected_share {
            let oldest = slots.pop(PROTECTED);
            slots.push(PROBATION, oldest);
        }
    }

    #[inline(always)]
    fn evict(&mut self, slots: &mut Slots, incoming: u32, _: Nanos) -> Slot {
        let victims = |slots: &Slots| if slots.is_empty(PROBATION) { PROTECTED } else { PROBATION };
        while !slots.is_empty(WINDOW)
            && slots.weight(WINDOW) + u64::from(incoming) > self.window_share
        {
            let candidate = slots.oldest(WINDOW);
            let admitted_weight = main_weight(slots) + u64::from(slots[candidate].weight);
            if admitted_weight <= self.capacity - self.window_share {
                slots.move_to(PROBATION, candidate);
                continue;
            }
            let victim = slots.oldest(victims(slots));
            let is_admitted = main_weight(slots) > 0
                && self.estimate(slots[candidate].key) > self.estimate(slots[victim].key);
            if !is_admitted {
                return slots.pop(WINDOW);
            }
            // As a rare branch, the choice need not wait for the sketch to arrive from memory.
            std::hint::cold_path();
            // An admitted candidate moves on when the new key pushes it out of the window.
            break;
        }
        slots.pop(victims(slots))
    }

    #[inline(always)]
    fn insert(&mut self, slots: &mut Slots, slot: Slot, _: Nanos) {
        slots.push(WINDOW, slot);
        while slots.weight(WINDOW) > self.window_share && slots.oldest(WINDOW) != slot {
            slots.move_to(PROBATION, slots.oldest(WINDOW));
        }
        if self.sketch.as_ref().is_none_or(|sketch| slots.extent() as u64 > 2 * sketch.entries()) {
            self.size_sketch(slots);
        }
        self.count(slots[slot].key);
    }

    #[inline(always)]
    fn prefetch(&self, key: u64) {
        if let Some(sketch) = &self.sketch {
            sketch.prefetch(key);
        }
    }
}
