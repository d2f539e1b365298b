//! The arithmetic of Poisson arrivals. Rates are per second.

use rand::RngExt;
use rand_distr::Exp1;

use super::tier::ENDLESS;
use crate::random::Pcg;

/// The time until the next arrival, which is infinite at a rate of 0.
#[inline]
pub fn wait(rate: f64, rng: &mut Pcg) -> f64 {
    rng.sample::<f64, _>(Exp1).max(f64::MIN_POSITIVE) / rate
}

/// The time until the first arrival, given that one comes within `limit`.
pub fn wait_within(rate: f64, limit: f64, rng: &mut Pcg) -> f64 {
    let share: f64 = rng.random();
    if rate * limit < 1e-9 {
        return share * limit;
    }
    -libm::log1p(-share * any_within(rate, limit)) / rate
}

/// The chance of an arrival within `limit`.
pub fn any_within(rate: f64, limit: f64) -> f64 {
    -libm::expm1(-rate * limit)
}

/// The mean of `limit` or the time until the next arrival, whichever is less.
pub fn mean_wait_up_to(rate: f64, limit: f64) -> f64 {
    if rate * limit < 1e-9 { limit } else { any_within(rate, limit) / rate }
}

/// The mean time from one arrival to the last one before a gap of `gap`, if those are not the same.
pub fn mean_streak(rate: f64, gap: f64) -> f64 {
    match rate * gap {
        ..1e-6 => gap / 2.0,
        60.0.. => ENDLESS,
        arrivals => ((libm::expm1(arrivals) / rate - gap) / any_within(rate, gap)).min(ENDLESS),
    }
}

/// Each of `0..count` with this chance, in time proportional to how many are picked.
pub fn some_of(count: u64, chance: f64, rng: &mut Pcg) -> impl Iterator<Item = u64> + use<> {
    let mut rng = Pcg::new(rng.random());
    let rate = -libm::log1p(-chance.min(1.0));
    let mut next = 0u64;
    std::iter::from_fn(move || {
        let picked = next.saturating_add(wait(rate.abs(), &mut rng) as u64);
        next = picked.saturating_add(1);
        (picked < count).then_some(picked)
    })
}

/// The time at which `excess`, which grows with it, turns positive. Else [`ENDLESS`].
pub fn solve_for_time(excess: impl Fn(f64) -> f64) -> f64 {
    const SHORTEST: f64 = 1e-15;
    let (mut low, mut high) = ((SHORTEST, 0.0), (ENDLESS, excess(ENDLESS)));
    if high.1 <= 0.0 {
        return ENDLESS;
    }
    while high.0 > 1.03 * low.0 {
        let time = (low.0 * high.0).sqrt();
        let middle = (time, excess(time));
        *(if middle.1 > 0.0 { &mut high } else { &mut low }) = middle;
    }
    low.0 + (high.0 - low.0) * low.1 / (low.1 - high.1)
}
