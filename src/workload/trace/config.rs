//! How to read one trace file.

use std::path::PathBuf;

use serde::Deserialize;

use super::format::Format;
use super::stored::Stored;
use crate::time::Nanos;

#[derive(Clone, Debug, PartialEq)]
pub struct TraceConfig {
    /// Names the trace in messages, and tells how it is compressed.
    pub path: PathBuf,
    pub stored: Stored,
    pub format: Format,
    /// Whether the user named the format, rather than the file's extension.
    pub format_is_explicit: bool,
    /// When any is given, only these are read.
    pub columns: Columns,
    pub header: bool,
    /// The length of one unit of a numeric time, if the user gave it.
    pub time_unit: Option<Nanos>,
    pub ops: Verbs,
    /// The pace of a trace without times. With neither, every request is at time 0.
    pub read_rate: Option<f64>,
    pub refill_window: Nanos,
    /// Whether anything depends on when, within its second, a read arrives. If not, a trace
    /// without writes or TTLs need not hold back each second's requests to spread them.
    pub exact_times: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Columns {
    pub key: Option<ColumnRef>,
    pub time: Option<ColumnRef>,
    pub op: Option<ColumnRef>,
    pub size: Option<ColumnRef>,
    pub ttl: Option<ColumnRef>,
}

impl Columns {
    pub fn by_role(&self) -> [(&'static str, Option<&ColumnRef>); 5] {
        let Self { key, time, op, size, ttl } = self;
        [("key", key), ("time", time), ("op", op), ("size", size), ("ttl", ttl)]
            .map(|(role, column)| (role, column.as_ref()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(untagged)]
pub enum ColumnRef {
    Name(String),
    /// From 1.
    Number(usize),
}

/// The words of the op column. A list that is not given holds the usual verbs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Verbs {
    pub read: Option<Vec<String>>,
    pub write: Option<Vec<String>>,
    pub delete: Option<Vec<String>>,
}
