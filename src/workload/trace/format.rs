//! The list of trace formats.

use std::path::Path;

use super::extension::{Compression, has_extension};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Csv,
    Keys,
    OracleGeneral,
    RedisMonitor,
    AccessLog,
}

impl Format {
    pub const ALL: &[Self] =
        &[Self::Csv, Self::Keys, Self::OracleGeneral, Self::RedisMonitor, Self::AccessLog];
    /// In the order of the variants.
    pub const NAMES: &[&str] = &["csv", "keys", "oracle-general", "redis-monitor", "access-log"];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The format that the file's extension stands for, looking past `.gz` and `.zst`.
    pub fn of_path(path: &Path) -> Option<Self> {
        let path =
            if Compression::of(path).is_some() { Path::new(path.file_stem()?) } else { path };
        [("csv", Self::Csv), ("tsv", Self::Csv), ("txt", Self::Keys), ("bin", Self::OracleGeneral)]
            .into_iter()
            .find_map(|(extension, format)| has_extension(path, extension).then_some(format))
    }

    /// Whether a request with size 0 has a size that the format cannot show.
    pub fn hides_some_sizes(self) -> bool {
        matches!(self, Self::RedisMonitor | Self::AccessLog)
    }
}
