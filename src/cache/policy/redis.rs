//! How Redis evicts: it scores five random keys, keeps the sixteen best candidates that it has
//! seen in a pool, and evicts the best of those.
//!
//! The server takes its five from neighbouring buckets of its hash table, so it overlooks more bad
//! keys than these independent draws do. `docs/validation.md` gives the size of that error.

use rand::{Rng, SeedableRng};

use super::hooks::{Policy, Setup};
use super::roster::Roster;
use crate::cache::slots::{Slot, Slots};
use crate::random::Pcg;
use crate::time::Nanos;

const SAMPLES: usize = 5;
const POOL: usize = 16;

/// What Redis notes about the use of one key.
pub trait KeyUse: Copy + Send + 'static {
    fn new(now: Nanos) -> Self;

    fn touch(&mut self, now: Nanos, rng: &mut Pcg);

    /// The higher, the sooner the key should go.
    fn score(self, now: Nanos) -> u32;
}

#[derive(Clone, Copy)]
struct Candidate {
    /// As it was when sampled: a later read does not save a key that is in the pool.
    score: u32,
    slot: Slot,
}

pub struct Redis<U> {
    roster: Roster<U>,
    /// Sorted by score, the best last.
    pool: Vec<Candidate>,
    rng: Pcg,
}

impl<U: KeyUse> Redis<U> {
    #[inline(always)]
    fn offer(&mut self, candidate: Candidate) {
        let is_full = self.pool.len() == POOL;
        if is_full && candidate.score <= self.pool[0].score {
            return;
        }
        let place = self.pool.iter().filter(|held| held.score < candidate.score).count();
        if is_full {
            self.pool.copy_within(1..place, 0);
            self.pool[place - 1] = candidate;
        } else {
            self.pool.insert(place, candidate);
        }
    }
}

impl<U: KeyUse> Policy for Redis<U> {
    fn new(setup: &Setup) -> Self {
        let mut rng = setup.rng.clone();
        let roster = Roster::new(Pcg::seed_from_u64(rng.next_u64()));
        Self { roster, pool: Vec::new(), rng }
    }

    #[inline(always)]
    fn hit(&mut self, slots: &mut Slots, slot: Slot, now: Nanos) {
        self.roster.get_mut(slots, slot).touch(now, &mut self.rng);
    }

    #[inline(always)]
    fn evict(&mut self, slots: &mut Slots, _: u32, now: Nanos) -> Slot {
        for (slot, usage) in [(); SAMPLES].map(|()| self.roster.draw()) {
            self.offer(Candidate { score: usage.score(now), slot });
        }
        let victim = self.pool[self.pool.len() - 1].slot;
        self.remove(slots, victim);
        victim
    }

    #[inline(always)]
    fn insert(&mut self, slots: &mut Slots, slot: Slot, now: Nanos) {
        self.roster.add(slots, slot, U::new(now));
    }

    #[inline(always)]
    fn remove(&mut self, slots: &mut Slots, slot: Slot) {
        self.pool.retain(|candidate| candidate.slot != slot);
        self.roster.remove(slots, slot);
    }
}
