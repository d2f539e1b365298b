//! The engine's shortcuts change no result. `tests/model` checks the results themselves.

use proptest::prelude::{ProptestConfig, prop_assert_eq, proptest};
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};

use super::Simulation;
use crate::cache::{CacheConfig, Capacity, Eviction, Ttl};
use crate::design::{
    Design, Incident, LayerConfig, Reach, ReadStrategy, StoreConfig, Strategy, WriteStrategy,
};
use crate::metrics::{MetricId, RecorderConfig, TimelineConfig};
use crate::random::{Pcg, Seed, Spread};
use crate::scenario::variants;
use crate::time::{Nanos, SECOND};
use crate::workload::{Contents, Length, Op, Request};

const TICK: Nanos = SECOND / 4;

/// It rounds to no time, but is not 0: so its jobs go through the agenda, in the full engine.
const QUEUED_INSTANT: Spread = Spread::Fixed(1e-6);

struct Dice(Pcg);

impl Dice {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.random_range(0..choices.len())]
    }

    fn flag(&mut self) -> bool {
        self.0.random()
    }

    fn ticks(&mut self, choices: &[u64]) -> Nanos {
        self.pick(choices) * TICK
    }

    fn cache(&mut self) -> CacheConfig {
        let eviction = self.pick(&variants());
        CacheConfig {
            capacity: self.pick(&[Capacity::Unlimited, Capacity::Entries(3), Capacity::Bytes(12)]),
            eviction: if eviction == Eviction::Optimal { Eviction::Lru } else { eviction },
            ttl: self.pick(&[Ttl::None, Ttl::Fixed(TICK), Ttl::Fixed(6 * TICK)]),
            ttl_jitter: self.pick(&[0.0, 0.0, 0.5]),
            ttl_from_last_read: self.flag(),
            ..CacheConfig::PLAIN
        }
    }

    fn strategy(&mut self) -> Strategy {
        use WriteStrategy::{Behind, Ignore, Invalidate, Through};
        Strategy {
            read: self.pick(&[ReadStrategy::CacheAside, ReadStrategy::ReadThrough]),
            write: self.pick(&[Invalidate, Ignore, Through, Behind]),
            invalidation_delay: self.ticks(&[0, 0, 2]),
            second_delete: self.flag().then_some(TICK),
            coalesce: self.flag(),
            leases: self.flag(),
            stale_while_revalidate: self.ticks(&[0, 3]),
            stale_if_error: self.flag().then_some(5 * TICK),
            early_refresh: None,
            flush_interval: self.ticks(&[1, 4]),
        }
    }

    fn store(&mut self) -> StoreConfig {
        let slow = self.ticks(&[1, 3]) as f64;
        let (read_latency, write_latency) = self.pick(&[(0.0, 0.0), (slow, 0.0), (0.0, slow)]);
        StoreConfig {
            read_latency: Spread::Fixed(read_latency),
            write_latency: Spread::Fixed(write_latency),
            workers: self.pick(&[None, Some(1), Some(2)]),
            queue: self.pick(&[None, Some(0), Some(2)]),
            timeout: self.flag().then_some(2 * TICK),
            late_fill: self.flag(),
            retries: self.pick(&[0, 2]),
            retry_backoff: self.ticks(&[0, 1]),
        }
    }

    /// It starts after any warm-up.
    fn incident(&mut self) -> Incident {
        let start = self.ticks(&[30, 33, 40, 50]);
        let end = start + self.ticks(&[0, 2, 9]);
        Incident { kind: self.pick(&variants()), start, end, factor: 3.0 }
    }

    fn design(&mut self) -> Design {
        let (strategy, seed) = (self.strategy(), Seed::default());
        let grace = strategy.stale_while_revalidate.max(strategy.stale_if_error.unwrap_or(0));
        let layer = LayerConfig {
            name: "edge".into(),
            instances: self.pick(&[1, 6]),
            cache: self.cache(),
            invalidated: self.flag(),
        };
        let metrics = MetricId::all().map(Some).collect();
        let timeline = Some(TimelineConfig { every: 5 * TICK, most_windows: 1000, metrics });
        Design {
            cache: CacheConfig { grace, keeps_history: true, ..self.cache() },
            layers: self.flag().then_some(layer).into_iter().collect(),
            strategy,
            store: self.store(),
            fault_rate: self.pick(&[0.0, 0.2]),
            incidents: (0..self.pick(&[0, 1, 3])).map(|_| self.incident()).collect(),
            warmup: self.pick(&[None, Some(Length::Reads(4)), Some(Length::Duration(SECOND))]),
            contents: Contents { times: true, sizes: true, writes: true, ttls: false },
            recorder: RecorderConfig {
                timeline,
                has_sizes: true,
                even_rate: None,
                flush_interval: None,
            },
            seed,
            fault_seed: seed,
        }
    }

    fn requests(&mut self, ops: &[Op]) -> Vec<Request> {
        let mut time = 0;
        let request = |index| {
            time += self.ticks(&[0, 0, 1, 2]);
            // Early reads keep a warm-up in reads clear of the incidents.
            let op = if index < 10 && index % 2 == 0 { Op::Read } else { self.pick(ops) };
            let (key, size) = (self.0.random_range(0..6), self.0.random_range(1..6));
            Request { time, key, size, op, ..Request::default() }
        };
        (0..120).map(request).collect()
    }
}

/// Every metric, in total and by window. They are text so that NaN equals NaN.
fn results(design: &Design, requests: &[Request], batch: usize) -> Vec<String> {
    let mut simulation = Simulation::new(design, 0, None);
    requests.chunks(batch).for_each(|batch| simulation.feed(batch).unwrap());
    let recording = simulation.finish(requests.last().map(|last| last.time)).unwrap().recording;
    let metrics = recording.totals.iter().zip(&recording.timeline);
    metrics.map(|(total, windows)| format!("{total} {windows:?}")).collect()
}

fn queueing_everything(design: &Design) -> Design {
    let mut queued = design.clone();
    for latency in [&mut queued.store.read_latency, &mut queued.store.write_latency] {
        if latency.is_zero() {
            *latency = QUEUED_INSTANT;
        }
    }
    queued
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn running_undelayed_steps_at_once_equals_queueing_them(seed: u64) {
        let mut dice = Dice(Pcg::seed_from_u64(seed));
        let design = dice.design();
        let requests = dice.requests(&[Op::Read, Op::Read, Op::Read, Op::Write, Op::Delete]);
        let queued = results(&queueing_everything(&design), &requests, 1000);
        prop_assert_eq!(results(&design, &requests, 1000), queued, "{:?}", design);
    }

    #[test]
    fn the_narrow_scopes_equal_the_full_one(seed: u64, needs_values: bool) {
        let mut dice = Dice(Pcg::seed_from_u64(seed));
        let mut design = dice.design();
        (design.layers, design.incidents) = (Vec::new(), Vec::new());
        (design.cache.grace, design.cache.keeps_history) = (0, false);
        let strategy = &mut design.strategy;
        (strategy.stale_while_revalidate, strategy.stale_if_error) = (0, None);
        (strategy.invalidation_delay, strategy.second_delete) = (0, None);
        if strategy.write == WriteStrategy::Behind {
            strategy.write = WriteStrategy::Invalidate;
        }
        design.store.read_latency = Spread::Fixed(0.0);
        design.store.write_latency = Spread::Fixed(0.0);
        let mut ops = vec![Op::Read, Op::Read, Op::Write, Op::Delete];
        if !needs_values {
            (design.cache.ttl, design.fault_rate, design.contents.writes) = (Ttl::None, 0.0, false);
            ops.truncate(1);
        }
        let full = queueing_everything(&design);
        let narrow = if needs_values { Reach::Instant } else { Reach::ReadsOnly };
        prop_assert_eq!((full.features().reach(), design.features().reach()), (Reach::Full, narrow));
        let requests = dice.requests(&ops);
        let expected = results(&full, &requests, 1000);
        prop_assert_eq!(results(&design, &requests, 1000), expected, "{:?}", design);
    }

    #[test]
    fn the_size_of_batches_changes_nothing(seed: u64, batch in 1..9usize) {
        let mut dice = Dice(Pcg::seed_from_u64(seed));
        let design = dice.design();
        let requests = dice.requests(&[Op::Read, Op::Read, Op::Write]);
        let whole = results(&design, &requests, 1000);
        prop_assert_eq!(results(&design, &requests, batch), whole, "{:?}", design);
    }
}
