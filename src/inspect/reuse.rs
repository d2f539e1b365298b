//! Follows every key through a trace: how often it is read, and at what LRU distance.
//!
//! An LRU cache of any capacity holds the top of one stack (Mattson and others, 1970), so one
//! pass gives the hits of them all.

use std::collections::BTreeMap;

use super::recency::{ReadSlot, Recency};
use crate::collections::KeyTable;
use crate::error::{Error, Result};
use crate::wording::grouped;
use crate::workload::{Op, Request};

/// More slots make compaction rarer, and the tree larger.
const SLOTS_PER_PLACE: usize = 4;
const PREFETCH_AHEAD: usize = 16;

/// Keeps the slots, of which there are a few for each place of the table, within 32 bits.
const MOST_KEYS: usize = 400_000_000;

#[derive(Clone, Copy, Default)]
struct Seen {
    /// It saturates.
    reads: u32,
    /// Where its latest read stands, if it has one.
    slot: ReadSlot,
}

fn read_keys(keys: &mut KeyTable<Seen>) -> impl Iterator<Item = &mut Seen> {
    keys.values_mut().filter(|seen| seen.reads > 0)
}

pub struct Reuse {
    keys: KeyTable<Seen>,
    recency: Recency,
    /// At `d`, the reads that hit from a capacity of `d + 1` on.
    pub by_distance: Vec<u64>,
    /// The sum of each key's size at its first read.
    pub bytes_of_keys: u64,
    /// A batch's repeated reads: the key's slot before, and its slot now.
    repeats: Vec<(ReadSlot, ReadSlot)>,
    distances: Vec<u32>,
}

impl Reuse {
    pub fn new() -> Self {
        Self {
            recency: Recency::new(1024 * SLOTS_PER_PLACE, 0),
            keys: KeyTable::default(),
            by_distance: Vec::new(),
            bytes_of_keys: 0,
            repeats: Vec::new(),
            distances: Vec::new(),
        }
    }

    /// Works in three loops, so that the memory accesses of each can overlap.
    pub fn add(&mut self, batch: &[Request]) -> Result<()> {
        if self.keys.len() > MOST_KEYS || self.keys.reserve(batch.len()).is_none() {
            let count = grouped(self.keys.len() as u64);
            let error = Error::new(format!("there is no room for more than {count} distinct keys"));
            return Err(error.help("inspect the first part of the trace"));
        }
        if self.recency.free_slots() < batch.len() {
            let slots = self.keys.capacity().max(1024) * SLOTS_PER_PLACE;
            self.recency.compact(slots, read_keys(&mut self.keys).map(|seen| &mut seen.slot));
        }
        self.find_repeats(batch);
        self.distances.clear();
        self.distances.extend(self.repeats.iter().enumerate().map(|(index, &(before, now))| {
            if let Some(&(ahead, _)) = self.repeats.get(index + PREFETCH_AHEAD) {
                self.recency.prefetch(ahead);
            }
            self.recency.vacate(before, now)
        }));
        self.by_distance.resize(self.keys.len(), 0);
        for &distance in &self.distances {
            self.by_distance[distance as usize] += 1;
        }
        Ok(())
    }

    fn find_repeats(&mut self, batch: &[Request]) {
        self.repeats.resize(batch.len(), (0, 0));
        let (mut count, mut now) = (0, self.recency.next);
        for (index, request) in batch.iter().enumerate() {
            if let Some(ahead) = batch.get(index + PREFETCH_AHEAD) {
                self.keys.prefetch(ahead.key);
            }
            let seen = self.keys.entry(request.key);
            if request.op == Op::Read {
                // Whether a key is new is unpredictable, so this has no branch on it.
                let is_first = seen.reads == 0;
                self.repeats[count] = (std::mem::replace(&mut seen.slot, now), now);
                count += usize::from(!is_first);
                self.bytes_of_keys += u64::from(is_first) * u64::from(request.size);
                seen.reads = seen.reads.saturating_add(1);
                now += 1;
            }
        }
        self.repeats.truncate(count);
        self.recency.next = now;
    }

    /// Keys that were read, written or deleted.
    pub fn key_count(&self) -> u64 {
        self.keys.len() as u64
    }

    /// For each number of reads, how many keys had it.
    pub fn keys_by_reads(&mut self) -> BTreeMap<u64, u64> {
        let (mut few, mut all) = ([0; 1024], BTreeMap::new());
        for seen in read_keys(&mut self.keys) {
            match few.get_mut(seen.reads as usize) {
                Some(keys) => *keys += 1,
                None => *all.entry(u64::from(seen.reads)).or_default() += 1,
            }
        }
        all.extend((0..).zip(few).filter(|&(_, keys)| keys > 0));
        all
    }
}
