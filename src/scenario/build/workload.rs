//! `[workload]`: what generated workloads and traces have in common.

use super::design::{check_cache_actions, design};
use super::{Builder, Requests, Run, generated, incidents, log_normal, seed, trace};
use crate::cache::Eviction;
use crate::error::Result;
use crate::limits;
use crate::random::Spread;
use crate::scenario::settings::Key;
use crate::scenario::values::{Values, View};
use crate::time::from_seconds;
use crate::wording::grouped;
use crate::workload::{Contents, Length, Origin, Workload};

impl Builder {
    pub(super) fn measurement(&self, values: &Values) -> Result<Run> {
        let top = values.top();
        top.rule_out(&[Key::StoreData], "only a walk-through has values");
        let kind = top.text(Key::WorkloadKind).ok_or_else(|| top.missing(Key::WorkloadKind))?;
        let length = stretch(top, Key::Reads, Key::Duration);
        let warmup = stretch(top, Key::WarmupReads, Key::Warmup);
        let fixed_size = top.number(Key::ValueSize).map(Spread::Fixed);
        let value_size =
            log_normal(top, [Key::ValueSizeMedian, Key::ValueSizeP99], 1.0)?.or(fixed_size);
        let incidents = incidents::incidents(values)?;

        let (origin, mut contents) = if kind == "trace" {
            let (config, contents) = self.trace(top)?;
            (Origin::Trace(config), contents)
        } else {
            let config = generated::config(top, kind, &incidents)?;
            let contents =
                Contents { times: true, writes: config.write_rate > 0.0, ..Contents::default() };
            (Origin::Generated(config), contents)
        };
        contents.sizes |= value_size.is_some();
        let mut design = design(values, contents, incidents)?;
        design.warmup = warmup;
        check_cache_actions(values, &design);

        let mut workload = Workload { origin, length, value_size, seed: seed(top, Key::Seed)? };
        let mut size = None;
        match &mut workload.origin {
            Origin::Trace(config) => trace::fit_clock(top, config, &mut design, length)?,
            Origin::Generated(config) => {
                size = Some(generated::size(top, config, length)?);
                design.recorder.even_rate = config.even_rate();
            }
        }
        let too_many = size.is_some_and(|(requests, _)| requests > limits::OPTIMAL_READS as f64);
        if too_many && design.cache.eviction == Eviction::Optimal {
            let most = grouped(limits::OPTIMAL_READS);
            return Err(
                top.error(Key::Eviction, format!("`optimal` can look ahead over {most} reads"))
            );
        }
        // Only an even pace turns reads into time for certain.
        let time_of = |stretch| match stretch {
            Length::Duration(duration) => Some(duration),
            Length::Reads(reads) => {
                design.recorder.even_rate.map(|rate| from_seconds(reads as f64 / rate))
            }
        };
        let (warmup_end, end) = (warmup.and_then(time_of), length.and_then(time_of));
        let is_all_warmup = match (warmup, length) {
            (Some(Length::Reads(warmup)), Some(Length::Reads(reads))) => warmup >= reads,
            _ => warmup_end.zip(end).is_some_and(|(warmup_end, end)| warmup_end >= end),
        };
        if is_all_warmup {
            let key = if top.given(Key::Warmup).is_some() { Key::Warmup } else { Key::WarmupReads };
            let error =
                top.error(key, "the warm-up takes the whole run, so nothing would be counted");
            return Err(error.help("the length of the run includes the warm-up"));
        }
        incidents::check(values, &design, warmup_end, end)?;

        Ok(Run {
            design,
            requests: Requests::Workload(workload),
            repeats: top.count(Key::Repeats).unwrap_or(1),
            expected_requests: size.map(|(requests, _)| requests),
            expected_end: size.map(|(_, end)| end),
        })
    }
}

fn stretch(top: View, reads: Key, duration: Key) -> Option<Length> {
    top.count(reads).map(Length::Reads).or(top.duration(duration).map(Length::Duration))
}
