//! How long one key's copy stays in one cache, and so how likely one is there, and how old.
//!
//! A copy ends with its TTL, with a write that the cache notices, or after it has gone unread for
//! too long. The chance that it reaches an age is then a few falling exponentials end to end. At a
//! random moment, ages are spread in proportion to that same curve.

use rand::RngExt;

use super::chance::{any_within, mean_streak, mean_wait_up_to, wait, wait_within};
use super::tier::{ENDLESS, Tier, Trial};
use crate::cache::Absence;
use crate::random::Pcg;

/// A TTL with jitter is taken as one of this many.
const JITTERED_TTLS: u32 = 8;

#[derive(Clone)]
pub struct Lifetime {
    pub tier: Tier,
    /// Per second, at one instance.
    pub read_rate: f64,
    pub write_rate: f64,
    stretches: Vec<Stretch>,
    /// Until a read would miss.
    pub mean: f64,
    /// The mean time after that, in its grace period.
    mean_grace: f64,
    /// The share of copies that end with their TTL.
    expiring: f64,
}

/// A stretch of ages, over which the chance to be there falls at a steady rate.
#[derive(Clone)]
struct Stretch {
    start: f64,
    length: f64,
    decay: f64,
    /// How long a copy spends in it, on average.
    mean: f64,
    /// Where its TTL lies among all draws, from 0 to 1.
    ttl_rank: f64,
    is_grace: bool,
}

/// One cache's copy of a value. Times are in seconds, up to 0.
#[derive(Clone, Copy)]
pub struct KeyCopy {
    pub filled: f64,
    pub last_used: f64,
    pub ttl: f64,
    /// When a newer write came, or infinity.
    pub superseded: f64,
}

impl KeyCopy {
    pub fn expires(&self, tier: &Tier) -> f64 {
        self.ttl + if tier.ttl_slides { self.last_used } else { self.filled }
    }

    /// When it is evicted, or `grace` after it expires, unless it is read before.
    pub fn end(&self, tier: &Tier, grace: f64) -> f64 {
        (self.last_used + tier.longest_idle).min(self.expires(tier) + grace)
    }
}

impl Lifetime {
    /// `arrival_rate` is that of the key's reads at all instances together.
    pub fn new(tier: Tier, arrival_rate: f64, write_rate: f64) -> Self {
        let read_rate = arrival_rate * tier.looks / tier.instances as f64;
        let (stretches, mean, mean_grace, expiring) = Default::default();
        let mut lifetime =
            Self { tier, read_rate, write_rate, stretches, mean, mean_grace, expiring };
        let ttls = lifetime.ttls();
        (0..ttls).for_each(|rank| lifetime.add_ttl((f64::from(rank) + 0.5) / f64::from(ttls)));
        lifetime
    }

    fn ttls(&self) -> u32 {
        if self.tier.ttl_jitter > 0.0 { JITTERED_TTLS } else { 1 }
    }

    fn add_ttl(&mut self, ttl_rank: f64) {
        let (tier, reads, removals) = (self.tier, self.read_rate, self.removal_rate());
        let ttl = tier.ttl_at(ttl_rank);
        let (idle, oldest) = (tier.idle_limit(ttl), if tier.ttl_slides { ENDLESS } else { ttl });
        let weight = 1.0 / f64::from(self.ttls());
        // Returns the share of copies that get through the stretch, and the time spent in it.
        let mut add = |reaching: f64, start: f64, length: f64, decay: f64, is_grace: bool| {
            let mean = reaching * mean_wait_up_to(decay, length);
            if mean > 0.0 {
                self.stretches.push(Stretch { start, length, decay, mean, ttl_rank, is_grace });
            }
            (reaching * libm::exp(-decay * length), mean)
        };
        let (mut surviving, mut mean) = add(weight, 0.0, idle.min(oldest), removals, false);
        if idle < oldest {
            let decay = removals + 1.0 / mean_streak(reads, idle);
            let later = add(surviving * any_within(reads, idle), idle, oldest - idle, decay, false);
            (surviving, mean) = (later.0, mean + later.1);
        }
        let (expiring, grace) = match tier.ttl_slides {
            false => (surviving, tier.grace.min(tier.longest_idle)),
            true if ttl > idle => (0.0, 0.0),
            true => (weight - removals * mean, tier.grace.min(tier.longest_idle - ttl)),
        };
        self.mean_grace += add(expiring, ttl, grace, reads * tier.fills + removals, true).1;
        self.mean += mean;
        self.expiring += expiring;
    }

    pub fn removal_rate(&self) -> f64 {
        self.write_rate * self.tier.notices
    }

    /// How often a write stores a copy.
    pub fn rewrite_rate(&self) -> f64 {
        if self.tier.is_written { self.removal_rate() } else { 0.0 }
    }

    /// For one instance: the time with a live copy, for each unit of time without one.
    fn odds(&self) -> f64 {
        let stores = self.read_rate * self.tier.fills + self.rewrite_rate();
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
        self.read_rate * self.tier.instances as f64 / (1.0 + self.odds())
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

    /// The copy that an instance holds at `now`, given that it holds one.
    pub fn draw(&self, now: f64, rng: &mut Pcg) -> KeyCopy {
        let mut pick = rng.random::<f64>() * (self.mean + self.mean_grace);
        let mut stretches = self.stretches.iter().skip_while(|stretch| {
            pick -= stretch.mean;
            pick >= 0.0
        });
        let stretch = stretches.next().unwrap_or(&self.stretches[0]);
        let mut age = stretch.start + wait_within(stretch.decay, stretch.length, rng);
        let mut ttl = self.tier.ttl_at(stretch.ttl_rank);
        if self.ttls() > 1 && ttl < ENDLESS / 100.0 {
            let offset = (rng.random::<f64>() - 0.5) / f64::from(self.ttls());
            let exact = self.tier.ttl_at(stretch.ttl_rank + offset);
            (age, ttl) = (age * exact / ttl, exact);
        }
        let filled = now - age;
        let unnoticed = self.write_rate * (1.0 - self.tier.notices);
        let stale_for = age - wait(unnoticed, rng);
        let superseded = if stale_for > 0.0 { now - stale_for } else { f64::INFINITY };
        let mut copy = KeyCopy { filled, last_used: filled, ttl, superseded };
        if !stretch.is_grace {
            copy.last_used = self.last_read(&copy, now, rng);
        } else if !self.tier.ttl_slides {
            copy.last_used = self.last_read(&copy, filled + ttl, rng);
        }
        copy
    }

    /// When a copy that is still live at `now` was last used.
    pub fn last_read(&self, copy: &KeyCopy, now: f64, rng: &mut Pcg) -> f64 {
        let idle = self.tier.idle_limit(copy.ttl);
        let mut unread_for = wait(self.read_rate, rng);
        if unread_for >= idle && now - copy.filled >= idle {
            unread_for = wait_within(self.read_rate, idle, rng);
        }
        copy.filled.max(now - unread_for)
    }

    /// When a copy will be read for the last time before it goes unread for too long.
    pub fn final_read(&self, copy: &KeyCopy, rng: &mut Pcg) -> f64 {
        let idle = self.tier.idle_limit(copy.ttl);
        if idle < ENDLESS && wait(self.read_rate, rng) < idle {
            copy.last_used + wait(1.0 / mean_streak(self.read_rate, idle), rng)
        } else {
            copy.last_used
        }
    }
}
