//! A fixed, fast hash for 64-bit keys, so that every run behaves the same.

use std::hash::{BuildHasherDefault, Hasher};

/// A map from request keys.
pub type KeyMap<V> = hashbrown::HashMap<u64, V, BuildHasherDefault<KeyHasher>>;

/// Folding the product lets every bit of the key reach both ends of the hash.
#[inline(always)]
pub fn mix(key: u64) -> u64 {
    let product = u128::from(key) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}

#[derive(Default)]
pub struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.write_u64(xxhash_rust::xxh3::xxh3_64(bytes));
    }

    #[inline]
    fn write_u64(&mut self, key: u64) {
        self.0 = mix(self.0 ^ key);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
