//! The library as another program uses it. These tests need none of the Cargo features.

use std::io::Write;
use std::ops::ControlFlow;

use cachelab::{Cell, CsvDialect, Loader, Outcome, Scenario, Unit};
use serde_json::json;

const LOOP: &str = "[workload]\nkind = 'loop'\nkeys = 100\nreads = 1000\n";

fn numbers(outcome: &Outcome, name: &str) -> Vec<f64> {
    outcome.table().column(name).unwrap().cells().filter_map(|cell| cell.number()).collect()
}

fn run(text: &str) -> Outcome {
    Scenario::parse("test.toml", text).unwrap().run().unwrap()
}

#[test]
fn an_override_beats_the_text() {
    let text = format!("{LOOP}[cache]\ncapacity = 99");
    let scenario = Loader::new().set("cache.capacity=100").parse("test.toml", &text).unwrap();
    assert_eq!(numbers(&run(&text), "hits"), [0.0]);
    assert_eq!(numbers(&scenario.run().unwrap(), "hits"), [900.0]);
}

#[test]
fn a_trace_in_memory_is_read_as_a_file_of_its_name_would_be() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packed.write_all(b"time,key,op\n0,a,get\n1,a,get\n2,a,set\n3,a,get\n").unwrap();
    let loader = Loader::new().trace("log.csv.gz", packed.finish().unwrap());
    let text =
        "workload = { kind = 'trace', path = 'log.csv.gz' }\nsweep.'cache.ttl' = ['500ms', '1m']";
    let outcome = loader.parse("test.toml", text).unwrap().run().unwrap();
    assert_eq!(numbers(&outcome, "hits"), [0.0, 1.0]);
    assert_eq!(numbers(&outcome, "writes"), [1.0, 1.0]);
}

#[test]
fn a_loader_can_be_held_to_the_traces_that_it_was_given() {
    let loader = Loader::new().trace("keys.txt", "a\na\n").only_supplied_traces();
    let parse =
        |path| loader.parse("test.toml", &format!("[workload]\nkind = 'trace'\npath = '{path}'"));
    assert_eq!(numbers(&parse("./keys.txt").unwrap().run().unwrap(), "hits"), [1.0]);
    assert_eq!(parse("key.txt").unwrap_err().advice(), Some("did you mean `keys.txt`?"));
    let on_disk = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/traces/shop.csv");
    assert!(parse(on_disk).unwrap_err().message().contains("none is read from disk"));
}

#[test]
fn the_size_is_known_without_running() {
    let text = "workload = { kind = 'loop', keys = 9, reads = 1e12 }\nrepeats = 3";
    let size = Scenario::parse("test.toml", text).unwrap().size().unwrap();
    assert_eq!((size.runs, size.requests), (3, 3_000_000_000_000));
}

#[test]
fn a_run_can_be_wrapped_in_catch_unwind() {
    let scenario = Scenario::parse("test.toml", LOOP).unwrap();
    let outcome = std::panic::catch_unwind(|| scenario.run()).unwrap().unwrap();
    assert_eq!(numbers(&outcome, "hits"), [900.0]);
}

#[test]
fn notes_tell_what_a_reader_set_aside() {
    let line = |method| {
        format!("10.0.0.1 - - [01/Mar/2024:10:00:00 +0000] \"{method} /a HTTP/1.1\" 200 512\n")
    };
    let loader = Loader::new().trace("access.log", ["GET", "OPTIONS", "GET"].map(line).concat());
    let text = "workload = { kind = 'trace', path = 'access.log', format = 'access-log' }";
    let outcome = loader.parse("test.toml", text).unwrap().run().unwrap();
    assert_eq!(numbers(&outcome, "reads"), [2.0]);
    assert_eq!(outcome.notes(), ["Set aside 1 line: other methods, such as OPTIONS."]);
}

#[test]
fn a_verdict_has_its_claim_its_place_and_the_rows_that_failed() {
    let outcome =
        run(&format!("{LOOP}[sweep]\n'cache.capacity' = [99, 100]\n[[expect]]\nthat = 'hits > 0'"));
    let [verdict] = outcome.verdicts() else { panic!("{:?}", outcome.verdicts()) };
    assert_eq!((verdict.claim.as_str(), verdict.position.line), ("hits > 0", 8));
    assert_eq!((verdict.checked_rows, verdict.failed_rows), (2, 1));
    assert!(verdict.failures[0].contains("cache.capacity = 99"), "{:?}", verdict.failures);
    assert!(!outcome.passed());
}

#[test]
fn each_column_has_its_unit() {
    let outcome = run(&format!("{LOOP}read_rate = 10\n[sweep]\n'cache.ttl' = ['1m']"));
    let unit = |name| outcome.table().column(name).unwrap().unit();
    assert_eq!(
        ["cache.ttl", "reads", "hit_ratio", "store_reads_per_s"].map(unit),
        [Unit::Seconds, Unit::Count, Unit::Share, Unit::PerSecond]
    );
    assert_eq!(outcome.table().column("cache.ttl").unwrap().cell(0), Cell::Number(60.0));
}

#[test]
fn an_error_has_its_position_in_characters() {
    let text = format!("case = [{{ name = 'ş', cache.capacty = 5 }}]\n{LOOP}");
    let error = Scenario::parse("test.toml", &text).unwrap_err();
    let position = error.position().unwrap();
    assert_eq!((position.to_string().as_str(), position.columns), ("test.toml:1:29", 29..36));
    assert_eq!(error.advice(), Some("did you mean `cache.capacity`?"));
}

#[test]
fn an_error_in_an_override_tells_which_one() {
    let error =
        Loader::new().set("seed=3").set("cache.ttl=5x").parse("test.toml", LOOP).unwrap_err();
    assert_eq!(error.position().unwrap().to_string(), "command line:2:11");
}

#[test]
fn an_error_in_a_trace_has_its_place_however_long_the_line() {
    let loader =
        Loader::new().trace("log.csv", format!("key,time\na,0\nb,1\n{},soon", "c".repeat(5000)));
    let scenario = loader.parse("test.toml", "workload = { kind = 'trace', path = 'log.csv' }");
    let error = scenario.and_then(|scenario| scenario.run()).unwrap_err();
    assert_eq!(error.position().unwrap().to_string(), "log.csv:4:5002");
}

#[test]
fn results_come_as_csv_html_and_json() {
    let rest = "[[case]]\nname = '<b>'\n[table]\ncolumns = ['case', 'hit_ratio']";
    let outcome = run(&format!("{LOOP}{rest}"));
    let csv = |dialect| String::from_utf8(outcome.table().to_csv(dialect)).unwrap();
    assert_eq!(csv(CsvDialect::DecimalPoint), "case,hit_ratio\r\n<b>,0.9000\r\n");
    assert_eq!(csv(CsvDialect::DecimalComma), "case;hit_ratio\r\n<b>;0,9000\r\n");

    let html = String::from_utf8(outcome.to_html()).unwrap();
    assert!(html.starts_with("<!DOCTYPE html>") && html.contains("&lt;b&gt;"));

    let column = &serde_json::to_value(&outcome).unwrap()["table"][1];
    assert_eq!(
        [&column["name"], &column["unit"], &column["cells"]],
        [&json!("hit_ratio"), &json!("share"), &json!([0.9])]
    );
}

#[test]
fn progress_rises_to_one_and_changes_no_result() {
    let text = "workload = { kind = 'zipf', keys = 1000, reads = 1e6 }\nsweep.seed = [1, 2]";
    let mut shares = Vec::new();
    let watched = Scenario::parse("test.toml", text).unwrap().run_with_progress(|share| {
        shares.push(share);
        ControlFlow::Continue(())
    });
    assert_eq!(numbers(&watched.unwrap(), "hits"), numbers(&run(text), "hits"));
    assert!(shares.is_sorted() && shares.last() == Some(&1.0), "{shares:?}");
    assert!(shares.iter().any(|share| (0.25..0.75).contains(share)), "{shares:?}");
}

#[test]
fn a_cancelled_run_makes_no_more_calls() {
    let text = "workload = { kind = 'zipf', keys = 1000, reads = 1e12 }\nsweep.seed = [1, 2, 3]";
    let mut calls = 0;
    let stopped = Scenario::parse("test.toml", text).unwrap().run_with_progress(|_| {
        calls += 1;
        if calls < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert!(stopped.unwrap_err().is_cancelled());
    assert_eq!(calls, 3);
}

#[test]
fn optimal_can_be_cancelled_while_it_reads_ahead() {
    // Reading ahead to the last line would end in another error.
    let loader = Loader::new().trace("log.csv", format!("key\n{}\"", "a\n".repeat(100_000)));
    let text = "workload = { kind = 'trace', path = 'log.csv' }\n\
                cache = { capacity = 5, eviction = 'optimal' }";
    let scenario = loader.parse("test.toml", text).unwrap();
    assert!(!scenario.run().unwrap_err().is_cancelled());
    assert!(scenario.run_with_progress(|_| ControlFlow::Break(())).unwrap_err().is_cancelled());
}
