//! Faults and incidents: the state of the world around the cache.

use std::ops::Range;

use super::{Engine, Incident, IncidentKind};
use crate::cache::Policy;
use crate::cache::scope::Scope;
use crate::error::Error;
use crate::time::{NEVER, Nanos, to_seconds};

pub struct Conditions {
    incidents: Vec<Incident>,
    /// The starts and ends to come, the next one last.
    changes: Vec<Nanos>,
    pub next_change: Nanos,
    pub cache_is_down: bool,
    pub store_is_down: bool,
    pub slowdown: f64,
}

impl Conditions {
    pub fn new(incidents: &[Incident]) -> Self {
        let mut changes: Vec<_> = incidents.iter().flat_map(|one| [one.start, one.end]).collect();
        changes.sort_unstable_by(|a, b| b.cmp(a));
        changes.dedup();
        Self {
            incidents: incidents.to_vec(),
            next_change: changes.pop().unwrap_or(NEVER),
            changes,
            cache_is_down: false,
            store_is_down: false,
            slowdown: 1.0,
        }
    }

    /// From the start of the first incident to the end of the last.
    pub fn span(&self) -> Option<Range<Nanos>> {
        let start = self.incidents.iter().map(|incident| incident.start).min()?;
        Some(start..self.incidents.iter().map(|incident| incident.end).max()?)
    }

    /// Returns the kinds of the incidents that start now.
    fn change(&mut self) -> Vec<IncidentKind> {
        let now = std::mem::replace(&mut self.next_change, self.changes.pop().unwrap_or(NEVER));
        let active = |kind| {
            let incidents = self.incidents.iter();
            incidents.filter(move |one| one.kind == kind && (one.start..one.end).contains(&now))
        };
        let is_active = |kind| active(kind).next().is_some();
        self.cache_is_down =
            is_active(IncidentKind::CacheRestart) || is_active(IncidentKind::CacheOutage);
        self.store_is_down = is_active(IncidentKind::StoreOutage);
        self.slowdown = active(IncidentKind::StoreSlowdown).map(|one| one.factor).product();
        self.incidents.iter().filter(|one| one.start == now).map(|one| one.kind).collect()
    }
}

impl<P: Policy, S: Scope> Engine<P, S> {
    /// The draw is made even in an outage, so that one does not shift the faults after it.
    #[inline(always)]
    pub(super) fn cache_fails(&mut self, must_fail: bool) -> bool {
        let is_unlucky = self.fault_rate > 0.0 && self.fault_rng.unit() < self.fault_rate;
        is_unlucky | must_fail | (S::FULL && self.conditions.cache_is_down)
    }

    #[cold]
    pub(super) fn change_conditions(&mut self) {
        let starting = self.conditions.change();
        if let Some(kind) = starting.first().filter(|_| self.recorder.is_warming_up()) {
            let (name, seconds) = (kind.name(), to_seconds(self.now));
            let error = Error::new(format!("the {name} at {seconds} s falls in the warm-up"));
            self.fail(error.help("move it later, or shorten the warm-up"));
        }
        if starting.contains(&IncidentKind::CacheRestart) {
            self.cache.clear(self.now);
            self.recorder.current().lost_writes += self.unflushed.wipe();
        }
    }
}
