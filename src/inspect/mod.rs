//! Describes a trace in one pass, in memory that grows with its keys but not with its length.

mod blocks;
mod curve;
mod facts;
mod recency;
mod reuse;
#[cfg(test)]
mod tests;
mod totals;
mod zipf_fit;

use crate::error::Result;
use crate::table::{Table, round_to_digits};
use crate::time::{Nanos, to_seconds};
use crate::workload::Source;
use crate::workload::trace::{Replay, TraceConfig};
use curve::Curve;
use reuse::Reuse;
use totals::Totals;
use zipf_fit::ZipfFit;

const BATCH: usize = 4096;

pub struct Inspection {
    /// A label and its text, in the order to print them.
    pub facts: Vec<(String, String)>,
    /// What the reader set aside or assumed, a sentence each.
    pub notes: Vec<String>,
    /// A `[workload]` block that replays the trace as it was read here.
    pub trace_block: String,
    /// A `[workload]` block that generates requests of a like popularity, if one can be fitted.
    pub zipf_block: Option<String>,
    /// `capacity`, `hits`, `misses` and `hit_ratio` of LRU over the reads. It has a row for a
    /// capacity of 1 and for each at which the hits grow; the row before holds for any other.
    pub curve: Table,
}

/// The numbers behind an [`Inspection`].
struct Findings {
    totals: Totals,
    has_times: bool,
    duration: Option<Nanos>,
    keys: u64,
    keys_read: u64,
    keys_read_once: u64,
    bytes_of_keys: u64,
    zipf: Option<ZipfFit>,
    curve: Curve,
}

pub fn inspect(config: &TraceConfig) -> Result<Inspection> {
    let mut replay = Replay::open(&TraceConfig { exact_times: false, ..config.clone() })?;
    let findings = Findings::gather(&mut replay).map_err(|error| error.in_file(&config.path))?;
    Ok(Inspection {
        facts: facts::list(config.format, &findings),
        notes: replay.notes(),
        trace_block: blocks::trace(config),
        zipf_block: blocks::zipf(&findings),
        curve: findings.curve.into_table(),
    })
}

impl Findings {
    fn gather(replay: &mut Replay) -> Result<Self> {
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
    fn rate(&self, count: u64) -> Option<f64> {
        self.duration.filter(|&nanos| nanos > 0).map(|nanos| count as f64 / to_seconds(nanos))
    }
}

/// `number` to four significant digits.
fn rounded(number: f64) -> f64 {
    round_to_digits(number, 4)
}
