//! Exact Zipf draws at the speed of an alias table, without a cell for every key.
//!
//! Ranks are grouped into bands so narrow that popularity hardly falls within one. An alias table
//! picks a band as if all its keys were as popular as its first. A key is then drawn
//! evenly from the band, and the rare draw that this favours too much is rejected.

use rand::Rng;

use crate::random::{Alias, scale};

/// A band that starts at rank r is r / this wide: a billion keys make about a thousand bands.
const NARROWNESS: u64 = 64;
const ONE: f64 = u64::MAX as f64;

pub struct Zipf {
    skew: f64,
    bands: Vec<RankBand>,
    alias: Alias,
}

struct RankBand {
    /// Ranks count from 1.
    first_rank: u64,
    width: u64,
    /// The popularity of the last key against the first, in 64 bits: any lower draw is accepted.
    surely_accepted: u64,
}

impl Zipf {
    pub fn new(keys: u64, skew: f64) -> Self {
        let mut bands = Vec::new();
        let mut weights = Vec::new();
        let mut first_rank = 1;
        while first_rank <= keys {
            let width = (first_rank / NARROWNESS).clamp(1, keys - first_rank + 1);
            let surely_accepted = acceptance(first_rank, first_rank + width - 1, skew);
            bands.push(RankBand { first_rank, width, surely_accepted });
            weights.push(width as f64 * libm::pow(first_rank as f64, -skew));
            first_rank += width;
        }
        Self { skew, bands, alias: Alias::new(weights) }
    }

    /// A key from 0, the most popular.
    #[inline(always)]
    pub fn draw(&self, rng: &mut impl Rng) -> u64 {
        loop {
            let band = &self.bands[self.alias.draw(rng)];
            let (offset, trial) = scale(rng.next_u64(), band.width);
            let rank = band.first_rank + offset;
            if trial <= band.surely_accepted
                || trial <= acceptance(band.first_rank, rank, self.skew)
            {
                return rank - 1;
            }
        }
    }
}

#[cold]
fn acceptance(first_rank: u64, rank: u64, skew: f64) -> u64 {
    (libm::pow(first_rank as f64 / rank as f64, skew) * ONE) as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Seed, Stream};

    /// Asserts that each decade of ranks gets its exact share, within five standard errors.
    fn assert_shares(keys: u64, skew: f64) {
        const DRAWS: u64 = 2_000_000;
        let (zipf, mut rng) = (Zipf::new(keys, skew), Seed::default().pcg(Stream::Keys));
        let mut drawn = [0.0; 8];
        let mut weights = [0.0; 8];
        for _ in 0..DRAWS {
            let key = zipf.draw(&mut rng);
            assert!(key < keys);
            drawn[(key + 1).ilog10() as usize] += 1.0;
        }
        (1..=keys)
            .for_each(|rank| weights[rank.ilog10() as usize] += libm::pow(rank as f64, -skew));
        for (drawn, weight) in drawn.iter().zip(weights) {
            let expected = DRAWS as f64 * weight / weights.iter().sum::<f64>();
            assert!(
                (drawn - expected).abs() <= 5.0 * expected.sqrt(),
                "{skew}: {drawn} {expected}"
            );
        }
    }

    #[test]
    fn every_skew_gives_exact_shares() {
        for skew in [0.0, 0.8, 1.0, 1.5, 40.0] {
            assert_shares(1_000_000, skew);
            assert_shares(1, skew);
        }
    }

    #[test]
    fn a_trillion_keys_need_a_small_table() {
        assert!(Zipf::new(1_000_000_000_000, 1.0).bands.len() < 2000);
    }
}
