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
        use Eviction::*;
        match self {
            RedisLru | RedisLfu => true,
            Lru | Fifo | Clock | Random | Lfu | Sieve | S3Fifo | Arc | WTinylfu | Optimal => false,
        }
    }
}
