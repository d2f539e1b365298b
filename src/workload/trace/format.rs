//! The list of trace formats.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::extension::{Compression, has_extension};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Csv,
    Keys,
    OracleGeneral,
    RedisMonitor,
    AccessLog,
}

impl Format {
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
        match self {
            Self::RedisMonitor | Self::AccessLog => true,
            Self::Csv | Self::Keys | Self::OracleGeneral => false,
        }
    }
}
