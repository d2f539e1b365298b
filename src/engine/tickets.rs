//! The numbers by which one part of the engine refers to work that another part keeps.

use std::num::NonZeroU32;

pub type LoadId = u32;
pub type WriteId = u32;
pub type FlushId = u32;
pub type ActionId = u32;

/// One try of a load.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Attempt {
    pub load: LoadId,
    /// Tells it from other tries, and from later loads with its id.
    pub serial: NonZeroU32,
}

/// Something that the store is asked to write.
#[derive(Clone, Copy)]
pub enum Commit {
    Write(WriteId),
    Flush(FlushId),
}
