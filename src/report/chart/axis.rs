//! Scales, and ticks at round values.

use crate::report::readable::{duration, significant, size};
use crate::table::{Cell, Unit};

/// The plot's width on a phone, in letters. Labels that fit there fit anywhere.
pub const NARROWEST: f64 = 42.0;
/// The share of the axis that a value off the scale takes.
const SLOT: f64 = 0.17;

/// Maps values to positions from 0 to 1.
pub struct Axis {
    low: f64,
    high: f64,
    pub log: bool,
    /// The positions of `low` and `high`.
    span: (f64, f64),
    /// ColumnData that the scale has no place for: text such as `unlimited`, or 0 on a log scale.
    slots: Vec<(Cell, f64)>,
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    fn new(low: f64, high: f64, log: bool) -> Self {
        Self { low, high, log, span: (0.0, 1.0), slots: Vec::new(), ticks: Vec::new() }
    }

    /// A horizontal axis, logarithmic where that spreads the values more evenly.
    pub fn across(cells: impl Iterator<Item = Cell>, unit: Unit, always_log: bool) -> Self {
        const MOST_TEXTS: usize = 3;
        let (mut values, mut texts) = (Vec::new(), Vec::new());
        for cell in cells {
            match cell {
                Cell::Number(number) => values.push(number),
                Cell::Empty => {}
                text if texts.len() < MOST_TEXTS && !texts.contains(&text) => texts.push(text),
                _ => {}
            }
        }
        values.sort_by(f64::total_cmp);
        values.dedup();
        let has_zero = values.first() == Some(&0.0);
        let positive = &values[usize::from(has_zero)..];
        let log = !positive.is_empty()
            && (always_log || suits_log(positive, if has_zero { 50.0 } else { 8.0 }));
        let values = if log { positive } else { &values };

        let (low, high) = extent(values.iter().copied());
        let mut axis = Self::new(low, high, log);
        if log && has_zero {
            axis.slots.push((Cell::Number(0.0), 0.0));
            axis.span.0 = SLOT;
        }
        for text in texts.into_iter().rev() {
            axis.slots.push((text, axis.span.1));
            axis.span.1 -= SLOT;
        }
        // The swept values themselves are the best ticks, where they are round and have room.
        let round = values.iter().all(|&value| significant(value, 3) == significant(value, 9));
        if !(round && values.len() <= 8 && axis.label_across(values, unit)) {
            axis.label_round_values(unit);
        }
        axis
    }

    /// The horizontal axis of a timeline.
    pub fn time(start: f64, end: f64) -> Self {
        let mut axis = Self::new(start, end, false);
        axis.label_round_values(Unit::Seconds);
        axis
    }

    /// A vertical axis between round values. It starts at 0, except for shares that are all alike.
    pub fn upward(low: f64, high: f64, unit: Unit, may_be_log: bool) -> Self {
        let mut axis = if may_be_log && unit != Unit::Share && low > 0.0 && high > 200.0 * low {
            let power = |exponent: f64| libm::pow(10.0, exponent);
            Self::new(power(libm::log10(low).floor()), power(libm::log10(high).ceil()), true)
        } else {
            let zoomed = unit == Unit::Share && low > 0.6 * high && high - low > 0.01 * high;
            let low = if zoomed { low } else { low.min(0.0) };
            let high = if high > low { high.max(0.0) } else { low.abs().max(1.0) + low };
            let step = round_step((high - low) / 5.0, unit);
            Self::new((low / step + 1e-9).floor() * step, (high / step - 1e-9).ceil() * step, false)
        };
        let values = axis.round_values(6, unit).into_iter();
        axis.ticks = values.map(|value| (axis.position(value), label(value, unit))).collect();
        axis
    }

    pub fn position(&self, value: f64) -> f64 {
        let scale = |value: f64| if self.log { libm::log(value) } else { value };
        let share = if self.high > self.low {
            (scale(value.max(self.low)) - scale(self.low)) / (scale(self.high) - scale(self.low))
        } else {
            0.5
        };
        self.span.0 + share.min(1.0) * (self.span.1 - self.span.0)
    }

    /// The cell's position, and whether that is on the scale.
    pub fn place(&self, cell: &Cell) -> Option<(f64, bool)> {
        match self.slots.iter().find(|slot| slot.0 == *cell) {
            Some(slot) => Some((slot.1, false)),
            None => cell.number().map(|number| (self.position(number), true)),
        }
    }

    fn label_round_values(&mut self, unit: Unit) {
        for count in (2..=6).rev() {
            if self.label_across(&self.round_values(count, unit), unit) {
                break;
            }
        }
    }

    /// Sets the ticks, and tells whether their labels keep clear of one another.
    fn label_across(&mut self, values: &[f64], unit: Unit) -> bool {
        let on_scale = values.iter().map(|&value| (self.position(value), label(value, unit)));
        let slots = self.slots.iter().map(|(cell, position)| (*position, cell.to_string()));
        self.ticks = on_scale.chain(slots).collect();
        self.ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.ticks.windows(2).all(|pair| {
            let letters = pair[0].1.chars().count() + pair[1].1.chars().count();
            (pair[1].0 - pair[0].0) * NARROWEST >= letters as f64 / 2.0 + 0.8
        })
    }

    /// Round values that divide the scale into about `count` parts, or fewer.
    fn round_values(&self, count: usize, unit: Unit) -> Vec<f64> {
        let slack = 1e-9 * (self.high - self.low);
        if self.high <= self.low {
            return vec![self.low];
        }
        if self.log {
            let within = |value: &f64| (self.low * 0.999..=self.high * 1.001).contains(value);
            let decades =
                libm::log10(self.low).floor() as i32..=libm::log10(self.high).ceil() as i32;
            let multiples = |digits: &[f64]| -> Vec<f64> {
                let powers = decades.clone().map(|decade| libm::pow(10.0, decade.into()));
                powers
                    .flat_map(|power| digits.iter().map(move |digit| digit * power))
                    .filter(within)
                    .collect()
            };
            let mut finest_first = [&[1.0, 2.0, 5.0][..], &[1.0, 3.0]].into_iter().map(multiples);
            return finest_first.find(|values| values.len() <= count).unwrap_or_else(|| {
                let powers = multiples(&[1.0]);
                powers.iter().copied().step_by(powers.len().div_ceil(count + 1).max(1)).collect()
            });
        }
        let step = round_step((self.high - self.low) / count as f64, unit);
        let first = ((self.low - slack) / step).ceil();
        let steps = (0..=count).map(|index| (first + index as f64) * step);
        steps.filter(|&value| value <= self.high + slack).collect()
    }
}

/// The least and the greatest value, or zeros if there are none.
pub fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    // Their difference has to stay finite.
    const FARTHEST: f64 = 1e300;
    let pairs = values.map(|value| (value, value));
    let (low, high) = pairs.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    (low.clamp(-FARTHEST, FARTHEST), high.clamp(-FARTHEST, FARTHEST))
}

/// Whether the widest gap between the sorted `values` is narrower on a log scale.
fn suits_log(values: &[f64], least_ratio: f64) -> bool {
    let (low, high) = (values[0], values[values.len() - 1]);
    let widest_gap = |scale: fn(f64) -> f64| {
        let gaps = values.windows(2).map(|pair| scale(pair[1]) - scale(pair[0]));
        gaps.fold(0.0, f64::max) / (scale(high) - scale(low))
    };
    low > 0.0 && high >= low * least_ratio && widest_gap(libm::log) < widest_gap(|value| value)
}

/// The smallest round step of at least `least`. For durations, round is as on a clock.
fn round_step(least: f64, unit: Unit) -> f64 {
    const DAY: f64 = 86_400.0;
    const CLOCK: [f64; 13] = [
        15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 900.0, 1800.0, 3600.0, 7200.0, 21_600.0, 43_200.0,
        DAY,
    ];
    let enough = |step: &f64| *step >= least * (1.0 - 1e-9);
    if unit == Unit::Seconds && least > 10.0 {
        let days = || DAY * round_step(least / DAY, Unit::Count);
        return CLOCK.into_iter().find(enough).unwrap_or_else(days);
    }
    let power = libm::pow(10.0, libm::log10(least).floor());
    let step = [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(enough);
    step.unwrap_or(10.0 * power).max(if unit == Unit::Count { 1.0 } else { 0.0 })
}

/// A short spelling, such as `25%`, `5m` or `20k`.
pub fn label(value: f64, unit: Unit) -> String {
    match unit {
        Unit::Share => format!("{}%", significant(value * 100.0, 4)),
        Unit::Seconds => duration(value, 4),
        Unit::Bytes => size(value, 4),
        _ => {
            let (scale, suffix) = match value.abs() {
                ..1e3 | 1e15.. => (1.0, ""),
                ..1e6 => (1e3, "k"),
                ..1e9 => (1e6, "M"),
                _ => (1e9, "G"),
            };
            format!("{}{suffix}", significant(value / scale, 4))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(axis: &Axis) -> String {
        axis.ticks.iter().map(|tick| tick.1.as_str()).collect::<Vec<_>>().join(" ")
    }

    fn across(values: &[f64], unit: Unit) -> Axis {
        Axis::across(values.iter().map(|&value| value.into()), unit, false)
    }

    #[test]
    fn the_scale_is_logarithmic_where_the_values_are() {
        assert!(across(&[100.0, 1e3, 1e4], Unit::Count).log);
        assert!(!across(&[10.0, 40.0, 70.0, 100.0], Unit::Count).log);
        assert!(!across(&[-1.0, 1.0, 100.0], Unit::Plain).log);
    }

    #[test]
    fn text_and_zero_stand_beside_a_log_scale() {
        let cells = [0.0.into(), 1.0.into(), 60.0.into(), 3600.0.into(), "none".into()];
        let axis = Axis::across(cells.into_iter(), Unit::Seconds, false);
        assert_eq!(ticks(&axis), "0 1s 1m 1h none");
        assert_eq!(axis.place(&"none".into()), Some((1.0, false)));
    }

    #[test]
    fn ticks_are_round_in_their_unit() {
        assert_eq!(ticks(&Axis::time(0.0, 600.0)), "0 2m 4m 6m 8m 10m");
        assert_eq!(ticks(&Axis::upward(0.3, 1.0, Unit::Share, true)), "0% 20% 40% 60% 80% 100%");
        assert_eq!(ticks(&Axis::upward(2.0, 9000.0, Unit::Count, true)), "1 10 100 1k 10k");
        assert_eq!(ticks(&Axis::upward(0.0, 0.0, Unit::Count, true)), "0 1");
    }
}
