//! What is declared about one setting. Validation, the JSON Schema and the reference come from it.

use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::kind::Kind;
use super::number::{Measure, Raw};
use super::value::SettingValue;
use crate::scenario::syntax::{Node, Source};
use crate::time::from_seconds;

pub struct Setting {
    pub path: &'static str,
    pub kind: Kind,
    /// As TOML, and as a value.
    pub default: Option<(&'static str, SettingValue)>,
    pub meaning: &'static str,
}

impl Setting {
    pub fn new(
        path: &'static str,
        kind: Kind,
        default: Option<&'static str>,
        meaning: &'static str,
    ) -> Self {
        let parse = |text: &'static str| {
            let source = Source::new("default".as_ref(), text).expect("a short text");
            match kind.parse(&Node::value_or_text(source.span(0..text.len()))) {
                Ok(Raw::Constant(value)) => (text, value),
                _ => unreachable!("the default of {path} is a valid constant"),
            }
        };
        Self { path, kind, default: default.map(parse), meaning }
    }

    /// The first part of its path, or "" at the top level.
    pub fn section(&self) -> &'static str {
        self.path.split_once('.').map_or("", |(section, _)| section)
    }

    /// Its path without the section.
    pub fn name(&self) -> &'static str {
        self.path.split_once('.').map_or(self.path, |(_, name)| name)
    }

    pub fn default_value(&self) -> Option<&SettingValue> {
        self.default.as_ref().map(|(_, value)| value)
    }

    /// One of its values as the type that it is declared with. A duration becomes nanoseconds, and
    /// a word such as `unlimited` becomes `None`.
    pub fn typed<T: DeserializeOwned>(&self, value: Option<&SettingValue>) -> T {
        let json = match (value, self.kind.numeric()) {
            (None, _) | (Some(SettingValue::Word(_)), Some(_)) => Json::Null,
            (Some(&SettingValue::Number(number)), numeric) => match numeric {
                Some(numeric) if numeric.measure == Measure::Duration => {
                    json!(from_seconds(number))
                }
                Some(numeric) if !numeric.is_whole() => json!(number),
                _ => json!(number as u64),
            },
            (Some(other), _) => json!(other),
        };
        T::deserialize(json).unwrap_or_else(|error| panic!("{} is misdeclared: {error}", self.path))
    }
}

/// The first of its arguments, for a part of a declaration that may be left out.
macro_rules! first {
    ($given:expr $(, $otherwise:expr)?) => {
        $given
    };
}
pub(super) use first;
