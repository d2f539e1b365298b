//! An expression together with where it stands in the file.

use crate::error::Result;
use crate::expr::Expr;
use crate::scenario::syntax::{Node, Span};

#[derive(Clone, Debug)]
pub struct Formula {
    pub expr: Expr,
    pub text: String,
    pub span: Span,
}

impl Formula {
    pub fn parse(node: &Node) -> Result<Self> {
        let text = node.text()?;
        let expr = Expr::parse(text).map_err(|fault| {
            let error = node.span.part(text, &fault.span).error(fault.message);
            match fault.help {
                Some(help) => error.help(help),
                None => error,
            }
        })?;
        Ok(Self { expr, text: text.to_owned(), span: node.span.clone() })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.expr.names().iter().map(|name| name.text.as_str())
    }

    /// Where the name with this index stands.
    pub fn span_of(&self, name: usize) -> Span {
        self.span.part(&self.text, &self.expr.names()[name].span)
    }
}
