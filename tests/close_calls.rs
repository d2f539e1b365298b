//! Which expectations are too close to call.

use cachelab::{Scenario, Verdict};

/// `hit_ratio` is near 0.4 in case `a` and 0.401 in case `b`, each ± 0.01 or so.
fn verdict(expect: &str) -> Verdict {
    let text = format!(
        "repeats = 5
         workload = {{ kind = 'uniform', keys = 1000, read_rate = 100, duration = 60, warmup = 20 }}
         case = [{{ name = 'a', cache.capacity = 400 }}, {{ name = 'b', cache.capacity = 401 }}]
         timeline.every = 20
         [table]
         baseline = 'a'
         columns = ['hit_ratio']
         derived = {{ percent = '100 * hit_ratio', good = 'percent > 40', gain = 'hits - baseline.hits' }}
         [[expect]]\n{expect}"
    );
    let outcome = Scenario::parse("close.toml", &text).and_then(|scenario| scenario.run());
    outcome.unwrap_or_else(|error| panic!("{error}")).verdicts()[0].clone()
}

#[test]
fn a_threshold_inside_the_interval_is_a_close_call_however_it_is_written() {
    for that in [
        "hit_ratio > 0.4",
        "hit_ratio < 0.4",
        "1 / (1 - hit_ratio) < 1 / 0.6",
        "hits / reads > 0.4",
        "-ln(sqrt(hit_ratio)) > -ln(sqrt(0.4))",
        "abs(hit_ratio - 0.4) < 0.001",
        "abs(hit_ratio - 0.5) < 0.1",
        "max(hit_ratio, 0.1) > 0.4",
        "0.1 < hit_ratio < 0.4",
        "0.3999 < hit_ratio < 0.4001",
        "not hit_ratio > 0.4",
        "hit_ratio > 0.4 and reads > 0",
        "hit_ratio > 0.4 or reads < 0",
        "hit_ratio > 0.4 or 1 / writes > 0",
        "percent > 40",
        "good",
        "good == true",
        "baseline.hit_ratio > 0.4",
        "baseline.good",
    ] {
        let verdict = verdict(&format!("that = '{that}'"));
        assert!(verdict.is_too_close_to_call() && verdict.close_rows == 2, "{verdict:?}");
        assert_eq!(verdict.close_failures, verdict.failed_rows, "{that}");
    }
}

#[test]
fn what_chance_cannot_change_is_no_close_call() {
    for that in [
        "hit_ratio > 0.3",
        "hit_ratio < 0.3",
        "abs(hit_ratio - 0.4) < 0.1",
        "hit_ratio > 0.4 and reads < 0",
        "hit_ratio > 0.4 or reads > 0",
        "hit_ratio > 0.4 and 1 / writes > 0",
        "served_ratio == 1 and stale_reads == 0",
        "abs(hits + misses - reads) < 0.001",
        "hit_ratio_ci95 < 1",
        "case != \"a\"",
    ] {
        assert_eq!(verdict(&format!("that = '{that}'")).close_rows, 0, "{that}");
    }
}

#[test]
fn a_baseline_is_compared_repeat_by_repeat() {
    // The cases see the same requests, so a gain far smaller than either interval is sure.
    for that in ["hit_ratio >= baseline.hit_ratio", "gain >= 0", "hits / baseline.hits < 1.01"] {
        let verdict = verdict(&format!("that = '{that}'"));
        assert_eq!((verdict.close_rows, verdict.failed_rows), (0, 0), "{verdict:?}");
    }
    let close = verdict("that = 'gain > 4'");
    assert_eq!(close.close_rows, 1);
    assert!(close.close_calls[0].starts_with("row 2") && close.close_calls[0].contains("gain = "));
}

#[test]
fn a_condition_in_a_derived_column_names_the_metric_behind_it() {
    let line = &verdict("that = 'good'").close_calls[0];
    assert!(line.contains("hit_ratio = 0.") && line.contains(" ± 0.0"), "{line}");
}

#[test]
fn windows_have_close_calls_too() {
    let on_timeline =
        |that| verdict(&format!("on = 'timeline'\nwhen = 'time_s > 0'\nthat = '{that}'"));
    let close = on_timeline("good");
    assert_eq!(close.close_rows, 4);
    assert!(close.close_calls[0].contains("time_s = 20"), "{close:?}");
    assert_eq!(on_timeline("hit_ratio > 0.3 and abs(gain) < 10").close_rows, 0);
}

#[test]
fn one_clear_failure_settles_the_verdict() {
    let verdict = verdict("that = 'good and case == \"a\"'");
    assert!(verdict.close_rows == 1 && !verdict.is_too_close_to_call());
}
