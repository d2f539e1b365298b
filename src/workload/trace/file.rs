//! Opens a trace on disk.

use std::fs::{self, File};
use std::path::Path;

use crate::error::{Error, Result};

/// The file and its length.
pub fn open(path: &Path) -> Result<(File, u64)> {
    let failed = |cause| Error::new(format!("cannot open the trace: {cause}"));
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        // A trace is opened more than once, and a pipe would lose its first lines each time.
        return Err(Error::new("the trace is a folder, a pipe or a device")
            .help("give the path of an ordinary file"));
    }
    Ok((File::open(path).map_err(failed)?, metadata.len()))
}

#[test]
fn a_folder_is_refused() {
    assert!(open(&std::env::temp_dir()).unwrap_err().message().contains("folder"));
}
