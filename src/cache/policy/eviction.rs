//! The policies by name.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Eviction {
    Lru,
    Fifo,
    Clock,
    Random,
    Lfu,
    Sieve,
    S3Fifo,
    Arc,
    WTinylfu,
    RedisLru,
    RedisLfu,
    Optimal,
}

impl Eviction {
    /// Whether the policy's choices depend on the clock.
    pub fn reads_clock(self) -> bool {
        matches!(self, Self::RedisLru | Self::RedisLfu)
    }
}
impl Eviction {
    pub const NAMES: &[&str] = &[
        "lru",
        "fifo",
        "clock",
        "random",
        "lfu",
        "sieve",
        "s3-fifo",
        "arc",
        "w-tinylfu",
        "redis-lru",
        "redis-lfu",
        "optimal",
    ];
    pub const ALL: &[Self] = &[
        Self::Lru,
        Self::Fifo,
        Self::Clock,
        Self::Random,
        Self::Lfu,
        Self::Sieve,
        Self::S3Fifo,
        Self::Arc,
        Self::WTinylfu,
        Self::RedisLru,
        Self::RedisLfu,
        Self::Optimal,
    ];
}
impl Default for Eviction {
    fn default() -> Self {
        Self::Lru
    }
}
