use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::de::DeserializeOwned;

use super::Scenario;
use super::document::Document;
use super::grid::{Grid, Point};
use super::settings::{List, Lookup, all_settings, is_repeated, words};
use super::syntax::Source;
use crate::metrics::{METRICS, MetricGroup};
use crate::table::StepColumn;

/// Every value of a choice.
pub fn variants<T: DeserializeOwned>() -> Vec<T> {
    words::<T>().iter().map(|&word| serde_json::from_value(word.into()).unwrap()).collect()
}

fn settings_tables() -> String {
    let mut text = String::new();
    let mut section = None;
    for setting in all_settings() {
        if section.replace(setting.section()) != Some(setting.section()) {
            let heading = match setting.section() {
                "" => "Top level".to_owned(),
                name if is_repeated(name) => {
                    format!("`[[{name}]]`")
                }
                name => format!("`[{name}]`"),
            };
            text += &format!(
                "\n### {heading}\n\n| setting | default | meaning | takes |\n|---|---|---|---|\n"
            );
        }
        let default = setting
            .default
            .as_ref()
            .map(|(default, _)| format!("`{}`", default.replace('\'', "\"")))
            .unwrap_or_default();
        text += &format!(
            "| `{}` | {default} | {} | {} |\n",
            setting.name(),
            setting.meaning,
            setting.kind.describe()
        );
    }
    text
}

fn metrics_table() -> String {
    let rows = METRICS.iter().map(|metric| {
        let when = match metric.group {
            MetricGroup::Core => "always",
            MetricGroup::Writes => "with writes",
            MetricGroup::Sizes => "with sizes",
            MetricGroup::Latency => "with latency",
            MetricGroup::Overlap => {
                "with latency, workers, a timeout, `coalesce` or a store outage"
            }
            MetricGroup::Overload => "with workers or a timeout",
            MetricGroup::WriteBehind => "with `write-behind`",
            MetricGroup::Incidents => "with incidents",
            MetricGroup::Layers => "with layers, after each `NAME_hits`",
            MetricGroup::MissCauses => "on request",
        };
        format!("| `{}` | {} | {when} |\n", metric.name, metric.meaning)
    });
    format!("\n| metric | meaning | shown |\n|---|---|---|\n{}", rows.collect::<String>())
}

fn steps_table() -> String {
    let rows = StepColumn::ALL.map(|(_, name, _, meaning)| format!("| `{name}` | {meaning} |\n"));
    format!("\n| column | meaning |\n|---|---|\n{}", rows.concat())
}

/// Run with `UPDATE_DOCS=1` to rewrite the tables.
#[test]
fn the_reference_has_every_setting_and_metric() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference.md");
    let page = fs::read_to_string(path).unwrap();
    let mut expected = page.clone();
    for (name, table) in
        [("settings", settings_tables()), ("metrics", metrics_table()), ("steps", steps_table())]
    {
        let marker = format!("<!-- generated: {name} -->\n");
        let start = expected.find(&marker).unwrap() + marker.len();
        let end = start + expected[start..].find("\n<!-- end -->").unwrap();
        expected.replace_range(start..end, &table);
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, &expected).unwrap();
    }
    assert!(page == expected, "docs/reference.md is out of date: run this test with UPDATE_DOCS=1");
}

#[test]
fn an_item_may_refine_any_setting_and_inherit_the_rest() {
    let text = "cache.capacity = 10\nstore.workers = 1\n\
                [[trial]]\ncache.capacity = 20\n[[trial]]\n[[trial]]\ncache.capacity_bytes = 900\n\
                [sweep]\n'trial.2.store.workers' = [2, 3]";
    let document = Document::parse(&Source::new("lists.toml".as_ref(), text).unwrap()).unwrap();
    let grid = Grid::read(&document, &["trial.1.store.workers=4".to_owned()]).unwrap();
    let values = grid.with_settings(Point { row: 1, searched: None }, |row| {
        let scopes = [row.top()].into_iter().chain(row.items(List::Trials));
        Ok(scopes.map(|scope| (scope.capacity(), scope.workers())).collect::<Vec<_>>())
    });
    // The third item's capacity in bytes takes the place of the one in entries.
    let expected = [(Some(10), Some(1)), (Some(20), Some(4)), (Some(10), Some(3)), (None, Some(1))];
    assert_eq!(values.unwrap(), expected);
}

/// Any setting with any value, in the file itself, in a sweep or in a case.
fn lines() -> impl Strategy<Value = String> {
    let values = [
        "0",
        "1",
        "-1",
        "2.5",
        "1e30",
        "nan",
        "inf",
        "true",
        "'5s'",
        "'1ns'",
        "'49y'",
        "'9 MB'",
        "'10%'",
        "'none'",
        "'x'",
        "'x / 0'",
        "'ş'",
        "''",
        "[]",
        "[1, 2]",
        "{}",
        "{ mean = 1 }",
        "{ median = 2, p99 = 1 }",
        "'trace'",
        "'optimal'",
        "'write-behind'",
        "'even'",
        "'cache-restart'",
        "'cache.ttl'",
        "'reads > 0'",
        "2020-01-01",
    ];
    let setting = (
        prop::sample::select(
            all_settings().map(|it| (it.section(), it.name(), it.path)).collect::<Vec<_>>(),
        ),
        prop::sample::select(values.to_vec()),
    );
    (setting, 0..4).prop_map(|(((section, name, path), value), place)| match (place, section) {
        (_, list @ ("incident" | "layer" | "expect" | "chart" | "step")) => {
            format!("{list} = [{{ {name} = {value} }}]")
        }
        (0, _) => format!("sweep.'{path}' = [{value}]"),
        (1, _) => format!("case = [{{ name = 'a', {path} = {value} }}]"),
        _ => format!("{path} = {value}"),
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), cases: 4000, ..Default::default() })]

    #[test]
    fn any_settings_run_or_are_refused_with_a_place(lines in prop::collection::vec(lines(), 1..4)) {
        let base = "vars.x = 3\nworkload.kind = 'zipf'\nworkload.keys = 9\nworkload.reads = 30";
        match Scenario::parse("any.toml", &format!("{base}\n{}", lines.join("\n"))) {
            Ok(scenario) => match scenario.run() {
                Ok(outcome) => prop_assert!(outcome.table().row_count() > 0),
                Err(error) => prop_assert!(error.to_string().contains("any.toml"), "{}", error),
            },
            Err(error) => prop_assert!(error.to_string().contains("--> any.toml:"), "{}", error),
        }
    }
}
