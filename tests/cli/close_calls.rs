//! How an expectation that is too close to call is shown.

use crate::folder::Folder;

const REMEDY: &str = "more repeats or a longer run";

/// The mean is a little above 0.39, and that is within its interval.
fn scenario(that: &str) -> String {
    format!(
        "repeats = 3
         workload = {{ kind = 'uniform', keys = 10, reads = 330, warmup_reads = 30 }}
         cache.capacity = 4
         table.columns = ['hit_ratio']
         expect = [{{ that = '{that}' }}, {{ that = 'reads > 0' }}]"
    )
}

#[test]
fn a_close_pass_exits_0_and_says_so() {
    let folder = Folder::new();
    let status = "2 expectations held (1 pass is too close to call)";
    let parts = ["held, but too close to call: hit_ratio > 0.39", " ± 0.", REMEDY, status];
    folder.run(scenario("hit_ratio > 0.39"), &[]).exits(0).says(&parts);
    let page = folder.read("out/index.html");
    for part in ["<details open>", "held on 1 row, but too close to call", REMEDY, status] {
        assert!(page.contains(part), "{part}");
    }
    let quiet = folder.run(scenario("hit_ratio > 0.39"), &["-q"]).exits(0);
    assert_eq!(quiet.stdout + &quiet.stderr, "");
}

#[test]
fn a_close_failure_exits_1_and_says_so_once() {
    let folder = Folder::new();
    let parts = ["failed, but too close to call: hit_ratio < 0.39", " ± 0.", REMEDY];
    let ran = folder.run(scenario("hit_ratio < 0.39"), &["-q"]).exits(1).says(&parts);
    assert_eq!(ran.stderr.matches("row 1").count(), 1);
    assert!(folder.read("out/index.html").contains("failed (1 failure is too close to call)"));
}
