//! Requests that wait for later lines to give them their size and TTL.

use std::collections::VecDeque;

use crate::time::Nanos;
use crate::workload::request::Request;
use crate::workload::trace::size_guess::SizeGuess;

/// A read of a key that the log has not set waits for this many later requests, at the most.
const PATIENCE: usize = 1 << 20;

/// The place of a request in the whole trace, from 1. No request has the default.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Ticket(u64);

pub struct HeldRequest {
    pub request: Request,
    /// The read of the same key before this one, if no store came between them.
    pub previous: Ticket,
    /// Whether it reads a key that is older than the log, whose TTL is still unknown.
    pub is_unexplained: bool,
}

#[derive(Default)]
pub struct Held {
    queue: VecDeque<HeldRequest>,
    released: u64,
}

impl Held {
    #[inline]
    pub fn push(&mut self, waiting: HeldRequest) -> Ticket {
        self.queue.push_back(waiting);
        Ticket(self.released + self.queue.len() as u64)
    }

    /// `None` once the request has been released.
    #[inline]
    pub fn get(&mut self, ticket: Ticket) -> Option<&mut HeldRequest> {
        self.queue.get_mut(ticket.0.checked_sub(self.released + 1)? as usize)
    }

    pub fn len(&self) -> usize {
        self.queue.len()
    }

    /// Releases up to `wanted` of the requests from before `cutoff`, or of all if there is none.
    pub fn release(
        &mut self,
        cutoff: Option<Nanos>,
        sizes: &mut SizeGuess,
        batch: &mut Vec<Request>,
        wanted: usize,
    ) {
        let length = self.queue.len();
        let is_ready = |&(index, waiting): &(usize, &HeldRequest)| {
            let is_awaited = waiting.is_unexplained && length - index <= PATIENCE;
            cutoff.is_none_or(|cutoff| waiting.request.time < cutoff && !is_awaited)
        };
        let count = self.queue.iter().enumerate().take(wanted).take_while(is_ready).count();
        batch.extend(self.queue.drain(..count).map(|HeldRequest { request, .. }| {
            let stated = (request.size > 0).then_some(request.size);
            Request { size: sizes.size(request.key, stated), ..request }
        }));
        self.released += count as u64;
    }
}
