//! Made-up workloads: an endless stream of reads and writes.

mod arrivals;
mod keys;
mod zipf;

pub use arrivals::{Arrivals, Spike};
pub use keys::Popularity;

use super::{Request, Source};
use crate::error::Result;
use crate::random::Seed;
use crate::time::Nanos;

#[derive(Clone, Debug, PartialEq)]
pub struct GeneratedConfig {
    pub popularity: Popularity,
    pub keys: u64,
    pub arrivals: Arrivals,
    pub read_rate: f64,
    pub write_rate: f64,
    /// Writes per read, as given: even arrivals add it up, so its last bit matters.
    pub write_ratio: f64,
    pub uniform_writes: bool,
    pub write_overlap: f64,
    pub spikes: Vec<Spike>,
}

pub struct Generated {
    clock: arrivals::Clock,
    keys: keys::Keys,
}

impl Generated {
    pub fn new(config: &GeneratedConfig, seed: Seed) -> Self {
        Self { clock: arrivals::Clock::new(config, seed), keys: keys::Keys::new(config, seed) }
    }
}

impl Source for Generated {
    fn fill(&mut self, batch: &mut Vec<Request>, wanted: usize) -> Result<bool> {
        let start = batch.len();
        self.clock.append(batch, wanted);
        self.keys.assign(&mut batch[start..])?;
        Ok(true)
    }

    fn end_time(&self) -> Option<Nanos> {
        None
    }

    fn progress(&self) -> f64 {
        0.0
    }
}
