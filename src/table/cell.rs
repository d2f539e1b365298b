//! One value of a table, and how it is spelled.

use std::fmt::{self, Write};
use std::sync::Arc;

/// One value of a table.
#[derive(Clone, Debug, Default, PartialEq)]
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

/// Appends a finite number as a plain decimal: a whole number in full, any other to 12
/// significant digits.
pub fn write_number(text: &mut String, number: f64) {
    const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;
    let whole = number as i64;
    let written = if whole as f64 == number && number.abs() <= EXACT_INTEGERS {
        write!(text, "{whole}")
    } else {
        let rounded = format!("{number:.11e}").parse().ok().filter(|x: &f64| x.is_finite());
        write!(text, "{}", rounded.unwrap_or(number))
    };
    written.expect("a String takes any text");
}
