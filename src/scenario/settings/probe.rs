//! Asks serde what a type takes, so that a setting's words are declared by its enum alone.

use std::fmt;

use serde::de::value::SeqDeserializer;
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

use super::kind::Kind;

pub fn kind_of<T: DeserializeOwned>() -> Kind {
    match T::deserialize(Probe) {
        Err(AskedFor(kind)) => kind,
        Ok(_) => unreachable!("the probe yields no value"),
    }
}

/// The words of a choice.
pub fn words<T: DeserializeOwned>() -> &'static [&'static str] {
    if let Kind::Choice(words) = kind_of::<T>() { words } else { &[] }
}

/// Answers every request with an error that tells what was asked for.
struct Probe;

#[derive(Debug)]
struct AskedFor(Kind);

impl<'de> Deserializer<'de> for Probe {
    type Error = AskedFor;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, AskedFor> {
        unreachable!("a number is declared with its range")
    }

    fn deserialize_bool<V: Visitor<'de>>(self, _: V) -> Result<V::Value, AskedFor> {
        Err(AskedFor(Kind::Flag))
    }

    fn deserialize_string<V: Visitor<'de>>(self, _: V) -> Result<V::Value, AskedFor> {
        Err(AskedFor(Kind::Text))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, _: V) -> Result<V::Value, AskedFor> {
        Err(AskedFor(Kind::Names))
    }

    fn deserialize_map<V: Visitor<'de>>(self, _: V) -> Result<V::Value, AskedFor> {
        Err(AskedFor(Kind::Map))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        words: &'static [&'static str],
        _: V,
    ) -> Result<V::Value, AskedFor> {
        Err(AskedFor(Kind::Choice(words)))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, AskedFor> {
        visitor.visit_some(self)
    }

    /// A `Placed` takes what its first part does.
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, AskedFor> {
        visitor.visit_seq(SeqDeserializer::new([self].into_iter()))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct
        newtype_struct tuple struct identifier ignored_any
    }
}

impl IntoDeserializer<'_, AskedFor> for Probe {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl de::Error for AskedFor {
    fn custom<T: fmt::Display>(message: T) -> Self {
        unreachable!("the probe fails before anything else can: {message}")
    }
}

impl fmt::Display for AskedFor {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.describe())
    }
}

impl std::error::Error for AskedFor {}
