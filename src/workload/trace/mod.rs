//! Trace files, read as a stream.
//!
//! A format's reader turns bytes into requests, and passes each time through the trace's clock
//! and each size through its guess. [`Replay`] owns both, gives the requests their final times,
//! and is the source that the engine sees.

mod access_log;
mod clock;
mod config;
mod csv;
mod extension;
#[cfg(feature = "files")]
mod file;
mod format;
mod input;
mod keys;
mod notes;
mod open;
mod oracle_general;
#[cfg(feature = "threads")]
mod read_ahead;
mod reader;
mod redis_monitor;
mod replay;
mod secrets;
mod size_guess;
mod spread;
mod stored;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod text;

pub use config::{ColumnRef, Columns, TraceConfig, Verbs};
pub use format::Format;
pub use input::is_unpacked_aside;
#[cfg(feature = "files")]
pub use open::secrets_in_unknown_line;
pub use replay::{Replay, contents};
pub use stored::Stored;
