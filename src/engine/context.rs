//! What every part of the engine may do: tell the time, schedule a task, emit an event, and fail.

use std::marker::PhantomData;

use super::agenda::{Agenda, Task};
use super::tickets::Attempt;
use crate::cache::scope::Scope;
use crate::error::{Error, Result};
use crate::events::{Cause, Event, Journal, Listener};
use crate::metrics::Recorder;
use crate::time::{LONGEST, LONGEST_YEARS, Nanos};
use crate::workload::Request;

/// Work in flight may outlast the longest run, but not until the clock overflows.
const LATEST: Nanos = 4 * LONGEST;

pub struct Context<S> {
    now: Nanos,
    /// The clock's reading at the run's time 0. Warming comes before it.
    origin: Nanos,
    agenda: Agenda,
    recorder: Recorder,
    journal: Journal,
    /// The first limit that was passed. The run ends with it at the next check.
    failure: Option<Error>,
    scope: PhantomData<S>,
}

impl<S: Scope> Context<S> {
    #[inline(always)]
    pub fn now(&self) -> Nanos {
        self.now
    }

    /// The time as the scenario counts it.
    pub fn elapsed(&self) -> Nanos {
        self.now.saturating_sub(self.origin)
    }

    #[inline(always)]
    pub fn is_warming_up(&self) -> bool {
        self.recorder.is_warming_up()
    }

    #[inline(always)]
    pub fn schedule(&mut self, delay: Nanos, task: Task) {
        let time = self.now.saturating_add(delay);
        if time > self.origin + LATEST {
            return self.fail(out_of_time());
        }
        self.agenda.push(time, task);
    }

    #[inline(always)]
    pub fn schedule_timeout(
        &mut self,
        delay: Nanos,
        attempt: Attempt,
        is_awaited: impl Fn(Attempt) -> bool,
    ) {
        self.agenda.push_timeout(self.now + delay, attempt, is_awaited);
    }

    /// The cause of what a request that arrives now brings about.
    #[inline(always)]
    pub fn cause(&self, request: &Request, number: u32) -> Cause {
        Cause { period: self.recorder.period(), class: request.class, number }
    }

    /// The cause of what happens now of its own accord.
    #[inline(always)]
    pub fn background(&self) -> Cause {
        Cause::background(self.recorder.period())
    }

    #[inline(always)]
    pub fn emit(&mut self, mut cause: Cause, event: Event) {
        // Outside the full scope, nothing outlasts its request.
        if !S::FULL || event.is_prompt() {
            debug_assert_eq!(cause.period, self.recorder.period());
            cause.period = self.recorder.period();
        }
        if S::STEPS {
            self.journal.hear(self.now, cause, event);
        }
        self.recorder.hear(self.now, cause, event);
    }

    /// Promises more events of this cause, until a matching [`Self::release`].
    #[inline(always)]
    pub fn hold(&mut self, cause: Cause) {
        self.recorder.hold(cause.period);
    }

    /// Events of the cause can still be emitted until the next period begins.
    #[inline(always)]
    pub fn release(&mut self, cause: Cause) {
        self.recorder.release(cause.period);
    }

    #[cold]
    pub fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
    }
}

/// For the event loop alone.
impl<S> Context<S> {
    pub fn new(origin: Nanos, recorder: Recorder, journal: Journal) -> Self {
        let agenda = Agenda::default();
        Self { now: 0, origin, agenda, recorder, journal, failure: None, scope: PhantomData }
    }

    #[inline(always)]
    pub fn move_to(&mut self, time: Nanos) {
        self.now = time;
    }

    #[inline(always)]
    pub fn agenda(&self) -> &Agenda {
        &self.agenda
    }

    #[inline(always)]
    pub fn next_task(&mut self) -> Option<Task> {
        self.agenda.pop()
    }

    #[inline(always)]
    pub fn recorder(&self) -> &Recorder {
        &self.recorder
    }

    pub fn recorder_mut(&mut self) -> &mut Recorder {
        &mut self.recorder
    }

    #[inline(always)]
    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub fn take_failure(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    pub fn into_listeners(self) -> (Recorder, Journal) {
        (self.recorder, self.journal)
    }
}

#[cold]
fn out_of_time() -> Error {
    let years = 4 * LONGEST_YEARS;
    Error::new(format!("the store would still be working after {years} years"))
        .help("check the units of its latencies")
}
