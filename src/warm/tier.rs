//! A layer or the cache behind the layers, as far as it decides how long a copy stays.

use crate::cache::{CacheConfig, Capacity, Eviction, Ttl};
use crate::design::{Design, StoreConfig, WriteStrategy};
use crate::random::Spread;
use crate::time::{SECOND, to_seconds};

/// In seconds: longer than anything lasts, and yet a number to calculate with.
pub const ENDLESS: f64 = 1e30;

/// Times are in seconds.
#[derive(Clone, Copy)]
pub struct Tier {
    pub instances: u64,
    /// How many entries fit in one instance.
    pub room: f64,
    pub policy: Eviction,
    /// How long an unread copy would stay under LRU: [`ENDLESS`] unless the tier is full.
    pub turnover: f64,
    /// A copy is evicted once it has gone unread for this long.
    pub longest_idle: f64,
    /// Or once it is this old.
    pub longest_stay: f64,
    /// Or by chance, this often in a second.
    pub eviction_rate: f64,
    /// Set where a new copy stays only if it proves itself.
    pub trial: Option<Trial>,
    pub ttl: f64,
    pub ttl_jitter: f64,
    pub ttl_slides: bool,
    pub grace: f64,
    pub stale_while_revalidate: f64,
    /// The share of the reads that come to it whose look does not fail.
    pub looks: f64,
    /// The share of the reads that find nothing whose load succeeds.
    pub fills: f64,
    /// From a miss to its fill.
    pub load_time: f64,
    /// The share of writes that delete or replace its copies. The others leave them stale.
    pub notices: f64,
    /// Whether a write that it notices stores the new value.
    pub is_written: bool,
    /// A write that comes this soon before a fill from the store leaves the new copy stale.
    pub race_window: f64,
}

/// A new copy is dropped unless it is used again within `length`, so many `times` in a row.
#[derive(Clone, Copy)]
pub struct Trial {
    pub length: f64,
    pub times: f64,
}

/// Outermost first. `mean_size` is that of a value.
pub fn tiers(design: &Design, mean_size: f64) -> Vec<Tier> {
    let Design { strategy, fault_rate, .. } = design;
    let writes_act = strategy.write != WriteStrategy::Ignore;
    let tier = |cache: &CacheConfig, instances, notices: bool| Tier {
        instances,
        room: match cache.capacity {
            Capacity::Unlimited => f64::INFINITY,
            Capacity::Entries(entries) => entries as f64,
            Capacity::Bytes(bytes) => bytes as f64 / mean_size,
        },
        policy: cache.policy(),
        turnover: ENDLESS,
        longest_idle: ENDLESS,
        longest_stay: ENDLESS,
        eviction_rate: 0.0,
        trial: None,
        ttl: if let Ttl::Fixed(ttl) = cache.ttl { to_seconds(ttl) } else { ENDLESS },
        ttl_jitter: cache.ttl_jitter,
        ttl_slides: cache.ttl_from_last_read,
        grace: to_seconds(cache.grace),
        stale_while_revalidate: 0.0,
        looks: 1.0,
        fills: load_success(&design.store),
        load_time: 0.0,
        notices: f64::from(notices),
        is_written: false,
        race_window: 0.0,
    };
    let main = Tier {
        stale_while_revalidate: to_seconds(strategy.stale_while_revalidate),
        looks: 1.0 - fault_rate,
        load_time: design.store.read_latency.mean() / SECOND as f64,
        notices: match strategy.write {
            WriteStrategy::Ignore => 0.0,
            WriteStrategy::Invalidate if strategy.second_delete.is_some() => {
                1.0 - fault_rate * fault_rate
            }
            _ => 1.0 - fault_rate,
        },
        is_written: matches!(strategy.write, WriteStrategy::Through | WriteStrategy::Behind),
        race_window: race_window(design),
        ..tier(&design.cache, 1, false)
    };
    let layers = design.layers.iter();
    let layers = layers.map(|it| tier(&it.cache, it.instances, writes_act && it.invalidated));
    layers.chain([main]).collect()
}

fn race_window(Design { strategy, store, .. }: &Design) -> f64 {
    let until_last_action = match strategy.write {
        WriteStrategy::Ignore => 0,
        WriteStrategy::Behind => return 0.0,
        _ if strategy.leases => return 0.0,
        _ => strategy.invalidation_delay + strategy.second_delete.unwrap_or(0),
    } as f64;
    let window = match store.read_latency {
        Spread::Fixed(latency) => (latency - until_last_action).max(0.0),
        varying => varying.mean() * varying.share_above(until_last_action),
    };
    window / SECOND as f64
}

/// The share of loads that fill a cache, where none has to queue.
fn load_success(store: &StoreConfig) -> f64 {
    let Some(timeout) = store.timeout.filter(|_| !store.late_fill) else { return 1.0 };
    let too_slow = store.read_latency.share_above(timeout as f64);
    1.0 - libm::pow(too_slow, f64::from(store.retries) + 1.0)
}

impl Tier {
    pub fn is_full(&self) -> bool {
        self.turnover < ENDLESS
    }

    pub fn evicting_nothing(self) -> Self {
        Self {
            longest_idle: ENDLESS,
            longest_stay: ENDLESS,
            eviction_rate: 0.0,
            trial: None,
            ..self
        }
    }

    /// Whether a copy's reads can keep it from being evicted.
    pub fn favours_reads(&self) -> bool {
        self.longest_idle < ENDLESS || self.trial.is_some()
    }

    /// How long a copy with this TTL may go unread.
    pub fn idle_limit(&self, ttl: f64) -> f64 {
        if self.ttl_slides { self.longest_idle.min(ttl) } else { self.longest_idle }
    }

    /// The TTL that `share` of all draws are below.
    pub fn ttl_at(&self, share: f64) -> f64 {
        self.ttl * (1.0 + self.ttl_jitter * (2.0 * share - 1.0))
    }
}
