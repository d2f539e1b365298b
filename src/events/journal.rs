//! Keeps what happened to each step of a walk-through.

use serde::{Deserialize, Serialize};

use super::event::{Answerer, Cause, Event, Listener, Purpose};
use crate::cache::Absence;
use crate::time::Nanos;

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Found {
    Hit,
    Miss,
    Expired,
    Fault,
}

/// What became of the load, for one step.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Compute {
    Ran,
    Deferred,
    Skipped,
    #[default]
    Unbound,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct StepRecord {
    pub found: Option<Found>,
    pub compute: Compute,
    /// Loads started so far, this step's included.
    pub loads: u64,
    /// Who answered a read, and with which text.
    pub answer: Option<(Answerer, u32)>,
    pub is_stale: bool,
    pub ended: Option<Nanos>,
}

/// Any other run has a journal of no steps, which keeps nothing.
pub struct Journal(Vec<StepRecord>);

impl Journal {
    pub fn new(steps: usize) -> Self {
        Self(vec![StepRecord::default(); steps])
    }

    pub fn finish(mut self) -> Vec<StepRecord> {
        let mut loads = 0;
        for step in &mut self.0 {
            loads += u64::from(matches!(step.compute, Compute::Ran | Compute::Deferred));
            step.loads = loads;
        }
        self.0
    }
}

impl Listener for Journal {
    #[inline(always)]
    fn hear(&mut self, now: Nanos, cause: Cause, event: Event) {
        let Some(step) = self.0.get_mut(cause.number as usize) else { return };
        match event {
            Event::ReadArrived => step.compute = Compute::Skipped,
            Event::Hit { .. } => step.found = Some(Found::Hit),
            Event::FoundNothing(Absence::Expired) => step.found = Some(Found::Expired),
            Event::FoundNothing(_) => step.found = Some(Found::Miss),
            Event::BypassedCache => step.found = Some(Found::Fault),
            Event::FailedWithCache { .. } => {
                (step.found, step.compute) = (Some(Found::Fault), Compute::Unbound);
            }
            Event::LoadBegan(Purpose::Answer) => step.compute = Compute::Ran,
            Event::LoadBegan(Purpose::Refresh) => step.compute = Compute::Deferred,
            Event::Served { by, text, stale_age, .. } => {
                (step.answer, step.is_stale) = (Some((by, text)), stale_age.is_some());
                step.ended = Some(now);
            }
            Event::Unserved => step.ended = Some(now),
            _ => {}
        }
    }
}
