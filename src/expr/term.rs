//! The tree of an expression, and its value.

use std::ops::Range;

use crate::table::Cell;

#[derive(Clone, Debug)]
pub enum Term {
    Constant(Cell),
    /// An index into the expression's names.
    Name(usize),
    /// A function that only rises, or only falls.
    Monotonic(fn(f64) -> f64, Box<Term>),
    Abs(Box<Term>),
    Arithmetic(Operator, Box<[Term; 2]>),
    /// `a < b <= c` holds if each of its links does.
    Comparisons(Box<Term>, Vec<Link>),
    Not(Box<Term>),
    /// With where each side stands in the text.
    And(Box<[Term; 2]>, Box<[Range<usize>; 2]>),
    Or(Box<[Term; 2]>),
}

#[derive(Clone, Debug)]
pub struct Link {
    pub comparison: Comparison,
    pub right: Term,
    /// Of both sides.
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug)]
pub enum Comparison {
    Equal,
    NotEqual,
    Order(fn(&f64, &f64) -> bool),
}

impl Term {
    pub(super) fn evaluate(&self, value_of: &dyn Fn(usize) -> Cell) -> Cell {
        let number = |term: &Self| as_number(&term.evaluate(value_of));
        let truth = |term: &Self| match term.evaluate(value_of) {
            Cell::Bool(truth) => Some(truth),
            _ => None,
        };
        let result = match self {
            Self::Constant(cell) => Some(cell.clone()),
            Self::Name(index) => Some(value_of(*index)),
            Self::Monotonic(function, term) => number(term).map(function).map(Cell::from),
            Self::Abs(term) => number(term).map(f64::abs).map(Cell::from),
            Self::Arithmetic(operator, terms) => {
                number(&terms[0]).zip(number(&terms[1])).map(|(a, b)| operator.apply(a, b).into())
            }
            Self::Comparisons(first, links) => {
                let mut left = first.evaluate(value_of);
                let results = links.iter().map(|link| {
                    let previous = std::mem::replace(&mut left, link.right.evaluate(value_of));
                    link.comparison.holds(&previous, &left)
                });
                results.fold(Some(true), both).map(Cell::Bool)
            }
            Self::Not(term) => not(truth(term)).map(Cell::Bool),
            Self::And(terms, _) => both(truth(&terms[0]), truth(&terms[1])).map(Cell::Bool),
            Self::Or(terms) => {
                not(both(not(truth(&terms[0])), not(truth(&terms[1])))).map(Cell::Bool)
            }
        };
        result.unwrap_or_default()
    }
}

pub(super) fn as_number(cell: &Cell) -> Option<f64> {
    match cell {
        Cell::Bool(truth) => Some(f64::from(*truth)),
        _ => cell.number(),
    }
}

fn not(truth: Option<bool>) -> Option<bool> {
    truth.map(|truth| !truth)
}

/// One false side settles it, whatever the other is.
fn both(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(false) || b == Some(false) { Some(false) } else { a.and(b) }
}

impl Operator {
    pub(super) fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        }
    }

    pub(super) fn picks_a_side(self) -> bool {
        matches!(self, Self::Min | Self::Max)
    }
}

impl Comparison {
    pub(super) fn holds(self, left: &Cell, right: &Cell) -> Option<bool> {
        let equal = || match (left, right) {
            (Cell::Empty, _) | (_, Cell::Empty) => None,
            (Cell::Text(_), _) | (_, Cell::Text(_)) => Some(left.to_string() == right.to_string()),
            _ => Some(as_number(left) == as_number(right)),
        };
        match self {
            Self::Equal => equal(),
            Self::NotEqual => not(equal()),
            Self::Order(is_ordered) => Some(is_ordered(&as_number(left)?, &as_number(right)?)),
        }
    }
}
