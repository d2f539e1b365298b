//! ARC (Megiddo and Modha, FAST 2003): one LRU list for keys seen once and one for keys seen
//! again. Each remembers what it evicted, and a return of such a ghost earns its list more room.

use super::hooks::{Policy, Setup};
use crate::cache::slots::{Queue, Slot, Slots};
use crate::time::Nanos;

const RECENT: Queue = Queue::First;
const FREQUENT: Queue = Queue::Second;
const RECENT_GHOSTS: Queue = Queue::FirstGhosts;
const FREQUENT_GHOSTS: Queue = Queue::SecondGhosts;

/// In capacities, for each list. The paper's rules bound the ghosts only where sizes are equal.
const MOST_GHOSTS: u64 = 8;

pub struct Arc {
    capacity: u64,
    /// The paper's p: the weight that the recent list should have.
    target: f64,
    /// The ghosts that the key being inserted came from.
    returning: Option<Queue>,
}

fn weight(slots: &Slots, queue: Queue) -> f64 {
    slots.weight(queue) as i64 as f64
}

#[inline(always)]
fn make_ghost(slots: &mut Slots, from: Queue, ghosts: Queue) -> Slot {
    let victim = slots.pop(from);
    slots.push(ghosts, victim);
    victim
}

#[cold]
#[inline(never)]
fn trim_ghosts(slots: &mut Slots, most: u64) {
    for ghosts in [RECENT_GHOSTS, FREQUENT_GHOSTS] {
        while slots.weight(ghosts) > most {
            slots.forget_oldest(ghosts);
        }
    }
}

impl Arc {
    /// The paper's REPLACE: evicts from the list that is over its target, and keeps the ghost.
    #[inline(always)]
    fn replace(&self, slots: &mut Slots) -> Slot {
        let recent = weight(slots, RECENT);
        let over_target = recent > self.target
            || (recent == self.target && recent > 0.0 && self.returning == Some(FREQUENT_GHOSTS));
        if over_target || slots.is_empty(FREQUENT) {
            make_ghost(slots, RECENT, RECENT_GHOSTS)
        } else {
            make_ghost(slots, FREQUENT, FREQUENT_GHOSTS)
        }
    }
}

impl Policy for Arc {
    fn new(setup: &Setup) -> Self {
        Self { capacity: setup.capacity, target: 0.0, returning: None }
    }

    #[inline(always)]
    fn hit(&mut self, slots: &mut Slots, slot: Slot, _: Nanos) {
        slots.move_to(FREQUENT, slot);
    }

    #[inline(always)]
    fn announce(&mut self, slots: &mut Slots, ghost: Option<Slot>, incoming: u32) {
        self.returning = ghost.map(|ghost| slots[ghost].queue);
        let Some(ghost) = ghost else { return };
        let (recent, frequent) = (weight(slots, RECENT_GHOSTS), weight(slots, FREQUENT_GHOSTS));
        let step = if self.returning == Some(RECENT_GHOSTS) {
            (frequent / recent).max(1.0)
        } else {
            -(recent / frequent).max(1.0)
        };
        self.target = (self.target + step * f64::from(incoming)).clamp(0.0, self.capacity as f64);
        slots.unlink(ghost);
    }

    #[inline(always)]
    fn evict(&mut self, slots: &mut Slots, incoming: u32, _: Nanos) -> Slot {
        if self.returning.is_none() {
            let seen_once =
                slots.weight(RECENT) + slots.weight(RECENT_GHOSTS) + u64::from(incoming);
            if seen_once <= self.capacity {
                let others = seen_once + slots.weight(FREQUENT);
                while others + slots.weight(FREQUENT_GHOSTS) > 2 * self.capacity
                    && !slots.is_empty(FREQUENT_GHOSTS)
                {
                    slots.forget_oldest(FREQUENT_GHOSTS);
                }
            } else if slots.is_empty(RECENT_GHOSTS) {
                return slots.pop(RECENT);
            } else {
                slots.forget_oldest(RECENT_GHOSTS);
            }
        }
        self.replace(slots)
    }

    #[inline(always)]
    fn insert(&mut self, slots: &mut Slots, slot: Slot, _: Nanos) {
        slots.push(if self.returning.is_some() { FREQUENT } else { RECENT }, slot);
        let most = MOST_GHOSTS * self.capacity;
        if slots.weight(RECENT_GHOSTS) + slots.weight(FREQUENT_GHOSTS) > most {
            trim_ghosts(slots, most);
        }
    }

    #[inline(always)]
    fn keeps_ghosts(&self) -> bool {
        true
    }
}
