//! `[workload]` blocks to paste into a scenario.

use super::findings::{Findings, rounded};
use crate::time::{Nanos, SECOND};
use crate::wording::{printable, word};
use crate::workload::trace::{ColumnRef, TraceConfig};

/// Above a skew of 1 the unseen keys hardly matter, and their fitted number is mostly chance.
const ENOUGH_KEYS: u64 = 100_000_000;

pub fn trace(config: &TraceConfig) -> String {
    let columns = config.columns.by_role().map(|(role, column)| {
        let value = column.map(|column| match column {
            ColumnRef::Name(name) => string(name),
            ColumnRef::Number(number) => number.to_string(),
        });
        (role, value)
    });
    let ops = &config.ops;
    let ops = [("read", &ops.read), ("write", &ops.write), ("delete", &ops.delete)];
    let ops = ops.map(|(op, words)| (op, words.as_deref().map(list)));
    block([
        ("kind", Some(string("trace"))),
        ("path", Some(string(&config.path.to_string_lossy()))),
        ("format", Some(string(&word(config.format)))),
        ("columns", inline_table(columns)),
        ("header", (!config.header).then(|| false.to_string())),
        ("time_unit", config.time_unit.map(unit)),
        ("ops", inline_table(ops)),
        ("read_rate", config.read_rate.map(number)),
        ("refill_window", (config.refill_window != SECOND).then(|| duration(config.refill_window))),
    ])
}

pub fn zipf(findings: &Findings) -> Option<String> {
    let (fit, totals) = (findings.zipf?, &findings.totals);
    let keys =
        if fit.skew > 1.0 { fit.keys.min(ENOUGH_KEYS.max(findings.keys_read)) } else { fit.keys };
    let write_ratio = totals.writes as f64 / totals.reads as f64;
    let mean_size = (totals.sized > 0).then(|| totals.bytes.div_ceil(totals.sized.into()));
    Some(block([
        ("kind", Some(string("zipf"))),
        ("keys", Some(keys.to_string())),
        ("skew", Some(format!("{:.2}", fit.skew))),
        ("reads", Some(totals.reads.to_string())),
        ("read_rate", findings.rate(totals.reads).map(rounded).map(number)),
        ("write_ratio", (totals.writes > 0).then(|| number(rounded(write_ratio)))),
        ("value_size", mean_size.map(|bytes| string(&format!("{bytes}B")))),
    ]))
}

fn block<const COUNT: usize>(settings: [(&str, Option<String>); COUNT]) -> String {
    format!("[workload]\n{}\n", assignments(settings).join("\n"))
}

fn inline_table<const COUNT: usize>(settings: [(&str, Option<String>); COUNT]) -> Option<String> {
    let given = assignments(settings);
    (!given.is_empty()).then(|| format!("{{ {} }}", given.join(", ")))
}

fn assignments<const COUNT: usize>(settings: [(&str, Option<String>); COUNT]) -> Vec<String> {
    settings.into_iter().filter_map(|(name, value)| Some(format!("{name} = {}", value?))).collect()
}

fn list(words: &[String]) -> String {
    format!("[{}]", words.iter().map(|word| string(word)).collect::<Vec<_>>().join(", "))
}

/// JSON's escapes are TOML's too. What else a terminal must not get is escaped in the same way.
fn string(text: &str) -> String {
    let escaped = |letter: char| match letter.to_string() {
        plain if printable(&plain) == plain => plain,
        _ => format!("\\u{:04X}", u32::from(letter)),
    };
    serde_json::Value::from(text).to_string().chars().map(escaped).collect()
}

fn number(value: f64) -> String {
    if value < 1e15 { value.to_string() } else { format!("{value:e}") }
}

/// `"ms"` rather than `"1ms"`.
fn unit(nanos: Nanos) -> String {
    match count_and_unit(nanos) {
        (1, unit) => string(unit),
        _ => duration(nanos),
    }
}

fn duration(nanos: Nanos) -> String {
    let (count, unit) = count_and_unit(nanos);
    string(&format!("{count}{unit}"))
}

fn count_and_unit(nanos: Nanos) -> (u64, &'static str) {
    let units = [(SECOND, "s"), (1_000_000, "ms"), (1_000, "us")];
    let fitting = units.into_iter().find(|&(length, _)| nanos.is_multiple_of(length));
    fitting.map_or((nanos, "ns"), |(length, unit)| (nanos / length, unit))
}
