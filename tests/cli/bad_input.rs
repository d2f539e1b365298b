//! Each fault is refused with its place, its cause and, where there is one, the remedy.

use crate::folder::{Folder, WORKLOAD, refused};

/// `rest` starts on line 5, inside `[workload]`.
#[track_caller]
fn refused_after_workload(rest: &str, parts: &[&str]) {
    refused(format!("{WORKLOAD}{rest}"), parts);
}

#[test]
fn an_unknown_name_is_underlined_and_gets_the_nearest() {
    refused_after_workload(
        "[cache]\ncapactiy = 5",
        &["a.toml:6:1", "^^^^^^^^", "did you mean `cache.capacity`?"],
    );
    for (rest, parts) in [
        ("[cahce]\nttl = 5", ["a.toml:5:2", "`cache`?"]),
        ("ttl = 5", ["a.toml:5:1", "`cache.ttl`?"]),
        ("[sweep]\n'cache.tll' = [1]", ["a.toml:6:1", "`cache.ttl`?"]),
        ("[[case]]\nname = 'a'\nstrategy.wirte = 'ignore'", ["a.toml:7:10", "`strategy.write`?"]),
        ("[sweep]\ncache.eviction = ['lru', 'seive']", ["a.toml:6:26", "`sieve`?"]),
        ("[[layer]]\nname = 'a'\ninstance = 2", ["a.toml:7:1", "`instances`?"]),
        ("[table]\ncolumns = ['hit_ration']", ["a.toml:6:12", "`hit_ratio`?"]),
        ("[[expect]]\nthat = 'reads > 0 and mises > 0'", ["a.toml:6:23", "`misses`?"]),
        ("[[expect]]\ntaht = 'reads > 0'", ["a.toml:6:1", "`that`?"]),
        ("skew = 'slope * 2'\n[vars]\nslop = 1", ["a.toml:5:9", "`slop`?"]),
        ("[vars]\npeak = 1\n[sweep]\nvars.peek = [1]", ["a.toml:8:6", "`peak`?"]),
        ("[cache]\ncapacity = 'unlimted'", ["a.toml:6:13", "`unlimited`?"]),
    ] {
        refused_after_workload(rest, &parts);
    }
}

#[test]
fn values_out_of_range_are_refused() {
    for (rest, parts) in [
        ("skew = -1", ["a.toml:5:8", "from 0 up"]),
        ("skew = nan", ["a.toml:5:8", "NaN"]),
        ("skew = '0 / 0'", ["a.toml:5:8", "not a number"]),
        ("read_rate = 0", ["a.toml:5:13", "above 0"]),
        ("[cache]\ncapacity = 1.5", ["a.toml:6:12", "whole number"]),
        ("[cache]\nttl = 0", ["a.toml:6:7", "ambiguous"]),
        ("[cache]\nttl = '5M'", ["a.toml:6:7", "minutes, months"]),
        ("[cache]\nttl = '-5s'", ["a.toml:6:7", "found -5"]),
        ("[faults]\nrate = 10", ["a.toml:6:8", "\"10%\""]),
        ("[sweep]\n'faults.rate' = [0.5, 1.5]", ["a.toml:6:23", "from 0 to 1"]),
        ("skew = 'x'\n[sweep]\nvars.x = [1, -1]", ["a.toml:5:8", "vars.x = -1"]),
        ("[store]\nread_latency = { median = 2, p99 = 1 }", ["a.toml:6:36", "less than"]),
        ("[vars]\na = 'b'\nb = 'a'", ["a.toml:7:6", "a → b → a"]),
    ] {
        refused_after_workload(rest, &parts);
    }
}

#[test]
fn settings_that_do_not_fit_together_are_refused_with_the_reason() {
    for (rest, reason) in [
        ("reads_per_key = 3", "kind `active-set`"),
        ("path = 'a.csv'", "kind `trace`"),
        ("[[case]]\nname = 'a'\nworkload.reads_per_key = 3", "a.toml:7:10"),
        ("duration = 5", "cannot both be set"),
        ("warmup_reads = 2000", "the whole run"),
        ("[cache]\ncapacity_bytes = '1MB'", "needs values with sizes"),
        ("[cache]\neviction = 'optimal'\nttl = 5", "has a TTL"),
        ("[strategy]\nstale_if_error = 5", "nothing expires"),
        ("[strategy]\nwrite = 'write-through'\nsecond_delete = 1", "first delete"),
        ("[strategy]\nwrite = 'ignore'\nleases = true", "never acts"),
        ("[strategy]\nflush_interval = 5", "flushes"),
        ("[store]\nqueue = 5", "`store.workers`"),
        ("[store]\nlate_fill = true", "`store.timeout`"),
        ("warmup = 1\n[[incident]]\nkind = 'cache-restart'\nat = 0.5", "warm-up"),
        ("warmup_reads = 1500\n[[incident]]\nkind = 'cache-restart'\nat = 0.5", "warm-up"),
        ("[[incident]]\nkind = 'store-outage'\nat = 1", "`incident.lasts` is missing"),
        ("[sweep]\ncache.ttl = [1]\n[[case]]\nname = 'a'\ncache.ttl = 2", "is swept"),
        ("[sweep]\nlayer.edge.ttl = [1]", "no such `[[layer]]`"),
        ("[[step]]\nread = 'a'", "not both"),
    ] {
        refused_after_workload(rest, &[reason]);
    }
}

#[test]
fn an_expectation_must_be_able_to_fail() {
    let sweep = "[sweep]\ncache.ttl = [1, 2]\n[[expect]]\nthat = 'hits > 0'\n";
    refused_after_workload(&format!("{sweep}when = 'hits < 0'"), &["a.toml:9:8", "matches no row"]);
    refused_after_workload("[[expect]]\nthat = 'hits + 1'", &["expected a condition"]);
    let folder = Folder::new();
    folder.write("a.toml", format!("{WORKLOAD}{sweep}when = 'cache.ttl == 3'"));
    folder.cachelab(&["check", "a.toml"]).exits(2).says(&["matches no row"]);
}

#[test]
fn quoted_text_must_be_something_that_the_column_can_hold() {
    for (condition, cause) in [
        ("cache.eviction != 'lur'", "`lru`?"),
        ("case != 'aa'", "no case is named `aa`"),
        ("duration_s < '1m'", "is a number"),
        ("hit_ratio", "expected a condition"),
    ] {
        let rest = format!("[[case]]\nname = 'a'\n[[expect]]\nthat = \"{condition}\"");
        refused_after_workload(&rest, &["a.toml:8:", cause]);
    }
    let same =
        "[cache]\nttl = 60\n[[expect]]\nthat = \"cache.ttl == '1m' and cache.eviction == 'LRU'\"";
    Folder::new().run(format!("{WORKLOAD}{same}"), &[]).exits(0);
}

#[test]
fn set_excuses_only_what_it_made_useless() {
    let folder = Folder::new();
    let stale = format!("{WORKLOAD}[strategy]\nstale_if_error = 5\n");
    folder.run(&stale, &["--set", "seed=2"]).exits(2).says(&["nothing expires"]);
    folder.run(&stale, &["--set", "cache.ttl=1"]).exits(0);
    let sound =
        format!("{stale}[cache]\nttl = 1\n[[expect]]\nthat = 'hits > 0'\nwhen = 'seed == 1'");
    folder
        .run(&sound, &["--set", "cache.ttl=none"])
        .exits(0)
        .says(&["With `--set`", "nothing expires"]);
    folder.run(&sound, &["--set", "seed=2"]).exits(0).says(&["skipped"]);
    folder
        .run(sound.replace("== 1", "== 3"), &["--set", "seed=2"])
        .exits(2)
        .says(&["matches no row"]);
}

#[test]
fn a_walk_through_keeps_its_clock_and_its_actions_straight() {
    refused("[[step]]\nadvance = 9\n[[step]]\nat = 5\nread = 'a'", &["a.toml:4:6", "backwards"]);
    refused("[[step]]\nread = 'a'\ninvalidate = 'a'", &["a.toml:3:14", "exactly one"]);
    refused("[[step]]\nwrite = 'a'", &["a.toml:1:1", "`step.value` is missing"]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let axis = |name| format!("'{name}' = {{ from = 1, to = 400, step = 1 }}\n");
    for (rest, cause) in [
        (format!("[sweep]\n{}{}", axis("seed"), axis("cache.ttl")), "may have 100,000"),
        ("[sweep]\nseed = { from = 1, to = 1e15, step = 1 }".into(), "may have 100,000"),
        ("[sweep]\nrepeats = [60_000, 60_000]".into(), "may have 100,000"),
        (format!("skew = '{}1'", "(".repeat(500)), "nest 100 deep"),
        (format!("skew = {}", "[".repeat(100_000)), "a.toml:5"),
        (format!("# {}", "x".repeat(5 << 20)), "4 MiB"),
        ("[timeline]\nevery = '1ns'".into(), "may have 2,000,000"),
        ("[[layer]]\nname = 'a'\ninstances = 1e9".into(), "from 1 to 100000"),
        ("[[layer]]\nname = 'a'\n".repeat(9), "may have 8"),
        ("[cache]\nttl = '1000y'".into(), "50 years"),
        ("read_rate = 1e-9".into(), "50 years"),
        ("write_rate = 1e12".into(), "a run may have"),
        ("start = 'cold'\n[store]\nworkers = 1\nread_latency = '10y'".into(), "after 200 years"),
    ] {
        refused_after_workload(&rest, &[cause]);
    }
}

#[test]
fn a_warm_state_that_is_too_large_is_refused_at_once() {
    let workload = "[workload]\nkind = 'zipf'\nkeys = 1e9\nreads = 100\n";
    refused(workload, &["a.toml:3:8", "1,000,000,000 entries", "a capacity", "TTL", "\"cold\""]);
    refused(format!("{workload}read_rate = 1e5\n[cache]\nttl = '30d'"), &["once warm"]);
    for remedy in ["start = 'cold'", "[cache]\ncapacity = 100", "[cache]\nttl = 1"] {
        Folder::new().run(format!("{workload}{remedy}"), &[]).exits(0);
    }
}

#[test]
fn only_a_workload_with_a_steady_state_can_start_warm() {
    let workload = "[workload]\nkind = 'loop'\nkeys = 9\nreads = 100\nstart = 'warm'";
    refused(workload, &["a.toml:5:9", "`zipf` and `uniform`", "`workload.warmup`"]);
}

#[test]
fn an_endless_backlog_ends_the_scenario() {
    let workload =
        "[workload]\nkind = 'uniform'\nkeys = 1e9\nreads = 1e9\nread_rate = 1e6\nstart = 'cold'\n";
    refused(
        format!("{workload}[store]\nworkers = 1\nread_latency = 1"),
        &["backlog", "`store.queue`", "a.toml"],
    );
}
