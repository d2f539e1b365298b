//! What the end of a file's name says about it.

use std::path::Path;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    pub fn of(path: &Path) -> Option<Self> {
        let known = [("gz", Self::Gzip), ("zst", Self::Zstd)];
        known.into_iter().find(|(name, _)| has_extension(path, name)).map(|(_, kind)| kind)
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
