//! Draws the entries that the caches hold in the steady state.

use super::chance::some_of;
use super::copies::KeyCopy;
use super::lineage::Lineage;
use super::steady::{Band, Steady};
use super::tier::Tier;
use crate::cache::{Eviction, Moment, Preset, Value};
use crate::engine::Placement;
use crate::random::{Seed, Stream};
use crate::time::{LONGEST, NEVER, Nanos, SECOND, to_seconds};
use crate::workload::Sizes;

/// In batches, the least recently used first where that matters. `now` is the clock's reading.
pub fn placements(
    steady: &Steady,
    sizes: Sizes,
    seed: Seed,
    now: Nanos,
) -> impl Iterator<Item = Vec<Placement>> {
    let needs_order = steady.tiers.iter().any(|tier| tier.room.is_finite());
    let together = if needs_order { steady.bands.len() } else { 1 };
    steady.bands.chunks(together).map(move |bands| {
        let mut placed = Vec::new();
        for band in bands {
            draw_copies(band, seed, |key, tier, instance, copy| {
                let preset = preset(key, &copy, &steady.tiers[tier], now);
                let goes_by_age = steady.tiers[tier].policy == Eviction::Fifo;
                let idle = -if goes_by_age { copy.filled } else { copy.last_used } as f32;
                let (size, tier, instance) = (sizes.of(key), tier as u8, instance as u32);
                placed.push(Placement { preset, size, tier, instance, idle });
            });
        }
        if needs_order {
            placed.sort_by(|a, b| b.idle.total_cmp(&a.idle));
        }
        placed
    })
}

/// `keep` is given each copy with its key, its tier and its instance.
fn draw_copies(band: &Band, seed: Seed, mut keep: impl FnMut(u64, usize, u64, KeyCopy)) {
    let first_key = band.keys.first_key;
    let mut rng = seed.pcg_for(Stream::Placement, first_key);
    if let Some(mut lineage) = Lineage::new(band, seed.pcg_for(Stream::Placement, !first_key)) {
        for offset in some_of(band.keys.keys, lineage.chance_of_any(), &mut rng) {
            lineage.draw(|tier, instance, copy| keep(first_key + offset, tier, instance, copy));
        }
        return;
    }
    for (tier, lifetime) in band.lifetimes.iter().enumerate() {
        let instances = lifetime.tier.instances;
        for place in some_of(band.keys.keys * instances, lifetime.presence(), &mut rng) {
            let copy = band.draw(tier, 0.0, &mut rng);
            keep(first_key + place / instances, tier, place % instances, copy);
        }
    }
}

/// The copy on the engine's clock, which reads `now` at the copy's time 0.
pub fn preset(key: u64, copy: &KeyCopy, tier: &Tier, now: Nanos) -> Preset {
    let nanos = |seconds: f64| (seconds * SECOND as f64) as i64;
    let superseded = (copy.superseded < 0.0).then(|| {
        let stale_for = (nanos(-copy.superseded) as Nanos).clamp(1, LONGEST);
        Moment { time: now - stale_for, writes: 0 }
    });
    let (expires, ttl) = if tier.ttl > to_seconds(LONGEST) {
        (NEVER, NEVER)
    } else {
        (now.saturating_add_signed(nanos(copy.expires(tier))), nanos(copy.ttl) as Nanos)
    };
    Preset { key, value: Value::new(0, superseded), expires, ttl, is_reused: tier.trial.is_some() }
}
