//! Which features of the model a design uses, and what follows from each.
//!
//! Every struct is taken apart here without `..`, and every feature has a row in one table. So a
//! new setting does not compile until it is said what it turns on, nor a new feature until it is
//! said what it needs.

use super::parts::{
    Design, Incident, IncidentKind, LayerConfig, StoreConfig, Strategy, WriteStrategy,
};
use crate::cache::{CacheConfig, Capacity, Ttl};
use crate::metrics::{MetricGroup, RecorderConfig};
use crate::workload::{Contents, Length};

/// Of several that a message could name, it names the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Writes,
    Layers,
    Ttl,
    ClockedPolicy,
    Faults,
    StoreLatency,
    Incidents,
    StoreOutage,
    Timeline,
    TimedWarmup,
    WriteBehind,
    DelayedDelete,
    ByteCapacity,
    Sizes,
    StoreLimits,
    Coalescing,
    Grace,
    EarlyRefresh,
    MissCauses,
}

/// The narrowest [`Scope`](crate::cache::scope::Scope) that can play a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    ReadsOnly,
    Instant,
    Full,
}

struct Traits {
    /// As a message names it.
    name: &'static str,
    reach: Reach,
    needs_clock: bool,
    /// Whether `optimal` is still a bound beside it.
    suits_optimal: bool,
    /// The metrics that it adds to the default table.
    metrics: &'static [MetricGroup],
}

impl Feature {
    pub fn name(self) -> &'static str {
        self.traits().name
    }

    /// Whether it depends on when requests arrive, and not only on their order.
    pub fn needs_clock(self) -> bool {
        self.traits().needs_clock
    }

    pub fn suits_optimal(self) -> bool {
        self.traits().suits_optimal
    }

    pub fn metrics(self) -> &'static [MetricGroup] {
        self.traits().metrics
    }

    #[rustfmt::skip]
    fn traits(self) -> Traits {
        use MetricGroup::{Incidents, Latency, Layers, Overlap, Overload, Sizes, WriteBehind, Writes};
        use Reach::{Full, Instant, ReadsOnly};
        let (name, reach, needs_clock, suits_optimal, metrics): (_, _, _, _, &[_]) = match self {
            Self::Writes        => ("writes or steps",     Instant,   false, false, &[Writes]),
            Self::Layers        => ("layers",              Full,      false, false, &[Layers]),
            Self::Ttl           => ("a TTL",               Instant,   true,  false, &[]),
            Self::ClockedPolicy => ("a Redis policy",      ReadsOnly, true,  true,  &[]),
            Self::Faults        => ("faults",              Instant,   false, false, &[]),
            Self::StoreLatency  => ("store latency",       Full,      true,  false, &[Latency, Overlap]),
            Self::Incidents     => ("an incident",         Full,      true,  false, &[Incidents]),
            Self::StoreOutage   => ("a store outage",      Full,      true,  false, &[Overlap]),
            Self::Timeline      => ("a timeline",          ReadsOnly, true,  true,  &[]),
            Self::TimedWarmup   => ("a warm-up in time",   ReadsOnly, true,  true,  &[]),
            Self::WriteBehind   => ("`write-behind`",      Full,      true,  true,  &[WriteBehind]),
            Self::DelayedDelete => ("a delayed delete",    Full,      true,  true,  &[]),
            Self::ByteCapacity  => ("a capacity in bytes", ReadsOnly, false, false, &[]),
            Self::Sizes         => ("sizes",               ReadsOnly, false, true,  &[Sizes]),
            // These two change nothing until the store takes time.
            Self::StoreLimits   => ("limits on the store", ReadsOnly, false, true,  &[Overlap, Overload]),
            Self::Coalescing    => ("`coalesce`",          ReadsOnly, false, true,  &[Overlap]),
            // These two change nothing without a TTL, which needs the clock already.
            Self::Grace         => ("a grace period",      Full,      false, true,  &[]),
            Self::EarlyRefresh  => ("`early_refresh`",     Full,      false, true,  &[]),
            Self::MissCauses    => ("causes of misses",    Full,      false, true,  &[]),
        };
        Traits { name, reach, needs_clock, suits_optimal, metrics }
    }
}

/// The features of one design, in order.
#[derive(Debug, Default)]
pub struct Features(Vec<Feature>);

impl Features {
    pub fn iter(&self) -> impl Iterator<Item = Feature> {
        self.0.iter().copied()
    }

    pub fn reach(&self) -> Reach {
        self.iter().map(|feature| feature.traits().reach).max().unwrap_or(Reach::ReadsOnly)
    }

    fn add(&mut self, feature: Feature, is_used: bool) {
        if is_used && let Err(place) = self.0.binary_search(&feature) {
            self.0.insert(place, feature);
        }
    }

    fn add_cache(&mut self, cache: &CacheConfig) {
        let &CacheConfig {
            capacity,
            eviction,
            ttl,
            ttl_jitter: _,
            ttl_from_last_read: _,
            grace,
            keeps_load_times: _,
            keeps_history,
        } = cache;
        self.add(Feature::ByteCapacity, matches!(capacity, Capacity::Bytes(_)));
        self.add(Feature::ClockedPolicy, eviction.reads_clock());
        self.add(Feature::Ttl, ttl != Ttl::None);
        self.add(Feature::Grace, grace > 0);
        self.add(Feature::MissCauses, keeps_history);
    }

    fn add_strategy(&mut self, strategy: &Strategy) {
        let &Strategy {
            read: _,
            write,
            invalidation_delay,
            second_delete,
            coalesce,
            leases: _,
            stale_while_revalidate,
            stale_if_error,
            early_refresh,
            flush_interval: _,
        } = strategy;
        self.add(Feature::WriteBehind, write == WriteStrategy::Behind);
        self.add(Feature::DelayedDelete, invalidation_delay > 0 || second_delete.is_some());
        self.add(Feature::Coalescing, coalesce);
        self.add(Feature::Grace, stale_while_revalidate > 0 || stale_if_error.is_some());
        self.add(Feature::EarlyRefresh, early_refresh.is_some());
    }

    fn add_store(&mut self, store: &StoreConfig) {
        let &StoreConfig {
            read_latency: _,
            write_latency: _,
            workers,
            queue: _,
            timeout,
            late_fill: _,
            retries: _,
            retry_backoff: _,
        } = store;
        self.add(Feature::StoreLatency, store.has_latency());
        self.add(Feature::StoreLimits, workers.is_some() || timeout.is_some());
    }
}

impl Design {
    /// A field that is ignored here only tunes a feature that another field turns on.
    pub fn features(&self) -> Features {
        let Self {
            cache,
            layers,
            strategy,
            store,
            fault_rate,
            incidents,
            warmup,
            contents: Contents { times: _, sizes, writes, ttls: _ },
            recorder: RecorderConfig { timeline, has_sizes: _, even_rate: _, flush_interval: _ },
            seed: _,
            fault_seed: _,
        } = self;
        let mut features = Features::default();
        features.add_cache(cache);
        features.add_strategy(strategy);
        features.add_store(store);
        for LayerConfig { name: _, instances: _, cache, invalidated: _ } in layers {
            features.add(Feature::Layers, true);
            features.add_cache(cache);
        }
        for Incident { kind, start: _, end: _, factor: _ } in incidents {
            features.add(Feature::Incidents, true);
            features.add(Feature::StoreOutage, *kind == IncidentKind::StoreOutage);
        }
        features.add(Feature::Faults, *fault_rate > 0.0);
        features.add(Feature::TimedWarmup, matches!(warmup, Some(Length::Duration(1..))));
        features.add(Feature::Sizes, *sizes);
        features.add(Feature::Writes, *writes);
        features.add(Feature::Timeline, timeline.is_some());
        features
    }
}
