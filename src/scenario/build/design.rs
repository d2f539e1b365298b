//! `[cache]`, `[[layer]]`, `[strategy]`, `[store]` and `[faults]`.

use super::{log_normal, seed};
use crate::cache::{CacheConfig, Capacity, Eviction, Ttl};
use crate::design::{Design, Feature, Incident, LayerConfig, StoreConfig, Strategy, WriteStrategy};
use crate::error::Result;
use crate::metrics::{RecorderConfig, TimelineConfig};
use crate::random::Spread;
use crate::scenario::settings::Key;
use crate::scenario::target::List;
use crate::scenario::values::{Values, View};
use crate::time::SECOND;
use crate::workload::Contents;

const NEEDS_TTL: &str = "nothing expires without a `ttl`";

pub fn design(values: &Values, contents: Contents, incidents: Vec<Incident>) -> Result<Design> {
    let top = values.top();
    let store = store(top)?;
    let strategy = strategy(top);
    let mut cache = cache(top, contents)?;
    cache.grace = strategy.stale_while_revalidate.max(strategy.stale_if_error.unwrap_or(0));
    cache.keeps_load_times = strategy.early_refresh.is_some();

    let expiry_settings = [Key::StaleWhileRevalidate, Key::StaleIfError, Key::EarlyRefresh];
    top.needs(&expiry_settings, cache.ttl != Ttl::None, NEEDS_TTL);
    let reason = "it goes by the load time, which is 0 without `store.read_latency`";
    top.needs(&[Key::EarlyRefresh], !store.read_latency.is_zero(), reason);

    let timeline = top
        .duration(Key::TimelineEvery)
        .map(|every| TimelineConfig { every, ..TimelineConfig::default() });
    let design = Design {
        cache,
        layers: layers(values, Contents { ttls: false, ..contents })?,
        strategy,
        store,
        fault_rate: top.number(Key::FaultRate).unwrap_or_default(),
        incidents,
        warmup: None,
        contents,
        recorder: RecorderConfig { timeline, has_sizes: contents.sizes, even_rate: None },
        seed: seed(top, Key::Seed)?,
        fault_seed: seed(top, Key::FaultSeed)?,
    };
    if design.cache.eviction == Eviction::Optimal {
        check_optimal(top, &design)?;
    }
    Ok(design)
}

/// Notes the settings that need a write to act on the cache, where none does.
pub fn check_cache_actions(values: &Values, design: &Design) {
    let acts = design.strategy.write != WriteStrategy::Ignore;
    let reason = "with `write = \"ignore\"` a write never acts on a cache";
    values.top().needs(&[Key::Leases], acts, reason);
    values.items(List::Layers).for_each(|layer| layer.needs(&[Key::Invalidated], acts, reason));
}

fn cache(view: View, contents: Contents) -> Result<CacheConfig> {
    let capacity = match (view.count(Key::Capacity), view.count(Key::CapacityBytes)) {
        (_, Some(_)) if !contents.sizes => {
            let error =
                view.error(Key::CapacityBytes, "a capacity in bytes needs values with sizes");
            return Err(error.help("set `workload.value_size`, use a trace with a size column, or count entries with `capacity`"));
        }
        (_, Some(bytes)) => Capacity::Bytes(bytes),
        (Some(entries), None) => Capacity::Entries(entries),
        (None, None) => Capacity::Unlimited,
    };
    let ttl = match view.duration(Key::Ttl) {
        Some(ttl) => Ttl::Fixed(ttl),
        None if contents.ttls && view.given(Key::Ttl).is_none() => Ttl::FromTrace,
        None => Ttl::None,
    };
    view.needs(&[Key::TtlJitter, Key::TtlFrom], ttl != Ttl::None, NEEDS_TTL);
    Ok(CacheConfig {
        capacity,
        eviction: view.choice(Key::Eviction, Eviction::ALL).unwrap_or_default(),
        ttl,
        ttl_jitter: view.number(Key::TtlJitter).unwrap_or_default(),
        ttl_from_last_read: view.is(Key::TtlFrom, "last-read"),
        ..CacheConfig::default()
    })
}

fn layers(values: &Values, contents: Contents) -> Result<Vec<LayerConfig>> {
    let mut layers: Vec<LayerConfig> = Vec::new();
    for view in values.items(List::Layers) {
        let name = view.text(Key::LayerName).ok_or_else(|| view.missing(Key::LayerName))?;
        if ["", "cache", "store"].contains(&name) || layers.iter().any(|layer| layer.name == name) {
            let error = view.error(Key::LayerName, format!("`{name}` cannot name this layer"));
            return Err(
                error.help("each layer needs a name of its own, other than `cache` and `store`")
            );
        }
        let cache = cache(view, contents)?;
        if cache.eviction == Eviction::Optimal {
            return Err(
                view.error(Key::Eviction, "`optimal` is a bound for one cache, not for a layer")
            );
        }
        let instances = view.count(Key::Instances).unwrap_or(1);
        layers.push(LayerConfig {
            name: name.to_owned(),
            instances,
            cache,
            invalidated: view.flag(Key::Invalidated),
        });
    }
    Ok(layers)
}

fn strategy(top: View) -> Strategy {
    use WriteStrategy::{Behind, Ignore, Invalidate, Through};
    let write = top
        .choice(Key::WriteStrategy, &[Invalidate, Ignore, Through, Behind])
        .unwrap_or(Invalidate);
    let reason = "only `invalidate` and `write-through` act on the cache after the commit";
    top.needs(&[Key::InvalidationDelay], matches!(write, Invalidate | Through), reason);
    top.needs(
        &[Key::SecondDelete],
        write == Invalidate,
        "only `write = \"invalidate\"` makes a first delete",
    );
    top.needs(&[Key::FlushInterval], write == Behind, "only `write = \"write-behind\"` flushes");
    Strategy {
        read: if top.is(Key::ReadStrategy, "read-through") {
            crate::design::ReadStrategy::ReadThrough
        } else {
            crate::design::ReadStrategy::CacheAside
        },
        write,
        invalidation_delay: top.duration(Key::InvalidationDelay).unwrap_or(0),
        second_delete: top.duration(Key::SecondDelete).filter(|&delay| delay > 0),
        coalesce: top.flag(Key::Coalesce),
        leases: top.flag(Key::Leases),
        stale_while_revalidate: top.duration(Key::StaleWhileRevalidate).unwrap_or(0),
        stale_if_error: top.duration(Key::StaleIfError).filter(|&window| window > 0),
        early_refresh: top.number(Key::EarlyRefresh).filter(|&beta| beta > 0.0),
        flush_interval: top.duration(Key::FlushInterval).unwrap_or(SECOND),
    }
}

fn store(top: View) -> Result<StoreConfig> {
    let latency = |fixed, mean, log_normal_keys| -> Result<Spread> {
        let nanos = |key| top.duration(key).map(|nanos| nanos as f64);
        let exponential = nanos(mean).map(|mean| Spread::Exponential { mean });
        let varying = log_normal(top, log_normal_keys, SECOND as f64)?.or(exponential);
        Ok(varying.unwrap_or(Spread::Fixed(nanos(fixed).unwrap_or_default())))
    };
    let store = StoreConfig {
        read_latency: latency(
            Key::ReadLatency,
            Key::ReadLatencyMean,
            [Key::ReadLatencyMedian, Key::ReadLatencyP99],
        )?,
        write_latency: latency(
            Key::WriteLatency,
            Key::WriteLatencyMean,
            [Key::WriteLatencyMedian, Key::WriteLatencyP99],
        )?,
        workers: top.count(Key::Workers),
        queue: top.count(Key::Queue),
        timeout: top.duration(Key::Timeout),
        late_fill: top.flag(Key::LateFill),
        retries: top.count(Key::Retries).unwrap_or(0) as u8,
        retry_backoff: top.duration(Key::RetryBackoff).unwrap_or(0),
    };
    if store.workers.is_none() && store.queue.is_some() {
        top.rule_out(&[Key::Queue], "nothing waits unless `store.workers` is limited");
    }
    top.needs(
        &[Key::LateFill],
        store.timeout.is_some(),
        "no answer is late without `store.timeout`",
    );
    top.needs(&[Key::RetryBackoff], store.retries > 0, "there are no `store.retries` to wait for");
    Ok(store)
}

/// Whether a trace's op column holds any writes shows only when it is read.
fn check_optimal(top: View, design: &Design) -> Result<()> {
    let is_trace = top.is(Key::WorkloadKind, "trace");
    let is_obstacle =
        |&feature: &Feature| !(feature.suits_optimal() || is_trace && feature == Feature::Writes);
    match design.features().iter().find(is_obstacle).map(Feature::name) {
        Some(obstacle) => {
            let message = format!(
                "`optimal` is a bound only for reads alone, by entries, and this run has {obstacle}"
            );
            Err(top.error(Key::Eviction, message))
        }
        None => Ok(()),
    }
}
