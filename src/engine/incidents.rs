//! When incidents start and end. What each one does is up to the part that it strikes.

use std::ops::Range;

use crate::design::{Incident, IncidentKind};
use crate::time::{NEVER, Nanos};

pub struct Incidents {
    all: Vec<Incident>,
    /// The starts and ends after the next, the earliest last.
    changes: Vec<Nanos>,
    next_change: Nanos,
}

/// The incidents as they stand at one instant.
#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    all: &'a [Incident],
    now: Nanos,
}

impl Incidents {
    /// `origin` is the clock's reading at the run's time 0.
    pub fn new(incidents: &[Incident], origin: Nanos) -> Self {
        let on_clock =
            |one: &Incident| Incident { start: origin + one.start, end: origin + one.end, ..*one };
        let all: Vec<_> = incidents.iter().map(on_clock).collect();
        let mut changes: Vec<_> = all.iter().flat_map(|one| [one.start, one.end]).collect();
        changes.sort_unstable_by(|a, b| b.cmp(a));
        changes.dedup();
        Self { all, next_change: changes.pop().unwrap_or(NEVER), changes }
    }

    /// From the start of the first incident to the end of the last.
    pub fn span(&self) -> Option<Range<Nanos>> {
        let start = self.all.iter().map(|incident| incident.start).min()?;
        Some(start..self.all.iter().map(|incident| incident.end).max()?)
    }

    #[inline(always)]
    pub fn next_change(&self) -> Nanos {
        self.next_change
    }

    /// Moves on to the next start or end.
    pub fn change(&mut self) -> Conditions<'_> {
        let now = std::mem::replace(&mut self.next_change, self.changes.pop().unwrap_or(NEVER));
        Conditions { all: &self.all, now }
    }
}

impl<'a> Conditions<'a> {
    pub fn active(self, kind: IncidentKind) -> impl Iterator<Item = &'a Incident> {
        self.all
            .iter()
            .filter(move |one| one.kind == kind && (one.start..one.end).contains(&self.now))
    }

    pub fn has(self, kind: IncidentKind) -> bool {
        self.active(kind).next().is_some()
    }

    /// One that lasts no time starts, and is never active.
    pub fn starting(self) -> impl Iterator<Item = IncidentKind> {
        self.all.iter().filter(move |one| one.start == self.now).map(|one| one.kind)
    }
}
