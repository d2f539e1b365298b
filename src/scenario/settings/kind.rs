//! The types of settings, and how each is read.

use super::number::{Measure, Numeric, Raw};
use super::value::SettingValue;
use crate::error::Result;
use crate::scenario::syntax::{Data, Field, Node};
use crate::table::Unit;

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

impl Kind {
    pub fn describe(self) -> String {
        match self {
            Self::Number(numeric) => numeric.describe(),
            Self::Flag => "true or false".to_owned(),
            Self::Choice(words) => format!("`{}`", words.join("`, `")),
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
            (Self::Text | Self::Column, _) => SettingValue::Text(text()?.into()),
            (Self::Flag, _) => SettingValue::Flag(node.flag()?),
            (Self::Choice(words), _) => SettingValue::Word(node.choice(words)?),
            (Self::Names | Self::Pair, _) => {
                let names = node.one_or_many().iter().map(|item| item.text().map(String::from));
                SettingValue::Names(names.collect::<Result<_>>()?)
            }
            (Self::Map, _) => {
                let mut entries = Vec::new();
                flatten_map("", node.table()?, &mut entries)?;
                SettingValue::Map(entries.into())
            }
        }))
    }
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
