//! How likely each key is to be stale, and for how long at a time.

use super::chance::any_within;
use super::steady::Steady;

/// One way in which the reads of some keys can be stale.
pub struct StaleRisk {
    pub keys: f64,
    /// Of each key, per second.
    pub read_rate: f64,
    /// The share of the time for which it is so.
    pub stale_share: f64,
    /// How long it takes for a key to forget whether it was.
    pub memory_seconds: f64,
}

/// The hottest keys come first. No copy is older than `oldest`, and a write reaches the caches after
/// `delay`. Both are in seconds.
pub fn stale_risks(steady: &Steady, oldest: f64, delay: f64) -> Vec<StaleRisk> {
    let mut risks = Vec::new();
    for band in &steady.bands {
        let (keys, read_rate, writes) =
            (band.keys.keys as f64, band.keys.read_rate, band.keys.write_rate);
        for lifetime in &band.lifetimes {
            let (tier, age) = (&lifetime.tier, lifetime.mean_age().min(oldest));
            let unnoticed = writes - lifetime.removal_rate();
            let raced = lifetime.loaded_share() * any_within(writes, tier.race_window);
            let until_it_leaves =
                (raced + unnoticed * age / (1.0 + unnoticed * age), 2.0 / (1.0 / age + unnoticed));
            let until_told = (any_within(lifetime.removal_rate(), delay.min(age)), delay);
            risks.extend([until_it_leaves, until_told].map(|(share, memory_seconds)| {
                let stale_share = share * tier.looks * lifetime.live_share();
                StaleRisk { keys, read_rate, stale_share, memory_seconds }
            }));
        }
    }
    risks.retain(|risk| risk.stale_share * risk.read_rate > 0.0);
    risks
}
