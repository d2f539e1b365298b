//! How long the workload itself is played for, to put in flight all that would be.

use crate::design::{Design, WriteStrategy};
use crate::metrics::BASELINE;
use crate::time::{LONGEST, Nanos, SECOND, from_seconds, to_seconds};
use crate::workload::GeneratedConfig;

const MOST_REQUESTS: f64 = 3e6;
/// The formulas are roughest for the stale copies in layers, and these renew many of them cheaply.
const REQUESTS_FOR_LAYERS: f64 = 1e5;
/// Loads overlap and time out within about this many latencies.
const LATENCIES: f64 = 20.0;
/// A store that is 95% busy serves about this many jobs before its queue has its usual length.
const JOBS: f64 = 3000.0;

/// `queue_settles` is whether the store's limits apply in it.
pub fn length(design: &Design, traffic: &GeneratedConfig, queue_settles: bool) -> Nanos {
    let Design { store, strategy, contents, incidents, layers, .. } = design;
    let workers = store.workers.filter(|_| queue_settles).map_or(f64::INFINITY, |it| it as f64);
    let loading = store.slower_latency() / SECOND as f64 * LATENCIES.max(JOBS / workers);
    let flush = if strategy.write == WriteStrategy::Behind { strategy.flush_interval } else { 0 };
    let delays = strategy.invalidation_delay + strategy.second_delete.unwrap_or(0) + flush;
    let writing = if contents.writes { to_seconds(2 * delays) } else { 0.0 };
    // A recovery from an early incident needs something to be compared with.
    let baseline = incidents.iter().map(|incident| BASELINE.saturating_sub(incident.start)).max();
    let baseline = baseline.filter(|_| queue_settles).map_or(0.0, to_seconds);

    let GeneratedConfig { read_rate, write_rate, .. } = traffic;
    let least = if contents.writes && !layers.is_empty() { REQUESTS_FOR_LAYERS } else { 0.0 };
    let rate = read_rate + write_rate;
    let seconds = (loading + writing + baseline).clamp(least / rate, MOST_REQUESTS / rate);
    // Reads that arrive evenly keep their pace into the run.
    let whole_reads = (seconds * read_rate).ceil() / read_rate;
    from_seconds(whole_reads.max(seconds)).min(LONGEST)
}
