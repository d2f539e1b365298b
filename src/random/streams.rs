//! Seeded random streams. Each purpose has its own, so that one setting never shifts the draws
//! of another.

use std::convert::Infallible;

use rand::{Rng, RngExt, TryRng};
pub use rand_pcg::Pcg64Mcg as Pcg;
use xxhash_rust::xxh3::xxh3_128;

#[derive(Clone, Copy)]
pub enum Stream {
    Keys,
    ReadArrivals,
    WriteArrivals,
    Sizes,
    Faults,
    Latencies,
    EarlyRefresh,
    Routes,
    Jitter,
    Policy,
    WriteKeys,
    Placement,
    Rehearsal,
    Ageing,
    Clock,
    Crowding,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seed {
    pub value: u64,
    /// Which of the scenario's `repeats` this is, from 0.
    pub repeat: u64,
    /// Whether keys and faults come from the first lesson's generator.
    pub lesson: bool,
}

impl Seed {
    pub fn pcg(self, stream: Stream) -> Pcg {
        self.pcg_for(stream, 0)
    }

    /// One of many independent streams of a kind, such as one for each cache.
    pub fn pcg_for(self, stream: Stream, owner: u64) -> Pcg {
        let words = [self.value, self.repeat, stream as u64, owner].map(u64::to_le_bytes);
        Pcg::new(xxh3_128(words.as_flattened()))
    }

    /// For the traffic that comes before the run's own.
    pub fn earlier(self) -> Self {
        Self { repeat: !self.repeat, ..self }
    }

    pub fn generator(self, stream: Stream) -> Generator {
        match (self.lesson, self.repeat) {
            (false, _) => Generator::Pcg(self.pcg(stream)),
            (true, 0) => Generator::Lesson(self.value as f64),
            (true, _) => Generator::Lesson(f64::from(self.pcg(stream).next_u32())),
        }
    }
}

/// The generator that the scenario's `rng` picks.
#[derive(Clone)]
pub enum Generator {
    Pcg(Pcg),
    /// An LCG computed in f64. Its product rounds, which traps it in a short cycle; it is here
    /// only because the published tables depend on that.
    Lesson(f64),
}

impl Generator {
    /// A larger seed would take the first product past an i64.
    pub const LARGEST_LESSON_SEED: u64 = u32::MAX as u64;

    /// A number in [0, 1).
    #[inline]
    pub fn unit(&mut self) -> f64 {
        self.random()
    }
}

impl TryRng for Generator {
    type Error = Infallible;

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(match self {
            Self::Pcg(pcg) => pcg.next_u64(),
            Self::Lesson(state) => {
                let next = (*state * 1_103_515_245.0 + 12_345.0) as i64 & 0x7FFF_FFFF;
                *state = next as f64;
                (next as u64) << 33
            }
        })
    }

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.next_u64() >> 32) as u32)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill_with(|| (self.next_u64() >> 56) as u8);
        Ok(())
    }
}

/// Reads `bits` as a fraction u, and returns the whole and the fractional part of u · count.
#[inline]
pub fn scale(bits: u64, count: u64) -> (u64, u64) {
    let product = u128::from(bits) * u128::from(count);
    ((product >> 64) as u64, product as u64)
}
