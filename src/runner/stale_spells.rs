//! How much stale reads must vary from run to run. Most of that comes from rare writes to the
//! hottest keys, so a few repeats seldom show it.
//!
//! Each key is taken to switch between fresh and stale at random, as often as its steady state says.

use crate::scenario::{Requests, Run};
use crate::time::LONGEST;
use crate::warm::{StaleRisk, Warming};

pub struct StaleSpells {
    risks: Vec<StaleRisk>,
    read_rate: f64,
}

impl StaleSpells {
    /// Only generated keys have known popularity.
    pub fn of(run: &Run) -> Option<Self> {
        let Requests::Workload(workload) = &run.requests else { return None };
        let warming = run.design.contents.writes.then(|| Warming::new(&run.design, workload))??;
        let oldest = if run.starts_warm { LONGEST } else { run.expected_end? / 2 };
        let risks = warming.stale_risks(oldest);
        (!risks.is_empty()).then(|| Self { risks, read_rate: warming.read_rate() })
    }

    /// Half the width of the 95% interval of a `stale_ratio` that `repeats` runs of `seconds` have
    /// `measured`.
    pub fn half_width(&self, measured: f64, seconds: f64, repeats: f64) -> f64 {
        const NORMAL_CRITICAL: f64 = 1.96;
        let stale_reads = self.risks.iter().map(|it| it.keys * it.read_rate * it.stale_share);
        // More is stale than was reckoned with if spells have other causes too.
        let scale = (measured * self.read_rate / stale_reads.sum::<f64>()).max(1.0);
        // The very hottest keys may be so seldom stale that 95% of the time no repeat sees it.
        // They then make the mean a little low, and their huge variance is beside the point.
        let (mut unseen_spells, mut unseen_ratio, mut variance) = (0.05, 0.0, 0.0);
        for StaleRisk { keys, read_rate, stale_share, memory_seconds } in &self.risks {
            let (read_share, stale) = (read_rate / self.read_rate, (scale * stale_share).min(1.0));
            let samples = repeats * (seconds / memory_seconds).max(1.0);
            let unseen_keys = keys.min(unseen_spells / (stale * samples));
            unseen_spells -= unseen_keys * stale * samples;
            unseen_ratio += unseen_keys * read_share * stale;
            variance +=
                (keys - unseen_keys) * read_share * read_share * stale * (1.0 - stale) / samples;
        }
        unseen_ratio + NORMAL_CRITICAL * variance.sqrt()
    }
}
