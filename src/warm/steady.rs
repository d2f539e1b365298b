//! The steady state of every key in every cache.
//!
//! Keys affect each other only by competing for room. Che's approximation (Che, Tung and Wang,
//! 2002) turns that into one time for each cache: a copy that goes unread for so long is evicted.

use rand::RngExt;

use super::arrivals::Arrivals;
use super::chance::{solve_for_time, wait};
use super::copies::KeyCopy;
use super::lifetime::Lifetime;
use super::tier::{Tier, Trial};
use crate::cache::Eviction;
use crate::random::Pcg;
use crate::workload::KeyBand;

#[derive(Clone)]
pub struct Steady {
    pub tiers: Vec<Tier>,
    pub bands: Vec<Band>,
}

#[derive(Clone)]
pub struct Band {
    pub keys: KeyBand,
    /// In each tier.
    pub lifetimes: Vec<Lifetime>,
}

impl Steady {
    pub fn solve(mut tiers: Vec<Tier>, keys: Vec<KeyBand>) -> Self {
        let mut bands: Vec<_> =
            keys.into_iter().map(|keys| Band { keys, lifetimes: Vec::new() }).collect();
        for tier in &mut tiers {
            let demands: Vec<_> = bands.iter().map(|band| (band.keys, band.arrivals())).collect();
            *tier = fit_to_room(*tier, &demands);
            for (band, (keys, arrivals)) in bands.iter_mut().zip(demands) {
                band.lifetimes.push(Lifetime::new(*tier, arrivals, keys.write_rate));
            }
        }
        Self { tiers, bands }
    }

    pub fn with_tiers(&self, tiers: Vec<Tier>) -> Self {
        Self::solve(tiers, self.bands.iter().map(|band| band.keys).collect())
    }

    /// How many entries to expect in all instances of a tier.
    pub fn entries(&self, tier: usize) -> f64 {
        self.bands.iter().map(|band| band.keys.keys as f64 * band.copies(tier)).sum()
    }

    pub fn all_entries(&self) -> f64 {
        (0..self.tiers.len()).map(|tier| self.entries(tier)).sum()
    }

    pub fn band_of(&self, key: u64) -> usize {
        self.bands.partition_point(|band| band.keys.first_key <= key) - 1
    }
}

/// Finds how choosy the tier must be for its copies to fit.
fn fit_to_room(tier: Tier, demands: &[(KeyBand, Arrivals)]) -> Tier {
    let mut tier = tier.evicting_nothing();
    let total = |tier: Tier, each: fn(&Lifetime) -> f64| -> f64 {
        let of_band = |(keys, arrivals): &(KeyBand, Arrivals)| {
            keys.keys as f64 * each(&Lifetime::new(tier, arrivals.clone(), keys.write_rate))
        };
        demands.iter().map(of_band).sum()
    };
    let filling = |room: f64, tier_at: &dyn Fn(f64) -> Tier| {
        solve_for_time(|time| total(tier_at(time), Lifetime::presence) - room)
    };
    // Keys that all fit must not count as too many for a rounding error.
    tier.turnover =
        filling(tier.room * (1.0 + 1e-9), &|longest_idle| Tier { longest_idle, ..tier });
    let by_recency = Tier { longest_idle: tier.turnover, ..tier };
    let fitted = |tier_at: &dyn Fn(f64) -> Tier| tier_at(filling(tier.room, tier_at));
    let by_chance = |stay: f64| Tier { eviction_rate: 1.0 / stay, ..tier };
    match tier.policy {
        _ if !tier.is_full() => return tier,
        Eviction::Fifo => return fitted(&|longest_stay| Tier { longest_stay, ..tier }),
        Eviction::Random => return fitted(&by_chance),
        // Its clock of whole seconds cannot tell the entries apart.
        Eviction::RedisLru if tier.turnover < 1.0 => return fitted(&by_chance),
        Eviction::Lfu | Eviction::Sieve => {}
        _ => return by_recency,
    }
    // These two evict only among their few newest entries, and keep any that is used again in that
    // time. No rehearsal could wait for the others to expire.
    let with_trial = |times: f64| {
        let tier_at = |length| Tier { trial: Some(Trial { length, times }), ..tier };
        // However many of the others are drawn, the newest need room too.
        tier_at(filling(0.98 * tier.room - 2.0 * tier.room.sqrt(), &tier_at))
    };
    let proving = with_trial(1.0);
    let misses = total(proving, Lifetime::miss_rate) / tier.instances as f64;
    match tier.policy {
        _ if proving.trial.is_some_and(|trial| trial.length * misses >= 1.0) => proving,
        // So little leaves that no room is left for a trial. LFU then keeps what it has. SIEVE's
        // hand goes round, and over thousands of requests for each entry it gets this choosy.
        Eviction::Sieve => with_trial(3.0),
        _ => by_recency,
    }
}

impl Band {
    /// The reads that come to a tier behind those that it has.
    fn arrivals(&self) -> Arrivals {
        self.lifetimes.last().map_or(Arrivals::at_random(self.keys.read_rate), Lifetime::misses)
    }

    /// How many copies of one of its keys to expect in all instances of a tier.
    pub fn copies(&self, tier: usize) -> f64 {
        self.lifetimes[tier].presence() * self.lifetimes[tier].tier.instances as f64
    }

    /// A copy in `tier` at `now`, which may have been stale already in the tier that it came from.
    pub fn draw(&self, tier: usize, now: f64, rng: &mut Pcg) -> KeyCopy {
        let mut copy = self.lifetimes[tier].draw(now, rng);
        let answers = |inner: &usize| {
            let lifetime = &self.lifetimes[*inner];
            rng.random::<f64>() < lifetime.tier.looks * lifetime.live_share()
        };
        let inherited = match (tier + 1..self.lifetimes.len()).find(answers) {
            Some(inner) => self.draw(inner, copy.filled, rng).superseded,
            None => self.load(copy.filled, rng),
        };
        copy.superseded = copy.superseded.min(inherited);
        copy
    }

    /// When the value that a load brings at `now` was superseded, or else infinity.
    pub fn load(&self, now: f64, rng: &mut Pcg) -> f64 {
        let main = &self.lifetimes[self.lifetimes.len() - 1];
        let window = main.tier.race_window;
        let before = if window > 0.0 { wait(main.write_rate, rng) } else { f64::INFINITY };
        let is_raced = before < window && rng.random::<f64>() < main.loaded_share();
        if is_raced { now - before } else { f64::INFINITY }
    }
}
