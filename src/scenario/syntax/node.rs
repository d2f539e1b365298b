//! The tree of a TOML document.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::hints::likely_cause;
use super::source::{Source, Span};
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub data: Data,
}

#[derive(Clone, Debug)]
pub enum Data {
    Text(String),
    Number(f64),
    Flag,
    List(Vec<Node>),
    /// In the order of the file.
    Table(Vec<Field>),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub span: Span,
    pub node: Node,
}

impl Node {
    pub fn document(source: &Arc<Source>) -> Result<Vec<Field>> {
        let table = DeTable::parse(&source.text).map_err(|error| {
            let span = source.span(error.span().unwrap_or_default());
            let (_, line, range) = span.line();
            let error = span.error(error.message());
            match likely_cause(line, range.start) {
                Some(cause) => error.help(cause),
                None => error,
            }
        })?;
        Ok(fields(table.get_ref(), source, 0))
    }

    /// A TOML value, or else bare text, since a shell takes quotes away.
    pub fn value_or_text(span: Span) -> Self {
        match DeValue::parse(span.text()) {
            Ok(value) => convert(&value, &span.source, span.range.start),
            Err(_) => Self { data: Data::Text(span.text().to_owned()), span },
        }
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = match &self.data {
            Data::List(_) => "a list".to_owned(),
            Data::Table(_) => "a table".to_owned(),
            _ => format!("`{}`", self.span.text().chars().take(60).collect::<String>()),
        };
        self.span.error(format!("expected {what}, found {found}"))
    }

    pub fn table(&self) -> Result<&[Field]> {
        match &self.data {
            Data::Table(fields) => Ok(fields),
            _ => Err(self.expected("a table of settings")),
        }
    }

    /// The tables of `[[name]]`.
    pub fn tables(&self, name: &str) -> Result<&[Self]> {
        match &self.data {
            Data::List(items) => Ok(items),
            _ => Err(self
                .expected("a list of tables")
                .help(format!("write `[[{name}]]`, with double brackets"))),
        }
    }

    /// The items of a list, or this alone.
    pub fn one_or_many(&self) -> &[Self] {
        match &self.data {
            Data::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Text. A number counts as it was spelled, so that a key or a value may be `7`.
    pub fn text(&self) -> Result<&str> {
        match &self.data {
            Data::Text(text) => Ok(text),
            Data::Number(_) | Data::Flag => Ok(self.span.text()),
            _ => Err(self.expected("text in quotes")),
        }
    }

    pub fn flag(&self) -> Result<bool> {
        let flag = self.text().ok().and_then(|text| text.trim().to_lowercase().parse().ok());
        flag.ok_or_else(|| self.expected("true or false"))
    }

    /// The one of `words` that this spells.
    pub fn choice(&self, words: &[&'static str]) -> Result<&'static str> {
        let typed = self.text().unwrap_or_default();
        let unknown = || {
            self.expected(&format!("one of `{}`", words.join("`, `"))).suggest_near(typed, words)
        };
        words.iter().copied().find(|word| letters(word).eq(letters(typed))).ok_or_else(unknown)
    }
}

/// What is left of a word without its case and punctuation, so that "Cache Aside" will do.
fn letters(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).map(|c| c.to_ascii_lowercase())
}

fn fields(table: &DeTable, source: &Arc<Source>, offset: usize) -> Vec<Field> {
    let field = |(name, value): (&Spanned<_>, _)| Field {
        name: String::from(std::borrow::Cow::clone(name.get_ref())),
        span: source.span(offset + name.span().start..offset + name.span().end),
        node: convert(value, source, offset),
    };
    table.iter().map(field).collect()
}

fn convert(value: &Spanned<DeValue>, source: &Arc<Source>, offset: usize) -> Node {
    let span = source.span(offset + value.span().start..offset + value.span().end);
    let data = match value.get_ref() {
        DeValue::String(text) => Data::Text(text.to_string()),
        DeValue::Integer(integer) => Data::Number(
            i128::from_str_radix(integer.as_str(), integer.radix())
                .map_or(f64::INFINITY, |whole| whole as f64),
        ),
        DeValue::Float(float) => Data::Number(float.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(_) => Data::Flag,
        DeValue::Datetime(_) => Data::Text(span.text().to_owned()),
        DeValue::Array(items) => {
            Data::List(items.iter().map(|item| convert(item, source, offset)).collect())
        }
        DeValue::Table(table) => Data::Table(fields(table, source, offset)),
    };
    Node { span, data }
}
