//! Values that serde has read, and that still know where they stand.

use std::sync::Arc;

use serde::Deserialize;

use super::node::{Data, Node};
use super::source::{Source, Span};

/// A value, and the start and end of its text.
#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
pub struct Placed<T>(pub T, usize, usize);

/// One value whose meaning depends on where it is used, such as the end of a range.
#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum Scalar {
    Number(f64),
    Text(String),
    Flag,
}

impl<T> Placed<T> {
    pub fn span(&self, source: &Arc<Source>) -> Span {
        source.span(self.1..self.2)
    }
}

impl Placed<String> {
    pub fn node(&self, source: &Arc<Source>) -> Node {
        Node { span: self.span(source), data: Data::Text(self.0.clone()) }
    }
}

impl Placed<Scalar> {
    pub fn node(&self, source: &Arc<Source>) -> Node {
        let data = match &self.0 {
            Scalar::Number(number) => Data::Number(*number),
            Scalar::Text(text) => Data::Text(text.clone()),
            Scalar::Flag => Data::Flag,
        };
        Node { span: self.span(source), data }
    }
}
