//! Arithmetic and conditions over named values.

mod evaluate;
mod parse;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;

use crate::table::Cell;

#[derive(Clone, Debug)]
pub struct Expr {
    root: Term,
    names: Vec<Name>,
}

/// A name that an expression uses, and where it first stands.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub message: String,
    pub help: Option<&'static str>,
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
enum Term {
    Constant(Cell),
    /// An index into the expression's names.
    Name(usize),
    Function(fn(f64) -> f64, Box<Term>),
    Arithmetic(fn(f64, f64) -> f64, Box<[Term; 2]>),
    /// `a < b <= c` holds if each of its links does.
    Comparisons(Box<Term>, Vec<(Comparison, Term)>),
    Not(Box<Term>),
    And(Box<[Term; 2]>),
    Or(Box<[Term; 2]>),
}

#[derive(Clone, Copy, Debug)]
enum Comparison {
    Equal,
    NotEqual,
    Order(fn(&f64, &f64) -> bool),
}

impl Expr {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        parse::parse(text)
    }

    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// `value_of` takes an index into [`Self::names`]. An undefined result is an empty cell.
    pub fn evaluate(&self, value_of: &dyn Fn(usize) -> Cell) -> Cell {
        self.root.evaluate(value_of)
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
                Term::Function(_, inner) | Term::Not(inner) => pending.push(inner),
                Term::Arithmetic(_, pair) | Term::And(pair) | Term::Or(pair) => {
                    pending.extend(pair.iter_mut())
                }
                Term::Comparisons(first, links) => {
                    let mut sides: Vec<&mut Term> = vec![first];
                    sides.extend(links.iter_mut().map(|(_, side)| side));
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
            Term::Function(..)
                | Term::Arithmetic(..)
                | Term::Constant(Cell::Number(_) | Cell::Text(_))
        )
    }
}
