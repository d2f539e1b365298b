//! What every workload yields: batches of requests in time order.

use crate::error::Result;
use crate::time::Nanos;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Op {
    #[default]
    Read,
    Write,
    /// A write that removes the entry where a write would have stored one.
    Delete,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// Never earlier than the request before, nor later than [`crate::time::LONGEST`].
    pub time: Nanos,
    pub key: u64,
    /// The TTL that the trace gives this value, or 0 for none.
    pub ttl: Nanos,
    /// The value's size in bytes, or 0 where it is unknown.
    pub size: u32,
    pub op: Op,
    pub class: Class,
}

/// Numbers a kind of traffic. So far a workload has only one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Class(u16);

/// What a workload's requests can carry, known before it runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    pub times: bool,
    pub sizes: bool,
    pub writes: bool,
    pub ttls: bool,
}

/// A stream of requests.
pub trait RequestSource: Send {
    /// Appends the next requests, about `wanted` of them. Returns whether more may follow.
    fn fill(&mut self, batch: &mut Vec<Request>, wanted: usize) -> Result<bool>;

    /// When arrivals ended, once `fill` has returned false. `None` if the requests have no times.
    fn end_time(&self) -> Option<Nanos>;

    /// The share of the stream that has been read, from 0 to 1.
    fn progress(&self) -> f64;

    /// What the user should know about the input, such as lines set aside; a sentence each.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}
