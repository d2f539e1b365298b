//! Made-up workloads: an endless stream of reads and writes.

mod arrivals;
mod bands;
mod config;
mod keys;
mod zipf;

pub use bands::KeyBand;
pub use config::{Arrivals, GeneratedConfig, Popularity, Spike};

use super::request::{Request, RequestSource};
use crate::error::Result;
use crate::random::Seed;
use crate::time::Nanos;
use arrivals::ArrivalProcess;
use keys::KeyPicker;

pub struct Generated {
    arrivals: ArrivalProcess,
    keys: KeyPicker,
}

impl Generated {
    pub fn new(config: &GeneratedConfig, seed: Seed) -> Self {
        Self { arrivals: ArrivalProcess::new(config, seed), keys: KeyPicker::new(config, seed) }
    }
}

impl RequestSource for Generated {
    fn fill(&mut self, batch: &mut Vec<Request>, wanted: usize) -> Result<bool> {
        let start = batch.len();
        self.arrivals.append(batch, wanted);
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
