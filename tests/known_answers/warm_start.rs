//! A warm run meets the formulas from its first moment, however long the TTL is.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Estimates, numbers, run, zipf_shares};

const KEYS: u32 = 3000;

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    /// The run is a twentieth of the TTL at most.
    #[test]
    fn under_a_ttl_alone(
        skew in 0.0..0.7,
        ttl_digits in 1.0..7.0,
        reads_per_ttl in 0.5..10.0f64,
        writes_per_ttl in 0.2..5.0f64,
        rule in prop::sample::select(&["ignore", "invalidate", "last-read"][..]),
    ) {
        let ttl = 10f64.powf(ttl_digits).round();
        let (read_rate, write_rate) = (reads_per_ttl / ttl, writes_per_ttl / ttl);
        let design = match rule {
            "last-read" => "cache.ttl_from = 'last-read'".to_owned(),
            _ => format!("strategy.write = '{rule}'\nworkload.write_rate = '{write_rate} * {KEYS}'"),
        };
        let found = Estimates(run(&format!(
            "repeats = 1000\ncache.ttl = {ttl}\n{design}
             workload.kind = 'zipf'\nworkload.keys = {KEYS}\nworkload.skew = {skew}
             workload.read_rate = '{read_rate} * {KEYS}'\nworkload.write_keys = 'uniform'
             workload.duration = {}", ttl / 20.0
        )));
        let over_keys = |of_key: &dyn Fn(f64) -> f64| -> f64 {
            let rate = |share| share * read_rate * f64::from(KEYS);
            zipf_shares(KEYS, skew).into_iter().map(|share| share * of_key(rate(share))).sum()
        };
        let unwritten = (1.0 - f64::exp(-write_rate * ttl)) / write_rate;
        let (hits, stale) = match rule {
            "ignore" => (
                over_keys(&|rate| rate * ttl / (1.0 + rate * ttl)),
                over_keys(&|rate| rate * (ttl - unwritten) / (1.0 + rate * ttl)),
            ),
            "invalidate" => (over_keys(&|rate| rate * unwritten / (1.0 + rate * unwritten)), 0.0),
            _ => (over_keys(&|rate| 1.0 - f64::exp(-rate * ttl)), 0.0),
        };
        prop_assert!((found.mean("hit_ratio") - hits).abs() < 0.005);
        prop_assert!((found.mean("stale_ratio") - stale).abs() < 0.005);
        let (store_reads, truth) = (found.mean("store_reads_per_s"), (1.0 - hits) * read_rate * f64::from(KEYS));
        prop_assert!((store_reads - truth).abs() < 2.0 * found.mean("store_reads_per_s_ci95") + 0.002 * truth);
    }
}

#[test]
fn a_large_lru_cache_follows_ches_approximation_at_once() {
    let outcome = run("workload = { kind = 'zipf', keys = 1e6, skew = 0.9, reads = 200_000 }
        sweep.cache.capacity = [1e4, 1e5, 5e5]");
    let found = numbers(outcome.table(), "hit_ratio");
    for (found, truth) in found.into_iter().zip([0.3949, 0.637, 0.8764]) {
        assert!((found - truth).abs() < 0.004, "{found}, not {truth}");
    }
}

#[test]
fn hot_keys_do_not_expire_together() {
    let outcome =
        run("workload = { kind = 'uniform', keys = 20_000, read_rate = 10_000, duration = 90 }
        cache.ttl = 60\ntimeline.every = 3");
    let loads = numbers(outcome.timeline().unwrap(), "store_reads_per_s");
    assert_eq!(loads.len(), 30);
    assert!(loads.iter().all(|load| (load / (20_000.0 / 62.0) - 1.0).abs() < 0.12), "{loads:?}");
}

#[test]
fn warming_is_in_no_count_and_moves_no_time() {
    let outcome = run("timeline.every = 1\nstore.read_latency = '10ms'
        workload = { kind = 'uniform', keys = 1000, arrivals = 'even', duration = 4, warmup = 1 }
        cache = { capacity = 500, eviction = 'arc' }
        incident = [{ kind = 'store-outage', at = 2, lasts = 1 }]");
    let timeline = outcome.timeline().unwrap();
    assert_eq!(numbers(timeline, "time_s"), [0.0, 1.0, 2.0, 3.0]);
    assert_eq!(numbers(timeline, "reads"), [1000.0; 4]);
    let unserved = numbers(timeline, "unserved");
    assert!(unserved[2] > 400.0 && unserved.iter().sum::<f64>() == unserved[2]);
    assert!(numbers(timeline, "evictions")[0] < 600.0);
    assert_eq!(numbers(outcome.table(), "reads"), [3000.0]);
}

#[test]
fn rows_that_warm_differently_get_the_same_faults() {
    let outcome = run("workload = { kind = 'zipf', keys = 1000, reads = 5000 }\nfaults.rate = 0.3
        sweep.cache.capacity = [10, 300, 1000]\ntable.columns = ['misses_fault']");
    let faults = numbers(outcome.table(), "misses_fault");
    assert_eq!(faults, [faults[0]; 3]);
}

#[test]
fn misses_have_their_true_causes_until_a_restart() {
    let scenario = "repeats = 200\nworkload = { kind = 'uniform', keys = 5000, write_rate = 500, duration = 1 }
        cache.ttl = 10\ntable.columns = ['misses', 'misses_cold', 'misses_expired', 'misses_invalidated']";
    let found = Estimates(run(scenario));
    assert_eq!(found.mean("misses_cold"), 0.0);
    // An entry reaches its TTL if none of the one write to expect comes.
    let expired = found.mean("misses_expired") / found.mean("misses");
    assert!((expired - f64::exp(-1.0)).abs() < 0.01, "{expired}");
    let restarted = run(&format!("{scenario}\nincident = [{{ kind = 'cache-restart', at = 0 }}]"));
    assert!(numbers(restarted.table(), "misses_cold")[0] > 850.0);
}

#[test]
fn a_copy_that_nothing_removes_is_stale_for_ever() {
    let outcome = run("workload = { kind = 'zipf', keys = 100, write_rate = 0.001, duration = 1 }
        strategy.write = 'ignore'");
    assert_eq!(numbers(outcome.table(), "stale_ratio"), [1.0]);
    let in_layer = run("workload = { kind = 'uniform', keys = 50, write_rate = 1, duration = 1 }
        cache.ttl = 1\nlayer = [{ name = 'a', ttl = 10, ttl_from = 'last-read' }]");
    assert_eq!(numbers(in_layer.table(), "stale_ratio"), [1.0]);
    let ages = outcome.table().column("stale_age_max_s").unwrap();
    assert_eq!(ages.why_empty(0), Some("grows without limit"));
}

#[test]
fn a_store_that_cannot_keep_up_leaves_the_cache_as_empty_as_it_would_be() {
    // 10,000 keys need 10 loads a second, and the store can serve 5.
    let outcome = run("repeats = 10\ncache.ttl = 1000
        workload = { kind = 'uniform', keys = 10_000, duration = 10 }
        store = { read_latency = 0.2, workers = 1 }
        case = [
          { name = 'refuses', store.queue = 5 },
          { name = 'times out', store.timeout = 1, workload.kind = 'zipf' },
        ]");
    let served = numbers(outcome.table(), "served_ratio");
    assert!((served[0] - 0.505).abs() < 0.02 && served[1] == 0.0, "{served:?}");
}

#[test]
fn loads_that_raced_with_a_write_long_ago_are_still_stale() {
    let found = Estimates(run("repeats = 300\nstore.read_latency = 0.2
        workload = { kind = 'uniform', keys = 5000, read_rate = 500, write_rate = 50, duration = 2 }"));
    // A tenth as many writes as reads leave 10 of 11 keys cached.
    let truth = 0.01 * 0.2 * 10.0 / 11.0;
    assert!((found.mean("stale_ratio") / truth - 1.0).abs() < 0.1);
}

#[test]
fn a_cache_that_nothing_fills_costs_nothing_to_warm() {
    let outcome = run("workload = { kind = 'zipf', keys = 1e12, read_rate = 1e6, reads = 1000 }
        faults.rate = 1\ncache.ttl = '30d'\nlayer = [{ name = 'a', capacity = 10 }]");
    assert_eq!(numbers(outcome.table(), "cache_hits"), [0.0]);
}

#[test]
fn a_search_goes_on_past_a_warm_state_that_is_too_large() {
    let outcome = run("workload = { kind = 'zipf', keys = 1e9, skew = 1.2, reads = 20_000 }
        search = { smallest = 'cache.capacity', between = [1, 1e9], such_that = 'hit_ratio > 0.5' }");
    assert!((30.0..300.0).contains(&numbers(outcome.table(), "cache.capacity")[0]));
}

#[test]
fn the_bound_of_a_short_run_is_that_of_a_long_one() {
    let bound = |rest: &str| {
        let scenario = format!(
            "cache = {{ capacity = 1000, eviction = 'optimal' }}\n{rest}
             workload.kind = 'zipf'\nworkload.keys = 10_000\nworkload.skew = 0.8"
        );
        numbers(run(&scenario).table(), "hit_ratio")[0]
    };
    let long = bound("workload.reads = 1e6\nworkload.warmup_reads = 1e5\nworkload.start = 'cold'");
    assert!((bound("repeats = 50\nworkload.reads = 5000") - long).abs() < 0.005);
}
