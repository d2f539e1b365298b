//! Least recently used: a hit makes an entry the newest, and the oldest goes.

use super::hooks::{Policy, Setup};
use crate::cache::slots::{Queue, Slot, Slots};
use crate::time::Nanos;

pub struct Lru;

impl Policy for Lru {
    fn new(_: &Setup) -> Self {
        Self
    }

    #[inline(always)]
    fn hit(&mut self, slots: &mut Slots, slot: Slot, _: Nanos) {
        slots.renew(Queue::First, slot);
    }
}
