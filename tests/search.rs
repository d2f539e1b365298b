//! Searches whose condition does not simply turn once within the range.

use cachelab::{Outcome, Scenario};

/// Runs it, and holds it to the number of runs that `check` gives.
fn run(text: &str) -> (Outcome, u64) {
    let scenario = Scenario::parse("search.toml", text).unwrap_or_else(|error| panic!("{error}"));
    let outcome = scenario.run().unwrap_or_else(|error| panic!("{error}"));
    let runs = serde_json::to_value(&outcome).unwrap()["runs"].as_u64().unwrap();
    assert!(runs <= scenario.size().unwrap().runs, "{runs} runs for {text}");
    (outcome, runs)
}

fn found(outcome: &Outcome, name: &str) -> f64 {
    let cell = outcome.table().column(name).unwrap().cell(0);
    cell.number().unwrap_or_else(|| panic!("{:?}", outcome.verdicts()))
}

/// One key is read 10 times a second for 1,000 s, so `misses` is about 1,000 / TTL.
fn ttl_search(end: &str, such_that: &str) -> (Outcome, u64) {
    run(&format!(
        "workload = {{ kind = 'loop', keys = 1, reads = 10_000, read_rate = 10, arrivals = 'even' }}
         search = {{ {end} = 'cache.ttl', between = ['1s', '1h'], such_that = '{such_that}' }}
         [table.derived]
         good = 'misses <= 100 and expirations >= 90'
         hump = 'misses * (200 - misses)'"
    ))
}

#[test]
fn a_narrow_window_is_found_from_either_end() {
    for (such_that, window) in [
        ("misses <= 100 and expirations >= 90", [9.9, 11.1]),
        ("good", [9.9, 11.1]),
        ("not (misses > 100 or misses < 91)", [9.9, 11.1]),
        ("0.99 <= hit_ratio < 0.99095", [9.9, 11.1]),
        ("abs(misses - 95.5) < 5", [9.9, 11.1]),
        ("max(misses / 100, 91 / misses) <= 1", [9.9, 11.1]),
        ("misses == 50", [19.9, 20.4]),
        ("hump >= 9990", [9.7, 10.4]),
        ("(misses - 100) * (misses - 100) < 10", [9.7, 10.4]),
    ] {
        for (end, edge) in ["smallest", "largest"].into_iter().zip(window) {
            let ttl = found(&ttl_search(end, such_that).0, "cache.ttl");
            assert!((ttl / edge - 1.0).abs() < 0.012, "the {end} with {such_that} is {ttl}");
        }
    }
}

#[test]
fn a_window_before_a_good_end_is_found() {
    let (outcome, _) = ttl_search("smallest", "good or misses < 5");
    assert!(found(&outcome, "cache.ttl") < 10.1);
}

#[test]
fn the_top_of_a_metric_that_rises_and_falls_is_found() {
    // A tiny cache holds nothing to invalidate, and a large one has nothing to evict.
    let scenario = |rest: &str| {
        format!(
            "workload = {{ kind = 'uniform', keys = 300, reads = 5000, write_ratio = 0.1 }}
             table.derived.churn = 'invalidations * evictions'\n{rest}"
        )
    };
    let (all, _) = run(&scenario("sweep.cache.capacity = { from = 1, to = 300, step = 1 }"));
    let churn: Vec<_> =
        all.table().column("churn").unwrap().cells().flat_map(|it| it.number()).collect();
    let least = 0.93 * churn.iter().copied().fold(0.0, f64::max);
    let (outcome, _) = run(&scenario(&format!(
        "search = {{ smallest = 'cache.capacity', between = [1, 1e6], such_that = 'churn > {least}' }}"
    )));
    let capacity = found(&outcome, "cache.capacity") as usize;
    assert!(churn[capacity - 1] > least && churn[capacity - 2] <= least);
}

#[test]
fn a_condition_that_turns_once_takes_only_a_bisection() {
    for such_that in ["misses <= 100", "hits / reads >= 0.99", "misses <= 100 and hits > 9500"] {
        let (outcome, runs) = ttl_search("smallest", such_that);
        assert_eq!((found(&outcome, "cache.ttl"), runs), (9.921, 12), "{such_that}");
    }
}

#[test]
fn limits_that_exclude_each_other_say_what_each_needs() {
    let (outcome, _) = ttl_search("largest", "reads > 0 and misses <= 50 and good");
    let reason = &outcome.verdicts()[0].failures[0];
    assert!(reason.contains("`misses <= 50` needs cache.ttl of at least 20"), "{reason}");
    assert!(reason.contains("`expirations >= 90` needs cache.ttl of at most 11"), "{reason}");
    assert!(!reason.contains("`reads > 0`") && !outcome.passed());
}

#[test]
fn a_limit_out_of_reach_says_how_near_it_came() {
    let (outcome, _) = ttl_search("smallest", "hump > 10_000");
    let reason = &outcome.verdicts()[0].failures[0];
    assert!(reason.contains("`hump > 10_000` holds at none"), "{reason}");
    assert!(reason.contains("nearest at") && reason.ends_with("hump = 10000"), "{reason}");
}

#[test]
fn a_run_that_cannot_finish_fails_only_its_own_value() {
    // With one worker, the last of these reads would be served long after the clock ends.
    let scenario = |most: u32| {
        format!(
            "workload = {{ kind = 'loop', keys = 1000, reads = 1000 }}
             store.read_latency = '300d'
             [search]\nsmallest = 'store.workers'\nbetween = [1, {most}]
             such_that = 'served_ratio == 1 and store.workers >= 500'"
        )
    };
    let (outcome, _) = run(&scenario(1000));
    assert_eq!(found(&outcome, "store.workers"), 500.0);
    assert!(outcome.notes()[0].contains("could not finish"), "{:?}", outcome.notes());
    assert!(Scenario::parse("search.toml", &scenario(1)).unwrap().run().is_err());
}

#[test]
fn an_answer_that_chance_could_move_has_a_note() {
    let notes = |repeats: u32, such_that: &str| {
        let text = format!(
            "repeats = {repeats}
             workload = {{ kind = 'uniform', keys = 1000, reads = 2000, warmup_reads = 1500 }}
             search = {{ smallest = 'cache.capacity', between = [1, 1000], such_that = '{such_that}' }}"
        );
        run(&text).0.notes().join(" ")
    };
    assert!(notes(3, "hit_ratio > 0.4").contains("too close to call from cache.capacity = "));
    assert_eq!(notes(3, "peak_entries > 400") + &notes(1, "hit_ratio > 0.4"), "");
}
