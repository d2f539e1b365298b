//! What the tests of the readers share.

use std::path::PathBuf;

use proptest::test_runner::{Config, RngSeed};

use super::{Format, Replay, Stored, TraceConfig};
use crate::error::Result;
use crate::time::{Nanos, SECOND};
use crate::workload::{Request, RequestSource};

pub const MILLISECOND: Nanos = 1_000_000;

#[derive(Debug, PartialEq)]
pub struct Replayed {
    pub requests: Vec<Request>,
    pub end_time: Option<Nanos>,
    /// Joined by spaces.
    pub notes: String,
}

impl Replayed {
    pub fn each<T>(&self, part: impl Fn(&Request) -> T) -> Vec<T> {
        self.requests.iter().map(part).collect()
    }

    pub fn milliseconds(&self) -> Vec<u64> {
        self.each(|request| request.time / MILLISECOND)
    }
}

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn config(format: Format) -> TraceConfig {
    TraceConfig::new("trace".into(), format)
}

pub fn key(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}

pub fn holding(config: &TraceConfig, bytes: impl Into<Vec<u8>>) -> TraceConfig {
    TraceConfig { stored: Stored::in_memory(bytes.into()), ..config.clone() }
}

pub fn try_replay(config: &TraceConfig, bytes: &[u8], wanted: usize) -> Result<Replayed> {
    let mut source = Replay::open(&holding(config, bytes))?;
    let mut requests = Vec::new();
    while source.fill(&mut requests, wanted)? {}
    Ok(Replayed { requests, end_time: source.end_time(), notes: source.notes().join(" ") })
}

#[track_caller]
pub fn replay(config: &TraceConfig, bytes: impl AsRef<[u8]>) -> Replayed {
    match try_replay(config, bytes.as_ref(), 1024) {
        Ok(replayed) => replayed,
        Err(error) => panic!("{error}"),
    }
}

/// Asserts that the trace is refused with a message that has each of `parts`.
#[track_caller]
pub fn assert_refused(config: &TraceConfig, bytes: impl AsRef<[u8]>, parts: &[&str]) {
    let message = try_replay(config, bytes.as_ref(), 1024).expect_err(parts[0]).to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} is not in\n{message}");
}

impl TraceConfig {
    pub fn new(path: PathBuf, format: Format) -> Self {
        Self {
            path,
            stored: Stored::in_memory(""),
            format,
            format_is_explicit: false,
            columns: Default::default(),
            header: true,
            time_unit: None,
            ops: Default::default(),
            read_rate: None,
            refill_window: SECOND,
            exact_times: true,
        }
    }
}
