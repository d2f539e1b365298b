//! Everything that can happen in a run, and whom it is charged to.

use crate::cache::{Absence, Activity};
use crate::time::Nanos;
use crate::workload::Class;

pub trait Listener {
    fn hear(&mut self, now: Nanos, cause: Cause, event: Event);
}

/// The request that an event is charged to, however long after its arrival the event comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    /// The one in which it arrived.
    pub period: Period,
    pub class: Class,
    /// Its place among the requests. It wraps.
    pub number: u32,
}

impl Cause {
    /// For what no one request brings about, such as a flush or a restart.
    #[inline(always)]
    pub fn background(period: Period) -> Self {
        Self { period, class: Class::default(), number: u32::MAX }
    }
}

/// Numbers a stretch of time whose events are counted together. It wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Period(pub u32);

#[derive(Clone, Copy)]
pub enum Event {
    ReadArrived,
    /// No layer had the key, so the read asked the cache.
    Looked,
    Hit {
        by: Answerer,
        size: u32,
    },
    /// Only a cache that keeps its history can tell why.
    FoundNothing(Absence),
    /// The look failed, and the read goes on to the store.
    BypassedCache,
    /// The look failed, and the read fails with it.
    FailedWithCache {
        size: u32,
    },
    Missed {
        size: u32,
    },
    JoinedLoad,
    LoadBegan(Purpose),
    /// One try of a load went to the store.
    LoadSent,
    LoadRefused,
    LoadTimedOut,
    /// A load offered its value to the cache.
    FillSent,
    /// `stale_age` is set if the value was stale.
    Served {
        by: Answerer,
        text: u32,
        wait: Nanos,
        stale_age: Option<Nanos>,
    },
    Unserved,

    WriteArrived,
    WriteSent,
    WriteRefused,
    Committed {
        wait: Nanos,
    },
    /// A delete or an update went to the cache.
    CacheActionSent {
        failed: bool,
    },
    Deleted {
        was_cached: bool,
    },

    Flushed {
        sent: u64,
        refused: u64,
    },
    WritesLost(u64),
    /// How many operations the store has waiting or in service.
    Backlog(u64),
    CacheActivity(Activity),
}

impl Event {
    /// Whether it always comes in the period of its cause, which then need not be looked up.
    #[inline(always)]
    pub fn is_prompt(self) -> bool {
        use Event::*;
        matches!(
            self,
            ReadArrived
                | Looked
                | Hit { .. }
                | FoundNothing(_)
                | Missed { .. }
                | WriteArrived
                | WriteSent
                | Backlog(_)
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answerer {
    Layer(usize),
    Cache,
    Store,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Answer,
    /// Its reader has been answered already.
    Refresh,
}
