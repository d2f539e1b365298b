//! What lines and bars have in common: estimates, colours and positions.

use super::grouping::MOST_SERIES;
use crate::table::{Column, Unit};

/// A value and the half-width of its interval, which is 0 where there is none.
pub fn estimate(column: &Column, interval: Option<&Column>, row: usize) -> Option<(f64, f64)> {
    let margin = interval.and_then(|interval| interval.cell(row).number());
    Some((column.cell(row).number()?, margin.unwrap_or(0.0)))
}

/// The ends of an interval, cut to what the value could be.
pub fn band(value: f64, margin: f64, unit: Unit) -> [f64; 2] {
    let floor = if value >= 0.0 && unit != Unit::Plain { 0.0 } else { f64::MIN };
    let ceiling = if unit == Unit::Share { value.max(1.0) } else { f64::MAX };
    [(value - margin).max(floor), (value + margin).min(ceiling)]
}

/// The CSS class that gives a series its colour.
pub fn color(index: usize) -> String {
    format!("c{}", index % MOST_SERIES)
}

/// A position from 0 to 1 as a length in CSS or SVG.
pub fn percent(position: f64) -> String {
    format!("{:.2}%", position * 100.0)
}
