//! One value of a table, and how it is spelled.

use std::fmt::{self, Write};
use std::sync::Arc;

use serde::Serialize;

/// One value of a table.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Cell {
    /// An undefined result, such as a ratio of no reads.
    #[default]
    Empty,
    /// Always finite. Durations are seconds, and sizes are bytes.
    Number(f64),
    /// `true` or `false`.
    Bool(bool),
    /// Text, such as a case's name.
    Text(Arc<str>),
}

impl Cell {
    /// The number in this cell, if it holds one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Number(number) } else { Self::Empty }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Number(number) => {
                let mut text = String::new();
                write_number(&mut text, *number);
                formatter.write_str(&text)
            }
            Self::Bool(truth) => truth.fmt(formatter),
            Self::Text(text) => formatter.write_str(text),
        }
    }
}

/// Rounds to this many significant digits.
pub fn round_to_digits(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// The number as an integer, if it is exactly one.
#[inline]
pub fn as_whole(number: f64) -> Option<i64> {
    const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;
    let whole = number as i64;
    (whole as f64 == number && number.abs() <= EXACT_INTEGERS).then_some(whole)
}

/// Appends a finite number as a plain decimal: a whole number in full, any other to 12
/// significant digits.
pub fn write_number(text: &mut String, number: f64) {
    if let Some(whole) = as_whole(number) {
        text.push_str(itoa::Buffer::new().format(whole));
    } else if let Some((digits, decimals)) = twelve_digits(number.abs()) {
        if number < 0.0 {
            text.push('-');
        }
        write_scaled(text, digits, decimals);
    } else {
        write_rounded(text, number);
    }
}

/// The number as `digits` / 10^`decimals`, where one multiplication is sure to round it rightly.
fn twelve_digits(size: f64) -> Option<(u64, usize)> {
    const POWERS: [f64; 19] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
        1e17, 1e18,
    ];
    let decimals = POWERS.iter().position(|power| size * power >= 1e11)?;
    let scaled = size * POWERS[decimals];
    let digits = (scaled + 0.5) as u64;
    // The product is off by less than 0.0002, which matters only next to a tie.
    (scaled < 1e12 && (scaled - digits as f64).abs() < 0.499).then_some((digits, decimals))
}

fn write_scaled(text: &mut String, digits: u64, decimals: usize) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(digits);
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
    text.push_str(if whole.is_empty() { "0" } else { whole });
    let significant = fraction.trim_end_matches('0');
    if !significant.is_empty() {
        text.push('.');
        text.extend(std::iter::repeat_n('0', decimals - fraction.len()));
        text.push_str(significant);
    }
}

/// Right for every number, but several times slower.
fn write_rounded(text: &mut String, number: f64) {
    let rounded = format!("{number:.11e}").parse().ok().filter(|x: &f64| x.is_finite());
    write!(text, "{}", rounded.unwrap_or(number)).expect("a String takes any text");
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(20_000))]

        #[test]
        fn the_quick_way_spells_fractions_as_the_slow_way_does(
            digits in prop_oneof![1..10_000_000_000_000u64, 9_999_999_999_980..10_000_000_000_020u64],
            decimals in 2..24,
            sign in prop_oneof![Just(1.0), Just(-1.0)],
        ) {
            let number = sign * digits as f64 / libm::pow(10.0, f64::from(decimals));
            let mut slow = String::new();
            write_rounded(&mut slow, number);
            prop_assert_eq!(Cell::Number(number).to_string(), slow);
        }
    }
}
