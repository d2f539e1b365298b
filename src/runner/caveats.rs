//! What a row's figures cannot tell, for want of repeats or of time.

use super::stale_spells::StaleSpells;
use crate::metrics::Recording;
use crate::scenario::Run;
use crate::time::to_seconds;

const LUMPY: &str = "`stale_ratio` could be off by more than 0.02, since it depends on whether a few hot \
    keys happen to be stale. Set `repeats = 20` to average that out.";
const UNFLUSHED: &str = "The run ends before its first write-behind flush, so `store_writes_per_s` leaves \
    out the flushed writes. Make the run longer than `strategy.flush_interval`.";

pub fn caveats(run: &Run, mean: &Recording) -> Vec<&'static str> {
    let seconds = mean.total("duration_s");
    let half_width =
        |spells: StaleSpells| spells.half_width(mean.total("stale_ratio"), seconds, 1.0);
    let is_lumpy =
        run.repeats == 1 && StaleSpells::of(run).map(half_width).is_some_and(|it| it > 0.02);
    let is_unflushed = run.expected_end.is_some()
        && run
            .design
            .recorder
            .flush_interval
            .is_some_and(|interval| seconds < to_seconds(interval))
        && mean.total("store_writes_per_s") < mean.total("store_writes") / seconds / 2.0;
    [(is_lumpy, LUMPY), (is_unflushed, UNFLUSHED)]
        .into_iter()
        .filter(|it| it.0)
        .map(|it| it.1)
        .collect()
}
