use std::collections::{BTreeMap, HashMap};

use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, Zipf};
use rand_pcg::Pcg64;

use super::reuse::Reuse;
use super::zipf_fit::ZipfFit;
use super::*;
use crate::Scenario;
use crate::workload::trace::testing::{config, holding, seeded};
use crate::workload::trace::{ColumnRef, Format, Stored};
use crate::workload::{Op, Request};

fn inspected(text: &str, change: impl FnOnce(&mut TraceConfig)) -> Inspection {
    let mut config = holding(&config(Format::Csv), text);
    change(&mut config);
    inspect(&config).unwrap()
}

fn fact<'a>(inspection: &'a Inspection, label: &str) -> &'a str {
    &inspection.facts.iter().find(|fact| fact.0 == label).expect(label).1
}

fn numbers(table: &Table, name: &str) -> Vec<f64> {
    table.column(name).unwrap().cells().map(|cell| cell.number().unwrap()).collect()
}

/// The reads at each depth of a plain LRU stack.
fn naive_distances(requests: &[Request]) -> Vec<u64> {
    let (mut stack, mut counts) = (Vec::new(), vec![0; requests.len()]);
    for request in requests.iter().filter(|request| request.op == Op::Read) {
        if let Some(depth) = stack.iter().rev().position(|&key| key == request.key) {
            counts[depth] += 1;
            stack.remove(stack.len() - 1 - depth);
        }
        stack.push(request.key);
    }
    counts
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..seeded() })]

    /// Long enough for the table to grow and the slots to be compacted several times.
    #[test]
    fn distances_are_those_of_a_plain_lru_stack(seed: u64, keys in 1..2500u64, batch in 1..900usize) {
        let mut random = Pcg64::seed_from_u64(seed);
        let request = |_| Request {
            key: random.random_range(0..keys).min(random.random_range(0..keys)) << (seed % 50),
            op: if random.random_bool(0.1) { Op::Write } else { Op::Read },
            ..Request::default()
        };
        let requests: Vec<_> = (0..40_000).map(request).collect();
        let mut reuse = Reuse::new();
        requests.chunks(batch).for_each(|batch| reuse.add(batch).unwrap());
        reuse.by_distance.resize(requests.len(), 0);
        prop_assert!(reuse.by_distance == naive_distances(&requests));
    }
}

#[test]
fn the_curve_has_the_textbook_misses() {
    let inspection = inspected("key\n1\n2\n3\n4\n1\n2\n5\n1\n2\n3\n4\n5\n", |_| {});
    assert_eq!(numbers(&inspection.curve, "capacity"), [1.0, 3.0, 4.0, 5.0]);
    assert_eq!(numbers(&inspection.curve, "misses"), [12.0, 10.0, 8.0, 5.0]);
    assert_eq!(fact(&inspection, "50% hits"), "5 entries");
    assert_eq!(fact(&inspection, "80% hits"), "out of reach");
    assert_eq!(fact(&inspection, "most hits"), "58.33%, from 5 entries");
    assert_eq!(fact(&inspection, "time span"), "unknown: the trace has no times");
}

#[test]
fn the_facts_count_reads_and_writes_apart() {
    let text =
        "time,op,key,size\n10,get,a,100\n10,set,b,300\n11,get,c,200\n12,del,a,\n14,get,a,100";
    let inspection = inspected(text, |_| {});
    for (label, text) in [
        ("requests", "5"),
        ("writes", "2 (deletes: 1)"),
        ("write ratio", "0.6667 writes per read"),
        ("time span", "4 s"),
        ("read rate", "0.75 a second"),
        ("peak rate", "2 in the busiest second"),
        ("distinct keys", "3"),
        ("keys read", "2"),
        ("keys read once", "1 (50.00%)"),
        ("sizes", "100 B to 300 B, mean 175 B"),
        ("size of all keys", "300 B, each as it was first read"),
        ("most hits", "33.33%, from 2 entries"),
    ] {
        assert_eq!(fact(&inspection, label), text);
    }
    assert!(fact(&inspection, "LRU curve").contains("reads alone"));
}

#[test]
fn a_trace_of_writes_alone_has_no_curve() {
    let inspection = inspected("op,key\nset,a\n", |_| {});
    assert_eq!((inspection.curve.row_count(), inspection.zipf_block), (0, None));
}

#[test]
fn the_blocks_hold_the_settings_and_the_fit() {
    let rows: String = (0..1000).map(|row| format!("{row},28,k{}\n", row % 10)).collect();
    let inspection = inspected(&format!("at,op,a \\ b\n{rows}"), |config| {
        config.columns.key = Some(ColumnRef::Name("a \\ b".into()));
        config.columns.time = Some(ColumnRef::Number(1));
        config.columns.op = Some(ColumnRef::Number(2));
        config.time_unit = Some(1_000_000);
        config.ops.read = Some(vec!["28".into()]);
    });
    let settings = r#"format = "csv"
columns = { key = "a \\ b", time = 1, op = 2 }
time_unit = "ms"
ops = { read = ["28"] }
"#;
    assert!(inspection.trace_block.ends_with(settings), "{}", inspection.trace_block);
    assert!(toml::de::DeTable::parse(&inspection.trace_block).is_ok());
    let zipf =
        "[workload]\nkind = \"zipf\"\nkeys = 10\nskew = 0.00\nreads = 1000\nread_rate = 1001\n";
    assert_eq!(inspection.zipf_block.unwrap(), zipf);
}

#[test]
fn the_blocks_run_and_the_curve_is_the_engines_at_every_capacity() {
    let mut random = Pcg64::seed_from_u64(1);
    let row = |index: u64| {
        let op = ["set", "del", "get"][random.random_range(0..20).min(2)];
        format!(
            "{},{op},k{},64\n",
            index / 50,
            random.random_range(1..120) * random.random_range(1..3)
        )
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    let rows: String = (0..5000).map(row).collect();
    std::fs::write(&file, format!("time,op,key,size\n{rows}")).unwrap();
    let config = TraceConfig::new(file.path().to_owned(), Format::Csv);
    let stored = Stored::on_disk(file.path()).unwrap();
    let inspection = inspect(&TraceConfig { stored, ..config }).unwrap();
    let run = |text: &str, column| {
        numbers(Scenario::parse("pasted.toml", text).unwrap().run().unwrap().table(), column)
    };

    let sweep =
        "[strategy]\nwrite = 'ignore'\n[sweep]\ncache.capacity = { from = 1, to = 200, step = 1 }";
    let (capacities, hits) =
        (numbers(&inspection.curve, "capacity"), numbers(&inspection.curve, "hits"));
    let hits_at = |capacity: u32| hits[capacities.partition_point(|&it| it <= capacity.into()) - 1];
    assert_eq!(
        run(&(inspection.trace_block.clone() + sweep), "hits"),
        Vec::from_iter((1..=200).map(hits_at))
    );
    let reads = hits[0] + numbers(&inspection.curve, "misses")[0];
    assert_eq!(run(&inspection.zipf_block.unwrap(), "reads"), [reads]);
}

fn fitted(keys: f64, skew: f64, reads: usize) -> Option<ZipfFit> {
    let mut counts = HashMap::<u64, u64>::new();
    for key in Zipf::new(keys, skew).unwrap().sample_iter(Pcg64::seed_from_u64(1)).take(reads) {
        *counts.entry(key as u64).or_default() += 1;
    }
    let mut keys_by_reads = BTreeMap::new();
    counts.into_values().for_each(|reads| *keys_by_reads.entry(reads).or_default() += 1);
    zipf_fit::fit(&keys_by_reads)
}

#[test]
fn the_skew_is_recovered_whether_or_not_most_keys_are_seen() {
    for keys in [20.0, 1e3, 1e5, 1e6, 1e8] {
        for skew in [0.0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.2, 1.5] {
            let fit = fitted(keys, skew, 200_000).unwrap();
            let is_near = (fit.skew - skew).abs() < 0.05;
            // Among many nearly equal keys, too few are read three times to show the skew.
            let may_be_rough = keys >= 1e6 && skew < 0.3 || keys == 1e8 && skew < 0.5;
            assert!(is_near || may_be_rough && fit.is_rough, "{keys} keys, skew {skew}: {fit:?}");
            if skew <= 1.0 && keys <= 1e6 {
                assert!((fit.keys as f64 / keys - 1.0).abs() < 0.1, "{keys}, {skew}: {fit:?}");
            }
        }
    }
}

#[test]
fn no_skew_is_fitted_to_one_key_or_to_keys_that_never_repeat() {
    assert!(fitted(1.0, 1.0, 1000).is_none());
    assert!(fitted(1e12, 0.0, 1000).is_none());
}
