//! Arithmetic and conditions over named values.

mod estimate;
mod parse;
mod parts;
mod term;
#[cfg(test)]
mod tests;
mod tokens;
mod uncertain;

pub use estimate::Estimate;
pub use uncertain::Uncertain;

use crate::table::Cell;
use parse::Name;
use term::Term;
use tokens::SyntaxError;

#[derive(Clone, Debug)]
pub struct Expr {
    root: Term,
    names: Vec<Name>,
}

impl Expr {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        parse::parse(text).map(|(root, names)| Self { root, names })
    }

    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// `value_of` takes an index into [`Self::names`]. An undefined result is an empty cell.
    pub fn evaluate(&self, value_of: &dyn Fn(usize) -> Cell) -> Cell {
        self.root.evaluate(value_of)
    }

    /// As [`Self::evaluate`], for names whose values are uncertain.
    pub fn estimate(&self, value_of: &dyn Fn(usize) -> Estimate) -> Estimate {
        self.root.estimate(value_of)
    }

    /// The name that is the whole expression, if one is.
    pub fn lone_name(&self) -> Option<usize> {
        if let Term::Name(name) = self.root { Some(name) } else { None }
    }

    /// Replaces each quoted text that is compared with a name by `meaning(name, text)`.
    pub fn interpret_texts<E>(
        &mut self,
        meaning: &dyn Fn(usize, &str) -> Result<Cell, E>,
    ) -> Result<(), E> {
        let mut pending = vec![&mut self.root];
        while let Some(term) = pending.pop() {
            match term {
                Term::Constant(_) | Term::Name(_) => {}
                Term::Monotonic(_, inner) | Term::Abs(inner) | Term::Not(inner) => {
                    pending.push(inner)
                }
                Term::Arithmetic(_, pair) | Term::And(pair, _) | Term::Or(pair) => {
                    pending.extend(pair.iter_mut())
                }
                Term::Comparisons(first, links) => {
                    let mut sides: Vec<&mut Term> = vec![first];
                    sides.extend(links.iter_mut().map(|link| &mut link.right));
                    let name = sides.iter().find_map(|side| {
                        if let Term::Name(name) = side { Some(*name) } else { None }
                    });
                    for side in sides {
                        match (&*side, name) {
                            (Term::Constant(Cell::Text(text)), Some(name)) => {
                                *side = Term::Constant(meaning(name, text)?)
                            }
                            _ => pending.push(side),
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether the result can be `true` or `false` that depends on something.
    pub fn can_be_condition(&self) -> bool {
        !matches!(
            self.root,
            Term::Monotonic(..)
                | Term::Abs(_)
                | Term::Arithmetic(..)
                | Term::Constant(Cell::Number(_) | Cell::Text(_))
        )
    }
}
