//! Trace files, read as a stream.
//!
//! A format's [`Reader`] turns bytes into requests, and passes each time through the [`Clock`].
//! [`Replay`] then gives them their final times, and is the [`Source`] that the engine sees.

mod access_log;
mod clock;
mod config;
mod csv;
#[cfg(feature = "files")]
mod file;
mod format;
mod in_memory;
mod input;
mod keys;
mod notes;
mod oracle_general;
#[cfg(feature = "threads")]
mod read_ahead;
mod redis_monitor;
mod replay;
mod spread;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod text;

pub use config::{ColumnRef, Columns, TraceConfig, Verbs};
pub use format::Format;
pub use in_memory::InMemory;
pub use input::is_unpacked_aside;
pub use replay::Replay;

use super::{Contents, Request, Source};
use crate::error::Result;
use clock::Clock;

/// What each format provides.
trait Reader: Send {
    fn contents(&self) -> Contents;

    /// Appends about `wanted` requests. Returns whether more may follow.
    fn read(&mut self, clock: &mut Clock, batch: &mut Vec<Request>, wanted: usize) -> Result<bool>;

    /// What was set aside or assumed so far, a sentence each.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}

/// What the trace's requests carry, from its format and its first lines. `times` is about the
/// file alone, whatever `read_rate` says.
pub fn contents(config: &TraceConfig) -> Result<Contents> {
    Ok(Replay::open(config)?.contents())
}

pub fn open(config: &TraceConfig) -> Result<Box<dyn Source>> {
    Ok(Box::new(Replay::open(config)?))
}
