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
fn the_last_flush_is_in_no_rate_and_no_window() {
    let outcome =
        run("timeline.every = 5\nstrategy = { write = 'write-behind', flush_interval = 10 }
        workload = { kind = 'uniform', keys = 50, write_rate = 1000, duration = 25 }");
    assert_eq!(numbers(outcome.table(), "store_writes"), [150.0]);
    assert_eq!(numbers(outcome.table(), "store_writes_per_s"), [100.0 / 25.0]);
    assert_eq!(numbers(outcome.timeline().unwrap(), "store_writes"), [0.0, 50.0, 0.0, 50.0, 0.0]);
}
