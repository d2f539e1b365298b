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
        match self {
            Self::Fixed(value) => value,
            Self::Exponential { mean } => mean * Distribution::<f64>::sample(&Exp1, rng),
            Self::LogNormal { median, sigma } => {
                median * libm::exp(sigma * Distribution::<f64>::sample(&StandardNormal, rng))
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
        let (spread, mut rng) = (self.spread, self.rng.clone());
        self.block.fill_with(|| spread.draw(&mut rng));
        (self.rng, self.used) = (rng, 0);
    }
}
