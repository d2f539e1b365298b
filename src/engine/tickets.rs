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

impl Attempt {
    /// Of no load.
    pub const ABANDONED: Self = Self { load: LoadId::MAX, serial: NonZeroU32::MAX };
}

/// Something that the store is asked to write. It takes 32 bits, since millions may be queued.
#[derive(Clone, Copy)]
pub struct Commit(u32);

pub enum Committed {
    Write(WriteId),
    Flush(FlushId),
}

impl Commit {
    #[inline(always)]
    pub fn of_write(id: WriteId) -> Self {
        Self(id << 1)
    }

    #[inline(always)]
    pub fn of_flush(id: FlushId) -> Self {
        Self(id << 1 | 1)
    }

    #[inline(always)]
    pub fn unpack(self) -> Committed {
        let id = self.0 >> 1;
        if self.0 & 1 == 0 { Committed::Write(id) } else { Committed::Flush(id) }
    }
}
