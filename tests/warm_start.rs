//! Holds a short warm run, averaged over repeats, to a very long cold one, under random settings.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` try more cases, or others.

use cachelab::Scenario;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// There are as many reads in a second, so a second is one read of the average key.
const KEYS: u32 = 2000;
const BY_RECENCY: [&str; 5] = ["lru", "fifo", "clock", "random", "redis-lru"];
const BY_USES: [&str; 6] = ["lfu", "sieve", "s3-fifo", "arc", "w-tinylfu", "redis-lfu"];
/// In seconds. The longest outlasts any traffic that warming plays.
const TIMES: [f64; 4] = [0.5, 3.0, 20.0, 150.0];

prop_compose! {
    /// It has a capacity or a TTL, or else a cold run would never settle.
    fn cache(policies: Vec<&'static str>)(
        full in option::of((select(&[100, 400, 1000][..]), select(policies))),
        ttl in option::weighted(0.7, select(&TIMES[..])),
        in_bytes in any::<bool>(),
        jitter in select(&[0.0, 0.0, 0.1, 0.6][..]),
        from in select(&["fill", "fill", "last-read"][..]),
    ) -> String {
        let mut text = full.map_or(String::new(), |(capacity, policy)| {
            let capacity = if in_bytes { format!("_bytes = {capacity}00") } else { format!(" = {capacity}") };
            format!("capacity{capacity}\neviction = '{policy}'\n")
        });
        if let Some(ttl) = ttl.or(full.is_none().then_some(TIMES[1])) {
            text += &format!("ttl = {ttl}\nttl_jitter = {jitter}\nttl_from = '{from}'\n");
        }
        text
    }
}

fn any_policy() -> Vec<&'static str> {
    [&BY_RECENCY[..], &BY_USES, &["lru"; 4]].concat()
}

prop_compose! {
    /// All but the length of the run. It begins inside `[workload]`.
    fn settings()(
        skew in select(&[0.0, 0.5, 0.8, 1.0][..]),
        writes in (select(&TIMES[1..]), select(&["same", "uniform"][..]), select(&[1.0, 1.0, 0.5][..])),
        strategy in select(&["ignore", "ignore", "invalidate", "write-through", "write-behind"][..]),
        fault_rate in select(&[0.0, 0.0, 0.05, 0.3][..]),
        (latency, delay) in select(&[(0.0, 0.0), (0.0, 0.0), (0.0, 0.3), (0.01, 0.0), (0.1, 0.0)][..]),
        grace in select(&["", "", "stale_while_revalidate = 5", "stale_if_error = 5"][..]),
        main in cache(any_policy()),
        layers in prop::collection::vec((cache(any_policy()), select(&[1, 1, 3][..]), any::<bool>()), 0..3),
        has_layers in any::<bool>(),
    ) -> String {
        let (between_writes, write_keys, overlap) = writes;
        let delay = if ["invalidate", "write-through"].contains(&strategy) { delay } else { 0.0 };
        let grace = if main.contains("ttl") { grace } else { "" };
        let mut text = format!(
            "kind = 'zipf'\nkeys = {KEYS}\nskew = {skew}\nread_rate = {KEYS}\nvalue_size = 100
             write_rate = '{KEYS} / {between_writes}'\nwrite_keys = '{write_keys}'\nwrite_overlap = {overlap}
             [strategy]\nwrite = '{strategy}'\ninvalidation_delay = {delay}\n{grace}
             [faults]\nrate = {fault_rate}\n[store]\nread_latency = {latency}\n[cache]\n{main}"
        );
        for (number, (cache, instances, invalidated)) in layers.iter().enumerate().filter(|_| has_layers) {
            let invalidated = *invalidated && strategy != "ignore";
            text += &format!(
                "[[layer]]\nname = 'l{number}'\ninstances = {instances}\ninvalidated = {invalidated}\n{cache}"
            );
        }
        text
    }
}

/// The hit ratio and the stale ratio, from as many batches of seeds as it takes to bring their
/// standard errors down to a fifth of the `tolerance`.
fn estimate(length: &str, settings: &str, batch: usize, tolerance: f64) -> [f64; 2] {
    let mut ratios = [Vec::new(), Vec::new()];
    loop {
        let first = ratios[0].len() + 1;
        let seeds =
            format!("sweep.seed = {{ from = {first}, to = {}, step = 1 }}", first + batch - 1);
        let text = format!("{seeds}\n[workload]\n{length}\n{settings}");
        let outcome = Scenario::parse("warm.toml", &text).and_then(|scenario| scenario.run());
        let outcome = outcome.unwrap_or_else(|error| panic!("{error}"));
        for (ratios, name) in ratios.iter_mut().zip(["hit_ratio", "stale_ratio"]) {
            ratios
                .extend(outcome.table().column(name).unwrap().cells().filter_map(|it| it.number()));
        }
        let estimates = ratios.each_ref().map(|ratios| mean_and_error(ratios));
        if estimates.iter().all(|&(_, error)| error < tolerance / 5.0) {
            return estimates.map(|(mean, _)| mean);
        }
    }
}

fn mean_and_error(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
    (mean, (squares / (count - 1.0) / count).sqrt())
}

fn compare(settings: &str) -> Result<(), TestCaseError> {
    let counts_uses = BY_USES.iter().any(|policy| settings.contains(&format!("'{policy}'")));
    let tolerance = if counts_uses { 0.01 } else { 0.005 };
    let long = estimate("start = 'cold'\nduration = 4000\nwarmup = 1000", settings, 2, tolerance);
    let short = estimate("duration = 1", settings, 40, tolerance);
    let errors = [0, 1].map(|which| short[which] - long[which]);
    println!(
        "{:+.2} {:+.2} points, of {}",
        100.0 * errors[0],
        100.0 * errors[1],
        100.0 * tolerance
    );
    prop_assert!(
        errors.iter().all(|error| error.abs() <= tolerance),
        "{short:?}, not {long:?}:\n{settings}"
    );
    Ok(())
}

fn config(cases: u32, seed: u64) -> Config {
    let rng_seed = RngSeed::Fixed(seed);
    Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 0, ..Config::default() }
}

proptest! {
    #![proptest_config(config(8, 1))]
    #[test]
    fn a_short_warm_run_equals_a_very_long_one(settings in settings()) {
        compare(&settings)?;
    }
}

proptest! {
    #![proptest_config(config(20, 2))]
    #[test]
    #[ignore = "simulates about a billion requests"]
    fn under_many_more_settings(settings in settings()) {
        compare(&settings)?;
    }
}
