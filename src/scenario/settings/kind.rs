//! The types of settings, and the values that they take.

use std::sync::Arc;

use super::{Formula, Measure, Numeric};
use crate::error::Result;
use crate::scenario::syntax::{Data, Field, Node};
use crate::table::{Cell, Unit};

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Number(Numeric),
    Flag,
    Choice(&'static [&'static str]),
    Text,
    /// One name, or a list of them.
    Names,
    /// A header's name, or a number from 1.
    Column,
    /// A table with keys of the user's choosing.
    Map,
    /// Two values of the searched setting.
    Pair,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    /// A choice, or the word that stands for no number.
    Word(&'static str),
    Flag(bool),
    Text(Arc<str>),
    Names(Arc<[String]>),
    Map(Arc<[(String, String)]>),
}

/// A value as written, before the vars are known.
#[derive(Clone, Debug)]
pub enum Raw {
    Constant(Value),
    Formula(Formula, Numeric),
}

impl Kind {
    pub fn describe(self) -> String {
        match self {
            Self::Number(numeric) => numeric.describe(),
            Self::Flag => "true or false".to_owned(),
            Self::Choice(words) => {
                words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
            }
            Self::Text => "text".to_owned(),
            Self::Names => "a list of names".to_owned(),
            Self::Column => "a header's name, or a number from 1".to_owned(),
            Self::Map => "a table".to_owned(),
            Self::Pair => "`[low, high]`".to_owned(),
        }
    }

    pub fn numeric(self) -> Option<Numeric> {
        if let Self::Number(numeric) = self { Some(numeric) } else { None }
    }

    pub fn unit(self) -> Unit {
        self.numeric().map_or(Unit::Plain, Numeric::unit)
    }

    pub fn parse(self, node: &Node) -> Result<Raw> {
        let text = || node.text().map_err(|_| node.expected(&self.describe()));
        Ok(Raw::Constant(match (self, &node.data) {
            (Self::Number(numeric), _) => return numeric.parse(node),
            (Self::Column, Data::Number(_)) => {
                return Numeric::new(Measure::Count, 1.0, 1e6).parse(node);
            }
            (Self::Text | Self::Column, _) => Value::Text(text()?.into()),
            (Self::Flag, _) => match text()?.trim().to_lowercase().parse() {
                Ok(flag) => Value::Flag(flag),
                Err(_) => return Err(node.expected(&self.describe())),
            },
            (Self::Choice(words), _) => {
                let typed = text()?;
                let word = words.iter().find(|word| letters(word).eq(letters(typed)));
                let unknown = || {
                    node.expected(&format!("one of {}", self.describe())).suggest_near(typed, words)
                };
                Value::Word(word.ok_or_else(unknown)?)
            }
            (Self::Names | Self::Pair, _) => {
                let names = node.one_or_many().iter().map(|item| item.text().map(String::from));
                Value::Names(names.collect::<Result<_>>()?)
            }
            (Self::Map, _) => {
                let mut entries = Vec::new();
                flatten_map("", node.table()?, &mut entries)?;
                Value::Map(entries.into())
            }
        }))
    }
}

/// What is left of a word without its case and punctuation, so that "Cache Aside" will do.
fn letters(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).map(|c| c.to_ascii_lowercase())
}

/// TOML reads an unquoted `post.7` as a table in a table.
fn flatten_map(prefix: &str, fields: &[Field], entries: &mut Vec<(String, String)>) -> Result<()> {
    for Field { name, node, .. } in fields {
        match &node.data {
            Data::Table(inner) => flatten_map(&format!("{prefix}{name}."), inner, entries)?,
            _ => entries.push((format!("{prefix}{name}"), node.text()?.to_owned())),
        }
    }
    Ok(())
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn cell(&self) -> Cell {
        match self {
            Self::Number(number) => Cell::from(*number),
            Self::Word(word) => Cell::from(*word),
            Self::Flag(flag) => Cell::Bool(*flag),
            Self::Text(text) => Cell::Text(text.clone()),
            Self::Names(names) => names.join(" ").as_str().into(),
            Self::Map(entries) => {
                let entries: Vec<_> =
                    entries.iter().map(|(key, text)| format!("{key} = {text}")).collect();
                entries.join(", ").as_str().into()
            }
        }
    }
}

impl Raw {
    pub fn formula(&self) -> Option<&Formula> {
        if let Self::Formula(formula, _) = self { Some(formula) } else { None }
    }
}
