//! A walk-through: scripted requests, and a record of what happened to each.

use super::Engine;
use crate::cache::Policy;
use crate::cache::scope::Scope;
use crate::collections::KeyMap;
use crate::time::Nanos;
use crate::workload::{Op, Request};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    Hit,
    Miss,
    Expired,
    Fault,
}

/// What became of the load, for one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compute {
    Ran,
    Deferred,
    Skipped,
    Unbound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answerer {
    Layer(usize),
    Cache,
    Store,
}

#[derive(Clone, Copy, Debug)]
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

impl StepRecord {
    pub(super) fn end(&mut self, now: Nanos, answer: Option<(Answerer, u32)>, is_stale: bool) {
        (self.ended, self.answer, self.is_stale) = (Some(now), answer, is_stale);
    }
}

#[derive(Default)]
pub struct Journal {
    pub records: Vec<StepRecord>,
    pub loads: u64,
    texts: KeyMap<u32>,
}

impl Journal {
    pub fn stored_text(&self, key: u64) -> u32 {
        self.texts.get(&key).copied().unwrap_or(MISSING)
    }

    pub fn store_text(&mut self, key: u64, text: u32) {
        self.texts.insert(key, text);
    }
}

impl<P: Policy, S: Scope> Engine<P, S> {
    #[inline(always)]
    pub(super) fn journal(&self) -> Option<&Journal> {
        self.journal.as_deref().filter(|_| S::FULL)
    }

    #[inline(always)]
    pub(super) fn note_step(&mut self, number: u32, note: impl FnOnce(&mut StepRecord)) {
        if S::FULL
            && let Some(journal) = &mut self.journal
        {
            note(&mut journal.records[number as usize]);
        }
    }

    pub(super) fn walk(&mut self, script: &Script) {
        let blank = |step: &Step| {
            let is_read = matches!(step.action, Action::Read { .. });
            let compute = if is_read { Compute::Skipped } else { Compute::Unbound };
            StepRecord {
                found: None,
                compute,
                loads: 0,
                answer: None,
                is_stale: false,
                ended: None,
            }
        };
        let records = script.steps.iter().map(blank).collect();
        let texts = script.data.iter().copied().collect();
        self.journal = Some(Box::new(Journal { records, loads: 0, texts }));

        for (&Step { time, action, must_fail }, number) in script.steps.iter().zip(0..) {
            self.arrive(time);
            let request = |key, op| Request { time, key, op, ..Request::default() };
            match action {
                Action::Read { key } => self.read(&request(key, Op::Read), number, must_fail, 0),
                Action::Write { key, text } => {
                    self.write(&request(key, Op::Write), text, must_fail)
                }
                Action::Invalidate { key } => {
                    self.invalidate(key, self.recorder.period(), must_fail)
                }
                Action::Advance => {}
            }
            let loads = self.journal().map_or(0, |journal| journal.loads);
            self.note_step(number, |step| step.loads = loads);
        }
        self.requests = script.steps.len() as u64;
    }
}
