//! The engine's random draws, made again. This is the one part that copies it, from
//! `src/random.rs`: the two can be compared only if they are equally lucky.

use rand::{Rng, RngExt};
use rand_distr::Exp1;
use rand_pcg::Pcg64Mcg;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128};

use crate::settings::Latency;

const LATENCIES: u64 = 5;
const ROUTES: u64 = 7;
const JITTER: u64 = 8;

fn stream(seed: u32, purpose: u64, owner: u64) -> Pcg64Mcg {
    let words = [u64::from(seed), 0, purpose, owner].map(u64::to_le_bytes);
    Pcg64Mcg::new(xxh3_128(words.as_flattened()))
}

pub fn jitter(seed: u32, owner: u64) -> Pcg64Mcg {
    stream(seed, JITTER, owner)
}

pub struct Draws {
    seed: u32,
    /// The state of `lesson-lcg`.
    faults: f64,
    /// Of reads, and of writes.
    latencies: [Pcg64Mcg; 2],
}

impl Draws {
    pub fn new(seed: u32) -> Self {
        Self {
            seed,
            faults: f64::from(seed),
            latencies: [0, 1].map(|owner| stream(seed, LATENCIES, owner)),
        }
    }

    pub fn fault(&mut self) -> f64 {
        const MODULUS: f64 = (1u64 << 31) as f64;
        self.faults = (self.faults * 1_103_515_245.0 + 12_345.0) % MODULUS;
        self.faults / MODULUS
    }

    pub fn latency(&mut self, latency: Latency, is_write: bool) -> f64 {
        let stream = &mut self.latencies[usize::from(is_write)];
        match latency {
            Latency::Fixed(time) => time as f64,
            Latency::Exponential { mean } => mean as f64 * stream.sample::<f64, _>(Exp1),
        }
    }

    pub fn route(&self, request: usize, layer: usize, instances: usize) -> usize {
        let salt = stream(self.seed, ROUTES, layer as u64 + 1).next_u64();
        let draw = xxh3_64_with_seed(&(request as u32).to_le_bytes(), salt);
        ((u128::from(draw) * instances as u128) >> 64) as usize
    }
}
