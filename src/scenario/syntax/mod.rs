//! A scenario's text as a tree whose every part knows where it stands. No TOML gets past here.

#[cfg(feature = "files")]
mod file;
mod hints;
mod node;
mod placed;
mod source;
#[cfg(feature = "cli")]
mod texts;

pub use node::{Data, Field, Node};
pub use placed::{Placed, Scalar};
pub use source::{Source, Span};
#[cfg(feature = "cli")]
pub use texts::texts_in;
