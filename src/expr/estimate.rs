//! The values that an expression may take when those of its names are not known exactly.

use super::term::{Comparison, Operator, Term, as_number};
use super::uncertain::Uncertain;
use crate::table::Cell;

#[derive(Clone, Debug)]
pub enum Estimate {
    Exact(Cell),
    Number(Uncertain),
    /// The least and the most that a condition may be.
    Truth([Truth; 2]),
}

/// In this order, `and` is the lesser of two and `or` is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    False,
    Undefined,
    True,
}

impl Estimate {
    /// Anything from one cell to the other.
    pub fn between(one: &Cell, other: &Cell) -> Self {
        match (one, other) {
            _ if one == other => Self::Exact(one.clone()),
            (Cell::Number(one), Cell::Number(other)) => Uncertain::between(*one, *other).into(),
            (Cell::Bool(_), _) | (_, Cell::Bool(_)) => Self::Truth([Truth::False, Truth::True]),
            _ => Uncertain::ANY.into(),
        }
    }

    pub fn may_hold(&self) -> bool {
        self.truth()[1] == Truth::True
    }

    /// Whether a condition may hold, and may not.
    pub fn is_undecided(&self) -> bool {
        self.may_hold() && self.truth()[0] != Truth::True
    }

    fn truth(&self) -> [Truth; 2] {
        match self {
            Self::Truth(range) => *range,
            Self::Exact(Cell::Bool(true)) => [Truth::True; 2],
            Self::Exact(Cell::Bool(false)) => [Truth::False; 2],
            _ => [Truth::Undefined; 2],
        }
    }

    fn of_truth(range: [Truth; 2]) -> Self {
        match range {
            [least, most] if least != most => Self::Truth(range),
            [Truth::Undefined, _] => Self::Exact(Cell::Empty),
            [truth, _] => Self::Exact(Cell::Bool(truth == Truth::True)),
        }
    }

    fn number(&self) -> Option<Uncertain> {
        match self {
            Self::Exact(cell) => as_number(cell).map(|number| Uncertain::between(number, number)),
            Self::Number(number) => Some(number.clone()),
            Self::Truth(_) => Some(Uncertain::between(0.0, 1.0)),
        }
    }

    fn map(&self, function: impl FnOnce(Uncertain) -> Uncertain) -> Self {
        self.number().map_or(Self::Exact(Cell::Empty), |number| function(number).into())
    }

    fn combine(&self, operator: Operator, other: &Self) -> Self {
        let Some(other) = other.number() else { return Self::Exact(Cell::Empty) };
        self.map(|number| number.combine(operator, &other))
    }

    fn join(&self, other: &Self, pick: fn(Truth, Truth) -> Truth) -> Self {
        Self::of_truth([0, 1].map(|end| pick(self.truth()[end], other.truth()[end])))
    }

    fn not(&self) -> Self {
        let opposite = |truth| [Truth::True, Truth::Undefined, Truth::False][truth as usize];
        let [least, most] = self.truth();
        Self::of_truth([opposite(most), opposite(least)])
    }

    fn compare(&self, comparison: Comparison, other: &Self) -> Self {
        let exactly = |left: &Cell, right: &Cell| {
            Self::Exact(comparison.holds(left, right).map_or(Cell::Empty, Cell::Bool))
        };
        let zero = Cell::Number(0.0);
        match (self, other, self.number().zip(other.number())) {
            (Self::Exact(left), Self::Exact(right), _) => exactly(left, right),
            (_, _, Some((left, right))) => {
                let Uncertain { low, high, .. } = left.combine(Operator::Subtract, &right);
                let [at_low, nearest_tie, at_high] = [low, 0f64.max(low).min(high), high]
                    .map(|difference| exactly(&Cell::Number(difference), &zero).truth()[0]);
                Self::of_truth([
                    at_low.min(nearest_tie).min(at_high),
                    at_low.max(nearest_tie).max(at_high),
                ])
            }
            // Beside text or an empty cell, one number is as good as another.
            (Self::Exact(cell), ..) | (_, Self::Exact(cell), _) => exactly(cell, &zero),
            _ => unreachable!("only an exact cell can fail to be a number"),
        }
    }
}

impl From<Uncertain> for Estimate {
    fn from(number: Uncertain) -> Self {
        if number.is_exact() { Self::Exact(number.low.into()) } else { Self::Number(number) }
    }
}

impl Term {
    pub(super) fn estimate(&self, value_of: &dyn Fn(usize) -> Estimate) -> Estimate {
        let of = |term: &Self| term.estimate(value_of);
        match self {
            Self::Constant(cell) => Estimate::Exact(cell.clone()),
            Self::Name(index) => value_of(*index),
            Self::Monotonic(function, term) => of(term).map(|number| number.map(*function)),
            Self::Abs(term) => of(term).map(Uncertain::abs),
            Self::Arithmetic(operator, terms) => of(&terms[0]).combine(*operator, &of(&terms[1])),
            Self::Comparisons(first, links) => {
                let mut left = of(first);
                links.iter().fold(Estimate::Exact(Cell::Bool(true)), |all, link| {
                    let previous = std::mem::replace(&mut left, of(&link.right));
                    all.join(&previous.compare(link.comparison, &left), Truth::min)
                })
            }
            Self::Not(term) => of(term).not(),
            Self::And(terms, _) => of(&terms[0]).join(&of(&terms[1]), Truth::min),
            Self::Or(terms) => of(&terms[0]).join(&of(&terms[1]), Truth::max),
        }
    }
}
