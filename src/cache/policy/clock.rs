//! CLOCK, or second chance (Corbató, 1968): an entry that was read since the last pass goes
//! round once more.

use super::hooks::{Policy, Setup};
use crate::cache::slots::{Queue, Slot, Slots};
use crate::time::Nanos;

pub struct Clock;

impl Policy for Clock {
    fn new(_: &Setup) -> Self {
        Self
    }

    #[inline(always)]
    fn hit(&mut self, slots: &mut Slots, slot: Slot, _: Nanos) {
        slots[slot].uses = 1;
    }

    #[inline(always)]
    fn evict(&mut self, slots: &mut Slots, _: u32, _: Nanos) -> Slot {
        loop {
            let oldest = slots.pop(Queue::First);
            if std::mem::take(&mut slots[oldest].uses) == 0 {
                return oldest;
            }
            slots.push(Queue::First, oldest);
        }
    }
}
