//! What is drawn at random has the distribution that the scenario asks for.

use crate::{Estimates, numbers, replay, run, zipf_shares};

/// Four standard deviations of a Poisson count, which varies more than a binomial one.
#[track_caller]
fn assert_count(count: f64, expected: f64) {
    assert!((count - expected).abs() <= 4.0 * expected.sqrt(), "{count}, not about {expected}");
}

#[test]
fn zipf_keys_have_their_exact_shares() {
    for (keys, skew) in [(20, 0.0), (20, 1.0), (20, 1.5), (100_000, 1.0), (100_000, 1.5)] {
        let found = Estimates::of(&format!(
            "workload = {{ kind = 'zipf', keys = {keys}, skew = {skew}, reads = 200_000 }}
             cache.capacity = 1"
        ));
        // One entry hits when a key comes twice in a row.
        let repeats = zipf_shares(keys, skew).iter().map(|share| share * share).sum();
        found.assert_is("hit_ratio", repeats);
    }
}

#[test]
fn the_tail_of_a_zipf_workload_is_read_as_often_as_it_should_be() {
    for skew in [0.0, 1.0, 1.5] {
        let found = Estimates::of(&format!(
            "workload = {{ kind = 'zipf', keys = 100_000, skew = {skew}, reads = 100_000, \
             start = 'cold' }}"
        ));
        let is_seen = |share: f64| 1.0 - (1.0 - share).powi(100_000);
        found.assert_is("misses", zipf_shares(100_000, skew).into_iter().map(is_seen).sum());
    }
}

#[test]
fn spikes_multiply_both_rates_and_one_another() {
    for arrivals in ["poisson", "even"] {
        let outcome = run(&format!(
            "workload = {{ kind = 'uniform', keys = 10, read_rate = 1000, write_rate = 200, \
             duration = 50, arrivals = '{arrivals}' }}
             timeline.every = 10
             incident = [
                 {{ kind = 'traffic-spike', at = 10, lasts = 20, factor = 3 }},
                 {{ kind = 'traffic-spike', at = 20, lasts = 20, factor = 0.5 }},
             ]"
        ));
        for (name, steady) in [("reads", 10_000.0), ("writes", 2000.0)] {
            let counts = numbers(outcome.timeline().unwrap(), name);
            assert_eq!(counts.len(), 5);
            for (count, factor) in counts.into_iter().zip([1.0, 3.0, 1.5, 0.5, 1.0]) {
                assert_count(count, steady * factor);
            }
        }
        assert_eq!(numbers(outcome.table(), "duration_s"), [50.0]);
    }
}

#[test]
fn jitter_spreads_expiry_evenly_within_its_bounds() {
    let fills: String = (0..8000).map(|key| format!("0.5,{key}\n")).collect();
    let outcome = replay(
        "fills.csv",
        &format!("time,key\n{fills}150,last\n"),
        "workload = { kind = 'trace', path = 'fills.csv' }
         cache = { ttl = 100, ttl_jitter = 0.2 }
         timeline.every = 10",
    );
    let expirations = numbers(outcome.timeline().unwrap(), "expirations");
    assert_eq!(expirations[8..12].iter().sum::<f64>(), 8000.0);
    expirations[8..12].iter().for_each(|&count| assert_count(count, 2000.0));
}

#[test]
fn log_normal_sizes_have_their_median_and_p99() {
    for (capacity, share_too_large) in [(10_000, 0.5), (200_000, 0.01)] {
        // Each key is read twice in a row, and misses again only if its value does not fit.
        let outcome = run(&format!(
            "cache.capacity_bytes = {capacity}
             [workload]
             kind = 'active-set'
             keys = 1
             reads_per_key = 2
             reads = 400_000
             value_size = {{ median = 10_000, p99 = 200_000 }}"
        ));
        let too_large = numbers(outcome.table(), "misses")[0] - 200_000.0;
        assert_count(too_large, 200_000.0 * share_too_large);
    }
}

#[test]
fn log_normal_latencies_have_their_median_and_p99() {
    let found = Estimates::of(
        "workload = { kind = 'uniform', keys = 1, reads = 50_000, write_ratio = 0.5 }
         cache.capacity = 0
         store.read_latency = { median = '10ms', p99 = '80ms' }
         store.write_latency = { median = '20ms', p99 = '50ms' }",
    );
    found.assert_is_about("read_latency_p50_s", 0.01, 0.004);
    found.assert_is_about("read_latency_p99_s", 0.08, 0.004);
    let sigma = f64::ln(50.0 / 20.0) / 2.326_348;
    found.assert_is("write_latency_mean_s", 0.02 * f64::exp(sigma * sigma / 2.0));
}

#[test]
fn only_overlapping_writes_cost_hits() {
    for overlap in [0.25, 0.5, 1.0] {
        let found = Estimates::of(&format!(
            "workload = {{ kind = 'uniform', keys = 5, write_ratio = 1, reads = 20_000, \
             warmup_reads = 100, write_overlap = {overlap} }}"
        ));
        found.assert_is("hit_ratio", 1.0 / (1.0 + overlap));
        found.assert_is("store_writes_per_s", 1000.0);
    }
}
