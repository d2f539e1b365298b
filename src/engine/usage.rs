//! How much a run holds: the one estimate of its memory, and the limits on it.

use super::layers::Instance;
use crate::cache::Capacity;
use crate::design::{Design, Reach};
use crate::error::{Error, Result};
use crate::limits::{self, Headroom};
use crate::time::{Nanos, SECOND};
use crate::wording::{counted, grouped};

#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// Whether keys have values and timers beside them.
    pub has_values: bool,
    /// In all caches, ghosts and history included.
    pub keys: u64,
    /// Written behind, and not yet in the store.
    pub buffered_keys: u64,
    /// Of layers.
    pub instances: u64,
    pub unfinished_requests: u64,
    pub scheduled_tasks: u64,
    pub backlog: u64,
    /// Of the periods that work in flight keeps open.
    pub period_bytes: u64,
}

impl Usage {
    /// What a run of `design` will probably come to, if it sees at most `known_keys`.
    pub fn expected(design: &Design, known_keys: Option<u64>) -> Self {
        const USUAL_KEYS: u64 = 1_000_000;
        const USUAL_VALUE_BYTES: u64 = 256;
        let keys = known_keys.unwrap_or(USUAL_KEYS);
        let entries = |capacity| match capacity {
            Capacity::Entries(entries) => entries.min(known_keys.unwrap_or(limits::ENTRIES)),
            Capacity::Bytes(bytes) => (bytes / USUAL_VALUE_BYTES).min(keys),
            Capacity::Unlimited => keys,
        };
        let layers = || design.layers.iter();
        let in_layers: u64 = layers().map(|it| it.instances * entries(it.cache.capacity)).sum();
        let history = if design.cache.keeps_history { keys } else { 0 };
        Self::holding(design, entries(design.cache.capacity) + in_layers + history)
    }

    /// A run of `design` with this many keys in its caches, and no work in flight.
    pub fn holding(design: &Design, keys: u64) -> Self {
        Self {
            has_values: design.features().reach() > Reach::ReadsOnly,
            keys: keys.min(limits::ENTRIES),
            instances: design.layers.iter().map(|layer| layer.instances).sum(),
            ..Self::default()
        }
    }

    /// Roughly.
    pub fn bytes(&self) -> u64 {
        const PER_RUN: u64 = 10_000;
        const PER_REQUEST: u64 = 120;
        /// With what its flush will take.
        const PER_BUFFERED_KEY: u64 = 300;
        const PER_JOB: u64 = 12;
        let per_key = if self.has_values { 130 } else { 50 };
        PER_RUN
            + self.keys * per_key
            + self.buffered_keys * PER_BUFFERED_KEY
            + self.instances * size_of::<Instance>() as u64
            + (self.unfinished_requests + self.scheduled_tasks / 2) * PER_REQUEST
            + self.backlog * PER_JOB
            + self.period_bytes
    }

    pub fn check_work_in_flight(&self, now: Nanos) -> Result<()> {
        if self.unfinished_requests.max(self.scheduled_tasks) > limits::IN_FLIGHT as u64 {
            return Err(overloaded("unfinished requests", limits::IN_FLIGHT, now));
        }
        Ok(())
    }

    pub fn check_memory(&self, headroom: &mut Headroom) -> Result<()> {
        let keys = self.keys + self.buffered_keys;
        if keys <= limits::ENTRIES && headroom.allows(self.bytes()) {
            return Ok(());
        }
        let keys = counted(keys, "key");
        let backlog = grouped(self.backlog.max(self.unfinished_requests));
        let message =
            format!("memory ran out, with {keys} in the caches and a backlog of {backlog}");
        let help = if self.buffered_keys > self.keys {
            "most of them wait for their flush: shorten `strategy.flush_interval`"
        } else {
            "set a capacity or `store.queue`, use fewer instances, or shorten the run"
        };
        Err(Error::new(message).help(help))
    }
}

#[cold]
pub fn overloaded(of_what: &str, limit: usize, now: Nanos) -> Error {
    let (limit, seconds) = (grouped(limit as u64), now / SECOND);
    Error::new(format!("the backlog passed {limit} {of_what} at {seconds} s"))
        .help("the store cannot keep up: set `store.queue`, add workers, or shorten the run")
}
