//! Stands in for sizes that a trace leaves out. Taking those values as free would make any
//! capacity in bytes look larger than it is.

use crate::hash::mix;

const REMEMBERED_KEYS: usize = 1 << 18;

#[derive(Default)]
pub struct SizeGuess {
    /// Part of a key's hash, and its latest size. It is made at the first guess, so that a trace
    /// with all its sizes pays nothing for it.
    recent: Vec<(u32, u32)>,
    total: u128,
    count: u64,
}

fn locate(key: u64) -> (usize, u32) {
    let hash = mix(key);
    (hash as usize % REMEMBERED_KEYS, (hash >> 32) as u32 | 1)
}

impl SizeGuess {
    #[inline(always)]
    pub fn learn(&mut self, key: u64, size: u32) {
        self.total += u128::from(size);
        self.count += 1;
        if !self.recent.is_empty() {
            let (place, tag) = locate(key);
            self.recent[place] = (tag, size);
        }
    }

    /// The key's latest size if that is remembered, and else the mean so far.
    pub fn guess(&mut self, key: u64) -> u32 {
        self.recent.resize(REMEMBERED_KEYS, (0, 0));
        let (place, tag) = locate(key);
        match self.recent[place] {
            (found, size) if found == tag => size,
            _ => (self.total / u128::from(self.count.max(1))) as u32,
        }
    }
}
