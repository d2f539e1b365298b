//! The metrics of a design that fails: they must not look better than those of one that works.

use cachelab::{Cell, Outcome};

use crate::{numbers, run};

const NO_CACHE: &str = "cache.capacity = 0\nworkload.kind = 'uniform'\nworkload.keys = 100";

fn cell(outcome: &Outcome, name: &str, row: usize) -> (Cell, Option<&'static str>) {
    let column = outcome.table().column(name).unwrap();
    (column.cell(row), column.why_empty(row))
}

fn overloaded(outcome: &Outcome) -> Vec<bool> {
    outcome.table().column("overloaded").unwrap().cells().map(|it| it == Cell::Bool(true)).collect()
}

#[test]
fn unserved_reads_rank_last() {
    // 200, 120 and 100 reads a second, of which the store can serve 100.
    let outcome = run(&format!(
        "{NO_CACHE}\nworkload.duration = 60\nworkload.arrivals = 'even'
         store = {{ read_latency = '10ms', workers = 1, queue = 2 }}
         sweep.workload.read_rate = [250, 120, 100]"
    ));
    let unserved = (Cell::Empty, Some("unserved"));
    let medians = [0, 1, 2].map(|row| cell(&outcome, "read_latency_p50_s", row) == unserved);
    let tails = [0, 1, 2].map(|row| cell(&outcome, "read_latency_p99_s", row) == unserved);
    assert_eq!((medians, tails), ([true, false, false], [true, true, false]));
    assert!(String::from_utf8(outcome.to_html()).unwrap().contains(">unserved</td>"));
}

#[test]
fn a_store_is_overloaded_if_its_queue_keeps_growing() {
    for (rate, truth) in [(120, false), (145, false), (160, true), (600, true)] {
        let outcome = run(&format!(
            "{NO_CACHE}\nworkload.duration = 120\nworkload.read_rate = {rate}
             store = {{ read_latency = '20ms', workers = 3 }}
             sweep.seed = {{ from = 1, to = 40, step = 1 }}"
        ));
        assert_eq!(overloaded(&outcome), [truth; 40], "{rate}");
        for name in ["read_latency_mean_s", "read_latency_p50_s", "read_latency_p99_s"] {
            let is_unbounded =
                cell(&outcome, name, 0) == (Cell::Empty, Some("grows without limit"));
            assert_eq!(is_unbounded, truth);
        }
    }
}

#[test]
fn a_backlog_that_is_bounded_or_being_worked_off_is_no_overload() {
    let outcome = run(&format!(
        "{NO_CACHE}\nworkload.duration = 120\nworkload.read_rate = 100\nrepeats = 3
         store = {{ read_latency = '20ms', workers = 3 }}
         case = [
           {{ name = 'timeout', workload.read_rate = 200, store.timeout = 1 }},
           {{ name = 'queue', workload.read_rate = 200, store.queue = 5000 }},
           {{ name = 'easing', incident = [{{ kind = 'traffic-spike', at = 9, lasts = 99, factor = 3 }}] }},
           {{ name = 'late', incident = [{{ kind = 'traffic-spike', at = 110, lasts = 99, factor = 3 }}] }},
           {{ name = 'flushes', workload.write_rate = 100, workload.keys = 1e4, store.write_latency = '5ms', strategy = {{ write = 'write-behind', flush_interval = 30 }} }},
           {{ name = 'writes', workload.write_rate = 100, store = {{ write_latency = '20ms', timeout = 1 }} }},
         ]"
    ));
    assert_eq!(overloaded(&outcome), [false, false, false, true, false, true]);
    assert_eq!(cell(&outcome, "write_latency_mean_s", 5).1, Some("grows without limit"));
}

#[test]
fn recovery_waits_for_the_backlog_to_clear() {
    // For 20 s the store serves 50 of 100 reads a second. Then it gains 100 a second on the 1,000.
    let scenario = |duration| {
        run(&format!(
            "{NO_CACHE}\nworkload.duration = {duration}\nworkload.read_rate = 100\nrepeats = 10
             store = {{ read_latency = '10ms', workers = 2 }}
             incident = [{{ kind = 'store-slowdown', at = 60, lasts = 20, factor = 4 }}]"
        ))
    };
    let recovery = numbers(scenario(200).table(), "recovery_s")[0];
    assert!((9.5..12.0).contains(&recovery), "{recovery}");
    assert_eq!(cell(&scenario(85), "recovery_s", 0), (Cell::Empty, Some("never")));
}

#[test]
fn chance_alone_does_not_put_off_a_recovery() {
    for design in [
        "workload.read_rate = 5\nfaults.rate = 0.1\nstrategy.read = 'read-through'",
        "workload.read_rate = 90\nstore = { read_latency.mean = '10ms', workers = 1 }",
        "workload.read_rate = 90\nstore = { read_latency.mean = '10ms', workers = 1, queue = 9 }",
        "workload.read_rate = 3\nstore.read_latency = { median = '10ms', p99 = '200ms' }",
    ] {
        let outcome = run(&format!(
            "{NO_CACHE}\nworkload.duration = 900\n{design}
             incident = [{{ kind = 'store-outage', at = 300, lasts = 10 }}]
             sweep.seed = {{ from = 1, to = 20, step = 1 }}"
        ));
        assert_eq!(numbers(outcome.table(), "recovery_s"), [0.0; 20], "{design}");
    }
}

#[test]
fn an_early_incident_is_compared_with_the_time_before_the_run() {
    let recoveries = |workload: &str, rest: &str| {
        let seeds = "sweep.seed = { from = 1, to = 10, step = 1 }";
        let scenario = format!("workload = {{ kind = 'zipf', {workload} }}\n{seeds}\n{rest}");
        numbers(run(&scenario).table(), "recovery_s")
    };
    let harmless = "incident = [{ kind = 'store-slowdown', at = 0, lasts = 1, factor = 1.01 }]";
    let busy = format!(
        "{harmless}\ncache.capacity = 0\nstore = {{ read_latency.mean = 0.01, workers = 1 }}"
    );
    assert_eq!(recoveries("keys = 9, read_rate = 80, duration = 600", &busy), [0.0; 10]);
    let hot_key = format!("{harmless}\ncache.ttl = 60\nstore.read_latency = 0.2");
    assert_eq!(recoveries("keys = 1, read_rate = 500, duration = 200", &hot_key), [0.0; 10]);
    // With few reads, and latencies that vary widely, the cache takes some 800 s to fill again.
    let restart = "incident = [{ kind = 'cache-restart', at = 0 }]\ncache.ttl = '1h'
        store.read_latency = { median = 0.01, p99 = 0.3 }";
    let found = recoveries("keys = 10_000, read_rate = 20, duration = 3000", restart);
    assert!(found.iter().all(|recovery| (450.0..1100.0).contains(recovery)), "{found:?}");
}

#[test]
fn overload_shows_in_a_few_jobs_and_not_in_a_queue_that_has_levelled_off() {
    let few = format!(
        "{NO_CACHE}\nworkload.read_rate = 0.5\nworkload.duration = 100
        store = {{ read_latency = 10, workers = 1 }}"
    );
    assert_eq!(overloaded(&run(&few)), [true]);
    let level =
        run("workload = { kind = 'zipf', keys = 2000 }\nsweep.workload.duration = [600, 1200]
        cache.ttl = 1\nstrategy.coalesce = true\nstore = { read_latency = 0.02, workers = 2 }");
    assert_eq!(overloaded(&level), [false; 2]);
}

#[test]
fn a_run_without_a_flush_says_so() {
    let outcome = run("strategy = { write = 'write-behind', flush_interval = 60 }
        workload = { kind = 'uniform', keys = 50, write_rate = 1000, duration = 5 }");
    assert!(outcome.notes()[0].contains("before its first write-behind flush"));
}

#[test]
fn the_last_flush_is_in_no_rate_and_no_window() {
    let outcome =
        run("timeline.every = 5\nstrategy = { write = 'write-behind', flush_interval = 10 }
        workload = { kind = 'uniform', keys = 50, write_rate = 1000, duration = 25 }");
    assert_eq!(numbers(outcome.table(), "store_writes"), [150.0]);
    assert_eq!(numbers(outcome.table(), "store_writes_per_s"), [50.0 / 10.0]);
    assert_eq!(numbers(outcome.timeline().unwrap(), "store_writes"), [0.0, 50.0, 0.0, 50.0, 0.0]);
}
