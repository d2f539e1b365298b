//! The stretch between two values that a search has tried, and where to halve it.

use crate::scenario::{Measure, Search};
use crate::table::round_to_digits;

pub const TOLERANCE: f64 = 0.01;

#[derive(Clone, Copy)]
pub struct Gap {
    low: f64,
    high: f64,
    /// Ends a search whose answer is next to 0, where no relative tolerance is ever met.
    finest: f64,
}

impl Gap {
    pub fn whole([low, high]: [f64; 2]) -> Self {
        Self { low, high, finest: if low > 0.0 { 0.0 } else { (high - low) * 1e-9 } }
    }

    pub fn part(self, one: f64, other: f64) -> Self {
        Self { low: one.min(other), high: one.max(other), ..self }
    }

    /// The value to try next, unless the gap is narrow enough.
    pub fn middle(self, search: &Search) -> Option<f64> {
        let Self { low, high, finest } = self;
        let is_close = high - low <= (TOLERANCE * low.abs().min(high.abs())).max(finest);
        if is_close && search.numeric.measure != Measure::Count {
            return None;
        }
        // A range often spans several orders of magnitude, and the tolerance is relative.
        let exact = if low > 0.0 { low.sqrt() * high.sqrt() } else { low.midpoint(high) };
        let middle = if search.numeric.is_whole() {
            exact.round().max(low + 1.0).min(high - 1.0)
        } else {
            round_to_digits(exact, 4)
        };
        (low < middle && middle < high).then_some(middle)
    }

    /// The most runs that a bisection of it can take.
    pub fn depth(self, search: &Search) -> u32 {
        let toward = |end: f64| {
            let halved = |gap: &Self| Some(gap.part(end, gap.middle(search)?));
            std::iter::successors(Some(self), halved).count() as u32
        };
        toward(self.low).max(toward(self.high))
    }
}
