//! Lets serde read a scenario's tree. Unlike TOML's own deserializer, this one takes values as
//! people type them (`7` for a key, `Timeline`, one name for a list), and suggests a fix for a slip.

use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

use super::sections::all_settings;
use crate::error::Error;
use crate::scenario::syntax::{Data, Field, Node};

pub fn read<T: DeserializeOwned>(node: &Node) -> Result<T, Error> {
    T::deserialize(Tree(node.clone())).map_err(|fault| match fault {
        ReadError::Placed(error) => error,
        other => node.span.error(other.to_string()),
    })
}

struct Tree(Node);

#[derive(Debug)]
enum ReadError {
    Placed(Error),
    /// This and the next get their place from the table that they are about.
    UnknownField(String),
    MissingField(&'static str),
    Other(String),
}

fn visit_items<'de, V: Visitor<'de>>(
    items: impl Iterator<Item = Node>,
    visitor: V,
) -> Result<V::Value, ReadError> {
    visitor.visit_seq(SeqDeserializer::new(items.map(Tree)))
}

fn visit_fields<'de, V: Visitor<'de>>(fields: &[Field], visitor: V) -> Result<V::Value, ReadError> {
    let entry =
        |Field { name, span, node }| (Tree(Node { span, data: Data::Text(name) }), Tree(node));
    visitor.visit_map(MapDeserializer::new(fields.iter().cloned().map(entry)))
}

impl<'de> Deserializer<'de> for Tree {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.0.data {
            Data::Number(number) => visitor.visit_f64(number),
            Data::List(_) | Data::Table(_) => Err(self.0.expected("one value").into()),
            Data::Text(_) => self.deserialize_string(visitor),
            Data::Flag => visitor.visit_unit(),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_bool(self.0.flag()?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_str(self.0.text()?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        visitor.visit_enum(self.0.choice(words)?.into_deserializer())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visit_items(self.0.one_or_many().iter().cloned(), visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visit_fields(self.0.table()?, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        section: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        let fields = self.0.table()?;
        visit_fields(fields, visitor).map_err(|fault| match fault {
            ReadError::UnknownField(name) => {
                let field = fields.iter().find(|field| field.name == name);
                let span = field.map_or(&self.0.span, |field| &field.span);
                span.error(format!("unknown setting `{section}.{name}`"))
                    .suggest(&name, known)
                    .into()
            }
            ReadError::MissingField(name) => {
                let path = format!("{section}.{name}");
                let error = self.0.span.error(format!("`{path}` is missing"));
                let declared = all_settings().filter(|setting| setting.path == path);
                declared.fold(error, |error, setting| error.help(setting.meaning)).into()
            }
            placed => placed,
        })
    }

    /// The only tuple struct is `Placed`.
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        let span = self.0.span.clone();
        let offset = |at: usize| Node { span: span.clone(), data: Data::Number(at as f64) };
        visit_items([self.0, offset(span.range.start), offset(span.range.end)].into_iter(), visitor)
    }

    /// The only whole numbers are those of a `Placed`: a user's may be arithmetic.
    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.0.data {
            Data::Number(offset) => visitor.visit_u64(offset as u64),
            _ => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 f32 f64 char str bytes byte_buf unit unit_struct newtype_struct
        tuple identifier ignored_any
    }
}

impl IntoDeserializer<'_, ReadError> for Tree {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl From<Error> for ReadError {
    fn from(error: Error) -> Self {
        Self::Placed(error)
    }
}

impl de::Error for ReadError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn unknown_field(name: &str, _: &[&str]) -> Self {
        Self::UnknownField(name.to_owned())
    }

    fn missing_field(name: &'static str) -> Self {
        Self::MissingField(name)
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Placed(error) => error.fmt(formatter),
            Self::UnknownField(text) | Self::Other(text) => text.fmt(formatter),
            Self::MissingField(name) => name.fmt(formatter),
        }
    }
}

impl std::error::Error for ReadError {}
