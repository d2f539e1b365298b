//! Real traces against the miss counts of libCacheSim and Caffeine.
//!
//! The traces are not part of the project. `CACHELAB_TRACES` names the folder that holds them and
//! `expected-misses.csv`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cachelab::Scenario;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
struct Expected {
    trace: String,
    eviction: String,
    unit: String,
    capacity: u64,
    reads: f64,
    misses: f64,
    miss_bytes: Option<f64>,
}

impl Expected {
    /// How many points of miss ratio worse we may be, where the papers leave room to differ.
    fn allowance(&self) -> Option<f64> {
        match (self.eviction.as_str(), self.unit.as_str()) {
            ("w-tinylfu", _) => Some(2.0),
            ("arc" | "s3-fifo", "bytes") => Some(1.0),
            _ => None,
        }
    }
}

#[test]
#[ignore = "needs the public traces"]
fn every_policy_matches_the_other_simulators() {
    let beside_project = || concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/traces").into();
    let folder = std::env::var_os("CACHELAB_TRACES").map_or_else(beside_project, PathBuf::from);
    let mut by_trace: BTreeMap<String, Vec<Expected>> = BTreeMap::new();
    for row in csv::Reader::from_path(folder.join("expected-misses.csv")).unwrap().deserialize() {
        let row: Expected = row.unwrap();
        by_trace.entry(row.trace.clone()).or_default().push(row);
    }

    let (mut exact, mut gaps) = (0, BTreeMap::<_, Vec<f64>>::new());
    for (trace, rows) in &by_trace {
        let mut text = format!("[workload]\nkind = 'trace'\npath = '{trace}'\n");
        if trace == "cloudPhysicsIO.csv.gz" {
            // Without its op column, every request is a read.
            text += "columns = { key = 'lbn', size = 'size' }\n";
        }
        for (number, row) in rows.iter().enumerate() {
            let capacity = if row.unit == "bytes" { "capacity_bytes" } else { "capacity" };
            text += &format!(
                "[[case]]\nname = '{number}'\ncache = {{ eviction = '{}', {capacity} = {} }}\n",
                row.eviction, row.capacity
            );
        }
        let outcome =
            Scenario::parse(folder.join("replay.toml"), &text).and_then(|scenario| scenario.run());
        let outcome = outcome.unwrap_or_else(|error| panic!("{error}"));
        for (number, row) in rows.iter().enumerate() {
            let ours = |name| outcome.table().column(name).unwrap().cell(number).number().unwrap();
            assert_eq!(ours("reads"), row.reads, "{row:?}");
            let points_worse = 100.0 * (ours("misses") - row.misses) / row.reads;
            if let Some(allowance) = row.allowance() {
                assert!(points_worse <= allowance, "{points_worse} points worse than {row:?}");
                gaps.entry(&row.eviction).or_default().push(points_worse);
            } else {
                assert_eq!(
                    (ours("misses"), row.miss_bytes.map(|_| ours("miss_bytes"))),
                    (row.misses, row.miss_bytes),
                    "{row:?}"
                );
                exact += 1;
            }
        }
    }
    assert!(exact > 0);
    println!("{exact} rows are exact");
    for (eviction, mut gaps) in gaps {
        gaps.sort_by(f64::total_cmp);
        println!(
            "{eviction}: {} rows, from {:+.2} to {:+.2} points of miss ratio",
            gaps.len(),
            gaps[0],
            gaps[gaps.len() - 1]
        );
    }
}
