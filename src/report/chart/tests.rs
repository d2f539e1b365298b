use super::*;
use crate::report::fixtures::{HEADLINE, numbers, outcome, sweep};

/// Every combination of two swept settings, the first slowest.
fn grid(first: u32, second: u32) -> Table {
    let values = |value: &dyn Fn(u32) -> u32| -> Vec<f64> {
        (0..first * second).map(|row| value(row).into()).collect()
    };
    Table::new(vec![
        numbers("vars.a", Role::Swept, Unit::Plain, &values(&|row| row / second)),
        numbers("vars.b", Role::Swept, Unit::Plain, &values(&|row| row % second)),
        numbers("misses", HEADLINE, Unit::Count, &values(&|row| row)),
    ])
}

fn drawn(outcome: &Outcome) -> String {
    charts(outcome).into_string()
}

#[test]
fn metrics_that_are_flat_or_copies_get_no_chart() {
    let outcome = outcome("ttl", sweep());
    let chosen = metrics::telling(&outcome, &outcome.table, 3);
    assert_eq!(chosen.iter().map(|y| y.name()).collect::<Vec<_>>(), ["hit_ratio", "stale_ratio"]);
}

#[test]
fn a_few_runs_are_bars_and_a_sweep_is_lines_along_its_longest_setting() {
    let bars = drawn(&outcome("ttl", sweep()));
    assert!(bars.contains("delete, cache.ttl = 5m") && bars.contains("whisker"), "{bars}");
    let lines = drawn(&outcome("grid", grid(2, 5)));
    assert!(lines.contains("misses against vars.b") && lines.contains("vars.a = 1"), "{lines}");
}

#[test]
fn a_huge_sweep_stays_small_and_says_what_it_left_out() {
    let markup = drawn(&outcome("grid", grid(100, 1000)));
    assert!(markup.contains("Showing 12 of 100 lines"));
    assert!(markup.len() < 100_000, "{} bytes", markup.len());
}

#[test]
fn a_request_picks_the_axes_and_a_constant_column_is_a_limit() {
    let mut scenario = outcome("grid", grid(3, 5));
    scenario.table.all.push(numbers("budget", Role::Derived, Unit::Plain, &[9.0; 15]));
    let y = vec!["misses".into(), "budget".into()];
    scenario.charts.push(ChartRequest { x: Some("vars.a".into()), y, ..ChartRequest::default() });
    let markup = drawn(&scenario);
    assert_eq!(markup.matches("<figure").count(), 1);
    assert!(markup.contains("misses against vars.a") && markup.contains("budget = 9"), "{markup}");
}

#[test]
fn a_long_timeline_keeps_its_spike_and_shades_its_incident() {
    let times: Vec<f64> = (0..100_000).map(f64::from).collect();
    let mut loads = vec![0.0; times.len()];
    loads[50_001] = 400.0;
    let mut scenario = outcome("spike", Table::default());
    scenario.incidents.push(Shading {
        label: "cache-restart".into(),
        is_warmup: false,
        seconds: 25e3..50e3,
    });
    scenario.timeline = Some(Table::new(vec![
        numbers("time_s", Role::Window, Unit::Seconds, &times),
        numbers("store_reads", HEADLINE, Unit::Count, &loads),
    ]));
    let markup = drawn(&scenario);
    assert!(markup.contains("H500V0") && markup.len() < 10_000, "{markup}");
    assert!(markup.contains(r#"<rect x="25.00%" width="25.00%""#), "{markup}");
}

#[test]
fn awkward_values_never_reach_the_drawing_as_nan() {
    for values in
        [[f64::NAN; 3], [0.0; 3], [-5.0; 3], [1e308, -1e308, f64::NAN], [1e-300, 0.0, 1.0]]
    {
        for (x, y) in [([1.0, 2.0, 3.0], values), (values, [1.0, 2.0, 3.0])] {
            let markup = drawn(&outcome(
                "odd",
                Table::new(vec![
                    numbers("vars.x", Role::Swept, Unit::Plain, &x),
                    numbers("y", Role::Derived, Unit::Plain, &y),
                ]),
            ));
            assert!(!markup.contains("NaN") && !markup.contains("inf"), "{x:?} {y:?}: {markup}");
        }
    }
}

#[test]
fn a_walk_through_is_a_strip_that_marks_stale_reads() {
    let text = "strategy.write = 'ignore'
        step = [{ read = 'a' }, { at = '50ms', write = 'a', value = 2 }, { at = 30, read = 'a' }]
        store.data.a = 1";
    let markup = drawn(&crate::Scenario::parse("steps.toml", text).unwrap().run().unwrap());
    let tiles = ["0</time><div><strong>miss", "50ms</time><div><strong>write", "stale hit"];
    assert!(tiles.iter().all(|tile| markup.contains(tile)), "{markup}");
}
