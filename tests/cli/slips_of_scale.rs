//! Numbers that are a thousand or a million times smaller than was meant.

use crate::folder::{Folder, WORKLOAD, refused, table_of};

const BY_VAR: &str = "workload = { kind = 'zipf', keys = 'n', reads = 100 }\n";
const SEARCH: &str = "[search]\nsuch_that = 'hits > 0'\n";

#[test]
fn a_thousands_dot_is_refused_however_it_reaches_a_count() {
    for rest in [
        "vars.n = 50.000",
        "vars.n = '50.000'",
        "vars.n = '2 * 50.000'",
        "vars = { n = 'm / 2', m = 'vars.k + 1', k = 50.000 }",
        "sweep.'vars.n' = [10, 50.000]",
        "sweep.'vars.n' = { from = 10, to = 50.000, points = 3 }",
        "vars.k = 50.000\nsweep.'vars.n' = { from = 10, to = 'k', points = 3 }",
        "vars.n = 5\nsweep.'cache.capacity' = { from = 1, to = 100, step = 50.000 }",
        "vars.n = 5\ncache.capacity = '50.000 + n'",
        "vars.n = 5\n[[case]]\nname = 'a'\nvars.n = 50.000",
        &format!("{SEARCH}smallest = 'vars.n'\nbetween = [1, 50.000]"),
    ] {
        refused(format!("{BY_VAR}{rest}"), &["`50.000` could be 50 or 50,000", "^^^^^^"]);
    }
    refused(format!("{BY_VAR}vars.n = 12.500"), &["a.toml:2:10", "12.5 or 12,500"]);
    refused(format!("{BY_VAR}vars.n = 1.125"), &["1.125 or 1125"]);
    refused(format!("{WORKLOAD}value_size = 1.500"), &["1.5 or 1500"]);
    let set = Folder::new().run(format!("{BY_VAR}vars.n = 5"), &["--set", "n=50.000"]);
    set.exits(2).says(&["command line:1:3", "50 or 50,000"]);
}

#[test]
fn three_decimals_are_a_fraction_where_no_count_comes_of_them() {
    let text = |skew, share| {
        format!(
            "vars = {{ s = {skew}, share = {share} }}\ncache.capacity = '80 * share'\n{WORKLOAD}skew = 's'"
        )
    };
    assert_eq!(table_of(text("1.000", "0.125"), &[]), table_of(text("1", "'12.500%'"), &[]));
    table_of(format!("{BY_VAR}vars.n = '8 * 1.125'"), &[]);
    table_of(format!("{BY_VAR}vars.n = '1234 * growth'\nvars.growth = 1.125"), &[]);
    table_of(format!("{BY_VAR}vars.n = 50.000"), &["--set", "n=50000"]);
}

#[test]
fn a_capacity_that_no_value_fits_is_refused() {
    for rest in [
        "value_size = '1kB'\n[cache]\ncapacity_bytes = 64",
        "value_size = { median = '1kB', p99 = '20kB' }\n[cache]\ncapacity_bytes = 64",
        "value_size = 65\n[[layer]]\nname = 'edge'\ncapacity_bytes = 64",
        "value_size = 65\n[sweep]\ncache.capacity_bytes = [0, 16, 64]",
        "value_size = 65\n[cache]\ncapacity_bytes = 99\n[[case]]\nname = 'a'\n\
         [[case]]\nname = 'b'\ncache.capacity_bytes = 64",
        &format!("value_size = 65\n{SEARCH}smallest = 'cache.capacity_bytes'\nbetween = [1, 64]"),
    ] {
        refused(format!("{WORKLOAD}{rest}"), &["no value fits", "64 bytes", "\"64MB\""]);
    }
}

#[test]
fn a_capacity_may_be_zero_or_too_small_in_some_rows() {
    for rest in [
        "[cache]\ncapacity_bytes = 0",
        "[cache]\ncapacity_bytes = 100",
        "[sweep]\ncache.capacity_bytes = [64, '1MB']",
        "[sweep]\ncache.capacity_bytes = [64, 'unlimited']",
        "[cache]\ncapacity_bytes = 64\n[sweep]\nworkload.value_size = [100, 10]",
        "[cache]\ncapacity_bytes = 'n'\n[sweep]\nvars.n = [1, 1000]",
        &format!("{SEARCH}smallest = 'cache.capacity_bytes'\nbetween = [1, '1MB']"),
    ] {
        table_of(format!("{WORKLOAD}value_size = 100\n{rest}"), &[]);
    }
}

#[test]
fn a_capacity_is_held_to_every_size_in_a_trace() {
    let folder = Folder::new();
    let text = "workload = { kind = 'trace', path = 't.csv' }\ncache.capacity_bytes = 64";
    let large = format!("key,size\n{}", "a,500\n".repeat(10_000));
    folder.write("t.csv", &large).run(text, &[]).exits(2).says(&["a.toml:2:24", "500 bytes"]);
    folder.cachelab(&["check", "a.toml"]).exits(2).says(&["no value fits"]);
    folder.write("t.csv", large + "b,64\n").run(text, &[]).exits(0);
    folder.write("t.csv", "key\na\n").run(text, &["--set", "workload.value_size=65"]).exits(2);
}
