//! Gives their true ages to the entries that a policy keeps for longer than the rehearsal lasts.
//!
//! Entries are placed with the ages that they would have under LRU. A policy that counts uses keeps
//! the popular ones far longer, so they are older, and more of them are stale. The entries that stay
//! through the rehearsal's third quarter are watched through its fourth. How many of them leave tells
//! how long the policy lets such an entry go unread, and their ages are drawn again from that.

use super::chance::solve_for_time;
use super::lifetime::Lifetime;
use super::placing::preset;
use super::steady::Steady;
use super::tier::Tier;
use crate::engine::Warm;
use crate::random::Pcg;
use crate::time::{Nanos, to_seconds};

/// For one tier. It marks entries by their texts, which a fill resets and only walk-throughs use.
pub struct Ageing {
    tier: usize,
    /// The length of a quarter.
    quarter: Nanos,
    /// How many entries of each band are watched.
    watched: Vec<f64>,
}

impl Ageing {
    pub fn begin(tier: usize, quarter: Nanos, caches: &mut dyn Warm) -> Self {
        let ageing = Self { tier, quarter, watched: Vec::new() };
        caches.revise(tier, &mut |entry| entry.value.text = ageing.old());
        ageing
    }

    fn old(&self) -> u32 {
        2 * self.tier as u32 + 1
    }

    fn old_and_watched(&self) -> u32 {
        self.old() + 1
    }

    /// An entry that is going to expire would tell nothing about the policy.
    pub fn watch(&mut self, steady: &Steady, now: Nanos, caches: &mut dyn Warm) {
        let mut watched = vec![0.0; steady.bands.len()];
        let ttl_slides = steady.tiers[self.tier].ttl_slides;
        caches.revise(self.tier, &mut |entry| {
            if entry.value.text == self.old() && (ttl_slides || entry.expires > now + self.quarter)
            {
                entry.value.text = self.old_and_watched();
                watched[steady.band_of(entry.key)] += 1.0;
            }
        });
        self.watched = watched;
    }

    pub fn finish(self, steady: &mut Steady, now: Nanos, rng: &mut Pcg, caches: &mut dyn Warm) {
        const TRIES: usize = 20;
        let mut stayed = 0.0;
        caches.revise(self.tier, &mut |entry| {
            stayed += f64::from(entry.value.text == self.old_and_watched());
        });
        self.fit(steady, stayed);
        let (tier, least_age) = (&steady.tiers[self.tier], to_seconds(2 * self.quarter));
        caches.revise(self.tier, &mut |entry| {
            if entry.value.text == self.old_and_watched() {
                let band = &steady.bands[steady.band_of(entry.key)];
                let mut copies = (0..TRIES).map(|_| band.draw(self.tier, 0.0, rng));
                if let Some(copy) = copies.find(|copy| copy.filled < -least_age) {
                    *entry = preset(entry.key, &copy, tier, now);
                }
            }
        });
    }

    fn fit(&self, steady: &mut Steady, stayed: f64) {
        let (tier, seconds) = (steady.tiers[self.tier], to_seconds(self.quarter));
        let longest_idle = solve_for_time(|longest_idle| {
            let idle = Tier { longest_idle, ..tier }.idle_limit(tier.ttl);
            let staying = steady.bands.iter().zip(&self.watched).map(|(band, watched)| {
                let lifetime = &band.lifetimes[self.tier];
                let leaving = lifetime.removal_rate() + 1.0 / lifetime.reuse(idle).streak;
                watched * libm::exp(-leaving * seconds)
            });
            // That none left does not show that none ever would.
            staying.sum::<f64>() - (stayed - 0.5)
        });
        for band in &mut steady.bands {
            let lifetime = &mut band.lifetimes[self.tier];
            let tier = Tier { longest_idle, ..tier };
            *lifetime = Lifetime::new(tier, lifetime.arrivals.clone(), lifetime.write_rate);
        }
    }
}
