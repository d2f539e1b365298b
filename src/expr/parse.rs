//! A recursive-descent parser. From loosest to tightest: `or`, `and`, `not`, comparisons, `+ -`,
//! `* /`, a sign.

use std::ops::{Neg, Range};

use super::term::{Comparison, Link, Operator, Term};
use super::tokens::{SyntaxError, Token, split};
use crate::limits;
use crate::table::Cell;

/// A name that an expression uses, and where it first stands.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Range<usize>,
}

type Parsed = Result<Term, SyntaxError>;

struct Parser<'a> {
    tokens: Vec<(Token<'a>, Range<usize>)>,
    position: usize,
    depth: usize,
    names: Vec<Name>,
}

pub fn parse(text: &str) -> Result<(Term, Vec<Name>), SyntaxError> {
    let mut parser = Parser { tokens: split(text)?, position: 0, depth: 0, names: Vec::new() };
    let root = parser.or()?;
    match parser.peek() {
        Token::End => Ok((root, parser.names)),
        _ => Err(parser.expected("an operator")),
    }
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.position].0
    }

    fn accept(&mut self, wanted: &str) -> bool {
        let found = match self.peek() {
            Token::Symbol(symbol) => symbol == wanted,
            Token::Word(word) => word.eq_ignore_ascii_case(wanted),
            _ => false,
        };
        self.position += usize::from(found);
        found
    }

    fn error(&self, position: usize, message: String, help: Option<&'static str>) -> SyntaxError {
        SyntaxError { message, help, span: self.tokens[position].1.clone() }
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let help = (self.peek() == Token::Symbol(",")).then_some(
            "a comma is no part of a number: write 0.5 for a half, and 1_000 for a thousand",
        );
        self.error(self.position, format!("expected {what}"), help)
    }

    /// The text from the token at `start` to the last one that was accepted.
    fn span_from(&self, start: usize) -> Range<usize> {
        self.tokens[start].1.start..self.tokens[self.position - 1].1.end
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Parsed) -> Parsed {
        self.depth += 1;
        if self.depth > limits::EXPRESSION_DEPTH {
            let message = format!("an expression may nest {} deep", limits::EXPRESSION_DEPTH);
            return Err(self.error(self.position, message, None));
        }
        let term = parse(self);
        self.depth -= 1;
        term
    }

    fn or(&mut self) -> Parsed {
        let mut left = self.and()?;
        while self.accept("or") {
            left = Term::Or(Box::new([left, self.and()?]));
        }
        Ok(left)
    }

    fn and(&mut self) -> Parsed {
        let start = self.position;
        let mut left = self.not()?;
        let mut left_span = self.span_from(start);
        while self.accept("and") {
            let right_start = self.position;
            let sides = Box::new([left, self.not()?]);
            left = Term::And(sides, Box::new([left_span, self.span_from(right_start)]));
            left_span = self.span_from(start);
        }
        Ok(left)
    }

    fn not(&mut self) -> Parsed {
        if self.accept("not") {
            Ok(Term::Not(self.nested(Self::not)?.into()))
        } else {
            self.comparisons()
        }
    }

    fn comparisons(&mut self) -> Parsed {
        let comparisons = [
            ("==", Comparison::Equal),
            ("!=", Comparison::NotEqual),
            ("<", Comparison::Order(f64::lt)),
            ("<=", Comparison::Order(f64::le)),
            (">", Comparison::Order(f64::gt)),
            (">=", Comparison::Order(f64::ge)),
        ];
        let mut start = self.position;
        let first = self.sum()?;
        let mut links = Vec::new();
        while let Some(comparison) = self.accept_one(comparisons) {
            let left_start = std::mem::replace(&mut start, self.position);
            links.push(Link { comparison, right: self.sum()?, span: self.span_from(left_start) });
        }
        Ok(if links.is_empty() { first } else { Term::Comparisons(first.into(), links) })
    }

    fn accept_one<T, const N: usize>(&mut self, choices: [(&str, T); N]) -> Option<T> {
        choices.into_iter().find(|(symbol, _)| self.accept(symbol)).map(|(_, meaning)| meaning)
    }

    fn sum(&mut self) -> Parsed {
        self.arithmetic([("+", Operator::Add), ("-", Operator::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.arithmetic([("*", Operator::Multiply), ("/", Operator::Divide)], Self::signed)
    }

    fn arithmetic(
        &mut self,
        operators: [(&str, Operator); 2],
        operand: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let mut left = operand(self)?;
        while let Some(operator) = self.accept_one(operators) {
            left = Term::Arithmetic(operator, Box::new([left, operand(self)?]));
        }
        Ok(left)
    }

    fn signed(&mut self) -> Parsed {
        match self.accept_one::<Unary, 2>([("-", f64::neg), ("+", std::convert::identity)]) {
            Some(sign) => Ok(Term::Monotonic(sign, self.nested(Self::signed)?.into())),
            None => self.atom(),
        }
    }

    fn atom(&mut self) -> Parsed {
        if self.accept("(") {
            let inside = self.nested(Self::or)?;
            return if self.accept(")") { Ok(inside) } else { Err(self.expected("`)`")) };
        }
        let term = match self.peek() {
            Token::Number(number) => Term::Constant(Cell::Number(number)),
            Token::Text(text) => Term::Constant(text.into()),
            Token::Word("true") => Term::Constant(Cell::Bool(true)),
            Token::Word("false") => Term::Constant(Cell::Bool(false)),
            Token::Word(name) if self.tokens[self.position + 1].0 == Token::Symbol("(") => {
                return self.call(name);
            }
            Token::Word(name) | Token::QuotedName(name) => self.name(name),
            Token::Symbol(_) | Token::End => return Err(self.expected("a number, a name or `(`")),
        };
        self.position += 1;
        Ok(term)
    }

    fn name(&mut self, text: &str) -> Term {
        Term::Name(self.names.iter().position(|name| name.text == text).unwrap_or_else(|| {
            self.names.push(Name { text: text.into(), span: self.tokens[self.position].1.clone() });
            self.names.len() - 1
        }))
    }

    fn call(&mut self, name: &str) -> Parsed {
        let start = self.position;
        self.position += 2;
        let first = self.nested(Self::or)?;
        let mut others = Vec::new();
        while self.accept(",") {
            others.push(self.nested(Self::or)?);
        }
        if !self.accept(")") {
            return Err(self.expected("`)`"));
        }
        let (unary, binary): (Option<Wrap>, _) = match name.to_lowercase().as_str() {
            "abs" => (Some(Term::Abs), None),
            "sqrt" => (Some(|inner| Term::Monotonic(f64::sqrt, inner)), None),
            "exp" => (Some(|inner| Term::Monotonic(libm::exp, inner)), None),
            "ln" => (Some(|inner| Term::Monotonic(libm::log, inner)), None),
            "min" => (None, Some(Operator::Min)),
            "max" => (None, Some(Operator::Max)),
            _ => {
                let help = "the functions are abs, min, max, sqrt, exp and ln";
                return Err(self.error(start, format!("unknown function `{name}`"), Some(help)));
            }
        };
        match (unary, binary) {
            (Some(function), _) if others.is_empty() => Ok(function(first.into())),
            (_, Some(function)) if !others.is_empty() => Ok(others
                .into_iter()
                .fold(first, |left, right| Term::Arithmetic(function, Box::new([left, right])))),
            (Some(_), _) => Err(self.error(start, format!("`{name}` takes one number"), None)),
            _ => Err(self.error(start, format!("`{name}` takes two or more numbers"), None)),
        }
    }
}

type Unary = fn(f64) -> f64;
type Wrap = fn(Box<Term>) -> Term;
