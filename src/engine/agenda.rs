//! Work that is due later. Arrivals never enter it.

use super::busy_keys::Carried;
use super::tickets::{ActionId, Attempt, Commit, LoadId};
use crate::collections::DueQueue;
use crate::time::Nanos;

#[derive(Clone, Copy)]
pub enum Task {
    /// The store answers a read with the value that it took.
    Answer(Attempt, Carried),
    /// The store ends a read that nobody waits for any more.
    UnwantedAnswer,
    Commit(Commit),
    Retry(LoadId),
    CacheAction(ActionId),
    Flush,
    Timeout(Attempt),
}

#[derive(Default)]
pub struct Agenda {
    work: DueQueue<Task>,
    /// These run last at their instant, so that an answer just on time is in time.
    timeouts: DueQueue<Attempt>,
}

impl Agenda {
    #[inline(always)]
    pub fn next_time(&self) -> Nanos {
        self.work.next_time().min(self.timeouts.next_time())
    }

    pub fn len(&self) -> usize {
        self.work.len()
    }

    #[inline(always)]
    pub fn push(&mut self, time: Nanos, task: Task) {
        self.work.push(time, task);
    }

    #[inline]
    pub fn push_timeout(
        &mut self,
        time: Nanos,
        attempt: Attempt,
        is_awaited: impl Fn(Attempt) -> bool,
    ) {
        self.timeouts.push(time, attempt);
        self.timeouts.sweep_if_grown(|_, attempt| is_awaited(attempt));
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Task> {
        if self.timeouts.next_time() < self.work.next_time() {
            self.timeouts.pop().map(Task::Timeout)
        } else {
            self.work.pop()
        }
    }
}
