//! A store that cannot refill entries as fast as they leave keeps the caches partly empty.

use super::steady::Steady;
use super::tier::{ENDLESS, Tier};
use crate::cache::Eviction;
use crate::design::{Design, StoreConfig, WriteStrategy};
use crate::time::SECOND;

/// The length of the store's queue in the steady state.
#[derive(Clone, Copy)]
pub enum Queue {
    /// It is often empty.
    Short,
    /// This many jobs fill it, or make every load time out.
    Full(u64),
    Endless,
}

/// `steady` is the state that a store without limits would keep up.
pub fn within_store_limits(steady: Steady, design: &Design, write_rate: f64) -> (Steady, Queue) {
    let (main, store) = (steady.tiers[steady.tiers.len() - 1], &design.store);
    // Write-behind merges its writes, to who knows how few.
    let store_writes =
        if design.strategy.write == WriteStrategy::Behind { 0.0 } else { write_rate };
    let Some(capacity) =
        load_capacity(store, store_writes).filter(|&it| fill_rate(&steady, 0.0) > it)
    else {
        return (steady, Queue::Short);
    };
    let Some(full) = full_queue(store) else { return (steady, Queue::Endless) };
    // Under single flight a key has one load at a time, so a longer wait means fewer loads.
    let wait = if design.strategy.coalesce { full.wait } else { 0.0 };
    // Other policies may miss less than is reckoned with here, and so cope.
    let is_known = |tier: &Tier| tier.longest_idle >= ENDLESS || tier.policy == Eviction::Lru;
    if fill_rate(&steady, wait) <= capacity || !steady.tiers.iter().all(is_known) {
        return (steady, Queue::Short);
    }
    // Without loads, a cache loses entries only to a TTL or to writes.
    let drains = main.ttl < ENDLESS || write_rate * main.notices > 0.0 && !main.is_written;
    if !drains {
        return (steady, Queue::Full(full.jobs));
    }
    let with_fills = |share: f64| {
        let scaled = |tier: &Tier| Tier { fills: tier.fills * share, ..*tier };
        steady.with_tiers(steady.tiers.iter().map(scaled).collect())
    };
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..12 {
        let middle = f64::midpoint(low, high);
        let is_too_many = fill_rate(&with_fills(middle), 0.0) >= capacity * full.in_time;
        *(if is_too_many { &mut high } else { &mut low }) = middle;
    }
    (with_fills(low), Queue::Full(full.jobs))
}

/// The loads that succeed in a second, if each key goes without another for `pause` seconds.
fn fill_rate(steady: &Steady, pause: f64) -> f64 {
    let each = steady.bands.iter().filter_map(|band| {
        let main = band.lifetimes.last()?;
        Some(band.keys.keys as f64 / (1.0 / main.load_rate() + pause))
    });
    each.sum()
}

/// How many loads the store can serve in a second, if there is a limit to that.
fn load_capacity(store: &StoreConfig, write_rate: f64) -> Option<f64> {
    let spare = store.workers? as f64 * SECOND as f64 - write_rate * store.write_latency.mean();
    Some(spare / store.read_latency.mean()).filter(|capacity| !capacity.is_nan())
}

/// A store that is sent too much.
struct FullQueue {
    jobs: u64,
    /// Until a load is answered or given up, in seconds.
    wait: f64,
    /// The share of answers that come before their timeout.
    in_time: f64,
}

/// `None` if no load is ever given up.
fn full_queue(store: &StoreConfig) -> Option<FullQueue> {
    const MOST_JOBS: f64 = 1e6;
    let (workers, load_time) = (store.workers? as f64, store.read_latency.mean());
    let timeout = store.timeout.filter(|_| !store.late_fill).map(|timeout| timeout as f64);
    let hopeless = timeout.map(|timeout| 2.0 * timeout * workers / load_time);
    let waiting =
        store.queue.map(|queue| queue as f64).into_iter().chain(hopeless).reduce(f64::min)?;
    let (wait, timeout) = (waiting * load_time / workers, timeout.unwrap_or(f64::INFINITY));
    Some(FullQueue {
        jobs: (workers + waiting).min(MOST_JOBS) as u64,
        wait: (wait + load_time).min(timeout) / SECOND as f64,
        in_time: if wait < timeout {
            1.0 - store.read_latency.share_above(timeout - wait)
        } else {
            0.0
        },
    })
}
