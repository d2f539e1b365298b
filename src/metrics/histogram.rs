//! Quantiles of durations, to within 0.4%.
//!
//! It starts sparse, since a timeline needs one for every window, and it answers with a value that
//! was really seen, so that a fixed latency comes out exactly.

use crate::collections::KeyMap;
use crate::time::Nanos;

/// Each doubling of the value is split into 2 to this power bins.
const PRECISION_BITS: u32 = 8;

const MOST_SPARSE: usize = 1000;

#[derive(Clone, Default)]
pub struct Histogram {
    sparse: KeyMap<Bin>,
    /// By number. It takes over once there are enough bins to pay for it.
    dense: Vec<Bin>,
    sum: u128,
}

#[derive(Clone, Copy, Default)]
struct Bin {
    count: u64,
    largest: Nanos,
}

impl Histogram {
    #[inline(always)]
    pub fn record(&mut self, value: Nanos) {
        self.sum += u128::from(value);
        self.add(Bin { count: 1, largest: value });
    }

    #[inline(always)]
    fn add(&mut self, added: Bin) {
        let dropped_bits = (added.largest | 1).ilog2().saturating_sub(PRECISION_BITS);
        let number = (u64::from(dropped_bits) << PRECISION_BITS) + (added.largest >> dropped_bits);
        let bin = match number as usize {
            index if index < self.dense.len() => &mut self.dense[index],
            _ => self.rare_bin(number),
        };
        bin.count += added.count;
        bin.largest = bin.largest.max(added.largest);
    }

    #[inline(never)]
    fn rare_bin(&mut self, number: u64) -> &mut Bin {
        if self.dense.is_empty() && self.sparse.len() < MOST_SPARSE {
            return self.sparse.entry(number).or_default();
        }
        let highest = self.sparse.keys().fold(number, |highest, &other| highest.max(other));
        self.dense.resize(highest as usize + 1, Bin::default());
        std::mem::take(&mut self.sparse)
            .into_iter()
            .for_each(|(at, bin)| self.dense[at as usize] = bin);
        &mut self.dense[number as usize]
    }

    fn bins(&self) -> impl Iterator<Item = Bin> {
        self.sparse.values().chain(&self.dense).filter(|bin| bin.count > 0).copied()
    }

    pub fn merge(&mut self, other: &Self) {
        self.sum += other.sum;
        other.bins().for_each(|bin| self.add(bin));
    }

    pub fn sum(&self) -> f64 {
        self.sum as f64
    }

    /// The largest value but for the top `above`. Any that was not recorded is a zero.
    pub fn below_top(&self, mut above: u64) -> Nanos {
        let mut bins: Vec<Bin> = self.bins().collect();
        bins.sort_unstable_by_key(|bin| bin.largest);
        for bin in bins.iter().rev() {
            match above.checked_sub(bin.count) {
                Some(rest) => above = rest,
                None => return bin.largest,
            }
        }
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_close_and_count_the_zeros() {
        let mut histogram = Histogram::default();
        (1..=100_000).for_each(|value| histogram.record(value * 1000));
        let median = histogram.below_top(50_000) as f64;
        assert!((1.0..1.004).contains(&(median / 50e6)));
        assert_eq!(histogram.below_top(0), 100_000_000);
        assert_eq!(histogram.below_top(100_000), 0);
        assert_eq!(histogram.below_top(99_999), 1000);
    }
}
