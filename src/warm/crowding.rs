//! Corrects how crowded the tiers behind a layer are taken to be.
//!
//! The formulas take a layer's misses to come whatever else happens. But a write that clears the layer
//! also clears the cache behind it, and so the next read always fills that. Following a sample of keys
//! through the tiers shows how many copies there really are.

use super::lineage::Lineage;
use super::steady::Steady;
use crate::random::{Seed, Stream};

const SAMPLED_COPIES: f64 = 10_000.0;
const ROUNDS: u64 = 2;

pub fn allow_for_crowding(mut steady: Steady, seed: Seed) -> Steady {
    let rooms: Vec<_> = steady.tiers.iter().map(|tier| tier.room * tier.instances as f64).collect();
    let may_be_crowded =
        |tier: usize| rooms[tier] >= 1.0 && 3.0 * steady.entries(tier) > rooms[tier];
    if !(1..rooms.len()).any(may_be_crowded) {
        return steady;
    }
    for round in 0..ROUNDS {
        let (held, mut tiers) = (sample_entries(&steady, seed, round), steady.tiers.clone());
        for (position, tier) in tiers.iter_mut().enumerate().skip(1) {
            if held[position] > 0.0 && (tier.is_full() || held[position] > rooms[position]) {
                let each = steady.entries(position) / tier.instances as f64;
                tier.room = each * rooms[position] / held[position];
            }
        }
        steady = steady.with_tiers(tiers);
    }
    steady
}

/// An estimate for each tier.
fn sample_entries(steady: &Steady, seed: Seed, round: u64) -> Vec<f64> {
    let (mut held, all) = (vec![0.0; steady.tiers.len()], steady.all_entries());
    for band in &steady.bands {
        let rng = seed.pcg_for(Stream::Crowding, band.keys.first_key.wrapping_mul(ROUNDS) + round);
        let Some(mut lineage) = Lineage::new(band, rng) else {
            (0..held.len())
                .for_each(|tier| held[tier] += band.keys.keys as f64 * band.copies(tier));
            continue;
        };
        let keys = band.keys.keys as f64 * lineage.chance_of_any();
        let draws = (keys * SAMPLED_COPIES / all).min(SAMPLED_COPIES).ceil();
        for _ in 0..draws as u64 {
            lineage.draw(|tier, _, _| held[tier] += keys / draws);
        }
    }
    held
}
