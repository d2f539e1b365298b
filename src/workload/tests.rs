use std::collections::HashSet;

use super::trace::testing::{config, holding};
use super::trace::{ColumnRef, Format, TraceConfig};
use super::*;
use crate::random::{Seed, Spread};

fn replaying(format: Format, text: &str) -> Workload {
    let origin = Origin::Trace(holding(&config(format), text));
    Workload { origin, length: None, value_size: None, seed: Seed::default() }
}

fn generating(popularity: Popularity, arrivals: Arrivals, write_ratio: f64) -> Workload {
    let config = GeneratedConfig {
        popularity,
        keys: 100,
        arrivals,
        read_rate: 1024.0,
        write_rate: 1024.0 * write_ratio,
        write_ratio,
        uniform_writes: false,
        write_overlap: 1.0,
        spikes: Vec::new(),
    };
    let (origin, length) = (Origin::Generated(config), Some(Length::Reads(5000)));
    Workload { origin, length, value_size: None, seed: Seed::default() }
}

fn with_trace(mut workload: Workload, change: impl FnOnce(&mut TraceConfig)) -> Workload {
    let Origin::Trace(config) = &mut workload.origin else { panic!("it is generated") };
    change(config);
    workload
}

fn requests(workload: &Workload) -> Vec<Request> {
    let mut all = Vec::new();
    let keep = |batch: &[Request]| {
        all.extend_from_slice(batch);
        Ok(())
    };
    workload.for_each_batch(keep).unwrap();
    all
}

fn sizes(workload: &Workload) -> Vec<u32> {
    requests(workload).iter().map(|request| request.size).collect()
}

#[test]
fn a_missing_size_is_the_latest_of_its_key_or_else_the_mean() {
    let rows = [("a", "10"), ("b", "-"), ("c", "30"), ("c", "-"), ("d", "-")];
    let table = rows.map(|(key, size)| format!("{key},{size}\n")).concat();
    assert_eq!(sizes(&replaying(Format::Csv, &format!("key,size\n{table}"))), [10, 10, 30, 30, 20]);
    let line = |(key, size)| format!("::1 - - [1/Oct/2024:13:55:36] \"GET /{key}\" 200 {size}\n");
    let log = replaying(Format::AccessLog, &rows.map(line).concat());
    assert_eq!(sizes(&log), [10, 10, 30, 30, 20]);
    assert_eq!(sizes(&Workload { value_size: Some(Spread::Fixed(7.0)), ..log }), [10, 7, 30, 7, 7]);
}

#[test]
fn a_paced_trace_and_even_arrivals_round_alike() {
    let times = |workload| Vec::from_iter(requests(&workload).iter().map(|request| request.time));
    // At this rate every other read falls halfway between two nanoseconds.
    let paced = with_trace(replaying(Format::Keys, &"a\n".repeat(5000)), |trace| {
        trace.read_rate = Some(1024.0)
    });
    assert_eq!(times(paced), times(generating(Popularity::Loop, Arrivals::Even, 0.0)));
}

#[test]
fn workloads_share_an_identity_only_if_they_give_the_same_requests() {
    let count =
        |all: &[&Workload]| HashSet::<_>::from_iter(all.iter().map(|it| it.identity())).len();
    let reseeded = |workload: &Workload| Workload {
        seed: Seed { value: 9, ..Seed::default() },
        ..workload.clone()
    };
    let trace = replaying(Format::Keys, "a");
    let loose = with_trace(trace.clone(), |trace| trace.exact_times = false);
    assert_eq!(count(&[&trace, &loose, &reseeded(&trace)]), 1);
    assert_eq!(count(&[&trace, &replaying(Format::Keys, "b")]), 2);
    let sized = Workload { value_size: Some(Spread::log_normal(5.0, 9.0)), ..trace };
    assert_eq!(count(&[&sized, &reseeded(&sized)]), 2);
    let zipf = |skew| generating(Popularity::Zipf { skew }, Arrivals::Even, 0.0);
    assert_eq!(count(&[&zipf(0.0), &zipf(-0.0), &zipf(1.0), &reseeded(&zipf(1.0))]), 3);
}

#[test]
fn a_setting_that_does_not_apply_to_a_trace_has_no_effect() {
    for (format, text) in [
        (Format::Keys, "a\nb\n"),
        (Format::OracleGeneral, &"\0".repeat(48)),
        (Format::RedisMonitor, "1.5 [0 lua] \"GET\" \"a\"\n2.0 [0 lua] \"SET\" \"a\" \"b\"\n"),
        (Format::AccessLog, "::1 - - [1/Oct/2024:13:55:36] \"GET /\" 200 5\n"),
    ] {
        let plain = replaying(format, text);
        let burdened = with_trace(plain.clone(), |trace| {
            trace.columns.key = Some(ColumnRef::Number(2));
            trace.header = false;
            trace.ops.write = Some(vec!["get".into()]);
            trace.time_unit = (format != Format::OracleGeneral).then_some(1);
            trace.read_rate = (format != Format::Keys).then_some(1.0);
        });
        assert_eq!(requests(&burdened), requests(&plain), "{format:?}");
    }
    let sized = replaying(Format::Csv, "key,size\na,0\nb,5\n");
    assert_eq!(sizes(&Workload { value_size: Some(Spread::Fixed(7.0)), ..sized }), [0, 5]);
}

#[test]
fn writes_leave_the_reads_as_they_are() {
    let reads = |workload: &Workload| {
        Vec::from_iter(requests(workload).into_iter().filter(|it| it.op == Op::Read))
    };
    for popularity in [
        Popularity::Zipf { skew: 0.9 },
        Popularity::Uniform,
        Popularity::Loop,
        Popularity::ActiveSet { reads_per_key: 3 },
    ] {
        for arrivals in [Arrivals::Poisson, Arrivals::Even] {
            let alone = reads(&generating(popularity, arrivals, 0.0));
            for writes in [(false, 1.0), (true, 1.0), (false, 0.5)] {
                let mut mixed = generating(popularity, arrivals, 0.7);
                let Origin::Generated(config) = &mut mixed.origin else { unreachable!() };
                (config.uniform_writes, config.write_overlap) = writes;
                assert!(reads(&mixed) == alone, "{popularity:?}, {arrivals:?}, {writes:?}");
            }
        }
    }
}
