//! What one comparison runs: a design and its requests.

/// Nanoseconds.
pub type Time = u64;

pub const SECOND: Time = 1_000_000_000;

pub fn seconds(time: Time) -> f64 {
    time as f64 / SECOND as f64
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub seed: u32,
    pub cache: CacheSettings,
    pub layers: Vec<Layer>,
    pub strategy: Strategy,
    pub store: Store,
    pub fault_rate: f64,
    pub incidents: Vec<Incident>,
    pub warmup: Warmup,
    pub window: Option<Time>,
    pub duration: Option<Time>,
}

#[derive(Clone, Debug)]
pub struct CacheSettings {
    pub capacity: Capacity,
    pub eviction: &'static str,
    pub ttl: Option<Time>,
    pub jitter: f64,
    pub from_last_read: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Capacity {
    Unlimited,
    Entries(u64),
    Bytes(u64),
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub instances: u64,
    pub cache: CacheSettings,
    pub invalidated: bool,
}

/// A duration of 0 turns its feature off.
#[derive(Clone, Debug)]
pub struct Strategy {
    pub read_through: bool,
    pub write: Write,
    pub invalidation_delay: Time,
    pub second_delete: Time,
    pub coalesce: bool,
    pub leases: bool,
    pub stale_while_revalidate: Time,
    pub stale_if_error: Time,
    /// The naive model has no XFetch, so this is 0 wherever it runs.
    pub early_refresh: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Write {
    Invalidate,
    Ignore,
    Through,
    Behind { flush_interval: Time },
}

#[derive(Clone, Debug)]
pub struct Store {
    pub read_latency: Latency,
    pub write_latency: Latency,
    pub workers: Option<usize>,
    pub queue: Option<usize>,
    pub timeout: Option<Time>,
    pub late_fill: bool,
    pub retries: u32,
    pub retry_backoff: Time,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Latency {
    Fixed(Time),
    Exponential { mean: Time },
}

#[derive(Clone, Copy, Debug)]
pub struct Incident {
    pub kind: Trouble,
    pub at: Time,
    pub lasts: Time,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    CacheRestart,
    CacheOutage,
    StoreOutage,
    StoreSlowdown { factor: f64 },
    TrafficSpike { factor: f64 },
}

#[derive(Clone, Copy, Debug)]
pub enum Warmup {
    None,
    Until(Time),
    Reads(usize),
}

impl Warmup {
    /// Of a warm-up in reads.
    pub fn first_counted_read(self, requests: &[Request]) -> Option<usize> {
        let Self::Reads(reads) = self else { return None };
        (0..requests.len()).filter(|&index| requests[index].action == Action::Read).nth(reads)
    }

    pub fn end(self, requests: &[Request]) -> Time {
        match self {
            Self::Until(time) => time,
            _ => self.first_counted_read(requests).map_or(0, |index| requests[index].time),
        }
    }

    /// Whether it ends between two requests that arrive together.
    pub fn splits_an_instant(self, requests: &[Request]) -> bool {
        let first = self.first_counted_read(requests);
        first.is_some_and(|index| requests[index - 1].time == requests[index].time)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub time: Time,
    pub action: Action,
    pub key: u8,
    pub size: u64,
    pub ttl: Option<Time>,
    pub must_fail: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Read,
    Write,
    /// Traces only.
    Delete,
    /// Walk-throughs only.
    Invalidate,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Delete => "delete",
            Self::Invalidate => "invalidate",
        }
    }
}
