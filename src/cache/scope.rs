//! How much of the model a run can reach.
//!
//! The engine and the cache are written once, and compiled for each scope. A narrow scope only
//! tells the compiler that some tests always fail, so that it drops the code behind them.

pub trait Scope: Send + 'static {
    /// Whether entries can expire or go stale, and cache operations can fail.
    const VALUES: bool;
    /// Whether work can outlast its request, and all the rarer features.
    const FULL: bool;
    /// Whether it is a walk-through, which has texts for values and keeps a journal.
    const STEPS: bool = false;
}

/// Reads against one cache.
pub struct ReadsOnly;

/// TTLs, writes and faults too, with every request over as soon as it arrives.
pub struct Instant;

pub struct Full;

pub struct WalkThrough;

impl Scope for ReadsOnly {
    const VALUES: bool = false;
    const FULL: bool = false;
}

impl Scope for Instant {
    const VALUES: bool = true;
    const FULL: bool = false;
}

impl Scope for Full {
    const VALUES: bool = true;
    const FULL: bool = true;
}

impl Scope for WalkThrough {
    const VALUES: bool = true;
    const FULL: bool = true;
    const STEPS: bool = true;
}
