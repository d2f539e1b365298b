//! Draws a copy as its lifetime would have it: its age, its last read, and whether it is stale.

use rand::RngExt;

use super::chance::{mean_streak, mean_wait_up_to, wait, wait_within};
use super::lifetime::{Lifetime, Reuse};
use super::tier::{ENDLESS, Tier};
use crate::random::Pcg;

/// One cache's copy of a value. Times are in seconds, up to 0.
#[derive(Clone, Copy)]
pub struct KeyCopy {
    pub filled: f64,
    pub last_used: f64,
    pub ttl: f64,
    /// When it is evicted, however often it is read.
    pub evicted: f64,
    /// When a newer write came, or infinity.
    pub superseded: f64,
}

impl KeyCopy {
    pub fn expires(&self, tier: &Tier) -> f64 {
        self.ttl + if tier.ttl_slides { self.last_used } else { self.filled }
    }

    /// When it is evicted, or `grace` after it expires, unless it is read before.
    pub fn end(&self, tier: &Tier, grace: f64) -> f64 {
        (self.last_used + tier.longest_idle).min(self.evicted).min(self.expires(tier) + grace)
    }
}

impl Lifetime {
    /// The copy that an instance holds at `now`, given that it holds one.
    pub fn draw(&self, now: f64, rng: &mut Pcg) -> KeyCopy {
        let mut pick = rng.random::<f64>() * (self.mean + self.mean_grace);
        let mut stretches = self.stretches.iter().skip_while(|stretch| {
            pick -= stretch.mean;
            pick >= 0.0
        });
        let stretch = stretches.next().unwrap_or(&self.stretches[0]);
        let mut age = stretch.start + wait_within(stretch.decay, stretch.length, rng);
        let (mut ttl, mut unread_for) = (self.tier.ttl_at(stretch.ttl_rank), None);
        if self.tier.ttl_slides {
            if self.tier.longest_stay >= ENDLESS && !stretch.is_grace {
                // The last read sets when the TTL ends, so it is drawn first, and exactly.
                let (idle, losses) =
                    (self.tier.idle_limit(ttl), self.removal_rate() + self.tier.eviction_rate);
                age = *unread_for.insert(wait_within(self.read_rate + losses, idle, rng))
                    + self.streak(idle, losses, rng);
            }
        } else if self.ttls() > 1 {
            let offset = (rng.random::<f64>() - 0.5) / f64::from(self.ttls());
            let exact = self.tier.ttl_at(stretch.ttl_rank + offset);
            (age, ttl) = (age * exact / ttl, exact);
        }
        // An endless age must not use up an endless TTL or stay.
        let age = age.min(ENDLESS / 2.0);
        let filled = now - age;
        let stale_for = age - wait(self.write_rate - self.removal_rate(), rng);
        let superseded = if stale_for > 0.0 { now - stale_for } else { f64::INFINITY };
        let evicted = self.eviction(filled, now, rng);
        let copy = KeyCopy { filled, last_used: filled, ttl, evicted, superseded };
        let last_used = match unread_for {
            Some(unread_for) => now - unread_for,
            None if !stretch.is_grace => self.last_read(&copy, now, rng),
            None if self.tier.ttl_slides => filled,
            None => self.last_read(&copy, filled + ttl, rng),
        };
        KeyCopy { last_used, ..copy }
    }

    /// The time from one read to the last of those that follow it within `idle` of each other. Copies
    /// are also lost at the rate of `losses`, and this one is not.
    fn streak(&self, idle: f64, losses: f64, rng: &mut Pcg) -> f64 {
        // The sum of many gaps is as good as exponential, but that of a few is not.
        const EXACT_GAPS: u32 = 2;
        let (Reuse { chance, streak }, reads) = (self.reuse(idle), self.read_rate);
        let goes_on = chance * mean_wait_up_to(reads + losses, idle) / mean_wait_up_to(reads, idle);
        let mut length = 0.0;
        for gaps in 0..=EXACT_GAPS {
            if rng.random::<f64>() >= goes_on {
                break;
            }
            length += match gaps {
                EXACT_GAPS => wait(losses + 1.0 / streak, rng),
                _ => wait_within(reads + losses, idle, rng),
            };
        }
        length
    }

    /// When a copy that is still there at `now` is evicted, unless it goes unread before.
    pub fn eviction(&self, filled: f64, now: f64, rng: &mut Pcg) -> f64 {
        match self.tier.eviction_rate {
            0.0 => filled + self.tier.longest_stay,
            rate => now + wait(rate, rng),
        }
    }

    /// When a copy that is still live at `now` was last used.
    pub fn last_read(&self, copy: &KeyCopy, now: f64, rng: &mut Pcg) -> f64 {
        let idle = self.tier.idle_limit(copy.ttl);
        if now - copy.filled < idle {
            return copy.filled.max(now - wait(self.read_rate, rng));
        }
        // The earlier its last read, the likelier it is to have lasted until then.
        let rate = self.read_rate - 1.0 / mean_streak(self.read_rate, idle);
        now - wait_within(rate.max(0.0), idle, rng)
    }

    /// When a copy that has gone unread until `now` will be read for the last time.
    pub fn final_read(&self, copy: &KeyCopy, now: f64, rng: &mut Pcg) -> f64 {
        let idle = self.tier.idle_limit(copy.ttl);
        if idle >= ENDLESS {
            return copy.last_used;
        }
        let next = if copy.last_used < now { now + wait(self.read_rate, rng) } else { now };
        if next < copy.last_used + idle {
            next + self.streak(idle, 0.0, rng)
        } else {
            copy.last_used
        }
    }
}
