//! The requests of a walk-through.

use crate::time::Nanos;

/// The text of a key that is not in the store.
pub const MISSING: u32 = u32::MAX;

/// Keys and texts are numbers here; whoever wrote the script knows their names.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// What the store holds at first.
    pub data: Vec<(u64, u32)>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub time: Nanos,
    pub action: Action,
    pub must_fail: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Read { key: u64 },
    Write { key: u64, text: u32 },
    Invalidate { key: u64 },
    Advance,
}
