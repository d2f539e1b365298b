//! Sweeps, cases, overrides, searches and expectations, and the tables that they make.

use crate::folder::{Folder, WORKLOAD, table_of};

#[track_caller]
fn rows(rest: &str, flags: &[&str]) -> Vec<String> {
    table_of(format!("{WORKLOAD}{rest}"), flags).lines().map(String::from).collect()
}

const CASES: &str = "[[case]]\nname = 'a'\n[[case]]\nname = 'b'\ncache.eviction = 'fifo'\n";

#[test]
fn the_core_columns_keep_their_order() {
    let core = "reads,writes,hits,misses,unserved,hit_ratio,served_ratio,stale_ratio,stale_reads,store_reads,\
        store_writes,store_reads_per_s,store_writes_per_s,store_ops_per_s,duration_s,invalidations,\
        lost_invalidations,evictions,expirations,peak_entries,touches";
    assert_eq!(rows("", &[])[0], core);
    let rest =
        format!("write_ratio = 0.1\n[sweep]\ncache.ttl = [1]\n{CASES}[table]\nderived.x = 'hits'");
    assert_eq!(
        rows(&rest, &[])[0],
        format!("case,cache.ttl,{core},stale_age_max_s,stale_age_p99_s,x")
    );
    assert!(
        rows("", &["--set", "repeats=2"])[0].starts_with(&format!("repeats,{core},reads_ci95,"))
    );
}

#[test]
fn the_first_axis_is_slowest_and_cases_are_fastest() {
    let sweep = "[sweep]\ncache.ttl = ['1m', 'none']\nseed = [7]\ncache.capacity = [1, 2]\n";
    let starts: Vec<_> = rows(&format!("{sweep}{CASES}"), &[])
        .iter()
        .map(|row| row.split(',').take(4).collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(
        starts[..6],
        [
            "case cache.ttl seed cache.capacity",
            "a 60 7 1",
            "b 60 7 1",
            "a 60 7 2",
            "b 60 7 2",
            "a none 7 1"
        ]
    );
}

#[test]
fn ranges_include_both_ends() {
    for (path, range, expected) in [
        ("faults.rate", "from = 0, to = 0.3, step = 0.1", "0 0.1000 0.2000 0.3000"),
        ("cache.ttl", "from = '10s', to = '1m', step = '20s'", "10 30 50 60"),
        ("cache.capacity", "from = 1, to = 4, points = 9, scale = 'log'", "1 2 3 4"),
        ("cache.capacity", "from = 1000, to = 10, points = 3, scale = 'log'", "1000 100 10"),
        ("workload.skew", "from = 0, to = 1, points = 3", "0 0.5000 1"),
    ] {
        let rest = format!("[sweep]\n'{path}' = {{ {range} }}\n[table]\ncolumns = ['{path}']");
        assert_eq!(rows(&rest, &[])[1..].join(" "), expected);
    }
}

#[test]
fn set_overrides_files_cases_and_sweeps_and_becomes_a_column() {
    let rest = format!(
        "[vars]\nn = 5\n[cache]\ncapacity = 'n * 2'\n[sweep]\ncache.ttl = [1, 2]\n{CASES}[table]\ncolumns = ['case', 'cache.ttl', 'peak_entries']"
    );
    let flags = ["--set", "n=3", "--set", "cache.ttl=1m", "--set", "cache.eviction=sieve"];
    assert_eq!(
        rows(&rest, &flags),
        ["case,cache.ttl,peak_entries,vars.n,cache.eviction", "a,60,6,3,sieve", "b,60,6,3,sieve"]
    );
    Folder::new().run(WORKLOAD, &["--set", "cache.tll=5"]).exits(2).says(&["`cache.ttl`?"]);
}

#[test]
fn a_case_may_say_a_thing_in_the_other_way() {
    let rest = "arrivals = 'even'\n[[case]]\nname = 'a'\n[[case]]\nname = 'b'\nworkload.duration = 3\n[table]\ncolumns = ['reads', 'workload.reads']";
    assert_eq!(rows(rest, &[])[1..], ["2000,2000", "3000,"]);
}

#[test]
fn the_baseline_is_taken_at_the_same_point() {
    let rest = format!(
        "[sweep]\ncache.capacity = [5, 20]\n{CASES}[table]\nbaseline = 'b'\ncolumns = ['hits', 'other']\nderived.other = 'baseline.hits'"
    );
    let cells: Vec<Vec<_>> = rows(&rest, &[])[1..]
        .iter()
        .map(|row| row.split(',').map(String::from).collect())
        .collect();
    assert_eq!([&cells[0][1], &cells[2][1]], [&cells[1][0], &cells[3][0]]);
    assert_ne!(cells[0][1], cells[2][1]);
}

#[test]
fn a_row_is_the_same_alone_as_in_a_sweep_on_any_number_of_threads() {
    let long = WORKLOAD.replace("2000", "600_000")
        + "write_ratio = 0.1\n[store]\nread_latency = { mean = '5ms' }\n[sweep]\ncache.capacity = [10, 30, 50]";
    let swept = table_of(&long, &["--jobs", "1"]);
    assert_eq!(table_of(&long, &["--jobs", "2"]), swept);
    for jobs in ["1", "2"] {
        assert_eq!(
            table_of(&long, &["--jobs", jobs, "--set", "cache.capacity=30"]).lines().nth(1),
            swept.lines().nth(2)
        );
    }
}

#[test]
fn a_failed_expectation_shows_the_row_and_still_writes_the_table() {
    let folder = Folder::new();
    let text = format!(
        "{WORKLOAD}[sweep]\ncache.capacity = [0, 100]\n[[expect]]\nthat = 'hits > reads / 2'"
    );
    let ran = folder.run(text, &["--quiet"]).exits(1);
    assert_eq!(ran.stdout, "");
    ran.says(&[
        "a.toml:8:8",
        "hits > reads / 2",
        "row 1 (cache.capacity = 0): hits = 0, reads = 2000",
    ]);
    assert_eq!(folder.column("out/a.csv", "reads").len(), 2);
    folder.run(format!("{WORKLOAD}[[expect]]\nthat = '1 / writes > 0'"), &[]).exits(1);
    folder.run("[[step]]\nread = 'a'\nexpect.status = 200", &[]).exits(1).says(&["status = 404"]);
}

const LOOP: &str = "[workload]\nkind = 'loop'\nreads = 5000\narrivals = 'even'\n[sweep]\nworkload.keys = [137, 700, 2000]\n[search]\n";

#[test]
fn a_search_for_a_count_is_exact_and_says_when_there_is_none() {
    let folder = Folder::new();
    let search = "smallest = 'cache.capacity'\nbetween = [1, 1000]\nsuch_that = 'hits > 0'";
    folder
        .run(format!("{LOOP}{search}"), &[])
        .exits(1)
        .says(&["row 3 (workload.keys = 2000)", "= 1000, hits = 0"]);
    assert_eq!(folder.column("out/a.csv", "cache.capacity"), ["137", "700", ""]);
    assert_eq!(folder.column("out/a.csv", "misses"), ["137", "700", ""]);
}

#[test]
fn a_search_for_a_duration_is_within_one_percent_and_tries_both_ends() {
    let folder = Folder::new();
    folder
        .run(
            format!("{LOOP}largest = 'cache.ttl'\nbetween = ['1ms', 1]\nsuch_that = 'hits == 0'"),
            &[],
        )
        .exits(0);
    let found: Vec<f64> =
        folder.column("out/a.csv", "cache.ttl").iter().map(|cell| cell.parse().unwrap()).collect();
    for (found, truth) in found.into_iter().zip([0.137, 0.7, 1.0]) {
        assert!((truth / 1.01..=truth).contains(&found), "{found} for {truth}");
    }
}

#[test]
fn a_trace_without_times_needs_a_read_rate_for_a_clock() {
    let folder = Folder::new();
    let replay = "[workload]\nkind = 'trace'\npath = 't.csv'\n";
    folder.write("t.csv", "key,op\na,get\nb,set\nb,set\na,get\n").run(replay, &[]).exits(0);
    assert_eq!(folder.column("out/a.csv", "store_reads_per_s"), [""]);
    assert_eq!(folder.column("out/a.csv", "stale_age_max_s"), [""]);
    folder
        .run(replay, &["--set", "cache.ttl=1"])
        .exits(2)
        .says(&["a TTL needs a clock", "read_rate"]);
    folder.run(replay, &["--set", "cache.ttl=1", "--set", "workload.read_rate=2"]).exits(0);
    assert_eq!(
        [folder.column("out/a.csv", "hits"), folder.column("out/a.csv", "duration_s")],
        [["1"], ["1"]]
    );
}

#[test]
fn a_size_that_a_trace_leaves_out_is_guessed_rather_than_free() {
    let line = |path, status, size| {
        format!("h - - [25/Mar/2024:14:05:09 +0000] \"GET /{path} HTTP/1.1\" {status} {size}\n")
    };
    let log =
        [line("a", 200, 100), line("b", 304, 0), line("c", 200, 700), line("c", 304, 0)].concat();
    let folder = Folder::new();
    folder.write("t.log", log).write("t.csv", "key,size\na,100\nb,\nc,700\nc,\n");
    for source in ["path = 't.log'\nformat = 'access-log'", "path = 't.csv'"] {
        folder
            .run(format!("[workload]\nkind = 'trace'\n{source}\n[cache]\ncapacity = 0"), &[])
            .exits(0);
        assert_eq!(folder.column("out/a.csv", "miss_bytes"), ["1600"], "{source}");
    }
}

#[test]
fn huge_key_spaces_and_capacities_cost_nothing_until_used() {
    let workload = "[workload]\nkind = 'zipf'\nkeys = 1e12\nreads = 1000\nstart = 'cold'\n[cache]\ncapacity = 1e18\n";
    let policies = "[sweep]\ncache.eviction = ['lru', 'arc', 's3-fifo', 'w-tinylfu', 'optimal']\n[table]\ncolumns = ['reads', 'evictions']";
    assert_eq!(table_of(format!("{workload}{policies}"), &[]).matches("1000,0").count(), 5);
}
