//! Tells when some cost of reads, such as their wait, is above its usual level by more than chance.
//!
//! This is Page's CUSUM (1954). Each second's excess is added to a sum that never falls below 0, so
//! a lapse too slight to show in one second shows in several, and a single unlucky one shows nothing.

/// At the usual level, the sum passes its limit about once in e to this power tries.
const CERTAINTY: f64 = 14.0;
/// How many times larger a lapse must be than one that chance is known to bring.
const MARGIN: f64 = 4.0;

#[derive(Clone, Copy, Default)]
pub struct Second {
    pub reads: f64,
    cost: f64,
}

impl Second {
    pub fn add(&mut self, reads: u64, cost: f64) {
        self.reads += reads as f64;
        self.cost += cost;
    }

    /// The cost of a read, if there were any.
    pub fn mean(seconds: &[Self]) -> Option<f64> {
        let reads: f64 = seconds.iter().map(|second| second.reads).sum();
        (reads > 0.0).then(|| seconds.iter().map(|second| second.cost).sum::<f64>() / reads)
    }
}

/// What a read may cost.
#[derive(Clone, Copy)]
pub struct Standard {
    /// The mean of the usual seconds.
    pub level: f64,
    /// This much more is no excess.
    pub tolerance: f64,
    /// Nor is this much more again, once reads have long been served well.
    pub later_tolerance: f64,
    /// What one unlucky read costs.
    pub lump: f64,
}

pub struct Lapses {
    /// The cost of a read that is no excess.
    allowed: f64,
    later_tolerance: f64,
    excess: f64,
    limit: f64,
    /// Whether the excess has passed the limit, and not been back at 0 since.
    is_in_lapse: bool,
}

impl Lapses {
    pub fn new(usual: &[Second], standard: Standard) -> Self {
        let Standard { level, tolerance, later_tolerance, lump } = standard;
        let reads = usual.iter().map(|second| second.reads).sum::<f64>().max(1.0);
        let errors = usual.iter().map(|second| second.cost - level * second.reads);
        let variance = (errors.map(|error| error * error).sum::<f64>() / reads).max(level * lump);
        // The usual level is itself only an estimate.
        let doubt = if usual.is_empty() { 0.0 } else { 3.0 * (variance / reads).sqrt() };
        let allowed = level + tolerance + doubt;
        // A queue is long for seconds on end, which the variance of single seconds does not show.
        let (mut excess, mut worst) = (0.0_f64, 0.0_f64);
        for second in usual {
            excess = (excess + second.cost - allowed * second.reads).max(0.0);
            worst = worst.max(excess);
        }
        let by_chance = CERTAINTY * (lump / 3.0 + variance / (2.0 * tolerance).max(f64::EPSILON));
        let limit = by_chance.max(MARGIN * worst);
        Self { allowed, later_tolerance, excess: 0.0, limit, is_in_lapse: false }
    }

    /// Takes the seconds in order. Chance has many more tries `long_after` the last bad second, so a
    /// new lapse then takes more proof.
    pub fn is_bad(&mut self, second: Second, long_after: bool) -> bool {
        let (allowed, limit) = match long_after {
            true => (self.allowed + self.later_tolerance, MARGIN * self.limit),
            false => (self.allowed, self.limit),
        };
        let excess = self.excess + second.cost - allowed * second.reads;
        let is_bad = excess > limit;
        self.is_in_lapse = is_bad || self.is_in_lapse && (excess > 0.0 || second.reads == 0.0);
        self.excess = if is_bad { self.limit } else { excess.max(0.0) };
        is_bad
    }

    pub fn is_over(&self) -> bool {
        !self.is_in_lapse
    }
}
