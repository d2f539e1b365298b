//! One table whose settings belong to the whole scenario, such as `[table]` or one `[[expect]]`.

use super::{Key, Raw, Value};
use crate::error::Result;
use crate::scenario::syntax::{Field, Node, Span};

pub struct Section<'a> {
    pub span: &'a Span,
    fields: &'a [Field],
}

impl<'a> Section<'a> {
    /// Refuses any field that is not a setting of the section `name`.
    pub fn read(name: &str, node: &'a Node) -> Result<Self> {
        let fields = node.table()?;
        let known = Key::all().filter(|key| key.section() == name).map(Key::name);
        match fields.iter().find(|field| !known.clone().any(|known| known == field.name)) {
            Some(field) => {
                let error = field.span.error(format!("unknown setting `{name}.{}`", field.name));
                Err(error.suggest(&field.name, known))
            }
            None => Ok(Self { span: &node.span, fields }),
        }
    }

    pub fn get(&self, key: Key) -> Option<&'a Node> {
        self.fields.iter().find(|field| field.name == key.name()).map(|field| &field.node)
    }

    pub fn require(&self, key: Key) -> Result<&'a Node> {
        let missing =
            || self.span.error(format!("`{}` is missing", key.path())).help(key.setting().meaning);
        self.get(key).ok_or_else(missing)
    }

    pub fn text(&self, key: Key) -> Result<Option<&'a str>> {
        self.get(key).map(Node::text).transpose()
    }

    pub fn raw(&self, key: Key) -> Result<Option<Raw>> {
        self.get(key).map(|node| key.setting().kind.parse(node)).transpose()
    }

    pub fn is(&self, key: Key, value: &Value) -> Result<bool> {
        Ok(matches!(self.raw(key)?, Some(Raw::Constant(given)) if given == *value))
    }
}
