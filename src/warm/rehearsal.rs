//! Traffic that lets each policy sort a full cache its own way.
//!
//! Most reads of a hot key change nothing, and under a steep skew they are nearly all the reads. So
//! a key's rate is capped, at one that still keeps it in the cache. The cap is then lifted in ever
//! shorter stages, so that the last moments are as they really would be.

use rand::Rng;

use super::steady::{Band, Steady};
use super::tier::Tier;
use crate::cache::Eviction;
use crate::error::Result;
use crate::random::{Alias, Pcg, scale};
use crate::time::{LONGEST, Nanos, SECOND, from_seconds, to_seconds};
use crate::workload::{KeyBand, Op, Request, Sizes};

/// A capped key is still read this often in the time that an unread copy would stay.
const READS_PER_STAY: f64 = 32.0;
/// Each stage of the lifting has this much higher a cap than the last, and is this much shorter.
const LIFT: f64 = 4.0;
/// Layers may answer nearly all requests, and so keep them from the tier that needs them.
const MOST_BEHIND_LAYERS: f64 = 2e6;
const BATCH: u64 = 4096;

#[derive(Clone, Copy)]
pub struct Stage {
    /// Per second, for the reads of a key and for its writes.
    cap: f64,
    pub length: Nanos,
}

#[derive(Default)]
pub struct Rehearsal {
    /// It is played four times, unless no tier is full.
    pub quarter: Option<Stage>,
    pub lifting: Vec<Stage>,
}

impl Rehearsal {
    pub fn plan(steady: &Steady) -> Self {
        let full =
            || steady.tiers.iter().enumerate().filter(|(_, it)| it.is_full() && it.room >= 1.0);
        if full().next().is_none() {
            return Self::default();
        }
        let stays = steady.tiers.iter().filter(|tier| tier.room >= 1.0);
        let stays = stays.map(|tier| (tier.turnover.min(tier.ttl), tier.instances as f64));
        let cap =
            stays.clone().map(|(stay, count)| READS_PER_STAY * count / stay).fold(0.0, f64::max);
        let rate: f64 = choices(steady, cap).map(|(_, _, rate)| rate).sum();
        let needed = |(position, tier): (usize, &Tier)| {
            let own = requests_for(tier, rate);
            // Only a policy that counts uses needs all of these to get past the layers in front.
            let is_slow = position > 0 && tier.favours_reads() && tier.policy != Eviction::Lru;
            let reaching = if is_slow { share_reaching(steady, position, cap) } else { 1.0 };
            (own / reaching).min(MOST_BEHIND_LAYERS.max(own))
        };
        let requests = full().map(needed).fold(0.0, f64::max);
        let seconds = (requests / rate).min(to_seconds(LONGEST) / 2.0);
        let rates = steady.bands.iter().map(|band| band.keys.read_rate.max(band.keys.write_rate));
        let hottest = rates.fold(0.0, f64::max);
        let first = (cap, stays.map(|(stay, _)| stay).fold(seconds, f64::min));
        let lifted =
            |&(cap, seconds): &(f64, f64)| (cap < hottest).then(|| (cap * LIFT, seconds / LIFT));
        let stage = |(cap, seconds)| Stage { cap, length: from_seconds(seconds) };
        Self {
            quarter: Some(stage((cap, seconds / 4.0))),
            lifting: std::iter::successors(Some(first), lifted)
                .skip(1)
                .take(40)
                .map(stage)
                .collect(),
        }
    }

    pub fn quarters(&self) -> impl Iterator<Item = Stage> {
        [self.quarter; 4].into_iter().flatten()
    }

    pub fn stages(&self) -> impl Iterator<Item = Stage> {
        self.quarters().chain(self.lifting.iter().copied())
    }
}

/// How many requests, at `rate`, bring a full tier from its placed entries to its own steady state.
fn requests_for(tier: &Tier, rate: f64) -> f64 {
    use Eviction::*;
    let entries = tier.room * tier.instances as f64;
    // A small cache is cheap to play for longer, and follows the formulas least.
    let or_longer = |each: f64, up_to: f64| (each * entries).max(up_to.min(3000.0 * entries));
    match tier.policy {
        Lru => (20.0 * entries).min(20_000.0),
        _ if tier.trial.is_some() => or_longer(25.0, 3e5),
        Fifo | Clock | Random | RedisLru | Optimal => or_longer(25.0, 2e4),
        S3Fifo | Arc => or_longer(60.0, 1e5),
        Lfu | Sieve | WTinylfu => or_longer(100.0, 1e5),
        // Its counters decay by the minute.
        RedisLfu => or_longer(50.0, (900.0 * rate).min(1e7)),
    }
}

/// Of the reads, when no key has more than `cap` a second.
fn share_reaching(steady: &Steady, tier: usize, cap: f64) -> f64 {
    let rate_at = |tier: usize| -> f64 {
        let of_band =
            |band: &Band| band.keys.keys as f64 * band.lifetimes[tier].arrivals.rate.min(cap);
        steady.bands.iter().map(of_band).sum()
    };
    rate_at(tier) / rate_at(0)
}

/// Each band's reads and its writes, with how many of them come in a second.
fn choices(steady: &Steady, cap: f64) -> impl Iterator<Item = (KeyBand, Op, f64)> {
    let of_band = move |band: KeyBand| {
        [(Op::Read, band.read_rate), (Op::Write, band.write_rate)]
            .map(|(op, rate)| (band, op, band.keys as f64 * rate.min(cap)))
    };
    steady.bands.iter().flat_map(move |band| of_band(band.keys)).filter(|it| it.2 > 0.0)
}

impl Stage {
    /// The requests' times count from the start of the stage.
    pub fn for_each_batch(
        self,
        steady: &Steady,
        sizes: Sizes,
        rng: &mut Pcg,
        mut visit: impl FnMut(&[Request]) -> Result<()>,
    ) -> Result<()> {
        let choices: Vec<_> = choices(steady, self.cap).collect();
        let rates: Vec<_> = choices.iter().map(|&(_, _, rate)| rate).collect();
        let gap = SECOND as f64 / rates.iter().sum::<f64>();
        let (alias, count) = (Alias::new(rates), (self.length as f64 / gap) as u64);
        let mut batch = Vec::new();
        for first in (0..count).step_by(BATCH as usize) {
            batch.clear();
            batch.extend((first..count.min(first + BATCH)).map(|number| {
                let (band, op, _) = &choices[alias.draw(rng)];
                let key = band.first_key + scale(rng.next_u64(), band.keys).0;
                let time = (number as i64 as f64 * gap) as i64 as Nanos;
                Request { time, key, op: *op, ..Request::default() }
            }));
            sizes.give(&mut batch);
            visit(&batch)?;
        }
        Ok(())
    }
}
