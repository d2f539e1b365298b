//! Closed forms for Poisson reads and writes.

use crate::{Estimates, numbers, run, zipf_shares};

/// One key, read once a second.
fn one_key(write_rate: f64, design: &str) -> Estimates {
    one_key_for(60_000, write_rate, design)
}

fn one_key_for(duration: u32, write_rate: f64, design: &str) -> Estimates {
    Estimates::of(&format!(
        "workload = {{ kind = 'uniform', keys = 1, read_rate = 1, write_rate = {write_rate}, \
         duration = {duration}, warmup = 100 }}\n{design}"
    ))
}

/// How long an entry lasts, on average, until a write or its TTL ends it.
fn time_until_written(write_rate: f64, ttl: f64) -> f64 {
    (1.0 - (-write_rate * ttl).exp()) / write_rate
}

#[test]
fn a_ttl_costs_one_miss_a_lifetime() {
    one_key(0.0, "cache.ttl = 10").assert_is("hit_ratio", 10.0 / 11.0);
}

#[test]
fn ignored_writes_leave_the_rest_of_the_ttl_stale() {
    let found = one_key(0.05, "cache.ttl = 10\nstrategy.write = 'ignore'");
    found.assert_is("stale_ratio", (10.0 - time_until_written(0.05, 10.0)) / 11.0);
    found.assert_is("hit_ratio", 10.0 / 11.0);
    assert!((9.0..10.0).contains(&found.mean("stale_age_max_s")));
}

#[test]
fn invalidation_shortens_the_lifetime_and_leaves_nothing_stale() {
    let (found, lifetime) = (one_key(0.05, "cache.ttl = 10"), time_until_written(0.05, 10.0));
    found.assert_is("hit_ratio", lifetime / (1.0 + lifetime));
    assert_eq!(found.mean("stale_reads"), 0.0);
}

#[test]
fn a_ttl_from_the_last_read_misses_only_after_a_long_gap() {
    let found = one_key(0.0, "cache = { ttl = 2, ttl_from = 'last-read' }");
    found.assert_is("hit_ratio", 1.0 - (-2.0f64).exp());
}

#[test]
fn lost_deletes_make_hits_stale_at_the_fault_rate() {
    // Lost deletes are rare, so they take long to measure.
    let found = one_key_for(600_000, 0.2, "faults.rate = 0.1");
    found.assert_is("hit_ratio", 0.75);
    found.assert_is("stale_ratio", 0.075);
}

#[test]
fn ttl_formulas_add_up_over_keys() {
    let found = Estimates::of(
        "workload = { kind = 'zipf', keys = 300, skew = 0.9, read_rate = 100, write_rate = 15, \
         write_keys = 'uniform', duration = 6200, warmup = 200 }
         cache.ttl = 10
         strategy.write = 'ignore'",
    );
    let over_keys = |per_lifetime: f64| -> f64 {
        let of_key = |share: f64| share * 100.0 * share * per_lifetime / (1.0 + 1000.0 * share);
        zipf_shares(300, 0.9).into_iter().map(of_key).sum()
    };
    found.assert_is("hit_ratio", over_keys(10.0));
    found.assert_is("stale_ratio", over_keys(10.0 - time_until_written(0.05, 10.0)));
}

#[test]
fn an_expiry_costs_a_load_for_each_read_until_the_first_answer() {
    // The counted stretch holds exactly one expiry.
    let hot_key = "repeats = 800
        workload = { kind = 'uniform', keys = 1, read_rate = 200, duration = 3.5, warmup = 1.5, start = 'cold' }
        cache.ttl = 2
        store.read_latency = 0.2\n";
    let during_a_load = 200.0 * 0.2;
    Estimates(run(hot_key)).assert_is("store_reads", 1.0 + during_a_load);
    let coalesced = Estimates(run(&format!("{hot_key}strategy.coalesce = true")));
    assert_eq!(coalesced.mean("store_reads"), 1.0);
    coalesced.assert_is("joined_reads", during_a_load);
}

/// Vattani et al., VLDB 2015: how early the first refresh comes has a Gumbel distribution.
#[test]
fn xfetch_refreshes_early_by_the_logarithm_of_the_reads_in_a_load() {
    const EULER: f64 = 0.577_215_664_9;
    let (rate, load_time, ttl) = (50.0, 0.5, 15.0);
    for beta in [1.0, 2.0] {
        let found = Estimates::of(&format!(
            "workload = {{ kind = 'uniform', keys = 1, read_rate = {rate}, duration = 2000, \
             warmup = 500 }}
             cache.ttl = {ttl}
             store.read_latency = {load_time}
             strategy = {{ early_refresh = {beta}, coalesce = true }}"
        ));
        let early = beta * load_time * (f64::ln(rate * beta * load_time) + EULER);
        found.assert_is("store_reads_per_s", 1.0 / (ttl - early + load_time));
        assert!(found.mean("hit_ratio") > 0.9999);
    }
}

#[test]
fn hit_ratios_follow_ches_approximation() {
    for (eviction, hit_ratio) in [("lru", 0.4367), ("fifo", 0.3942), ("random", 0.3942)] {
        let found = Estimates::of(&format!(
            "workload = {{ kind = 'zipf', keys = 10_000, skew = 0.8, reads = 120_000, \
             warmup_reads = 20_000 }}
             cache = {{ capacity = 1000, eviction = '{eviction}' }}"
        ));
        found.assert_is_about("hit_ratio", hit_ratio, 0.001);
    }
}

/// No cache, and a store that takes 10 ms on average.
fn queue(rate: f64, limits: &str) -> Estimates {
    Estimates::of(&format!(
        "workload = {{ kind = 'uniform', keys = 1, read_rate = {rate}, reads = 150_000 }}
         cache.capacity = 0
         store = {{ read_latency = {{ mean = 0.01 }}, {limits} }}"
    ))
}

/// The share of arrivals that find every worker busy, where none may wait.
fn erlang_b(workers: u32, load: f64) -> f64 {
    (1..=workers).fold(1.0, |busy, count| load * busy / (f64::from(count) + load * busy))
}

#[test]
fn waits_are_those_of_an_m_m_c_queue() {
    for (workers, rate) in [(2, 120.0), (5, 400.0)] {
        let (load, all) = (rate * 0.01, f64::from(workers));
        let busy = erlang_b(workers, load);
        let must_wait = all * busy / (all - load * (1.0 - busy));
        let wait = must_wait / (all / 0.01 - rate);
        queue(rate, &format!("workers = {workers}")).assert_is("read_latency_mean_s", wait + 0.01);
    }
}

#[test]
fn one_worker_answers_in_exponential_time() {
    let (found, mean) = (queue(40.0, "workers = 1"), 1.0 / (100.0 - 40.0));
    found.assert_is("read_latency_mean_s", mean);
    found.assert_is_about("read_latency_p50_s", mean * f64::ln(2.0), 0.004);
    found.assert_is_about("read_latency_p99_s", mean * f64::ln(100.0), 0.004);
}

#[test]
fn a_store_with_no_queue_refuses_by_erlangs_formula() {
    queue(400.0, "workers = 5, queue = 0").assert_is("served_ratio", 1.0 - erlang_b(5, 4.0));
}

#[test]
fn write_behind_sends_each_dirty_key_once_a_flush() {
    for interval in [1.0, 5.0, 30.0] {
        let found = Estimates::of(&format!(
            "workload = {{ kind = 'zipf', keys = 10_000, read_rate = 0, write_rate = 300, \
             duration = 120, warmup = 30 }}
             strategy = {{ write = 'write-behind', flush_interval = {interval} }}"
        ));
        let is_dirty = |share: f64| 1.0 - f64::exp(-300.0 * share * interval);
        let dirty_keys: f64 = zipf_shares(10_000, 1.0).into_iter().map(is_dirty).sum();
        found.assert_is("store_writes_per_s", dirty_keys / interval);
    }
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    // A full cache of 4 of 10 equally likely keys hits 40% of the time.
    let outcome = run("repeats = 4
        workload = { kind = 'uniform', keys = 10, reads = 330, warmup_reads = 30 }
        cache.capacity = 4
        sweep.seed = { from = 1, to = 2000, step = 1 }");
    let [means, intervals] = ["hit_ratio", "hit_ratio_ci95"].map(|n| numbers(outcome.table(), n));
    let covers = |(mean, interval): &(&f64, &f64)| (**mean - 0.4).abs() <= **interval;
    let coverage = means.iter().zip(&intervals).filter(covers).count() as f64 / 2000.0;
    let standard_error = f64::sqrt(0.95 * 0.05 / 2000.0);
    assert!((coverage - 0.95).abs() < 3.0 * standard_error, "{coverage}");
}
