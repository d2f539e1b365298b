//! Takes a condition apart, for a search to see which part fails where.

use std::cmp::Ordering;
use std::ops::Range;

use super::Expr;
use super::term::{Term, as_number};
use crate::table::Cell;

impl Expr {
    /// The conditions that must all hold, as `a` and `b` in `a and b`, or the links of `x < y < z`.
    /// Each comes with its place in the text, which is `length` bytes long.
    pub fn limits(&self, length: usize) -> Vec<(Self, Range<usize>)> {
        let part = |root| Self { root, names: self.names.clone() };
        let (mut limits, mut pending) = (Vec::new(), vec![(&self.root, 0..length)]);
        while let Some((term, span)) = pending.pop() {
            match term {
                Term::And(terms, spans) => pending.extend(terms.iter().zip(*spans.clone()).rev()),
                Term::Comparisons(first, links) => {
                    let mut left = &**first;
                    for link in links {
                        let alone = Term::Comparisons(left.clone().into(), vec![link.clone()]);
                        limits.push((part(alone), link.span.clone()));
                        left = &link.right;
                    }
                }
                _ => limits.push((part(term.clone()), span)),
            }
        }
        limits
    }

    /// Which way each comparison, `abs`, `min` and `max` goes. Between two sets of values that
    /// agree on all of these, the expression has no reason to turn.
    pub fn directions(&self, value_of: &dyn Fn(usize) -> Cell) -> Vec<Option<Ordering>> {
        let number = |term: &Term| as_number(&term.evaluate(value_of));
        let order = |left: &Term, right: &Term| number(left)?.partial_cmp(&number(right)?);
        let (mut directions, mut pending) = (Vec::new(), vec![&self.root]);
        while let Some(term) = pending.pop() {
            match term {
                Term::Constant(_) | Term::Name(_) => {}
                Term::Monotonic(_, inner) | Term::Not(inner) => pending.push(inner),
                Term::Abs(inner) => {
                    directions.push(order(inner, &Term::Constant(Cell::Number(0.0))));
                    pending.push(inner);
                }
                Term::Arithmetic(operator, pair) => {
                    directions.extend(operator.picks_a_side().then(|| order(&pair[0], &pair[1])));
                    pending.extend(pair.iter());
                }
                Term::And(pair, _) | Term::Or(pair) => pending.extend(pair.iter()),
                Term::Comparisons(first, links) => {
                    let rights = links.iter().map(|link| &link.right);
                    let sides = std::iter::once(&**first).chain(rights.clone());
                    directions
                        .extend(sides.clone().zip(rights).map(|(left, right)| order(left, right)));
                    pending.extend(sides);
                }
            }
        }
        directions
    }
}
