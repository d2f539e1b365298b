//! The settings of one cache.

use super::policy::Eviction;
use crate::time::Nanos;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CacheConfig {
    pub capacity: Capacity,
    pub eviction: Eviction,
    pub ttl: Ttl,
    pub ttl_jitter: f64,
    pub ttl_from_last_read: bool,
    /// How long an expired entry can still be served, and so keeps its room.
    pub grace: Nanos,
    /// Whether to remember how long each entry's load took.
    pub keeps_load_times: bool,
    /// Whether to remember why each key left.
    pub keeps_history: bool,
}

impl CacheConfig {
    #[cfg(test)]
    pub const PLAIN: Self = Self {
        capacity: Capacity::Unlimited,
        eviction: Eviction::Lru,
        ttl: Ttl::None,
        ttl_jitter: 0.0,
        ttl_from_last_read: false,
        grace: 0,
        keeps_load_times: false,
        keeps_history: false,
    };

    /// The policy to run. Where nothing is ever evicted, the one that does least will do.
    pub fn policy(&self) -> Eviction {
        if self.capacity == Capacity::Unlimited { Eviction::Fifo } else { self.eviction }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capacity {
    Unlimited,
    Entries(u64),
    Bytes(u64),
}

impl Capacity {
    /// In entries or in bytes.
    pub fn limit(self) -> u64 {
        // Out of reach, with room for a policy to multiply it.
        const ENDLESS: u64 = u64::MAX >> 7;
        match self {
            Self::Unlimited => ENDLESS,
            Self::Entries(limit) | Self::Bytes(limit) => limit.min(ENDLESS),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ttl {
    None,
    Fixed(Nanos),
    /// Each value's own, where its request has one.
    FromTrace,
}
