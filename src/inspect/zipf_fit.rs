//! Fits a Zipf distribution to how often keys were read.
//!
//! A line through the ranked counts is misled by chance among the rare keys, and knows nothing of
//! the unseen ones. This finds the skew and the number of keys for which a sample of the trace's
//! length is expected to have the trace's number of distinct keys, and its concentration: the sum
//! of `c ln c` over the keys' counts. Each count is taken to be Poisson.

use std::collections::BTreeMap;

use libm::{exp, expm1, log, pow};

const MOST_KEYS: f64 = 1e12;
const STEEPEST: f64 = 5.0;
/// With fewer repeated reads than this, any fit is chance.
const FEWEST_REPEATS: f64 = 100.0;
/// From this mean on, a series replaces the sum over counts.
const LARGE_MEAN: f64 = 30.0;

#[derive(Clone, Copy, Debug)]
pub struct ZipfFit {
    pub skew: f64,
    /// The unseen ones included.
    pub keys: u64,
    /// Whether chance alone could move the skew by more than 0.05.
    pub is_rough: bool,
}

struct ObservedReads {
    reads: f64,
    distinct: f64,
}

/// `keys_by_reads` says, for each number of reads, how many keys had it.
pub fn fit(keys_by_reads: &BTreeMap<u64, u64>) -> Option<ZipfFit> {
    let sum = |term: fn(f64) -> f64| -> f64 {
        keys_by_reads.iter().map(|(&reads, &keys)| keys as f64 * term(reads as f64)).sum()
    };
    let sample = ObservedReads { reads: sum(|count| count), distinct: sum(|_| 1.0) };
    if sample.distinct < 2.0 || sample.reads - sample.distinct < FEWEST_REPEATS {
        return None;
    }
    let (found, noise) = (sum(concentration), 3.0 * sample.noise());
    let skew_for = |target| bisect(0.0, STEEPEST, 14, |skew| sample.concentration(skew) >= target);
    // Near 0 the concentration grows as the square of the skew, so noise would pass for some.
    let skew = if found - noise <= sample.concentration(0.0) { 0.0 } else { skew_for(found) };
    let is_rough =
        [found - noise, found + noise].iter().any(|&it| (skew_for(it) - skew).abs() > 0.05);
    Some(ZipfFit { skew, keys: sample.keys(&Ranks::new(skew)) as u64, is_rough })
}

impl ObservedReads {
    /// The fewest keys among which the reads are expected to meet as many as they did.
    fn keys(&self, ranks: &Ranks) -> f64 {
        let suffices = |log_keys: f64| {
            let keys = exp(log_keys).round();
            // Where every key was seen, the expectation only comes near their number.
            let slack = 0.5 * self.distinct / keys;
            self.expected(ranks, keys, |mean| -expm1(-mean)) >= self.distinct - slack
        };
        exp(bisect(log(self.distinct), log(MOST_KEYS), 36, suffices)).round()
    }

    fn concentration(&self, skew: f64) -> f64 {
        let ranks = Ranks::new(skew);
        self.expected(&ranks, self.keys(&ranks), |mean| match mean < LARGE_MEAN {
            true => poisson_mean(mean, concentration),
            false => concentration(mean) + 0.5 + 1.0 / (12.0 * mean) + 1.0 / (12.0 * mean * mean),
        })
    }

    /// The sum over the keys of `term` of each one's mean count.
    fn expected(&self, ranks: &Ranks, keys: f64, term: impl Fn(f64) -> f64) -> f64 {
        let groups = ranks.up_to(keys);
        let total: f64 = groups.clone().map(|group| group.width * group.weight).sum();
        groups.map(|group| group.width * term(self.reads * group.weight / total)).sum()
    }

    /// The standard deviation of the concentration at a skew of 0, less the part that the
    /// numbers of reads and of distinct keys account for.
    fn noise(&self) -> f64 {
        let keys = self.keys(&Ranks::new(0.0));
        let mean = self.reads / keys;
        if mean >= LARGE_MEAN {
            return (keys / 2.0).sqrt();
        }
        // `a` and `b` make the rest average 0, and leave it uncorrelated with the count.
        let (seen, unseen) = (-expm1(-mean), exp(-mean));
        let average = poisson_mean(mean, concentration);
        let slope = poisson_mean(mean, |count| concentration(count) * (count - mean)) / mean;
        let b = (average - slope * mean) / (seen - mean * unseen);
        let a = slope - b * unseen;
        let rest = |count: f64| concentration(count) - a * count - b;
        (keys * poisson_mean(mean, |count| rest(count) * rest(count))).sqrt()
    }
}

/// The popularity of every rank at one skew. Ranks within 4% of one another are taken together.
struct Ranks {
    skew: f64,
    groups: Vec<RankGroup>,
}

#[derive(Clone, Copy)]
struct RankGroup {
    first: f64,
    width: f64,
    /// Of the rank in its middle.
    weight: f64,
}

impl RankGroup {
    fn new(first: f64, width: f64, skew: f64) -> Self {
        Self { first, width, weight: pow(first + (width - 1.0) / 2.0, -skew) }
    }
}

impl Ranks {
    fn new(skew: f64) -> Self {
        let from = |first: f64| {
            (first <= MOST_KEYS).then(|| RankGroup::new(first, (first * 0.04).ceil(), skew))
        };
        let groups = std::iter::successors(from(1.0), |group| from(group.first + group.width));
        Self { skew, groups: groups.collect() }
    }

    fn up_to(&self, keys: f64) -> impl Iterator<Item = RankGroup> + Clone {
        let last = self.groups.partition_point(|group| group.first <= keys) - 1;
        let first = self.groups[last].first;
        self.groups[..last].iter().copied().chain([RankGroup::new(
            first,
            keys - first + 1.0,
            self.skew,
        )])
    }
}

fn concentration(count: f64) -> f64 {
    count * log(count)
}

/// The mean of `term` of a Poisson count, taking it as 0 for a count of 0.
fn poisson_mean(mean: f64, term: impl Fn(f64) -> f64) -> f64 {
    let (mut chance, mut sum) = (exp(-mean), 0.0);
    for count in (1..=(mean + 8.0 * mean.sqrt()) as u32 + 8).map(f64::from) {
        chance *= mean / count;
        sum += chance * term(count);
    }
    sum
}

/// The least value in the range from which `holds` does, or else `high`.
fn bisect(mut low: f64, mut high: f64, steps: u32, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..steps {
        let middle = (low + high) / 2.0;
        *(if holds(middle) { &mut high } else { &mut low }) = middle;
    }
    high
}
