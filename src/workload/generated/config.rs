//! The settings of a generated workload.

use serde::Deserialize;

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Popularity {
    Zipf { skew: f64 },
    Uniform,
    Loop,
    ActiveSet { reads_per_key: u64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Arrivals {
    Poisson,
    Even,
}

/// A stretch of time in which both rates are multiplied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spike {
    pub start: Nanos,
    pub end: Nanos,
    pub factor: f64,
}

impl GeneratedConfig {
    /// The read rate, if reads keep to it exactly.
    pub fn even_rate(&self) -> Option<f64> {
        (self.arrivals == Arrivals::Even && self.spikes.is_empty()).then_some(self.read_rate)
    }
}
