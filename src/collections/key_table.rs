//! A table of very many keys, none of which ever leaves.
//!
//! Such a table is far larger than the processor's cache. Unlike in `hashbrown`, a key and its
//! value share a line here, and that line can be prefetched. With `hashbrown`, `inspect`,
//! `optimal` and a replay of a Redis log each take 1.3x to 1.4x as long, end to end.

use super::huge_pages::prefer_huge_pages;
use super::key_map::mix;
use super::prefetch::prefetch;

/// Marks a free place. The key with this value has a place of its own, after the others.
const FREE: u64 = 0x6A09_E667_F3BC_C908;

/// Open addressing by the top bits of the hash, so that growing writes in order.
pub struct KeyTable<V> {
    /// A power of two, never more than three quarters full, and one more.
    places: Vec<(u64, V)>,
    len: usize,
    has_free_key: bool,
}

impl<V: Copy + Default> Default for KeyTable<V> {
    fn default() -> Self {
        Self { places: vec![(FREE, V::default()); 16 + 1], len: 0, has_free_key: false }
    }
}

impl<V: Copy + Default> KeyTable<V> {
    pub fn len(&self) -> usize {
        self.len + usize::from(self.has_free_key)
    }

    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.places.len() - 1
    }

    pub fn clear(&mut self) {
        self.places.fill((FREE, V::default()));
        (self.len, self.has_free_key) = (0, false);
    }

    /// Makes room for `more` keys, or returns `None` if memory has run out.
    pub fn reserve(&mut self, more: usize) -> Option<()> {
        let needed = ((self.len + more) * 4).div_ceil(3).next_power_of_two();
        if needed > self.capacity() {
            let mut places = Vec::new();
            places.try_reserve_exact(needed + 1).ok()?;
            prefer_huge_pages(&mut places);
            places.resize(needed, (FREE, V::default()));
            places.extend(self.places.pop());
            for entry in std::mem::replace(&mut self.places, places) {
                if entry.0 != FREE {
                    let place = self.place(entry.0);
                    self.places[place] = entry;
                }
            }
        }
        Some(())
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        let home = self.home(key);
        prefetch(&self.places, home);
        // A search often runs on into the next line.
        prefetch(&self.places, home + (48 / size_of::<(u64, V)>()).max(2));
    }

    /// The default value stands for a key that is not there.
    #[inline(always)]
    pub fn get(&self, key: u64) -> V {
        self.places[self.place(key)].1
    }

    /// Adds the key if it is new.
    #[inline(always)]
    pub fn entry(&mut self, key: u64) -> &mut V {
        if self.len * 4 >= self.capacity() * 3 {
            self.grow();
        }
        let place = self.place(key);
        let (held, value) = &mut self.places[place];
        self.has_free_key |= key == FREE;
        self.len += usize::from(std::mem::replace(held, key) != key);
        value
    }

    #[cold]
    fn grow(&mut self) {
        self.reserve(1).expect("memory for one more key");
    }

    /// Every value, and the default for each free place.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.places.iter_mut().map(|(_, value)| value)
    }

    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        (mix(key) >> (u64::BITS - self.capacity().trailing_zeros())) as usize
    }

    #[inline(always)]
    fn place(&self, key: u64) -> usize {
        if key == FREE {
            return self.capacity();
        }
        let mut place = self.home(key);
        // One branch, since whether a key is new cannot be predicted.
        while (self.places[place].0 != FREE) & (self.places[place].0 != key) {
            place = (place + 1) & (self.capacity() - 1);
        }
        place
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_every_key_through_growth() {
        let keys = || [FREE, 0].into_iter().chain((1..5000).map(|number| number << 32));
        let mut table = KeyTable::<u32>::default();
        keys().zip(1..).for_each(|(key, value)| *table.entry(key) = value);
        assert!(keys().zip(1..).all(|(key, value)| *table.entry(key) == value));
        assert_eq!((table.len(), table.get(FREE), table.get(7)), (5001, 1, 0));
    }
}
