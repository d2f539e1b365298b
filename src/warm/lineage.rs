//! The copies of one key in several tiers, which are not independent.
//!
//! A layer's copy came from a tier behind it, whose own copy that same read may have filled. So the
//! key's last few misses are followed through the tiers. This goes from the inside out: each tier
//! in turn stands as the outermost, for long enough to renew its copies. A short TTL in front of a
//! long one then costs no more than two equal ones.

use std::collections::BinaryHeap;

use rand::RngExt;

use super::chance::{any_within, some_of, wait, wait_within};
use super::copies::KeyCopy;
use super::lifetime::Lifetime;
use super::steady::Band;
use crate::random::{Pcg, scale};
use crate::time::{LONGEST, to_seconds};

pub struct Lineage<'a> {
    band: &'a Band,
    /// For each tier. Instances are all alike, so only those that have had a copy are here.
    copies: Vec<Vec<KeyCopy>>,
    /// The first write after each fill, at least.
    writes: Vec<f64>,
    /// When a read will next get past each copy of the outermost tier: the bits of minus the time.
    misses: BinaryHeap<(u64, usize)>,
    /// For a key that is so rarely read that its caches can start empty: how long ago they do.
    horizon: Option<f64>,
    /// For each layer: how long it takes to renew its copies, and to pass on a few misses.
    turns: Vec<(f64, f64)>,
    rng: Pcg,
}

impl<'a> Lineage<'a> {
    /// `None` if there is one tier, or if so few misses leave a copy that following them would cost
    /// far more than the copies do. That is so where copies must pass a trial, or most loads fail.
    pub fn new(band: &'a Band, rng: Pcg) -> Option<Self> {
        const MOST_KEYS_PER_COPY: f64 = 50.0;
        let lifetimes = &band.lifetimes;
        if lifetimes.len() == 1 || lifetimes.iter().any(|it| it.tier.trial.is_some()) {
            return None;
        }
        let longest = |from: usize| lifetimes[from..].iter().map(Lifetime::longest).sum::<f64>();
        let lifespan: f64 = lifetimes.iter().map(|lifetime| lifetime.mean).sum();
        let is_rare = request_rate(band) * lifespan < 0.25;
        let turn = |tier: usize| {
            let lifetime = &lifetimes[tier];
            let few_misses = lifetime.mean + 4.0 / lifetime.miss_rate();
            (lifetime.longest(), few_misses.min(2.0 * longest(tier + 1)))
        };
        let lineage = Self {
            band,
            copies: vec![Vec::new(); lifetimes.len()],
            writes: Vec::new(),
            misses: BinaryHeap::new(),
            horizon: is_rare.then(|| 2.0 * longest(0)),
            turns: (0..lifetimes.len() - 1).map(turn).collect(),
            rng,
        };
        let copies: f64 = (0..lifetimes.len()).map(|tier| band.copies(tier)).sum();
        (lineage.chance_of_any() <= MOST_KEYS_PER_COPY * copies).then_some(lineage)
    }

    /// The chance that a key of the band needs to be [drawn](Self::draw).
    pub fn chance_of_any(&self) -> f64 {
        self.horizon.map_or(1.0, |horizon| any_within(request_rate(self.band), horizon))
    }

    /// Draws the copies that one key has at time 0, each with its tier and its instance.
    pub fn draw(&mut self, mut keep: impl FnMut(usize, u64, KeyCopy)) {
        self.copies.iter_mut().for_each(Vec::clear);
        self.writes.clear();
        match self.horizon {
            Some(horizon) => self.start_empty(horizon),
            None => self.start_steady(),
        }
        for (position, Lifetime { tier, .. }) in self.band.lifetimes.iter().enumerate() {
            let first = scale(self.rng.random(), tier.instances).0;
            for (instance, copy) in (first..).zip(&self.copies[position]) {
                if copy.end(tier, tier.grace) > 0.0 {
                    let superseded = self.superseded(copy);
                    keep(position, instance % tier.instances, KeyCopy { superseded, ..*copy });
                }
            }
        }
    }

    fn start_empty(&mut self, horizon: f64) {
        let rate = request_rate(self.band);
        let first = wait_within(rate, horizon, &mut self.rng) - horizon;
        if self.rng.random::<f64>() * rate < self.band.keys.read_rate {
            self.read(0, first);
        } else {
            self.act_on_main_cache(first);
        }
        self.play_as_outermost(0, first, 0.0);
    }

    fn start_steady(&mut self) {
        // The lengths vary, or else hot keys would take their turns in step.
        let stretch = 1.0 + self.rng.random::<f64>();
        let start_of = |turns: &[(f64, f64)]| {
            let lengths = turns.iter().map(|(renewal, misses)| renewal + misses * stretch);
            -lengths.filter(|&length| length < to_seconds(LONGEST)).sum::<f64>()
        };
        let layers = self.turns.len();
        for tier in (0..=layers).rev() {
            let from = start_of(&self.turns[..layers.min(tier + 1)]);
            let lifetime = &self.band.lifetimes[tier];
            for _ in some_of(lifetime.tier.instances, lifetime.presence(), &mut self.rng) {
                self.copies[tier].push(self.band.draw(tier, from, &mut self.rng));
            }
            self.credit_fills(tier);
            self.play_as_outermost(tier, from, start_of(&self.turns[..tier]));
        }
    }

    /// The reads that filled a tier's copies were reads of the copies behind them too.
    fn credit_fills(&mut self, tier: usize) {
        let (outer, inner) = self.copies.split_at_mut(tier + 1);
        let Some(behind) = inner.first_mut().filter(|copies| !copies.is_empty()) else { return };
        for (copy, index) in outer[tier].iter().zip((0..behind.len()).cycle()) {
            behind[index].last_used = behind[index].last_used.max(copy.filled);
        }
    }

    /// Plays only the reads that miss in `tier`, and the writes that change something.
    fn play_as_outermost(&mut self, tier: usize, mut now: f64, until: f64) {
        if now >= until {
            return;
        }
        let lifetime = &self.band.lifetimes[tier];
        self.misses.clear();
        (0..self.copies[tier].len()).for_each(|index| self.plan_miss(tier, index, now));
        // Long ago, a tiny TTL is lost in rounding, and time would stand still.
        for _ in 0..200 * lifetime.tier.instances {
            let held = self.copies[tier].len();
            let unused = lifetime.tier.instances - held as u64;
            let fill_rate = lifetime.read_rate * lifetime.tier.fills;
            let first_fill = now + wait(fill_rate * unused as f64, &mut self.rng);
            let refill = self.misses.peek().map(|&(bits, index)| (-f64::from_bits(bits), index));
            let (time, index) = refill.filter(|it| it.0 < first_fill).unwrap_or((first_fill, held));
            let is_cleared_by_write = held > 0 && lifetime.tier.notices > 0.0;
            now = self.write_between(now, time.min(until), is_cleared_by_write);
            if self.copies[tier].len() < held {
                self.misses.clear();
            } else if time < until {
                if index < held {
                    self.misses.pop();
                }
                self.fill(tier, index, now);
                self.plan_miss(tier, index, now);
            } else {
                break;
            }
        }
        // Those copies have been read meanwhile, but not after `until` or their end.
        for copy in &mut self.copies[tier] {
            let expired = if lifetime.tier.ttl_slides { until } else { copy.filled + copy.ttl };
            let now = until.min(expired).min(copy.evicted);
            if copy.last_used + lifetime.tier.idle_limit(copy.ttl) > now {
                copy.last_used = lifetime.last_read(copy, now, &mut self.rng);
            }
        }
    }

    fn plan_miss(&mut self, tier: usize, index: usize, now: f64) {
        let (lifetime, copy) = (&self.band.lifetimes[tier], &mut self.copies[tier][index]);
        copy.last_used = lifetime.final_read(copy, now, &mut self.rng);
        let fill_rate = lifetime.read_rate * lifetime.tier.fills;
        let time = copy.end(&lifetime.tier, 0.0).max(now) + wait(fill_rate, &mut self.rng);
        if time < 0.0 {
            self.misses.push(((-time).to_bits(), index));
        }
    }

    /// A read comes to `tier`. Returns when the value that it gets was superseded.
    fn read(&mut self, tier: usize, now: f64) -> f64 {
        let Some(Lifetime { tier: settings, .. }) = self.band.lifetimes.get(tier) else {
            return self.band.load(now, &mut self.rng);
        };
        if settings.looks < 1.0 && self.rng.random::<f64>() >= settings.looks {
            return f64::INFINITY;
        }
        let index = scale(self.rng.random(), settings.instances).0 as usize;
        let copy = self.copies[tier].get(index).copied();
        let Some(copy) = copy.filter(|it| now < it.end(settings, settings.stale_while_revalidate))
        else {
            return self.fill(tier, index, now);
        };
        if now < copy.expires(settings) {
            self.copies[tier][index].last_used = now;
        } else {
            self.fill(tier, index, now);
        }
        self.superseded(&copy)
    }

    fn fill(&mut self, tier: usize, index: usize, now: f64) -> f64 {
        let superseded = self.read(tier + 1, now);
        self.store(tier, index, now, superseded);
        superseded
    }

    fn store(&mut self, tier: usize, index: usize, now: f64, superseded: f64) {
        let lifetime = &self.band.lifetimes[tier];
        let ttl = lifetime.tier.ttl_at(self.rng.random());
        let evicted = lifetime.eviction(now, now, &mut self.rng);
        let copy = KeyCopy { filled: now, last_used: now, ttl, evicted, superseded };
        match self.copies[tier].get_mut(index) {
            Some(old) => *old = copy,
            None => self.copies[tier].push(copy),
        }
    }

    /// Plays the writes up to `until`, or only the first. Returns the time that it has reached.
    fn write_between(&mut self, now: f64, mut until: f64, stops_at_first: bool) -> f64 {
        let main = &self.band.lifetimes[self.turns.len()];
        let first = now + wait(main.write_rate, &mut self.rng);
        if first >= until {
            return until;
        }
        if stops_at_first {
            until = first;
        }
        self.writes.push(first);
        let layers = self.copies.iter_mut().zip(&self.band.lifetimes).take(self.turns.len());
        layers.filter(|(_, it)| it.tier.notices > 0.0).for_each(|(copies, _)| copies.clear());
        let is_noticed = self.rng.random::<f64>() < main.tier.notices;
        let last = until - wait(main.removal_rate(), &mut self.rng);
        if is_noticed || last > first {
            let last = last.max(first);
            self.act_on_main_cache(last);
            let unnoticed = last + wait(main.write_rate - main.removal_rate(), &mut self.rng);
            self.writes.extend((unnoticed < until).then_some(unnoticed));
        }
        until
    }

    fn act_on_main_cache(&mut self, now: f64) {
        let main = self.turns.len();
        self.copies[main].clear();
        if self.band.lifetimes[main].tier.is_written {
            self.store(main, 0, now, f64::INFINITY);
        }
    }

    fn superseded(&self, copy: &KeyCopy) -> f64 {
        let later = self.writes.get(self.writes.partition_point(|&time| time <= copy.filled));
        later.map_or(copy.superseded, |&time| time.min(copy.superseded))
    }
}

/// How often a request comes that can put a key of the band into a cache.
fn request_rate(band: &Band) -> f64 {
    band.keys.read_rate + band.lifetimes.last().map_or(0.0, Lifetime::rewrite_rate)
}
