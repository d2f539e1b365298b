//! The entries of a cache in an array, for policies that draw them at random.

use rand::Rng;

use crate::cache::slots::{Slot, Slots};
use crate::random::{Pcg, scale};

/// Each entry has a `T` of the policy's own. A node's `note` is its place in the array.
pub struct Roster<T> {
    members: Vec<(Slot, T)>,
    rng: Pcg,
}

impl<T: Copy> Roster<T> {
    pub fn new(rng: Pcg) -> Self {
        Self { members: Vec::new(), rng }
    }

    #[inline(always)]
    pub fn draw(&mut self) -> (Slot, T) {
        self.members[scale(self.rng.next_u64(), self.members.len() as u64).0 as usize]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, slots: &Slots, slot: Slot) -> &mut T {
        &mut self.members[slots[slot].note as usize].1
    }

    #[inline(always)]
    pub fn add(&mut self, slots: &mut Slots, slot: Slot, data: T) {
        slots[slot].note = self.members.len() as u32;
        self.members.push((slot, data));
        slots.add_unordered(slot);
    }

    #[inline(always)]
    pub fn remove(&mut self, slots: &mut Slots, slot: Slot) {
        let place = slots[slot].note;
        self.members.swap_remove(place as usize);
        if let Some(&(moved, _)) = self.members.get(place as usize) {
            slots[moved].note = place;
        }
        slots.unlink(slot);
    }
}
