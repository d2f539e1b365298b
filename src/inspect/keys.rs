//! A table of every key in a trace. It is ours, not `hashbrown`'s, so that it can be prefetched.

use super::recency::Slot;
use crate::error::{Error, Result};
use crate::hash::mix;
use crate::prefetch::prefetch;
use crate::wording::grouped;

/// Keeps the slots, of which there are a few for each place, within 32 bits.
const MOST_PLACES: usize = 1 << 29;

#[derive(Clone, Copy, Default)]
pub struct Seen {
    key: u64,
    /// 0 where the place is free; else 1 more than the key's reads. It saturates.
    mark: u32,
    /// Where its latest read stands, if it has one.
    pub slot: Slot,
}

impl Seen {
    pub fn reads(&self) -> u32 {
        self.mark - 1
    }

    #[inline]
    pub fn count_read(&mut self) {
        self.mark = self.mark.saturating_add(1);
    }
}

/// Open addressing by the top bits of the hash, so that growing writes in order.
pub struct Keys {
    /// A power of two, and never more than three quarters full.
    places: Vec<Seen>,
    count: usize,
}

impl Keys {
    pub fn new() -> Self {
        Self { places: vec![Seen::default(); 1 << 10], count: 0 }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn capacity(&self) -> usize {
        self.places.len()
    }

    /// Makes room for `more` keys.
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        let needed = ((self.count + more) * 4).div_ceil(3).next_power_of_two();
        if needed <= self.places.len() {
            return Ok(());
        }
        let mut places = Vec::new();
        if needed > MOST_PLACES || places.try_reserve_exact(needed).is_err() {
            let count = grouped(self.count as u64);
            return Err(Error::new(format!(
                "there is no room for more than {count} distinct keys"
            ))
            .help("inspect the first part of the trace"));
        }
        places.resize(needed, Seen::default());
        for seen in std::mem::replace(&mut self.places, places).into_iter().filter(is_taken) {
            let place = self.place(seen.key);
            self.places[place] = seen;
        }
        Ok(())
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        let home = self.home(key);
        prefetch(&self.places, home);
        // A search often runs on into the next cache line.
        prefetch(&self.places, home + 3);
    }

    /// Adds the key if it is new; room must have been reserved.
    #[inline]
    pub fn entry(&mut self, key: u64) -> &mut Seen {
        let place = self.place(key);
        let seen = &mut self.places[place];
        self.count += usize::from(seen.mark == 0);
        (seen.key, seen.mark) = (key, seen.mark.max(1));
        seen
    }

    /// The keys that have been read.
    pub fn read(&mut self) -> impl Iterator<Item = &mut Seen> {
        self.places.iter_mut().filter(|seen| seen.mark > 1)
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        (mix(key) >> (u64::BITS - self.places.len().trailing_zeros())) as usize
    }

    #[inline]
    fn place(&self, key: u64) -> usize {
        let mut place = self.home(key);
        while is_taken(&self.places[place]) & (self.places[place].key != key) {
            place = (place + 1) & (self.places.len() - 1);
        }
        place
    }
}

fn is_taken(seen: &Seen) -> bool {
    seen.mark > 0
}
