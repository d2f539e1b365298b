//! The shipped scenarios hold their published figures as expectations, and `out/` holds their tables.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::folder::{Folder, PROJECT};

/// The files of a folder that have this extension, by name without it.
fn files(folder: &Path, extension: &str) -> BTreeMap<String, String> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    paths
        .map(|path| {
            (
                path.file_stem().unwrap().to_str().unwrap().to_owned(),
                fs::read_to_string(&path).unwrap(),
            )
        })
        .collect()
}

pub fn scenario_names(folder: &str) -> Vec<String> {
    files(Path::new(folder), "toml").into_keys().collect()
}

pub fn shipped_names() -> Vec<String> {
    scenario_names(&format!("{PROJECT}/scenarios"))
}

#[test]
fn every_expectation_holds_and_the_committed_tables_are_current() {
    let folder = Folder::new();
    folder.cachelab(&["run", &format!("{PROJECT}/scenarios"), "--quiet"]).exits(0);
    let committed = files(&Path::new(PROJECT).join("out"), "csv");
    let fresh = files(&folder.path("out"), "csv");
    assert!(fresh.len() >= shipped_names().len());
    for (name, table) in fresh {
        assert!(
            committed.get(&name) == Some(&table),
            "out/{name}.csv is out of date: `cargo run --release -- run`"
        );
    }
}

#[test]
#[ignore = "simulates billions of requests"]
fn a_search_finds_the_window_of_good_ttls() {
    let story = &files(&Path::new(PROJECT).join("scenarios"), "toml")["which-ttl"];
    let design = &story[..story.find("[sweep]").unwrap()];
    // Stale reads are lumpy: even 40 repeats leave a standard error of 2 s.
    for (end, condition, repeats, answer, tolerance) in [
        ("smallest", "store_reads_per_s <= 400", 1, 105.0, 1.5),
        ("largest", "stale_ratio < 0.01", 40, 123.0, 5.0),
    ] {
        let folder = Folder::new();
        let search = format!(
            "[search]\n{end} = 'cache.ttl'\nbetween = ['30s', '5m']\nsuch_that = '{condition}'"
        );
        folder.run(format!("{design}{search}"), &["--set", &format!("repeats={repeats}")]).exits(0);
        let found: f64 = folder.column("out/a.csv", "cache.ttl")[0].parse().unwrap();
        println!("{end} TTL such that {condition}: {found} s");
        assert!((found - answer).abs() <= tolerance, "{found}");
    }
}
