//! Cases that real caches and simulators have got wrong.

use cachelab::Scenario;

use crate::{numbers, replay, run, texts};

fn refusal(scenario: &str) -> String {
    Scenario::parse("refused.toml", scenario).expect_err("it is refused").to_string()
}

#[test]
fn a_late_fill_leaves_a_stale_entry_unless_there_are_leases() {
    for (leases, value, stale) in [(false, "old", "true"), (true, "new", "false")] {
        let outcome = run(&format!(
            "strategy.leases = {leases}
             store = {{ read_latency = '100ms', data.key = 'old' }}
             step = [
                 {{ at = 0, read = 'key' }},
                 {{ at = '50ms', write = 'key', value = 'new' }},
                 {{ at = '300ms', read = 'key' }},
             ]"
        ));
        assert_eq!(texts(outcome.table(), "value"), ["old", "new", value]);
        assert_eq!(texts(outcome.table(), "stale"), ["false", "", stale]);
    }
}

#[test]
fn an_entry_is_expired_at_exactly_its_ttl() {
    let outcome = run("cache.ttl = '60s'
        store.data.key = 'text'
        step = [{ read = 'key' }, { at = 59.999, read = 'key' }, { at = 60, read = 'key' }]");
    assert_eq!(texts(outcome.table(), "outcome"), ["miss", "hit", "expired"]);
}

#[test]
fn a_large_value_evicts_as_many_as_it_must() {
    let small: String = (0..10).map(|key| format!("{key},1\n")).collect();
    let outcome = replay(
        "sizes.csv",
        &format!("key,size\n{small}large,5\n"),
        "workload = { kind = 'trace', path = 'sizes.csv' }
         cache.capacity_bytes = 10",
    );
    assert_eq!(numbers(outcome.table(), "evictions"), [5.0]);
    assert_eq!(numbers(outcome.table(), "peak_bytes"), [10.0]);
}

#[test]
fn two_writes_in_one_flush_interval_make_one_store_write_of_the_later_value() {
    let outcome = run("strategy.write = 'write-behind'
        table.columns = ['value', 'layer', 'store_writes']
        step = [
            { at = 0.1, write = 'key', value = 'earlier' },
            { at = 0.2, write = 'key', value = 'later' },
            { at = 5, read = 'key', fault = true },
        ]");
    assert_eq!(texts(outcome.table(), "layer")[2], "store");
    assert_eq!(texts(outcome.table(), "value")[2], "later");
    assert_eq!(numbers(outcome.table(), "store_writes")[2], 1.0);
}

#[test]
fn zipf_takes_a_single_key() {
    let outcome = run("workload = { kind = 'zipf', keys = 1, reads = 1000, start = 'cold' }
        sweep.workload.skew = [0, 1, 1.5]");
    assert_eq!(numbers(outcome.table(), "hits"), [999.0; 3]);
}

#[test]
fn zipf_refuses_a_negative_or_undefined_skew() {
    for skew in ["-0.5", "nan"] {
        let workload = format!("[workload]\nkind = 'zipf'\nkeys = 9\nreads = 9\nskew = {skew}");
        let message = refusal(&workload);
        assert!(message.contains("refused.toml:5:8"), "{message}");
    }
}

#[test]
fn the_warm_up_fills_the_cache_and_is_not_counted() {
    let outcome = replay(
        "keys.txt",
        "A\nB\nA\nB\n",
        "workload = { kind = 'trace', path = 'keys.txt', warmup_reads = 2 }",
    );
    assert_eq!(numbers(outcome.table(), "reads"), [2.0]);
    assert_eq!(numbers(outcome.table(), "hit_ratio"), [1.0]);
}

#[test]
fn five_capital_m_is_not_five_months() {
    let message = refusal("cache.ttl = '5M'\nworkload = { kind = 'loop', keys = 9, reads = 9 }");
    assert!(message.contains("refused.toml:1:13"), "{message}");
}

#[test]
fn the_duration_under_even_arrivals_is_the_one_that_was_asked_for() {
    // Reads come at 0, 50, 100 and 150 s.
    for (stretch, seconds) in [
        ("duration = 90", 90.0),
        ("duration = 160, warmup = 70", 90.0),
        ("duration = 160, warmup_reads = 1", 110.0),
        ("reads = 4, warmup = 70", 130.0),
        ("reads = 4, warmup_reads = 1", 150.0),
    ] {
        for kind in ["'loop', keys = 9, arrivals = 'even'", "'trace', path = 'a.txt'"] {
            let text = format!("workload = {{ kind = {kind}, read_rate = 0.02, {stretch} }}");
            let outcome = replay("a.txt", &"a\n".repeat(9), &text);
            assert_eq!(numbers(outcome.table(), "duration_s"), [seconds], "{text}");
        }
    }
}

#[test]
fn a_layer_has_the_same_hits_on_the_timeline_by_either_spelling() {
    let outcome = run("repeats = 2
        workload = { kind = 'zipf', keys = 1000, duration = 3 }
        timeline.every = 1
        layer = [{ name = 'in-process', capacity = 10 }]
        expect = [{ on = 'timeline', that = 'in_process_hits > 0 and in_process_hits_ci95 > 0' }]");
    assert!(outcome.passed());
    for name in ["in-process_hits", "in-process_hits_ci95"] {
        let timeline = outcome.timeline().unwrap();
        assert_eq!(numbers(timeline, name), numbers(timeline, &name.replace('-', "_")));
    }
}

#[test]
fn layers_whose_columns_would_share_a_name_are_refused() {
    for layers in [
        "layer = [{ name = 'a-b' }, { name = 'a_b' }]",
        "layer = [{ name = 'a b' }, { name = 'a-b' }]",
        "case = [{ name = 'x', layer = [{ name = 'a-b' }] }, { name = 'y', layer = [{ name = 'a_b' }] }]",
    ] {
        let error =
            refusal(&format!("workload = {{ kind = 'loop', keys = 9, reads = 9 }}\n{layers}"));
        assert!(
            error.contains("both be the column `a_b_hits`") && error.contains("toml:2:"),
            "{error}"
        );
    }
}

#[test]
#[ignore = "takes over a gigabyte"]
fn millions_of_dirty_keys_are_no_overload() {
    for latency in [0, 1] {
        let outcome = run(&format!(
            "workload = {{ kind = 'uniform', keys = 1e12, duration = 45, read_rate = 0, write_rate = 1e5 }}
             cache.capacity = 10
             store.write_latency = {latency}
             strategy = {{ write = 'write-behind', flush_interval = 43 }}"
        ));
        let (writes, flushed) =
            (numbers(outcome.table(), "writes"), numbers(outcome.table(), "store_writes"));
        assert!(writes[0] > 4.4e6 && writes[0] - flushed[0] < 100.0, "{writes:?} {flushed:?}");
    }
}
