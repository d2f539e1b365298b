//! Stands in for sizes that a trace leaves out. Taking those values as free would make any
//! capacity in bytes look larger than it is.

use crate::collections::mix;

const REMEMBERED_KEYS: usize = 1 << 18;

pub struct SizeGuess {
    /// If not, a size that is left out stays unknown.
    is_on: bool,
    /// Part of a key's hash, and its latest size. It is made at the first guess, so that a trace
    /// with all its sizes pays nothing for it.
    recent: Vec<(u32, u32)>,
    total: u64,
    count: u64,
}

fn locate(key: u64) -> (usize, u32) {
    let hash = mix(key);
    ((hash % REMEMBERED_KEYS as u64) as usize, (hash >> 32) as u32 | 1)
}

impl SizeGuess {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, recent: Vec::new(), total: 0, count: 0 }
    }

    /// The size of a request for `key`, given what the trace states.
    #[inline(always)]
    pub fn size(&mut self, key: u64, stated: Option<u32>) -> u32 {
        match stated {
            _ if !self.is_on => stated.unwrap_or(0),
            Some(size) => {
                self.learn(key, size);
                size
            }
            None => self.guess(key),
        }
    }

    #[inline(always)]
    fn learn(&mut self, key: u64, size: u32) {
        self.total = self.total.saturating_add(size.into());
        self.count += 1;
        if !self.recent.is_empty() {
            let (place, tag) = locate(key);
            self.recent[place] = (tag, size);
        }
    }

    /// The key's latest size if that is remembered, and else the mean so far.
    #[inline]
    fn guess(&mut self, key: u64) -> u32 {
        if self.recent.is_empty() {
            self.recent = vec![(0, 0); REMEMBERED_KEYS];
        }
        let (place, tag) = locate(key);
        let (found, size) = self.recent[place];
        std::hint::select_unpredictable(found == tag, size, (self.total / self.count.max(1)) as u32)
    }
}
