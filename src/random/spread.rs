//! Quantities that vary from one draw to the next.

use rand_distr::{Distribution, Exp1, StandardNormal};

use super::streams::Pcg;

/// A latency or a size that may vary.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    Fixed(f64),
    Exponential {
        mean: f64,
    },
    /// With `mu` inside the exponent, `exp` nearly always takes the same branches.
    LogNormal {
        mu: f64,
        sigma: f64,
    },
}

impl Spread {
    pub fn log_normal(median: f64, p99: f64) -> Self {
        const NORMAL_P99: f64 = 2.326_347_874_040_840_8;
        Self::LogNormal { mu: libm::log(median), sigma: libm::log(p99 / median) / NORMAL_P99 }
    }

    pub fn is_zero(self) -> bool {
        self == Self::Fixed(0.0)
    }

    pub fn mean(self) -> f64 {
        match self {
            Self::Fixed(mean) | Self::Exponential { mean } => mean,
            Self::LogNormal { mu, sigma } => libm::exp(mu + sigma * sigma / 2.0),
        }
    }

    /// The share of draws that are above `limit`.
    pub fn share_above(self, limit: f64) -> f64 {
        match self {
            Self::Fixed(value) => f64::from(value > limit),
            Self::Exponential { mean } => libm::exp(-limit / mean),
            Self::LogNormal { mu, sigma: 0.0 } => f64::from(mu > libm::log(limit)),
            Self::LogNormal { mu, sigma } => {
                libm::erfc((libm::log(limit) - mu) / (sigma * std::f64::consts::SQRT_2)) / 2.0
            }
        }
    }

    /// The random half of a draw, which [`Self::scale`] completes.
    #[inline(always)]
    pub fn draw_unscaled(self, rng: &mut Pcg) -> f64 {
        match self {
            Self::Fixed(_) => 0.0,
            Self::Exponential { .. } => Exp1.sample(rng),
            Self::LogNormal { .. } => StandardNormal.sample(rng),
        }
    }

    /// In a loop of their own, the long calculations of several draws overlap.
    #[inline(always)]
    pub fn scale(self, draws: &mut [f64]) {
        match self {
            Self::Fixed(value) => draws.fill(value),
            Self::Exponential { mean } => draws.iter_mut().for_each(|draw| *draw *= mean),
            Self::LogNormal { mu, sigma } => {
                draws.iter_mut().for_each(|draw| *draw = libm::exp(mu + sigma * *draw));
            }
        }
    }
}

/// Draws from a spread, made a block at a time, which is several times faster than one by one.
pub struct Draws {
    spread: Spread,
    rng: Pcg,
    block: [f64; Self::BLOCK],
    used: usize,
}

impl Draws {
    const BLOCK: usize = 64;

    pub fn new(spread: Spread, rng: Pcg) -> Self {
        Self { spread, rng, block: [0.0; Self::BLOCK], used: Self::BLOCK }
    }

    pub fn restart(&mut self, rng: Pcg) {
        *self = Self::new(self.spread, rng);
    }

    #[inline(always)]
    pub fn next(&mut self) -> f64 {
        if self.used >= Self::BLOCK {
            self.refill();
        }
        self.used += 1;
        self.block[(self.used - 1) % Self::BLOCK]
    }

    #[inline(never)]
    fn refill(&mut self) {
        // A generator in a local stays in registers.
        let mut rng = self.rng.clone();
        let spread = self.spread;
        self.block.iter_mut().for_each(|draw| *draw = spread.draw_unscaled(&mut rng));
        spread.scale(&mut self.block);
        (self.rng, self.used) = (rng, 0);
    }
}
