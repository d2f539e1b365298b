//! The settings of each part of a design.

use serde::{Deserialize, Serialize};

use crate::cache::CacheConfig;
use crate::metrics::RecorderConfig;
use crate::random::{Seed, Spread};
use crate::time::Nanos;
use crate::workload::{Contents, Length};

#[derive(Clone, Debug)]
pub struct Design {
    pub cache: CacheConfig,
    /// Outermost first.
    pub layers: Vec<LayerConfig>,
    pub strategy: Strategy,
    pub store: StoreConfig,
    pub fault_rate: f64,
    pub incidents: Vec<Incident>,
    pub warmup: Option<Length>,
    /// What the requests may carry.
    pub contents: Contents,
    pub recorder: RecorderConfig,
    pub seed: Seed,
    pub fault_seed: Seed,
}

#[derive(Clone, Debug)]
pub struct LayerConfig {
    pub name: String,
    pub instances: u64,
    pub cache: CacheConfig,
    pub invalidated: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Strategy {
    pub read: ReadStrategy,
    pub write: WriteStrategy,
    pub invalidation_delay: Nanos,
    pub second_delete: Option<Nanos>,
    pub coalesce: bool,
    pub leases: bool,
    pub stale_while_revalidate: Nanos,
    pub stale_if_error: Option<Nanos>,
    pub early_refresh: Option<f64>,
    pub flush_interval: Nanos,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReadStrategy {
    CacheAside,
    ReadThrough,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WriteStrategy {
    Invalidate,
    Ignore,
    #[serde(rename = "write-through")]
    Through,
    #[serde(rename = "write-behind")]
    Behind,
}

#[derive(Clone, Copy, Debug)]
pub struct StoreConfig {
    /// In nanoseconds.
    pub read_latency: Spread,
    pub write_latency: Spread,
    pub workers: Option<u64>,
    pub queue: Option<u64>,
    pub timeout: Option<Nanos>,
    pub late_fill: bool,
    pub retries: u8,
    pub retry_backoff: Nanos,
}

impl StoreConfig {
    /// The mean time of a read or of a write, whichever is slower, in nanoseconds.
    pub fn slower_latency(&self) -> f64 {
        self.read_latency.mean().max(self.write_latency.mean())
    }

    pub fn has_latency(&self) -> bool {
        !(self.read_latency.is_zero() && self.write_latency.is_zero())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Incident {
    pub kind: IncidentKind,
    pub start: Nanos,
    pub end: Nanos,
    pub factor: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum IncidentKind {
    CacheRestart,
    CacheOutage,
    StoreOutage,
    StoreSlowdown,
    /// The workload acts this one out.
    TrafficSpike,
}

impl Design {
    pub fn layer_names(&self) -> Vec<String> {
        self.layers.iter().map(|layer| layer.name.clone()).collect()
    }
}
