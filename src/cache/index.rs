//! Finds a key's slot.
//!
//! A bucket is one line of the processor's cache: twelve slots, and a byte of each one's hash,
//! which are compared at once. Unlike a general hash table it can be prefetched, and an entry
//! leaves by its known lane, with no search and no tombstone. An eviction does both. With
//! `hashbrown`, a whole run with 50,000 entries takes 1.5x to 2x as long.

use wide::u8x16;

use crate::collections::{mix, prefetch};

pub type Slot = u32;

const LANES: usize = 12;
/// The mean load at which the table doubles. Under 1% of buckets are full at this.
const LOAD: usize = 6;
const EMPTY: u8 = 0;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Bucket {
    /// A tag for each lane, then the count of entries that found this bucket full and went on.
    head: [u8; 16],
    slots: [Slot; LANES],
}

impl Bucket {
    #[inline(always)]
    fn lanes_with(&self, tag: u8) -> u32 {
        u8x16::from_array(self.head).simd_eq(u8x16::splat(tag)).to_bitmask() & ((1 << LANES) - 1)
    }

    #[inline(always)]
    fn overflow(&self) -> u32 {
        u32::from_le_bytes([self.head[12], self.head[13], self.head[14], self.head[15]])
    }

    fn add_overflow(&mut self, change: i32) {
        let count = self.overflow().wrapping_add_signed(change);
        self.head[LANES..].copy_from_slice(&count.to_le_bytes());
    }
}

/// Where an entry stands: its lane in its key's own bucket, or somewhere after that bucket.
#[derive(Clone, Copy, Default)]
pub struct Lane(u8);

impl Lane {
    const DISPLACED: Self = Self(u8::MAX);
}

pub struct Index {
    /// A power of two of them, and at least two.
    buckets: Vec<Bucket>,
    /// Leaves the bits of a hash that number its bucket.
    shift: u32,
}

impl Index {
    pub fn with_room(entries: usize) -> Self {
        let count = entries.div_ceil(LOAD).next_power_of_two().max(2);
        Self { buckets: vec![Bucket::default(); count], shift: u64::BITS - count.ilog2() }
    }

    #[inline(always)]
    pub fn room(&self) -> usize {
        self.buckets.len() * LOAD
    }

    #[inline(always)]
    fn locate(&self, key: u64) -> (usize, u8) {
        let hash = mix(key);
        ((hash >> self.shift) as usize, ((hash >> 24) as u8).max(1))
    }

    fn after(&self, bucket: usize) -> usize {
        (bucket + 1) & (self.buckets.len() - 1)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.buckets, self.locate(key).0);
    }

    /// The slot that probably holds `key`, or else 0. It takes no branch.
    #[inline(always)]
    pub fn guess(&self, key: u64) -> Slot {
        let (home, tag) = self.locate(key);
        let bucket = &self.buckets[home];
        let lanes = bucket.lanes_with(tag);
        let lane = (lanes | 1 << (LANES - 1)).trailing_zeros() as usize;
        std::hint::select_unpredictable(lanes != 0, bucket.slots[lane], 0)
    }

    #[inline(always)]
    pub fn find(&self, key: u64, holds_key: impl Fn(Slot) -> bool) -> Option<Slot> {
        let (home, tag) = self.locate(key);
        let bucket = &self.buckets[home];
        let lanes = bucket.lanes_with(tag);
        if let Some(&slot) = bucket.slots.get(lanes.trailing_zeros() as usize) {
            if holds_key(slot) {
                return Some(slot);
            }
        } else if bucket.overflow() == 0 {
            return None;
        }
        self.search(key, holds_key).map(|(bucket, lane)| self.buckets[bucket].slots[lane])
    }

    #[cold]
    fn search(&self, key: u64, is_wanted: impl Fn(Slot) -> bool) -> Option<(usize, usize)> {
        let (mut at, tag) = self.locate(key);
        for _ in 0..self.buckets.len() {
            let bucket = &self.buckets[at];
            let mut lanes = bucket.lanes_with(tag);
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                if is_wanted(bucket.slots[lane]) {
                    return Some((at, lane));
                }
                lanes &= lanes - 1;
            }
            if bucket.overflow() == 0 {
                break;
            }
            at = self.after(at);
        }
        None
    }

    /// Adds a key that is absent. The caller keeps the entries within [`Self::room`].
    #[inline(always)]
    pub fn insert(&mut self, key: u64, slot: Slot) -> Lane {
        let (home, tag) = self.locate(key);
        let mut at = home;
        loop {
            let bucket = &mut self.buckets[at];
            let lane = bucket.lanes_with(EMPTY).trailing_zeros() as usize;
            if lane < LANES {
                bucket.head[lane] = tag;
                bucket.slots[lane] = slot;
                return if at == home { Lane(lane as u8) } else { Lane::DISPLACED };
            }
            bucket.add_overflow(1);
            at = self.after(at);
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, key: u64, slot: Slot, lane: Lane) {
        let home = self.locate(key).0;
        if usize::from(lane.0) < LANES {
            self.buckets[home].head[usize::from(lane.0)] = EMPTY;
        } else {
            self.remove_displaced(key, slot, home);
        }
    }

    #[cold]
    fn remove_displaced(&mut self, key: u64, slot: Slot, mut passed: usize) {
        let (at, lane) = self.search(key, |found| found == slot).expect("the slot is indexed");
        self.buckets[at].head[lane] = EMPTY;
        while passed != at {
            self.buckets[passed].add_overflow(-1);
            passed = self.after(passed);
        }
    }
}
