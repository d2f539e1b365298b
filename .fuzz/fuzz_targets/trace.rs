//! The environment variable `FORMAT` names the format to fuzz; the default is `csv`.

#![no_main]

use std::fs::File;
use std::io::Write;
use std::sync::LazyLock;

use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().expect("a temporary folder"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let format = std::env::var("FORMAT").unwrap_or_else(|_| "csv".to_owned());
    let mut file = File::create(FOLDER.path().join("trace")).expect("room for the trace");
    file.write_all(bytes).expect("room for the trace");
    // The reader would wait for the rest of a fresh file's last line.
    file.set_modified(std::time::UNIX_EPOCH).expect("a file of our own");
    // A warm-up makes the reader spread each second's requests.
    let workload = format!("kind = 'trace'\npath = 'trace'\nformat = '{format}'\nwarmup_reads = 0");
    let text = format!("[workload]\n{workload}\n[cache]\ncapacity = 3\n");
    cachelab_fuzz::exercise(&FOLDER.path().join("fuzz.toml"), &text, true);
});
