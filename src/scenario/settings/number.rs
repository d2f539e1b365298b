//! Numbers as people type them: counts, shares, durations, sizes and arithmetic.

use bytesize::ByteSize;

use super::formula::Formula;
use super::thousands_dot::ThousandsDot;
use super::value::SettingValue;
use crate::error::Result;
use crate::scenario::syntax::{Data, Node, Span};
use crate::table::{Cell, Unit};
use crate::time::{LONGEST, LONGEST_YEARS, SECOND};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Count,
    Real,
    Rate,
    Share,
    /// Like a share, but it may pass 1.
    Ratio,
    Duration,
    Size,
    /// A var, which may be used as any of them.
    Any,
}

#[derive(Clone, Copy, Debug)]
pub struct Numeric {
    pub measure: Measure,
    pub least: f64,
    pub most: f64,
    /// What stands for no number, such as `none`.
    pub word: Option<&'static str>,
}

/// A value as written, before the vars are known.
#[derive(Clone, Debug)]
pub enum Raw {
    Constant(SettingValue),
    /// A var's number, which is in doubt if it becomes a count or a size.
    Dotted(f64, ThousandsDot),
    Formula(Formula, Numeric),
}

impl Raw {
    pub fn number(number: f64, dot: Option<ThousandsDot>) -> Self {
        dot.map_or(Self::Constant(SettingValue::Number(number)), |dot| Self::Dotted(number, dot))
    }

    pub fn formula(&self) -> Option<&Formula> {
        if let Self::Formula(formula, _) = self { Some(formula) } else { None }
    }
}

impl Numeric {
    pub const DURATION: Self = Self::new(Measure::Duration, 0.0, (LONGEST / SECOND) as f64);
    pub const VAR: Self = Self::new(Measure::Any, f64::MIN, f64::MAX);

    pub const fn new(measure: Measure, least: f64, most: f64) -> Self {
        Self { measure, least, most, word: None }
    }

    pub const fn at_least(self, least: f64) -> Self {
        Self { least, ..self }
    }

    pub const fn or(self, word: &'static str) -> Self {
        Self { word: Some(word), ..self }
    }

    pub fn is_whole(self) -> bool {
        matches!(self.measure, Measure::Count | Measure::Size)
    }

    pub fn unit(self) -> Unit {
        match self.measure {
            Measure::Count => Unit::Count,
            Measure::Rate => Unit::PerSecond,
            Measure::Share => Unit::Share,
            Measure::Duration => Unit::Seconds,
            Measure::Size => Unit::Bytes,
            Measure::Real | Measure::Ratio | Measure::Any => Unit::Plain,
        }
    }

    pub fn describe(self) -> String {
        const NO_REAL_LIMIT: f64 = 1e18;
        let (least, most) = (Cell::from(self.least), Cell::from(self.most));
        let range = match self.most {
            NO_REAL_LIMIT.. => format!("from {least} up"),
            _ => format!("from {least} to {most}"),
        };
        let text = match self.measure {
            Measure::Count => format!("a whole number {range}"),
            Measure::Real | Measure::Rate | Measure::Ratio => format!("a number {range}"),
            Measure::Share => format!("a share {range}"),
            Measure::Duration if self.least > 0.0 => {
                format!("a duration from 1 ns to {LONGEST_YEARS} years")
            }
            Measure::Duration => format!("a duration from 0 to {LONGEST_YEARS} years"),
            Measure::Size => {
                format!("a size {range}{}", if self.most < NO_REAL_LIMIT { " bytes" } else { "" })
            }
            Measure::Any => "a number, a duration, a size or arithmetic".to_owned(),
        };
        self.word.map_or(text.clone(), |word| format!("{text}, or \"{word}\""))
    }

    pub fn parse(self, node: &Node) -> Result<Raw> {
        let (text, number) = match &node.data {
            Data::Number(number) => (node.span.text(), *number),
            Data::Text(text) => match (text.trim(), self.word) {
                (text, Some(word)) if text.eq_ignore_ascii_case(word) => {
                    return Ok(Raw::Constant(SettingValue::Word(word)));
                }
                (text, _) => match self.quantity(text, node)? {
                    Some(number) => (text, number),
                    None => return Ok(Raw::Formula(Formula::parse(node)?, self)),
                },
            },
            Data::List(_) => {
                return Err(node
                    .expected(&self.describe())
                    .help("to try several values, list them under `[sweep]`"));
            }
            _ => return Err(node.expected(&self.describe())),
        };
        let dot = ThousandsDot::find(text, &node.span);
        if let Some(dot) = dot.as_ref().filter(|_| self.is_whole()) {
            return Err(dot.refusal());
        }
        if self.measure == Measure::Count && number.fract() != 0.0 {
            return Err(node.expected(&self.describe()));
        }
        let dot = dot.filter(|_| self.measure == Measure::Any);
        Ok(Raw::number(self.check(number, &node.span)?, dot))
    }

    /// Rounds a count or a size, and refuses what is out of range.
    pub fn check(self, number: f64, span: &Span) -> Result<f64> {
        let rounded = if self.is_whole() && number >= 0.0 { number.round() } else { number };
        if (self.least..=self.most).contains(&rounded) {
            // Adding zero turns −0 into 0.
            return Ok(rounded + 0.0);
        }
        let unit = if self.measure == Measure::Duration { " s" } else { "" };
        let found = if number.abs() < 1e21 {
            Cell::from(number).to_string()
        } else {
            format!("{number:e}")
        };
        let error = span.error(format!("expected {}, found {found}{unit}", self.describe()));
        Err(match self.word {
            Some(word) if number == 0.0 => {
                error.help(format!("0 is ambiguous; for no limit, write \"{word}\""))
            }
            _ if self.measure == Measure::Share && (1.0..=100.0).contains(&number) => {
                error.help(format!("for a percentage, write \"{number}%\""))
            }
            _ => error,
        })
    }

    /// A number with or without a unit. `None` if the text is to be read as arithmetic.
    fn quantity(self, text: &str, node: &Node) -> Result<Option<f64>> {
        let expected = || node.expected(&self.describe());
        let digits = text.replace('_', "");
        if let Ok(number) = digits.parse() {
            return Ok(Some(number));
        }
        if digits.contains('%')
            && !matches!(self.measure, Measure::Share | Measure::Ratio | Measure::Any)
        {
            return Err(expected());
        }
        let unsigned = digits.strip_prefix('-').unwrap_or(&digits);
        let is_arithmetic = unsigned.contains(['+', '-', '*', '/', '(', '%']);
        if is_arithmetic || !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return Ok(None);
        }
        if digits.contains(',') {
            let help = "a decimal comma or a thousands comma is no part of a number: write 0.5 for a half, and 1_000 for a thousand";
            return Err(expected().help(help));
        }
        let has_capital_m = unsigned.split(|c: char| !c.is_alphabetic()).any(|unit| unit == "M");
        let number = match self.measure {
            Measure::Duration | Measure::Any if has_capital_m => {
                let error = node
                    .span
                    .error(format!("the `M` in `{text}` could mean minutes, months or millions"));
                return Err(
                    error.help("write \"5m\" for minutes, \"150d\" for days, or 5e6 for millions")
                );
            }
            Measure::Duration => duration(unsigned),
            Measure::Size => size(unsigned),
            Measure::Any => duration(unsigned).or_else(|| size(unsigned)),
            _ => None,
        };
        let help = match self.measure {
            Measure::Duration => "durations look like \"250ms\", \"60s\", \"1h30m\" or \"7d\"",
            Measure::Size => "sizes look like \"512B\", \"64MB\" or \"64MiB\"",
            Measure::Count if size(unsigned).is_some() && unsigned.ends_with(['b', 'B']) => {
                "this is a count; a capacity in bytes goes in `capacity_bytes`"
            }
            _ => "numbers look like 0.5, 100_000 or 1e6",
        };
        let sign = if unsigned.len() < digits.len() { -1.0 } else { 1.0 };
        number.map(|number| Some(sign * number)).ok_or_else(|| expected().help(help))
    }
}

fn duration(text: &str) -> Option<f64> {
    let duration = humantime::parse_duration(&text.to_lowercase()).ok()?;
    Some(duration.as_nanos() as f64 / 1e9)
}

fn size(text: &str) -> Option<f64> {
    text.parse().ok().map(|ByteSize(bytes)| bytes as f64)
}
