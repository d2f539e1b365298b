//! The numbers that one pass over a trace gives.

use super::curve::Curve;
use super::reuse::Reuse;
use super::totals::Totals;
use super::zipf_fit::{self, ZipfFit};
use crate::error::Result;
use crate::table::round_to_digits;
use crate::time::{Nanos, to_seconds};
use crate::workload::RequestSource;
use crate::workload::trace::Replay;

const BATCH: usize = 4096;

pub struct Findings {
    pub totals: Totals,
    pub has_times: bool,
    pub duration: Option<Nanos>,
    pub keys: u64,
    pub keys_read: u64,
    pub keys_read_once: u64,
    pub bytes_of_keys: u64,
    pub zipf: Option<ZipfFit>,
    pub curve: Curve,
}

impl Findings {
    pub fn gather(replay: &mut Replay) -> Result<Self> {
        let (mut totals, mut reuse) = (Totals::default(), Reuse::new());
        let (mut batch, mut more) = (Vec::new(), true);
        while more {
            batch.clear();
            more = replay.fill(&mut batch, BATCH)?;
            totals.add(&batch);
            reuse.add(&batch)?;
        }
        let keys_by_reads = reuse.keys_by_reads();
        Ok(Self {
            has_times: replay.contents().times,
            duration: replay.end_time(),
            keys: reuse.key_count(),
            keys_read: keys_by_reads.values().sum(),
            keys_read_once: keys_by_reads.get(&1).copied().unwrap_or(0),
            bytes_of_keys: reuse.bytes_of_keys,
            zipf: zipf_fit::fit(&keys_by_reads),
            curve: Curve::new(&reuse.by_distance, totals.reads),
            totals,
        })
    }

    /// `count` per second, if the trace lasts any time.
    pub fn rate(&self, count: u64) -> Option<f64> {
        self.duration.filter(|&nanos| nanos > 0).map(|nanos| count as f64 / to_seconds(nanos))
    }
}

/// `number` to four significant digits.
pub fn rounded(number: f64) -> f64 {
    round_to_digits(number, 4)
}
