//! Quantities that vary from one draw to the next.

use rand_distr::{Distribution, Exp1, StandardNormal};

use super::streams::Pcg;

/// A latency or a size that may vary.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    Fixed(f64),
    Exponential { mean: f64 },
    LogNormal { median: f64, sigma: f64 },
}

impl Spread {
    pub fn log_normal(median: f64, p99: f64) -> Self {
        const NORMAL_P99: f64 = 2.326_347_874_040_840_8;
        Self::LogNormal { median, sigma: libm::log(p99 / median) / NORMAL_P99 }
    }

    pub fn is_zero(self) -> bool {
        self == Self::Fixed(0.0)
    }

    pub fn mean(self) -> f64 {
        match self {
            Self::Fixed(mean) | Self::Exponential { mean } => mean,
            Self::LogNormal { median, sigma } => median * libm::exp(sigma * sigma / 2.0),
        }
    }

    #[inline(always)]
    pub fn draw(self, rng: &mut Pcg) -> f64 {
        let mut drawn = [0.0];
        self.fill(&mut drawn, rng);
        drawn[0]
    }

    /// Drawing and scaling in separate loops leaves each enough registers.
    #[inline(always)]
    fn fill(self, block: &mut [f64], rng: &mut Pcg) {
        match self {
            Self::Fixed(value) => block.fill(value),
            Self::Exponential { mean } => {
                fill_from(Exp1, block, rng);
                block.iter_mut().for_each(|value| *value *= mean);
            }
            Self::LogNormal { median, sigma } => {
                fill_from(StandardNormal, block, rng);
                block.iter_mut().for_each(|value| *value = median * libm::exp(sigma * *value));
            }
        }
    }
}

#[inline(always)]
fn fill_from(distribution: impl Distribution<f64>, block: &mut [f64], rng: &mut Pcg) {
    for value in block {
        *value = distribution.sample(rng);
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
        self.spread.fill(&mut self.block, &mut rng);
        (self.rng, self.used) = (rng, 0);
    }
}
