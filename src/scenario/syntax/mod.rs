//! A scenario's text as a tree whose every part knows where it stands. No TOML gets past here.

mod hints;
mod node;
mod source;

pub use node::{Data, Field, Node};
pub use source::{Source, Span};
