//! How long one key's copy stays in one cache, and so how likely one is there, and how old.
//!
//! A copy ends with its TTL, with a write that the cache notices, or after it has gone unread for
//! too long. The chance that it reaches an age is then a few falling exponentials end to end. At a
//! random moment, ages are spread in proportion to that same curve.

use super::arrivals::{Arrivals, Cycle};
use super::chance::{any_within, mean_streak, mean_wait_up_to};
use super::tier::{ENDLESS, Tier, Trial};
use crate::cache::Absence;

/// A TTL with jitter is taken as one of this many.
const JITTERED_TTLS: u32 = 8;

#[derive(Clone)]
pub struct Lifetime {
    pub tier: Tier,
    pub arrivals: Arrivals,
    /// Per second, at one instance.
    pub read_rate: f64,
    pub write_rate: f64,
    pub stretches: Vec<Stretch>,
    /// Until a read would miss.
    pub mean: f64,
    /// The mean time after that, in its grace period.
    pub mean_grace: f64,
    /// The share of copies that end with their TTL.
    expiring: f64,
    /// How long the next read takes to come when a copy has gone, against a random one.
    wait_share: f64,
}

pub struct Reuse {
    /// That it is read again in time.
    pub chance: f64,
    /// The mean time until its last read, if so.
    pub streak: f64,
}

/// A stretch of ages, over which the chance to be there falls at a steady rate.
#[derive(Clone)]
pub struct Stretch {
    pub start: f64,
    pub length: f64,
    pub decay: f64,
    /// How long a copy spends in it, on average.
    pub mean: f64,
    /// Where its TTL lies among all draws, from 0 to 1.
    pub ttl_rank: f64,
    pub is_grace: bool,
}

impl Lifetime {
    pub fn new(tier: Tier, arrivals: Arrivals, write_rate: f64) -> Self {
        let read_rate = arrivals.rate * tier.looks / tier.instances as f64;
        let (stretches, mean, mean_grace, expiring) = Default::default();
        let mut lifetime = Self {
            tier,
            arrivals,
            read_rate,
            write_rate,
            stretches,
            mean,
            mean_grace,
            expiring,
            wait_share: 1.0,
        };
        let ttls = lifetime.ttls();
        (0..ttls).for_each(|rank| lifetime.add_ttl((f64::from(rank) + 0.5) / f64::from(ttls)));
        lifetime
    }

    pub fn ttls(&self) -> u32 {
        if self.tier.ttl_jitter > 0.0 { JITTERED_TTLS } else { 1 }
    }

    fn add_ttl(&mut self, ttl_rank: f64) {
        let (tier, reads) = (self.tier, self.read_rate);
        let losses = self.removal_rate() + tier.eviction_rate;
        let (ttl, weight) = (tier.ttl_at(ttl_rank), 1.0 / f64::from(self.ttls()));
        let idle = tier.idle_limit(ttl);
        let oldest = if tier.ttl_slides { tier.longest_stay } else { tier.longest_stay.min(ttl) };
        let reuse = (idle < oldest).then(|| self.reuse(idle));
        // Returns the share of copies that get through the stretch, and the time spent in it.
        let mut add = |reaching: f64, start: f64, length: f64, decay: f64, is_grace: bool| {
            let mean = reaching * mean_wait_up_to(decay, length);
            if mean > 0.0 {
                self.stretches.push(Stretch { start, length, decay, mean, ttl_rank, is_grace });
            }
            (reaching * libm::exp(-decay * length), mean)
        };
        let (mut surviving, mut mean) = add(weight, 0.0, idle.min(oldest), losses, false);
        let mut idling = 0.0;
        if let Some(Reuse { chance, streak }) = reuse {
            let later = add(surviving * chance, idle, oldest - idle, losses + 1.0 / streak, false);
            (surviving, mean) = (later.0, mean + later.1);
            idling = (weight - surviving - losses * mean).max(0.0);
            // A regular read that comes too late is soon there.
            let wait_share = 1.0 / (1.0 - chance) - reads * (idle + chance * streak);
            if chance < any_within(reads, idle) - 1e-6 {
                self.wait_share -= idling * (1.0 - wait_share.clamp(0.02, 1.0));
            }
        }
        let (expiring, room_for_grace) = match tier.ttl_slides {
            _ if ttl > tier.longest_stay => (0.0, 0.0),
            false => (surviving, tier.longest_idle),
            true if ttl > idle => (0.0, 0.0),
            true => (idling, tier.longest_idle - ttl),
        };
        let grace = tier.grace.min(room_for_grace).min(tier.longest_stay - ttl).max(0.0);
        self.mean_grace += add(expiring, ttl, grace, reads * tier.fills + losses, true).1;
        self.mean += mean;
        self.expiring += expiring;
    }

    /// Of a copy that may go unread for `idle`.
    pub fn reuse(&self, idle: f64) -> Reuse {
        let rate = self.arrivals.rate_over(idle, self.read_rate);
        let each_gap = if rate > self.read_rate { rate / self.read_rate } else { 1.0 };
        Reuse {
            chance: any_within(rate, idle),
            streak: (mean_streak(rate, idle) * each_gap).min(ENDLESS),
        }
    }

    /// The reads that it passes on to the tier behind it.
    pub fn misses(&self) -> Arrivals {
        let of_ttl = |stretches: &[Stretch]| {
            let ttls = f64::from(self.ttls());
            let mut live = stretches.iter().filter(|it| !it.is_grace);
            let mean = live.clone().map(|it| it.mean).sum::<f64>() * ttls;
            let Stretch { length, decay, .. } = stretches[0];
            let fixed = length * libm::exp(-decay * length);
            let reaching = |it: &Stretch| ttls * it.mean / mean_wait_up_to(it.decay, it.length);
            let chance_of_more = live.nth(1).filter(|_| fixed > length / 2.0).map_or(1.0, reaching);
            let more = (mean - fixed).max(0.0) / chance_of_more;
            Cycle { fixed, chance_of_more, more, wait: (1.0 / self.read_rate).min(ENDLESS) }
        };
        let ttls = self.stretches.chunk_by(|a, b| a.ttl_rank == b.ttl_rank);
        let cycles = ttls.filter(|_| self.tier.trial.is_none()).map(of_ttl).collect();
        self.arrivals.passed_on(self.miss_rate(), self.tier.instances, cycles)
    }

    pub fn removal_rate(&self) -> f64 {
        self.write_rate * self.tier.notices
    }

    /// How often a write stores a copy.
    pub fn rewrite_rate(&self) -> f64 {
        if self.tier.is_written { self.removal_rate() } else { 0.0 }
    }

    /// How often a load fills an instance while that has no copy.
    fn refill_rate(&self) -> f64 {
        1.0 / (self.wait_share / (self.read_rate * self.tier.fills) + self.tier.load_time)
    }

    /// How often a load fills an instance that has no copy, over all time.
    pub fn load_rate(&self) -> f64 {
        self.refill_rate() / (1.0 + self.odds())
    }

    /// For one instance: the time with a live copy, for each unit of time without one.
    fn odds(&self) -> f64 {
        let stores = self.refill_rate() + self.rewrite_rate();
        let passes = |trial: Trial| libm::pow(any_within(stores, trial.length), trial.times);
        stores * self.tier.trial.map_or(1.0, passes) * self.mean
            / (1.0 - self.rewrite_rate() * self.mean).max(1e-15)
    }

    /// The chance that one instance holds a live copy.
    pub fn live_share(&self) -> f64 {
        let odds = self.odds();
        odds / (1.0 + odds)
    }

    /// The chance that one instance holds a copy, be it live or in its grace period.
    pub fn presence(&self) -> f64 {
        self.live_share() * (1.0 + self.mean_grace / self.mean.max(f64::MIN_POSITIVE))
    }

    /// Of all instances together.
    pub fn miss_rate(&self) -> f64 {
        self.read_rate / self.wait_share * self.tier.instances as f64 / (1.0 + self.odds())
    }

    /// The share of copies that come from a load, and not from a write.
    pub fn loaded_share(&self) -> f64 {
        let (loads, rewrites) = (self.load_rate(), self.rewrite_rate());
        if rewrites > 0.0 { loads / (loads + rewrites) } else { 1.0 }
    }

    /// Of a live copy, at a random moment.
    pub fn mean_age(&self) -> f64 {
        let age = |it: &Stretch| it.start + 1.0 / (2.0 / it.length + it.decay);
        let live = self.stretches.iter().filter(|it| !it.is_grace);
        live.map(|it| it.mean / self.mean * age(it)).sum()
    }

    /// An age that hardly any copy passes.
    pub fn longest(&self) -> f64 {
        let common = self.stretches.iter().filter(|it| it.mean > 0.002 * self.mean);
        common.map(|it| it.start + it.length.min(5.0 / it.decay)).fold(0.0, f64::max)
    }

    /// Why there is no copy. `share` is an even draw from 0 to 1.
    pub fn absence(&self, share: f64) -> Absence {
        let noticed = self.removal_rate() * self.mean;
        let (deleted, ended) =
            if self.tier.is_written { (0.0, 1.0 - noticed) } else { (noticed, 1.0) };
        match share * ended {
            _ if self.tier.trial.is_some() => Absence::Evicted,
            _ if self.odds() == 0.0 && !self.tier.is_full() => Absence::Cold,
            draw if draw < deleted => Absence::Invalidated,
            draw if draw < deleted + self.expiring || !self.tier.is_full() => Absence::Expired,
            _ => Absence::Evicted,
        }
    }
}
