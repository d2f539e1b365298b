//! `[workload]`: what generated workloads and traces have in common.

use super::design::{Traffic, check_cache_actions, design};
use super::draws::log_normal;
use super::run::{Requests, Run, Wanted};
use super::trace_files::TraceFiles;
use super::{generated, incidents, start, trace};
use crate::cache::Eviction;
use crate::error::Result;
use crate::limits;
use crate::random::Spread;
use crate::scenario::row_settings::{RowSettings, Scoped};
use crate::scenario::settings::{Key, Lookup, WorkloadKind};
use crate::time::{Nanos, from_seconds};
use crate::wording::grouped;
use crate::workload::{Contents, Length, Origin, Workload};

pub fn run(row: &RowSettings, files: &TraceFiles, wanted: &Wanted) -> Result<Run> {
    let top = row.top();
    top.rule_out(&[Key::StoreData], "only a walk-through has values");
    let kind = top.workload_kind().ok_or_else(|| top.missing(Key::WorkloadKind))?;
    let length = top.reads().map(Length::Reads).or(top.duration().map(Length::Duration));
    let warmup = top.warmup_reads().map(Length::Reads).or(top.warmup().map(Length::Duration));
    let value_size = value_size(top)?;
    let incidents = incidents::incidents(row)?;

    let (origin, contents, even_rate, size) = if kind == WorkloadKind::Trace {
        let (config, contents) = trace::config(top, files)?;
        let even_rate = config.read_rate.filter(|_| !contents.times);
        (Origin::Trace(config), contents, even_rate, None)
    } else {
        let config = generated::config(top, kind, &incidents)?;
        let writes = config.write_rate > 0.0;
        let (even_rate, size) = (config.even_rate(), generated::size(top, &config, length)?);
        let contents = Contents { times: true, writes, ..Contents::default() };
        (Origin::Generated(config), contents, even_rate, Some(size))
    };
    let (expected_requests, expected_end) = size.unzip();
    let is_timed = |stretch| matches!(stretch, Some(Length::Duration(1..)));
    let traffic = Traffic {
        contents: Contents { sizes: contents.sizes || value_size.is_some(), ..contents },
        incidents,
        warmup,
        even_rate: even_rate.filter(|_| !is_timed(length) && !is_timed(warmup)),
        window: top.timeline_every(),
        expected_end,
    };
    let design = design(row, traffic, wanted)?;
    check_cache_actions(row, &design);
    let origin = match origin {
        Origin::Trace(config) => Origin::Trace(trace::fit_clock(top, config, &design, length)?),
        generated => generated,
    };

    let too_many = expected_requests.is_some_and(|count| count > limits::OPTIMAL_READS as f64);
    if too_many && design.cache.eviction == Eviction::Optimal {
        let most = grouped(limits::OPTIMAL_READS);
        return Err(top.error(Key::Eviction, format!("`optimal` can look ahead over {most} reads")));
    }
    let (warmup_end, end) = (time_of(warmup, even_rate), time_of(length, even_rate));
    let is_all_warmup = match (warmup, length) {
        (Some(Length::Reads(warmup)), Some(Length::Reads(reads))) => warmup >= reads,
        _ => warmup_end.zip(end).is_some_and(|(warmup_end, end)| warmup_end >= end),
    };
    if is_all_warmup {
        let key = if top.warmup().is_some() { Key::Warmup } else { Key::WarmupReads };
        let error = top.error(key, "the warm-up takes the whole run, so nothing would be counted");
        return Err(error.help("the length of the run includes the warm-up"));
    }
    incidents::check(row, &design, warmup_end, end)?;

    let workload = Workload { origin, length, value_size, seed: design.seed };
    let starts_warm = start::is_warm(top, kind)?;
    let (requests, repeats) = (Requests::Workload(workload), top.repeats());
    Ok(Run { design, requests, starts_warm, repeats, expected_requests, expected_end })
}

fn value_size(top: Scoped) -> Result<Option<Spread>> {
    let varying = [
        (Key::ValueSizeMedian, top.value_size_median()),
        (Key::ValueSizeP99, top.value_size_p99()),
    ];
    Ok(log_normal(top, varying)?.or(top.value_size().map(Spread::Fixed)))
}

/// When a stretch ends. Only an even pace turns reads into time for certain.
fn time_of(stretch: Option<Length>, even_rate: Option<f64>) -> Option<Nanos> {
    match stretch? {
        Length::Duration(duration) => Some(duration),
        Length::Reads(reads) => even_rate.map(|rate| from_seconds(reads as f64 / rate)),
    }
}
