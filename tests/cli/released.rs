//! A scenario that ran in one release must open, whole, in every later one.
//!
//! `tests/released/format-1` holds the scenarios of the first release, and is never edited. Its
//! `tables.txt` gives the name, the number of rows and the columns of each table that they wrote.

use std::fs;

use crate::folder::{Folder, PROJECT};
use crate::shipped::scenario_names;

const SLOW: [&str; 2] = ["capacity-planning", "which-ttl"];

fn released(name: &str) -> String {
    format!("{PROJECT}/tests/released/format-1/{name}")
}

fn assert_runs_whole(scenario: &str) {
    let folder = Folder::new();
    let path = released(&format!("{scenario}.toml"));
    let run = ["run", &path, "--format", "csv", "--set", "workload.start=cold"];
    // It expects the waves of a cold start, and so needs the upgrade step in CHANGELOG.md.
    let is_about_cold_start = scenario == "ttl-jitter";
    if is_about_cold_start {
        folder.cachelab(&run).exits(0);
    }
    folder.cachelab(&run[..4]).exits(is_about_cold_start.into());

    let tables = fs::read_to_string(released("tables.txt")).unwrap();
    let lines = tables.lines().filter(|line| line.starts_with(&format!("{scenario}.")));
    let lines: Vec<Vec<_>> = lines.map(|line| line.split([' ', ',']).collect()).collect();
    assert!(!lines.is_empty(), "tables.txt lacks {scenario}");
    for line in lines {
        let (file, rows) = (format!("out/{}", line[0]), line[1].parse::<usize>().unwrap());
        for column in &line[2..] {
            assert_eq!(folder.column(&file, column).len(), rows, "rows of {file}");
        }
    }
}

#[test]
fn every_scenario_is_accepted_and_the_quick_ones_run_whole() {
    let checked = Folder::new().cachelab(&["check", &released("")]).exits(0);
    assert_eq!(checked.stdout.matches(".toml: ok").count(), 19);
    let names = scenario_names(&released(""));
    for name in names.iter().filter(|name| !SLOW.contains(&name.as_str())) {
        assert_runs_whole(name);
    }
}

#[test]
#[ignore = "simulates hundreds of millions of requests"]
fn the_slow_scenarios_run_whole() {
    SLOW.into_iter().for_each(assert_runs_whole);
}
