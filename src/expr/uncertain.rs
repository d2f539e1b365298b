//! Arithmetic on numbers that lie somewhere in an interval.

use super::term::Operator;

#[derive(Clone, Debug)]
pub struct Uncertain {
    pub low: f64,
    pub high: f64,
    noise: Option<Noise>,
}

/// How a mean moved from repeat to repeat. Metrics of the same repeats often move together, and
/// their difference is then far surer than their two intervals suggest.
#[derive(Clone, Debug)]
struct Noise {
    mean: f64,
    /// One for each repeat.
    shifts: Vec<f64>,
    /// Half the interval's width, over the length of `shifts`.
    stretch: f64,
}

impl Uncertain {
    pub const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY, noise: None };

    pub fn between(one: f64, other: f64) -> Self {
        Self::around(&[one, other])
    }

    /// The `mean` of the `repeats` of a metric that runs from 0 to `most`.
    pub fn measured(mean: f64, half_width: f64, repeats: &[f64], most: f64) -> Self {
        let count = repeats.len() as f64;
        let mut shifts: Vec<_> = repeats.iter().map(|value| (value - mean) / count).collect();
        if length(&shifts) == 0.0 {
            shifts.fill(half_width / count);
        }
        let noise = Noise { mean, stretch: half_width / length(&shifts), shifts };
        Self {
            // What happened in even one repeat has a chance above 0.
            low: (mean - half_width).max(mean.min(f64::MIN_POSITIVE)),
            high: (mean + half_width).min(mean.max(most.next_down())),
            noise: Some(noise),
        }
    }

    fn around(values: &[f64]) -> Self {
        if values.iter().any(|value| value.is_nan()) {
            return Self::ANY;
        }
        let [low, high] = [f64::min, f64::max]
            .map(|pick| values.iter().copied().reduce(pick).unwrap_or(f64::NAN));
        Self { low, high, noise: None }
    }

    fn exactly(value: f64) -> Self {
        Self { low: value, high: value, noise: None }
    }

    pub(super) fn is_exact(&self) -> bool {
        self.low == self.high || self.low.is_nan()
    }

    /// `function` only rises, or only falls.
    pub(super) fn map(self, function: impl Fn(f64) -> f64) -> Self {
        if self.is_exact() {
            return Self::exactly(function(self.low));
        }
        let noise = self.noise.map(|Noise { mean, shifts, stretch }| {
            let shifts = shifts.iter().map(|shift| function(mean + shift) - function(mean));
            Noise { mean: function(mean), shifts: shifts.collect(), stretch }
        });
        Self { noise, ..Self::between(function(self.low), function(self.high)) }
    }

    pub(super) fn abs(self) -> Self {
        if self.spans_zero() {
            Self::between(0.0, self.high.max(-self.low))
        } else {
            self.map(f64::abs)
        }
    }

    fn spans_zero(&self) -> bool {
        self.low <= 0.0 && 0.0 <= self.high && !self.is_exact()
    }

    pub(super) fn combine(self, operator: Operator, other: &Self) -> Self {
        let apply = |left, right| operator.apply(left, right);
        if operator == Operator::Divide && other.spans_zero() {
            return Self::ANY;
        } else if operator == Operator::Divide && other.high == 0.0 {
            return Self::exactly(f64::NAN);
        } else if other.is_exact() {
            return self.map(|left| apply(left, other.low));
        } else if self.is_exact() {
            return other.clone().map(|right| apply(self.low, right));
        }
        let corners = [self.low, self.high]
            .map(|left| [other.low, other.high].map(|right| apply(left, right)));
        let widest = Self::around(corners.as_flattened());
        let paired = self.noise.zip(other.noise.as_ref()).filter(|(left, right)| {
            left.shifts.len() == right.shifts.len() && !operator.picks_a_side()
        });
        let Some((left, right)) = paired else { return widest };

        let mean = apply(left.mean, right.mean);
        let shift = |(one, other)| apply(left.mean + one, right.mean + other) - mean;
        let shifts: Vec<_> = left.shifts.iter().zip(&right.shifts).map(shift).collect();
        let stretch = left.stretch.max(right.stretch);
        let half_width = stretch * length(&shifts);
        // Only rounding is left of the noise in an identity, such as `hits + misses - reads`.
        if half_width < 1e-6 * (widest.high - widest.low) && widest.low.is_finite() {
            return Self::exactly(mean);
        }
        Self {
            low: widest.low.max(mean - half_width),
            high: widest.high.min(mean + half_width),
            noise: Some(Noise { mean, shifts, stretch }),
        }
    }
}

fn length(shifts: &[f64]) -> f64 {
    shifts.iter().map(|shift| shift * shift).sum::<f64>().sqrt()
}
