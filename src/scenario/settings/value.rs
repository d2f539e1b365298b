//! The value of one setting.

use std::sync::Arc;

use serde::Serialize;

use crate::table::Cell;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum SettingValue {
    Number(f64),
    /// A choice, or the word that stands for no number.
    Word(&'static str),
    Flag(bool),
    Text(Arc<str>),
    Names(Arc<[String]>),
    Map(Arc<[(String, String)]>),
}

impl SettingValue {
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
