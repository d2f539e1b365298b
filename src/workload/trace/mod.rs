//! Trace files, read as a stream.

mod config;

use std::path::Path;

pub use config::{ColumnRef, Columns, TraceConfig, Verbs};

use super::{Contents, Source};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Keys,
    OracleGeneral,
    RedisMonitor,
    AccessLog,
}

impl Format {
    pub const NAMES: &[&str] = &["csv", "keys", "oracle-general", "redis-monitor", "access-log"];

    pub fn named(name: &str) -> Option<Self> {
        let all = [Self::Csv, Self::Keys, Self::OracleGeneral, Self::RedisMonitor, Self::AccessLog];
        Self::NAMES.iter().position(|&known| known == name).map(|index| all[index])
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The format that the file's extension stands for, looking past `.gz` and `.zst`.
    pub fn of_path(_path: &Path) -> Option<Self> {
        None
    }
}

/// What the trace's requests carry, from its format and its first lines. `times` is about the
/// file alone, whatever `read_rate` says.
pub fn contents(config: &TraceConfig) -> Result<Contents> {
    Err(Error::new("traces cannot be read yet").in_file(&config.path))
}

pub fn open(config: &TraceConfig) -> Result<Box<dyn Source>> {
    Err(Error::new("traces cannot be read yet").in_file(&config.path))
}
