//! `workload.start`: whether a run starts warm, and whether it can.

use crate::design::Design;
use crate::error::Result;
use crate::limits;
use crate::scenario::row_settings::Scoped;
use crate::scenario::settings::{Key, Lookup, Rng, Start, WorkloadKind};
use crate::warm::Warming;
use crate::wording::{grouped, word};
use crate::workload::Workload;

pub fn is_warm(
    top: Scoped,
    kind: WorkloadKind,
    design: &Design,
    workload: &Workload,
) -> Result<bool> {
    let can_be_warm = matches!(kind, WorkloadKind::Zipf | WorkloadKind::Uniform);
    let by_default = can_be_warm && top.rng() != Rng::LessonLcg;
    let is_warm = top.start().map_or(by_default, |start| start == Start::Warm);
    if is_warm && !can_be_warm {
        let message =
            format!("only `zipf` and `uniform` can start warm, and this is `{}`", word(kind));
        let help = "set `workload.warmup` to leave out the time in which the cache fills";
        return Err(top.error(Key::Start, message).help(help));
    }
    if is_warm {
        check_entries(top, design, workload)?;
    }
    Ok(is_warm)
}

fn check_entries(top: Scoped, design: &Design, workload: &Workload) -> Result<()> {
    let caches = 1 + design.layers.iter().map(|layer| layer.instances).sum::<u64>();
    // Each key has a twin that may be written and never read.
    let most = workload.distinct_keys().unwrap_or(0).saturating_mul(2 * caches);
    let warming = (most > limits::ENTRIES).then(|| Warming::new(design, workload)).flatten();
    let Some(entries) = warming.map(|it| it.entries()).filter(|&it| it > limits::ENTRIES) else {
        return Ok(());
    };
    let (entries, limit) = (grouped(entries), grouped(limits::ENTRIES));
    let message = format!(
        "once warm, the caches would hold about {entries} entries, and a run may have {limit}"
    );
    Err(top.error(Key::Keys, message).help(
        "set a capacity or a shorter TTL, use fewer `keys`, or begin with empty caches: `workload.start = \"cold\"`",
    ))
}
