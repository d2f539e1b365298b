//! A count-min sketch of 4-bit counters, halved periodically so that old popularity fades.

use crate::collections::{mix, prefetch};
use crate::random::scale;

/// Four rows of sixteen counters. A key has one counter in each row of one block, so an update
/// touches a single line of the processor's cache.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Block([u64; 4]);

const ENTRIES_PER_BLOCK: u64 = 4;
/// Counts per entry of the cache between one halving and the next.
const SAMPLE_FACTOR: u64 = 10;

pub struct Sketch {
    blocks: Vec<Block>,
    entries: u64,
    counted: u64,
}

impl Sketch {
    /// A sketch for a cache of this many entries.
    pub fn new(entries: u64) -> Self {
        let blocks = entries.next_power_of_two().div_ceil(ENTRIES_PER_BLOCK) as usize;
        Self { blocks: vec![Block::default(); blocks], entries, counted: 0 }
    }

    pub fn entries(&self) -> u64 {
        self.entries
    }

    /// The key's block, and where its counter stands in each row.
    #[inline(always)]
    fn locate(&self, key: u64) -> (usize, [u32; 4]) {
        let hash = mix(mix(key));
        let block = scale(hash, self.blocks.len() as u64).0 as usize;
        (block, [0, 4, 8, 12].map(|bit| (hash >> bit) as u32 & 0b11_1100))
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.blocks, self.locate(key).0);
    }

    #[inline(always)]
    pub fn estimate(&self, key: u64) -> u64 {
        let (block, shifts) = self.locate(key);
        let rows = self.blocks[block].0.iter().zip(shifts);
        rows.fold(15, |least, (row, shift)| least.min(row >> shift & 15))
    }

    #[inline(always)]
    pub fn count(&mut self, key: u64) {
        let (block, shifts) = self.locate(key);
        let mut raised = 0;
        for (row, shift) in self.blocks[block].0.iter_mut().zip(shifts) {
            let has_room = u64::from(*row >> shift & 15 != 15);
            *row += has_room << shift;
            raised |= has_room;
        }
        self.counted += raised;
        if self.counted >= SAMPLE_FACTOR * self.entries {
            self.halve();
        }
    }

    #[cold]
    fn halve(&mut self) {
        for row in self.blocks.iter_mut().flat_map(|block| &mut block.0) {
            *row = *row >> 1 & 0x7777_7777_7777_7777;
        }
        self.counted /= 2;
    }
}
