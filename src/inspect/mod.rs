//! Describes a trace in one pass, in memory that grows with its keys but not with its length.

mod blocks;
mod curve;
mod facts;
mod findings;
mod recency;
mod reuse;
#[cfg(test)]
mod tests;
mod totals;
mod zipf_fit;

use crate::error::Result;
use crate::table::Table;
use crate::workload::RequestSource;
use crate::workload::trace::{Replay, TraceConfig};
use findings::Findings;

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
