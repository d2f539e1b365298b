//! `[cache]`, `[[layer]]`, `[strategy]`, `[store]` and `[faults]`.

use super::draws::{log_normal, seed};
use super::run::Wanted;
use crate::cache::{CacheConfig, Capacity, Eviction, Ttl};
use crate::design::{Design, Feature, Incident, LayerConfig, StoreConfig, Strategy, WriteStrategy};
use crate::error::Result;
use crate::metrics::{RecorderConfig, TimelineConfig};
use crate::random::Spread;
use crate::scenario::row_settings::{RowSettings, Scoped};
use crate::scenario::settings::{Key, List, Lookup, TtlFrom, WorkloadKind};
use crate::time::Nanos;
use crate::workload::{Contents, Length};

const NEEDS_TTL: &str = "nothing expires without a `ttl`";

/// What a design must know of the requests that it will get.
#[derive(Default)]
pub struct Traffic {
    pub contents: Contents,
    pub incidents: Vec<Incident>,
    pub warmup: Option<Length>,
    /// See [`RecorderConfig::even_rate`].
    pub even_rate: Option<f64>,
    /// The length of the timeline's windows.
    pub window: Option<Nanos>,
    pub expected_end: Option<Nanos>,
}

pub fn design(row: &RowSettings, traffic: Traffic, wanted: &Wanted) -> Result<Design> {
    let Traffic { contents, incidents, warmup, even_rate, window, expected_end } = traffic;
    let top = row.top();
    let (store, strategy) = (store(top)?, strategy(top));
    let cache = CacheConfig {
        grace: strategy.stale_while_revalidate.max(strategy.stale_if_error.unwrap_or(0)),
        keeps_load_times: strategy.early_refresh.is_some(),
        keeps_history: wanted.miss_causes,
        ..cache(top, contents)?
    };
    let expiry_settings = [Key::StaleWhileRevalidate, Key::StaleIfError, Key::EarlyRefresh];
    top.needs(&expiry_settings, cache.ttl != Ttl::None, NEEDS_TTL);
    let reason = "it goes by the load time, which is 0 without `store.read_latency`";
    top.needs(&[Key::EarlyRefresh], !store.read_latency.is_zero(), reason);

    let layers = layers(row, Contents { ttls: false, ..contents })?;
    let timeline = window.map(|every| {
        let names: Vec<_> = layers.iter().map(|layer| layer.name.clone()).collect();
        // A length that is known has been counted already; Poisson arrivals may overshoot it.
        let own_windows = expected_end.map_or(0, |end| 2 * (end / every) + 10);
        TimelineConfig {
            every,
            most_windows: wanted.windows_per_run.max(own_windows),
            metrics: wanted.timeline_metrics.iter().map(|metric| metric.id(&names)).collect(),
        }
    });
    let flush_interval =
        (strategy.write == WriteStrategy::Behind).then_some(strategy.flush_interval);
    let design = Design {
        cache,
        layers,
        strategy,
        store,
        fault_rate: top.fault_rate(),
        incidents,
        warmup,
        contents,
        recorder: RecorderConfig { timeline, has_sizes: contents.sizes, even_rate, flush_interval },
        seed: seed(top, Key::Seed, top.seed())?,
        fault_seed: seed(top, Key::FaultSeed, top.fault_seed().unwrap_or(top.seed()))?,
    };
    if design.cache.eviction == Eviction::Optimal {
        check_optimal(top, &design)?;
    }
    Ok(design)
}

/// Notes the settings that need a write to act on the cache, where none does.
pub fn check_cache_actions(row: &RowSettings, design: &Design) {
    let acts = design.strategy.write != WriteStrategy::Ignore;
    let reason = "with `write = \"ignore\"` a write never acts on a cache";
    row.top().needs(&[Key::Leases], acts, reason);
    row.items(List::Layers).for_each(|layer| layer.needs(&[Key::Invalidated], acts, reason));
}

fn cache(scope: Scoped, contents: Contents) -> Result<CacheConfig> {
    let capacity = match (scope.capacity(), scope.capacity_bytes()) {
        (_, Some(_)) if !contents.sizes => {
            let error =
                scope.error(Key::CapacityBytes, "a capacity in bytes needs values with sizes");
            return Err(error.help("set `workload.value_size`, use a trace with a size column, or count entries with `capacity`"));
        }
        (_, Some(bytes)) => Capacity::Bytes(bytes),
        (Some(entries), None) => Capacity::Entries(entries),
        (None, None) => Capacity::Unlimited,
    };
    let ttl = match scope.ttl() {
        Some(ttl) => Ttl::Fixed(ttl),
        None if contents.ttls && scope.given(Key::Ttl).is_none() => Ttl::FromTrace,
        None => Ttl::None,
    };
    scope.needs(&[Key::TtlJitter, Key::TtlFrom], ttl != Ttl::None, NEEDS_TTL);
    Ok(CacheConfig {
        capacity,
        eviction: scope.eviction(),
        ttl,
        ttl_jitter: scope.ttl_jitter(),
        ttl_from_last_read: scope.ttl_from() == TtlFrom::LastRead,
        grace: 0,
        keeps_load_times: false,
        keeps_history: false,
    })
}

fn layers(row: &RowSettings, contents: Contents) -> Result<Vec<LayerConfig>> {
    let mut layers: Vec<LayerConfig> = Vec::new();
    for item in row.items(List::Layers) {
        let name = item.layer_name().ok_or_else(|| item.missing(Key::LayerName))?;
        if ["", "cache", "store"].contains(&&*name) || layers.iter().any(|layer| layer.name == name)
        {
            let error = item.error(Key::LayerName, format!("`{name}` cannot name this layer"));
            return Err(
                error.help("each layer needs a name of its own, other than `cache` and `store`")
            );
        }
        let cache = cache(item, contents)?;
        if cache.eviction == Eviction::Optimal {
            return Err(
                item.error(Key::Eviction, "`optimal` is a bound for one cache, not for a layer")
            );
        }
        let (instances, invalidated) = (item.instances(), item.invalidated());
        layers.push(LayerConfig { name, instances, cache, invalidated });
    }
    Ok(layers)
}

fn strategy(top: Scoped) -> Strategy {
    use WriteStrategy::{Behind, Invalidate, Through};
    let write = top.write_strategy();
    let reason = "only `invalidate` and `write-through` act on the cache after the commit";
    top.needs(&[Key::InvalidationDelay], matches!(write, Invalidate | Through), reason);
    let reason = "only `write = \"invalidate\"` makes a first delete";
    top.needs(&[Key::SecondDelete], write == Invalidate, reason);
    top.needs(&[Key::FlushInterval], write == Behind, "only `write = \"write-behind\"` flushes");
    Strategy {
        read: top.read_strategy(),
        write,
        invalidation_delay: top.invalidation_delay(),
        second_delete: top.second_delete().filter(|&delay| delay > 0),
        coalesce: top.coalesce(),
        leases: top.leases(),
        stale_while_revalidate: top.stale_while_revalidate().unwrap_or(0),
        stale_if_error: top.stale_if_error().filter(|&window| window > 0),
        early_refresh: top.early_refresh().filter(|&beta| beta > 0.0),
        flush_interval: top.flush_interval(),
    }
}

fn store(top: Scoped) -> Result<StoreConfig> {
    let latency = |fixed: Nanos, mean: Option<Nanos>, log_normal: Option<Spread>| {
        let exponential = mean.map(|mean| Spread::Exponential { mean: mean as f64 });
        log_normal.or(exponential).unwrap_or(Spread::Fixed(fixed as f64))
    };
    let reads = [
        (Key::ReadLatencyMedian, top.read_latency_median()),
        (Key::ReadLatencyP99, top.read_latency_p99()),
    ];
    let writes = [
        (Key::WriteLatencyMedian, top.write_latency_median()),
        (Key::WriteLatencyP99, top.write_latency_p99()),
    ];
    let store = StoreConfig {
        read_latency: latency(top.read_latency(), top.read_latency_mean(), log_normal(top, reads)?),
        write_latency: latency(
            top.write_latency(),
            top.write_latency_mean(),
            log_normal(top, writes)?,
        ),
        workers: top.workers(),
        queue: top.queue(),
        timeout: top.timeout(),
        late_fill: top.late_fill(),
        retries: top.retries(),
        retry_backoff: top.retry_backoff(),
    };
    if store.workers.is_none() && store.queue.is_some() {
        top.rule_out(&[Key::Queue], "nothing waits unless `store.workers` is limited");
    }
    let reason = "no answer is late without `store.timeout`";
    top.needs(&[Key::LateFill], store.timeout.is_some(), reason);
    top.needs(&[Key::RetryBackoff], store.retries > 0, "there are no `store.retries` to wait for");
    Ok(store)
}

/// Whether a trace's op column holds any writes shows only when it is read.
fn check_optimal(top: Scoped, design: &Design) -> Result<()> {
    let is_trace = top.workload_kind() == Some(WorkloadKind::Trace);
    let is_obstacle =
        |&feature: &Feature| !(feature.suits_optimal() || is_trace && feature == Feature::Writes);
    let Some(obstacle) = design.features().iter().find(is_obstacle).map(Feature::name) else {
        return Ok(());
    };
    let message = format!(
        "`optimal` is a bound only for reads alone, by entries, and this run has {obstacle}"
    );
    Err(top.error(Key::Eviction, message))
}
