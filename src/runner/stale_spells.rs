//! How much stale reads must vary from run to run. Most of that comes from rare writes to the
//! hottest keys, so a few repeats seldom show it.
//!
//! Each key is taken to switch between fresh and stale at random. A write that does not reach the
//! cache starts a stale spell, and one that does, or the end of the entry's life, ends it.

use crate::cache::{CacheConfig, Eviction, Ttl};
use crate::scenario::{Requests, Run};
use crate::time::{LONGEST, to_seconds};
use crate::workload::{Origin, Workload};

pub struct StaleSpells {
    groups: Vec<Group>,
    /// The share of writes that never reach the cache.
    lost_share: f64,
}

struct Group {
    keys: f64,
    read_share: f64,
    /// The share of the time for which a key would be stale if every write were lost.
    exposure: f64,
    /// How long it takes for a key to forget whether it was stale.
    memory_seconds: f64,
}

impl StaleSpells {
    /// `mean` gives a metric's mean over the repeats. Only generated keys have known popularity.
    pub fn of(run: &Run, mean: &dyn Fn(&str) -> f64) -> Option<Self> {
        let Requests::Workload(Workload { origin: Origin::Generated(config), .. }) = &run.requests
        else {
            return None;
        };
        if config.write_rate == 0.0 || mean("hits") == 0.0 {
            return None;
        }
        let lost_share = run.design.lost_write_share();
        let longest = to_seconds(if run.starts_warm { LONGEST } else { run.expected_end? });
        let turnover = mean("peak_entries") * mean("duration_s") / mean("evictions");
        let stale_age = mean("stale_age_max_s").abs().min(longest);
        let groups = config.bands()?.into_iter().map(|group| {
            let read_rate = group.read_rate;
            let life = if lost_share > 0.0 {
                entry_life(&run.design.cache, read_rate, turnover).min(longest)
            } else {
                // Races, delays and layers leave spells of a length that only the runs can tell.
                stale_age
            };
            let cached_share = 1.0 - 1.0 / (1.0 + read_rate * life);
            // A write finds half of an entry's life left, on average.
            let switch_rate = group.write_rate + 2.0 / life;
            Group {
                keys: group.keys as f64,
                read_share: read_rate / config.read_rate,
                exposure: cached_share * group.write_rate / switch_rate,
                memory_seconds: 2.0 / switch_rate,
            }
        });
        Some(Self { groups: groups.filter(|group| group.exposure > 0.0).collect(), lost_share })
    }

    /// Half the width of the 95% interval of a `stale_ratio` that `repeats` runs of `seconds` have
    /// `measured`.
    pub fn half_width(&self, measured: f64, seconds: f64, repeats: f64) -> f64 {
        const NORMAL_CRITICAL: f64 = 1.96;
        let exposed: f64 = self.groups.iter().map(|it| it.keys * it.read_share * it.exposure).sum();
        // More is stale than lost writes explain if spells have other causes, or predate the run.
        let scale = self.lost_share.max(measured / exposed);
        // The very hottest keys may be so seldom stale that 95% of the time no repeat sees it.
        // They then make the mean a little low, and their huge variance is beside the point.
        let (mut unseen_spells, mut unseen_ratio, mut variance) = (0.05, 0.0, 0.0);
        for Group { keys, read_share, exposure, memory_seconds } in &self.groups {
            let stale = (scale * exposure).min(1.0);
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

/// The mean seconds for which a key that is read at `read_rate` stays in the cache, where one that
/// is never read again is evicted after `turnover`.
fn entry_life(cache: &CacheConfig, read_rate: f64, turnover: f64) -> f64 {
    let until_unread_for = |seconds: f64| libm::expm1(read_rate * seconds) / read_rate;
    let until_expired = match cache.ttl {
        Ttl::Fixed(ttl) if cache.ttl_from_last_read => until_unread_for(to_seconds(ttl)),
        Ttl::Fixed(ttl) => to_seconds(ttl),
        Ttl::None | Ttl::FromTrace => f64::INFINITY,
    };
    let ignores_reads = matches!(cache.eviction, Eviction::Fifo | Eviction::Random);
    until_expired.min(if ignores_reads { turnover } else { until_unread_for(turnover) })
}
