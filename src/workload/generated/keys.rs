//! Which key each generated request is for.

use super::GeneratedConfig;
use super::zipf::Zipf;
use crate::hash::KeyMap;
use crate::random::{Generator, Seed, Stream};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Popularity {
    Zipf { skew: f64 },
    Uniform,
    Loop,
    ActiveSet { reads_per_key: u64 },
}

/// Turns a key into its twin that is written but never read.
const UNREAD: u64 = 1 << 63;

pub struct Keys {
    picker: Picker,
    count: u64,
    uniform_writes: bool,
    write_overlap: f64,
    rng: Generator,
}

enum Picker {
    Zipf(Zipf),
    Uniform,
    Loop { next: u64 },
    ActiveSet(ActiveSet),
}

/// Place `p` holds key `p`, then `p + places`, and so on, each for `reads_per_key` reads.
struct ActiveSet {
    places: u64,
    reads_per_key: u64,
    reads: Reads,
}

/// How often each place has been read.
enum Reads {
    Dense(Vec<u64>),
    /// So that a huge set costs nothing until it is used.
    Sparse(KeyMap<u64>),
}

impl ActiveSet {
    const MOST_DENSE_PLACES: u64 = 1 << 24;

    fn new(places: u64, reads_per_key: u64) -> Self {
        let reads = match places {
            ..=Self::MOST_DENSE_PLACES => Reads::Dense(vec![0; places as usize]),
            _ => Reads::Sparse(KeyMap::default()),
        };
        Self { places, reads_per_key, reads }
    }

    /// The key in `place`, which is then charged `new_reads`.
    #[inline(always)]
    fn key(&mut self, place: u64, new_reads: u64) -> u64 {
        let reads = match &mut self.reads {
            Reads::Dense(reads) => &mut reads[place as usize],
            Reads::Sparse(reads) => reads.entry(place).or_default(),
        };
        let retired = *reads / self.reads_per_key;
        *reads += new_reads;
        place + retired * self.places
    }
}

impl Keys {
    pub fn new(config: &GeneratedConfig, seed: Seed) -> Self {
        let &GeneratedConfig { keys: count, uniform_writes, write_overlap, .. } = config;
        let picker = match config.popularity {
            Popularity::Zipf { skew } => Picker::Zipf(Zipf::new(count, skew)),
            Popularity::Uniform => Picker::Uniform,
            Popularity::Loop => Picker::Loop { next: 0 },
            Popularity::ActiveSet { reads_per_key } => {
                Picker::ActiveSet(ActiveSet::new(count, reads_per_key))
            }
        };
        Self { picker, count, uniform_writes, write_overlap, rng: seed.generator(Stream::Keys) }
    }

    #[inline(always)]
    pub fn read(&mut self) -> u64 {
        match &mut self.picker {
            Picker::Zipf(zipf) => zipf.draw(&mut self.rng),
            Picker::Uniform => self.rng.below(self.count),
            Picker::Loop { next } => {
                let following = if *next + 1 == self.count { 0 } else { *next + 1 };
                std::mem::replace(next, following)
            }
            Picker::ActiveSet(set) => set.key(self.rng.below(self.count), 1),
        }
    }

    #[inline(always)]
    pub fn write(&mut self) -> u64 {
        let key = match &mut self.picker {
            Picker::Zipf(zipf) if !self.uniform_writes => zipf.draw(&mut self.rng),
            Picker::ActiveSet(set) => set.key(self.rng.below(self.count), 0),
            _ => self.rng.below(self.count),
        };
        let is_unread = self.write_overlap < 1.0 && self.rng.unit() >= self.write_overlap;
        if is_unread { key | UNREAD } else { key }
    }
}
