//! `workload.start`: whether a run starts warm, and whether it can.

use super::run::{Requests, Run};
use crate::error::Result;
use crate::limits;
use crate::scenario::row_settings::Scoped;
use crate::scenario::settings::{Key, Lookup, Rng, Start, WorkloadKind};
use crate::wording::word;

pub fn is_warm(top: Scoped, kind: WorkloadKind) -> Result<bool> {
    let can_be_warm = matches!(kind, WorkloadKind::Zipf | WorkloadKind::Uniform);
    let by_default = can_be_warm && top.rng() != Rng::LessonLcg;
    let is_warm = top.start().map_or(by_default, |start| start == Start::Warm);
    if is_warm && !can_be_warm {
        let message =
            format!("only `zipf` and `uniform` can start warm, and this is `{}`", word(kind));
        let help = "set `workload.warmup` to leave out the time in which the cache fills";
        return Err(top.error(Key::Start, message).help(help));
    }
    Ok(is_warm)
}

/// Refuses a warm state that passes the limit on entries, before anything runs.
pub fn check_entries(top: Scoped, run: &Run) -> Result<()> {
    let Requests::Workload(workload) = &run.requests else { return Ok(()) };
    let caches = 1 + run.design.layers.iter().map(|layer| layer.instances).sum::<u64>();
    // Each key has a twin that may be written and never read.
    let most = workload.distinct_keys().unwrap_or(0).saturating_mul(2 * caches);
    let warming = (most > limits::ENTRIES).then(|| run.warming()).flatten();
    warming.map_or(Ok(()), |warming| warming.check_room()).map_err(|error| {
        top.error(Key::Keys, error.message()).help(error.advice().unwrap_or_default())
    })
}
