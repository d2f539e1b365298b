//! How many distinct keys were read since a key's last read: its LRU stack distance.
//!
//! Each read takes the next slot, and vacates the slot of its key's read before. The distance is
//! the number of later slots that are not vacated, which a tree of counts gives in a few steps.

use crate::collections::prefetch;

pub type ReadSlot = u32;

const WORD: usize = u64::BITS as usize;
const BRANCHES: usize = 16;

/// For each child, the vacated slots under the children after it. It fills one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct VacatedCounts([u32; BRANCHES]);

/// What vacating a slot under each child adds to a node.
const INCREMENTS: [VacatedCounts; BRANCHES] = {
    let mut nodes = [VacatedCounts([0; BRANCHES]); BRANCHES];
    let mut index = 0;
    while index < BRANCHES * BRANCHES {
        let (child, other) = (index / BRANCHES, index % BRANCHES);
        nodes[child].0[other] = (other < child) as u32;
        index += 1;
    }
    nodes
};

pub struct Recency {
    /// A bit for each slot, set once it is vacated.
    vacated: Vec<u64>,
    /// From the parents of the words up to the root.
    levels: Vec<Vec<VacatedCounts>>,
    /// The first slot that has not been taken.
    pub next: ReadSlot,
}

impl Recency {
    /// Has at least `slots` slots, of which the first `taken` are taken.
    pub fn new(slots: usize, taken: ReadSlot) -> Self {
        let vacated = vec![0; slots.div_ceil(WORD)];
        let parents = |&count: &usize| (count > 1).then(|| count.div_ceil(BRANCHES));
        let widths = std::iter::successors(Some(vacated.len()), parents).skip(1);
        let levels = widths.map(|width| vec![VacatedCounts::default(); width]).collect();
        Self { vacated, levels, next: taken }
    }

    pub fn free_slots(&self) -> usize {
        self.vacated.len() * WORD - self.next as usize
    }

    #[inline]
    pub fn prefetch(&self, slot: ReadSlot) {
        let word = slot as usize / WORD;
        prefetch(&self.vacated, word);
        prefetch(&self.levels[0], word / BRANCHES);
    }

    /// Vacates `slot`, and returns how many slots are in use between it and `now`.
    #[inline]
    pub fn vacate(&mut self, slot: ReadSlot, now: ReadSlot) -> u32 {
        let mut index = slot as usize / WORD;
        let mut later = (self.vacated[index] >> (slot % u64::BITS)).count_ones();
        self.vacated[index] |= 1 << (slot % u64::BITS);
        for level in &mut self.levels {
            let (node, child) = (&mut level[index / BRANCHES], index % BRANCHES);
            later += node.0[child];
            node.0 = std::array::from_fn(|other| node.0[other] + INCREMENTS[child].0[other]);
            index /= BRANCHES;
        }
        now - slot - 1 - later
    }

    /// Moves `in_use`, which is every slot in use, to the front of `slots` new ones, in order.
    pub fn compact<'a>(&mut self, slots: usize, in_use: impl Iterator<Item = &'a mut ReadSlot>) {
        let mut total = 0;
        let running = self.vacated.iter().map(|word| {
            total += word.count_ones();
            total
        });
        let through_word: Vec<u32> = running.collect();
        for slot in in_use {
            let index = *slot as usize / WORD;
            *slot -=
                through_word[index] - (self.vacated[index] >> (*slot % u64::BITS)).count_ones();
        }
        *self = Self::new(slots, self.next - total);
    }
}
