//! A store that cannot refill entries as fast as they leave keeps the caches partly empty.

use super::steady::Steady;
use super::tier::{ENDLESS, Tier};
use crate::cache::Eviction;
use crate::design::{Design, StoreConfig, WriteStrategy};
use crate::time::SECOND;

/// `steady` is the state that a store without limits would keep up.
pub fn within_store_limits(steady: Steady, design: &Design, write_rate: f64) -> Steady {
    let main = steady.tiers[steady.tiers.len() - 1];
    // Without loads, a cache loses entries only to a TTL or to writes.
    let drains = main.ttl < ENDLESS || write_rate * main.notices > 0.0 && !main.is_written;
    // Other policies miss less than is reckoned with here, and may cope.
    let is_reckoned_well = !main.is_full() || main.policy == Eviction::Lru;
    // Write-behind merges its writes, to who knows how few.
    let store_writes =
        if design.strategy.write == WriteStrategy::Behind { 0.0 } else { write_rate };
    let Some((capacity, in_time)) = load_capacity(&design.store, store_writes)
        .filter(|&(capacity, _)| drains && is_reckoned_well && fill_rate(&steady) > capacity)
    else {
        return steady;
    };
    let with_fills = |share: f64| {
        let scaled = |tier: &Tier| Tier { fills: tier.fills * share, ..*tier };
        let keys = steady.bands.iter().map(|band| band.keys);
        Steady::solve(steady.tiers.iter().map(scaled).collect(), keys.collect())
    };
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..12 {
        let middle = f64::midpoint(low, high);
        let is_too_many = fill_rate(&with_fills(middle)) >= capacity * in_time;
        *(if is_too_many { &mut high } else { &mut low }) = middle;
    }
    with_fills(low)
}

/// The loads that succeed in a second.
fn fill_rate(steady: &Steady) -> f64 {
    let each = steady.bands.iter().filter_map(|band| {
        let main = band.lifetimes.last()?;
        Some(band.keys.keys as f64 * main.miss_rate() * main.tier.fills)
    });
    each.sum()
}

/// How many loads the store can serve in a second, and the share of those that come in time when its
/// queue is full. `None` if nothing limits them, or if none is ever given up.
fn load_capacity(store: &StoreConfig, write_rate: f64) -> Option<(f64, f64)> {
    let (workers, load_time) = (store.workers? as f64, store.read_latency.mean());
    let spare = workers * SECOND as f64 - write_rate * store.write_latency.mean();
    let in_time = match (store.timeout.filter(|_| !store.late_fill), store.queue) {
        (None, None) => return None,
        (None, Some(_)) => 1.0,
        (Some(timeout), queue) => {
            let wait = queue.map_or(f64::INFINITY, |queue| queue as f64 * load_time / workers);
            let left = timeout as f64 - wait;
            if left > 0.0 { 1.0 - store.read_latency.share_above(left) } else { 0.0 }
        }
    };
    (load_time > 0.0).then(|| (spare.max(0.0) / load_time, in_time))
}
