//! `cargo install --git URL` needs no package name.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use crate::folder::PROJECT;

/// Cargo refuses to choose among packages with binaries. It finds them in any folder that is not
/// hidden, in the workspace or not, which is why the fuzz targets are in `.fuzz`.
#[test]
fn cargo_finds_only_one_package() {
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target")
    };
    let entries = WalkDir::new(PROJECT).into_iter().filter_entry(is_searched);
    let paths = entries.map(|entry| entry.unwrap().into_path());
    let manifests: Vec<_> = paths.filter(|path| path.ends_with("Cargo.toml")).collect();
    assert_eq!(manifests, [Path::new(PROJECT).join("Cargo.toml")]);
}
