//! Traces that grow, shrink or are rotated while they are replayed.

use std::fs::{self, File};
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use cachelab::{Outcome, Scenario};
use tempfile::TempDir;

const NAMES: [&str; 3] = ["t.txt", "t.txt.gz", "t.txt.zst"];
/// Each row has a pass of its own, and `optimal` one more.
const SWEEP: &str = "cache.capacity = 5\n[sweep]\n'workload.read_rate' = [1, 2]\n\
                     'cache.eviction' = ['lru', 'optimal']";
const SEARCH: &str =
    "[search]\nsmallest = 'cache.capacity'\nbetween = [1, 5000]\nsuch_that = 'hits > 0'";

fn packed(name: &str, text: &str) -> Vec<u8> {
    if name.ends_with(".gz") {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    } else if name.ends_with(".zst") {
        zstd::encode_all(text.as_bytes(), 1).unwrap()
    } else {
        text.into()
    }
}

fn keys(count: u64, distinct: u64) -> String {
    (0..count).map(|read| format!("{}\n", read.wrapping_mul(read) / 7 % distinct)).collect()
}

fn written(name: &str, bytes: &[u8]) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

fn load(trace: &Path, rest: &str) -> Scenario {
    let name = trace.file_name().unwrap().display();
    let text = format!("workload = {{ kind = 'trace', path = '{name}' }}\n{rest}");
    Scenario::parse(trace.with_file_name("a.toml"), &text).unwrap()
}

fn append(path: &Path, bytes: &[u8]) {
    File::options().append(true).open(path).unwrap().write_all(bytes).unwrap();
}

fn reads(outcome: &Outcome) -> Vec<f64> {
    outcome.table().column("reads").unwrap().cells().filter_map(|cell| cell.number()).collect()
}

#[test]
fn every_row_and_trial_sees_the_trace_as_it_was_however_it_grows_or_is_rotated() {
    for (name, rest) in NAMES.into_iter().flat_map(|name| [(name, SWEEP), (name, SEARCH)]) {
        let (_folder, path) = written(name, &packed(name, &keys(50_000, 999)));
        let table = |outcome: Outcome| outcome.table().to_csv(Default::default());
        let expected = table(load(&path, rest).run().unwrap());
        let more = packed(name, "x\ny\n");
        let grow = || append(&path, &more);
        let rotate = || {
            fs::rename(&path, path.with_extension("1")).unwrap();
            fs::write(&path, &more).unwrap();
        };
        let remove = || _ = fs::remove_file(&path);
        for change in [&grow as &(dyn Fn() + Sync), &rotate, &remove] {
            fs::write(&path, packed(name, &keys(50_000, 999))).unwrap();
            let scenario = load(&path, rest);
            change();
            let outcome = scenario.run_with_progress(|_| {
                change();
                ControlFlow::Continue(())
            });
            assert!(table(outcome.unwrap()) == expected, "{name}: {rest}");
        }
    }
}

#[test]
fn a_trace_that_is_truncated_in_the_middle_of_a_pass_is_an_error() {
    for name in NAMES {
        let (_folder, path) = written(name, &packed(name, &keys(1_500_000, 99_999_989)));
        let outcome = load(&path, "cache.capacity = 5").run_with_progress(|_| {
            File::create(&path).unwrap();
            ControlFlow::Continue(())
        });
        let error = outcome.unwrap_err();
        assert!(error.message().contains("truncated during the run"), "{error}");
        assert_eq!(error.file(), Some(path.as_path()));
    }
}

#[test]
fn a_trace_that_is_written_anew_is_an_error_whatever_its_length() {
    let old = "a\n".repeat(10_000);
    for new in ["b\n".repeat(20_000), format!("{}b\n{}", &old[..10_000], &old[10_002..])] {
        let (_folder, path) = written("t.txt", old.as_bytes());
        File::options()
            .write(true)
            .open(&path)
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap();
        let scenario = load(&path, "");
        fs::write(&path, new).unwrap();
        assert!(scenario.run().unwrap_err().message().contains("overwritten during the run"));
    }
}

#[test]
fn an_end_that_was_half_written_is_left_out_with_a_note() {
    let table = format!("key,op,note\n{}", "a,get,\n".repeat(1_000_000));
    let cut_archive = |name| [packed(name, &table), packed(name, "b,get,\n")[..7].into()].concat();
    for (name, bytes) in [
        ("t.csv", format!("{table}b,ge").into_bytes()),
        ("t.csv", format!("{table}b,get,\"two\n").into_bytes()),
        ("t.csv.gz", cut_archive("t.csv.gz")),
        ("t.csv.zst", cut_archive("t.csv.zst")),
        ("t.bin", vec![0; 24 * 1_000_000 + 5]),
    ] {
        let (_folder, path) = written(name, &bytes);
        let scenario = load(&path, "");
        append(&path, b"t");
        let outcome = scenario.run().unwrap_or_else(|error| panic!("{error}"));
        assert!(reads(&outcome) == [1e6], "{name}");
        assert!(outcome.notes().iter().any(|note| note.contains("still being written")), "{name}");
    }
}

#[test]
fn a_file_at_rest_keeps_a_last_line_that_has_no_ending() {
    let (_folder, path) = written("t.txt", b"a\nb");
    assert_eq!(reads(&load(&path, "").run().unwrap()), [2.0]);
}
