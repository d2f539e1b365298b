//! Random eviction: every entry is as likely to go as any other.

use super::hooks::{Policy, Setup};
use super::roster::Roster;
use crate::cache::slots::{Slot, Slots};
use crate::time::Nanos;

pub struct Random(Roster<()>);

impl Policy for Random {
    fn new(setup: &Setup) -> Self {
        Self(Roster::new(setup.rng.clone()))
    }

    #[inline(always)]
    fn hit(&mut self, _: &mut Slots, _: Slot, _: Nanos) {}

    #[inline(always)]
    fn evict(&mut self, slots: &mut Slots, _: u32, _: Nanos) -> Slot {
        let (victim, ()) = self.0.draw();
        self.0.remove(slots, victim);
        victim
    }

    #[inline(always)]
    fn insert(&mut self, slots: &mut Slots, slot: Slot, _: Nanos) {
        self.0.add(slots, slot, ());
    }

    #[inline(always)]
    fn remove(&mut self, slots: &mut Slots, slot: Slot) {
        self.0.remove(slots, slot);
    }
}
