//! The environment variable `FORMAT` names the format to fuzz; the default is `csv`.

#![no_main]

use std::sync::LazyLock;

use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().expect("a temporary folder"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let format = std::env::var("FORMAT").unwrap_or_else(|_| "csv".to_owned());
    std::fs::write(FOLDER.path().join("trace"), bytes).expect("room for the trace");
    // A warm-up makes the reader spread each second's requests.
    let workload = format!("kind = 'trace'\npath = 'trace'\nformat = '{format}'\nwarmup_reads = 0");
    let text = format!("[workload]\n{workload}\n[cache]\ncapacity = 3\n");
    cachelab_fuzz::exercise(&FOLDER.path().join("fuzz.toml"), &text, true);
});
