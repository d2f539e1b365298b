//! Worked examples from operating-systems textbooks and from RFC 5861.

use crate::{numbers, replay, run, texts};

/// Of FIFO, LRU and Belady's optimum.
fn misses(keys: &str, capacity: u32) -> Vec<f64> {
    let scenario = format!(
        "workload = {{ kind = 'trace', path = 'keys.txt' }}
         cache.capacity = {capacity}
         sweep.cache.eviction = ['fifo', 'lru', 'optimal']"
    );
    numbers(replay("keys.txt", &keys.replace(' ', "\n"), &scenario).table(), "misses")
}

#[test]
fn fifo_shows_beladys_anomaly() {
    let keys = "1 2 3 4 1 2 5 1 2 3 4 5";
    assert_eq!(misses(keys, 3), [9.0, 10.0, 7.0]);
    assert_eq!(misses(keys, 4), [10.0, 8.0, 6.0]);
}

#[test]
fn the_classic_reference_string() {
    assert_eq!(misses("7 0 1 2 0 3 0 4 2 3 0 3 2 1 2 0 1 7 0 1", 3), [15.0, 12.0, 9.0]);
}

#[test]
fn stale_if_error_serves_until_its_window_ends() {
    let outcome = run("cache.ttl = 600
        strategy.stale_if_error = 1200
        store.data.page = 'success'
        incident = [{ kind = 'store-outage', at = 100, lasts = '1h' }]
        step = [
            { at = 0, read = 'page' },
            { at = 900, read = 'page' },
            { at = 1799.999, read = 'page' },
            { at = 1800, read = 'page' },
            { at = 1801, read = 'page' },
        ]");
    assert_eq!(numbers(outcome.table(), "status"), [200.0, 200.0, 200.0, 503.0, 503.0]);
    assert_eq!(texts(outcome.table(), "value"), ["success", "success", "success", "", ""]);
}

#[test]
fn stale_while_revalidate_hides_the_load_until_its_window_ends() {
    let outcome = run("cache.ttl = 600
        strategy.stale_while_revalidate = 30
        store = { read_latency = 2, data.page = 'text' }
        step = [
            { at = 0, read = 'page' },
            { at = 620, read = 'page' },
            { at = 621, read = 'page' },
            { at = 1252, read = 'page' },
        ]");
    assert_eq!(texts(outcome.table(), "compute"), ["ran", "deferred", "skipped", "ran"]);
    assert_eq!(numbers(outcome.table(), "answered_s"), [2.0, 620.0, 621.0, 1254.0]);
}
