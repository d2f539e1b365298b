//! Random settings and requests. Times lie on a coarse grid and keys are few, so that ties and
//! races are the rule.

use std::ops::RangeInclusive;

use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::{Just, Strategy as Random, any, prop_compose, prop_oneof};
use proptest::sample::select;

use crate::settings::{
    Action, CacheSettings, Capacity, Incident, Latency, Layer, Request, SECOND, Settings, Store,
    Strategy, Time, Trouble, Warmup, Write,
};

pub const TICK: Time = SECOND / 4;
pub const MODELLED_POLICIES: &[&str] = &["lru", "fifo"];

pub fn ticks(range: RangeInclusive<u64>) -> impl Random<Value = Time> {
    range.prop_map(|ticks| ticks * TICK)
}

fn ticks_or_zero(most: u64) -> impl Random<Value = Time> {
    prop_oneof![Just(0), ticks(1..=most)]
}

prop_compose! {
    fn cache(policies: &'static [&'static str])(
        capacity in prop_oneof![
            2 => Just(Capacity::Unlimited),
            3 => (0..=5u64).prop_map(Capacity::Entries),
            3 => (1..=14u64).prop_map(Capacity::Bytes),
        ],
        eviction in select(policies),
        ttl in option::weighted(0.65, ticks(1..=12)),
        jitter in select(&[0.0, 0.0, 0.0, 0.5][..]),
        from_last_read in weighted(0.25),
    ) -> CacheSettings {
        CacheSettings { capacity, eviction, ttl, jitter, from_last_read }
    }
}

prop_compose! {
    fn layer(policies: &'static [&'static str])(
        instances in select(&[1, 2, 4, 5, 7][..]),
        cache in cache(policies),
        invalidated in any::<bool>(),
    ) -> Layer {
        Layer { instances, cache, invalidated }
    }
}

prop_compose! {
    fn strategy()(
        read_through in weighted(0.3),
        write in prop_oneof![
            3 => Just(Write::Invalidate),
            1 => Just(Write::Ignore),
            2 => Just(Write::Through),
            3 => ticks(1..=8).prop_map(|flush_interval| Write::Behind { flush_interval }),
        ],
        (invalidation_delay, second_delete) in (ticks_or_zero(4), ticks_or_zero(4)),
        (coalesce, leases) in any::<(bool, bool)>(),
        (stale_while_revalidate, stale_if_error) in (ticks_or_zero(6), ticks_or_zero(10)),
    ) -> Strategy {
        Strategy {
            read_through, write, invalidation_delay, second_delete, coalesce, leases,
            stale_while_revalidate, stale_if_error, early_refresh: 0.0,
        }
    }
}

fn latency() -> impl Random<Value = Latency> {
    prop_oneof![
        3 => Just(Latency::Fixed(0)),
        4 => ticks(1..=4).prop_map(Latency::Fixed),
        2 => ticks(1..=4).prop_map(|mean| Latency::Exponential { mean }),
    ]
}

prop_compose! {
    fn store()(
        (read_latency, write_latency) in (latency(), latency()),
        (workers, queue) in (option::of(1..=3usize), option::of(0..=3usize)),
        (timeout, late_fill) in (option::of(ticks(1..=5)), any::<bool>()),
        (retries, retry_backoff) in (select(&[0, 0, 1, 3][..]), ticks_or_zero(3)),
    ) -> Store {
        Store {
            read_latency, write_latency, workers, queue, timeout, late_fill, retries, retry_backoff,
        }
    }
}

prop_compose! {
    fn incident()(
        kind in select(&[
            Trouble::CacheRestart,
            Trouble::CacheRestart,
            Trouble::CacheOutage,
            Trouble::StoreOutage,
            Trouble::StoreOutage,
            Trouble::StoreSlowdown { factor: 3.0 },
            Trouble::StoreSlowdown { factor: 0.5 },
        ][..]),
        at in ticks(0..=40),
        lasts in ticks(0..=8),
    ) -> Incident {
        Incident { kind, at, lasts }
    }
}

prop_compose! {
    /// With no warm-up, timeline or duration. Some settings may have no effect until [`tidy`].
    pub fn settings(policies: &'static [&'static str])(
        seed in any::<u32>(),
        cache in cache(policies),
        layers in prop_oneof![2 => Just(Vec::new()), 1 => vec(layer(policies), 1..=2)],
        strategy in strategy(),
        store in store(),
        fault_rate in select(&[0.0, 0.0, 0.1, 0.4][..]),
        incidents in vec(incident(), 0..=3),
    ) -> Settings {
        Settings {
            seed, cache, layers, strategy, store, fault_rate, incidents,
            warmup: Warmup::None, window: None, duration: None,
        }
    }
}

/// Without any feature that needs the engine's full scope: see `src/design/features.rs`.
pub fn instant_settings() -> impl Random<Value = Settings> {
    settings(MODELLED_POLICIES).prop_map(|settings| {
        // These are built field by field, so that a new feature cannot slip in unjudged.
        let Settings { seed, cache, strategy, store, fault_rate, warmup, window, duration, .. } =
            settings;
        let strategy = Strategy {
            read_through: strategy.read_through,
            write: match strategy.write {
                Write::Behind { .. } => Write::Through,
                instant => instant,
            },
            invalidation_delay: 0,
            second_delete: 0,
            coalesce: strategy.coalesce,
            leases: strategy.leases,
            stale_while_revalidate: 0,
            stale_if_error: 0,
            early_refresh: 0.0,
        };
        let store =
            Store { read_latency: Latency::Fixed(0), write_latency: Latency::Fixed(0), ..store };
        let (layers, incidents) = (Vec::new(), Vec::new());
        Settings {
            seed,
            cache,
            layers,
            strategy,
            store,
            fault_rate,
            incidents,
            warmup,
            window,
            duration,
        }
    })
}

/// Each action is as likely as it is frequent in `actions`.
pub fn requests(actions: &'static [Action]) -> impl Random<Value = Vec<Request>> {
    let gap = select(&[0, 0, 0, 1, 1, 1, 2, 5][..]);
    let ttl = option::weighted(0.8, ticks(1..=10));
    let request = (gap, select(actions), any::<u8>(), 1..=6u64, ttl, weighted(0.1));
    (1..=7u8, vec(request, 1..=90)).prop_map(|(keys, drawn)| {
        let mut clock = None;
        let place = |(gap, action, key, size, ttl, must_fail): (u64, _, u8, _, _, _)| {
            let time = *clock.insert(clock.map_or(0, |time| time + gap * TICK));
            Request { time, action, key: key % keys, size, ttl, must_fail }
        };
        drawn.into_iter().map(place).collect()
    })
}

/// Turns off each setting that could have no effect, since the scenario would be refused.
pub fn tidy(settings: &mut Settings, has_trace_ttls: bool) {
    let Settings { cache, layers, strategy, store, incidents, duration, .. } = settings;
    if cache.ttl.is_none() && !has_trace_ttls {
        (cache.jitter, cache.from_last_read) = (0.0, false);
        (strategy.stale_while_revalidate, strategy.stale_if_error) = (0, 0);
        strategy.early_refresh = 0.0;
    }
    for Layer { cache, invalidated, .. } in layers {
        *invalidated &= strategy.write != Write::Ignore;
        if cache.ttl.is_none() {
            (cache.jitter, cache.from_last_read) = (0.0, false);
        }
    }

    strategy.leases &= strategy.write != Write::Ignore;
    if !matches!(strategy.write, Write::Invalidate | Write::Through) {
        strategy.invalidation_delay = 0;
    }
    if strategy.write != Write::Invalidate {
        strategy.second_delete = 0;
    }
    if store.read_latency == Latency::Fixed(0) {
        strategy.early_refresh = 0.0;
    }

    store.queue = store.workers.and(store.queue);
    store.late_fill &= store.timeout.is_some();
    if store.retries == 0 {
        store.retry_backoff = 0;
    }
    if [store.read_latency, store.write_latency] == [Latency::Fixed(0); 2] {
        incidents.retain(|incident| !matches!(incident.kind, Trouble::StoreSlowdown { .. }));
    }
    incidents.retain(|incident| duration.is_none_or(|end| incident.at < end));
}

/// A walk-through's values have no sizes and no TTLs of their own.
pub fn tidy_walk_through(settings: &mut Settings, steps: &mut [Request]) {
    let layers = settings.layers.iter_mut().map(|layer| &mut layer.cache);
    for cache in layers.chain([&mut settings.cache]) {
        if let Capacity::Bytes(bytes) = cache.capacity {
            cache.capacity = Capacity::Entries(bytes / 3);
        }
    }
    steps.iter_mut().for_each(|step| (step.size, step.ttl) = (0, None));
    tidy(settings, false);
}
