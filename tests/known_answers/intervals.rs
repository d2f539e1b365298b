//! The intervals of lumpy metrics, held to the formulas over many seeds.

use cachelab::Table;

use crate::{numbers, run, zipf_shares};

const SEEDS: &str = "sweep.seed = { from = 1, to = 150, step = 1 }";

/// The interval must cover the truth 9 times in 10, and must not do so by sheer width.
#[track_caller]
fn assert_covers(table: &Table, name: &str, truth: f64) {
    let mut errors: Vec<_> = numbers(table, name).iter().map(|mean| (mean - truth).abs()).collect();
    let mut widths = numbers(table, &format!("{name}_ci95"));
    let rows = errors.len();
    let covered = errors.iter().zip(&widths).filter(|(error, width)| error <= width).count();
    assert!(covered * 10 >= rows * 9, "{name} is covered on {covered} of {rows} rows");
    errors.sort_by(f64::total_cmp);
    widths.sort_by(f64::total_cmp);
    let (needed, usual) = (errors[rows * 95 / 100], widths[rows / 2]);
    assert!(usual < 3.5 * needed, "{name} has ± {usual}, where ± {needed} would do");
}

/// 50 reads and half a write a second over 1,000 keys, counted for two TTLs of 20 s.
fn hot_keys(repeats: u32, skew: f64, rest: &str) -> String {
    format!(
        "repeats = {repeats}\n{SEEDS}\ncache.ttl = 20\n{rest}
         [workload]\nkind = 'zipf'\nkeys = 1000\nskew = {skew}\nread_rate = 50
         write_rate = 0.5\nwrite_keys = 'uniform'\nduration = 40"
    )
}

/// The formula for a TTL with ignored writes, of which `hot_keys` makes this share.
fn stale_ratio(skew: f64, ignored: f64) -> f64 {
    let (ttl, write_rate) = (20.0, ignored * 0.5 / 1000.0);
    let fresh = (1.0 - f64::exp(-write_rate * ttl)) / write_rate;
    let of_key = |share: f64| share * 50.0 * share * (ttl - fresh) / (1.0 + 50.0 * share * ttl);
    zipf_shares(1000, skew).into_iter().map(of_key).sum()
}

#[test]
fn stale_reads_of_hot_keys_are_covered_with_few_repeats() {
    for (repeats, skew) in [(3, 0.8), (5, 1.3), (10, 1.0)] {
        let outcome = run(&hot_keys(repeats, skew, "strategy.write = 'ignore'"));
        assert_covers(outcome.table(), "stale_ratio", stale_ratio(skew, 1.0));
        assert_covers(outcome.table(), "stale_reads", stale_ratio(skew, 1.0) * 50.0 * 40.0);
    }
}

#[test]
fn so_are_those_that_lost_invalidations_leave() {
    let outcome = run(&hot_keys(5, 1.1, "faults.rate = 0.1"));
    // A read that meets a fault goes to the store, and is never stale.
    assert_covers(outcome.table(), "stale_ratio", 0.9 * stale_ratio(1.1, 0.1));
}

#[test]
fn so_are_those_that_races_leave() {
    let design =
        "workload = { kind = 'zipf', keys = 300, read_rate = 50, write_rate = 0.5, duration = 120 }
        cache.ttl = 300\nstore.read_latency = 0.05";
    let long = run(&format!("{}\nrepeats = 2", design.replace("120", "150_000")));
    let outcome = run(&format!("repeats = 3\n{SEEDS}\n{design}"));
    assert_covers(outcome.table(), "stale_ratio", numbers(long.table(), "stale_ratio")[0]);
}

#[test]
fn so_are_those_of_a_window() {
    let outcome = run(&hot_keys(5, 1.1, "strategy.write = 'ignore'\ntimeline.every = 20"));
    assert_covers(outcome.timeline().unwrap(), "stale_ratio", stale_ratio(1.1, 1.0));
}

#[test]
fn a_design_that_cannot_be_stale_has_no_interval() {
    let outcome = run(&hot_keys(2, 1.1, ""));
    assert!(numbers(outcome.table(), "stale_ratio_ci95").iter().all(|&width| width == 0.0));
}

#[test]
fn reads_that_a_full_queue_refuses_in_bursts_are_covered() {
    let outcome = run(&format!(
        "repeats = 5\n{SEEDS}
         workload = {{ kind = 'uniform', keys = 1e9, read_rate = 85, duration = 65, warmup = 5 }}
         cache.capacity = 1
         store = {{ read_latency = {{ mean = '10ms' }}, workers = 1, queue = 28 }}"
    ));
    // M/M/1 with room for 29.
    let refused = 0.15 * 0.85f64.powi(29) / (1.0 - 0.85f64.powi(30));
    assert_covers(outcome.table(), "served_ratio", 1.0 - refused);
}
