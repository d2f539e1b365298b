//! The loads in flight, and who waits for each.

use std::num::NonZeroU32;

use slab::Slab;

use super::reader::Reader;
use crate::engine::busy_keys::Hold;
use crate::engine::tickets::{Attempt, LoadId};
use crate::events::Purpose;
use crate::time::Nanos;
use crate::workload::Request;

#[derive(Clone, Copy)]
pub struct Load {
    pub key: u64,
    pub ttl: Nanos,
    /// The read that began it, which its costs are charged to.
    pub reader: Reader,
    pub purpose: Purpose,
    /// False if its readers found the cache failed.
    pub fills_cache: bool,
}

impl Load {
    #[inline(always)]
    pub fn new(request: &Request, reader: Reader, purpose: Purpose, fills_cache: bool) -> Self {
        Self { key: request.key, ttl: request.ttl, reader, purpose, fills_cache }
    }
}

#[derive(Clone, Copy)]
pub struct Flight {
    pub load: Load,
    pub hold: Hold,
    /// The key's count when the load began. With a later one, the load is void.
    pub voidings: u32,
    pub retries_left: u8,
    /// Tries that timed out and may still fill the cache.
    pub late_attempts: u8,
    pub has_ended: bool,
    /// The try that the readers wait for. There is none during a backoff, or after the end.
    pub awaited: Option<NonZeroU32>,
    /// The readers who joined it, as an index into the crowds.
    crowd: Option<u32>,
}

impl Flight {
    #[inline(always)]
    pub fn awaits(&self, attempt: Attempt) -> bool {
        self.awaited == Some(attempt.serial)
    }
}

#[derive(Default)]
pub struct Flights {
    flights: Slab<Flight>,
    crowds: Slab<Vec<Reader>>,
    joined_readers: usize,
    last_serial: u32,
}

impl Flights {
    /// Loads and the readers who joined them.
    pub fn len(&self) -> usize {
        self.flights.len() + self.joined_readers
    }

    #[inline(always)]
    pub fn get(&mut self, id: LoadId) -> &mut Flight {
        &mut self.flights[id as usize]
    }

    #[inline(always)]
    pub fn add(&mut self, load: Load, hold: Hold, voidings: u32, retries_left: u8) -> LoadId {
        let (late_attempts, has_ended, awaited, crowd) = Default::default();
        let flight =
            Flight { load, hold, voidings, retries_left, late_attempts, has_ended, awaited, crowd };
        self.flights.insert(flight) as LoadId
    }

    #[inline(always)]
    pub fn remove(&mut self, id: LoadId) {
        self.flights.remove(id as usize);
    }

    /// The load's crowd, for one more reader to be added to.
    pub fn join(&mut self, id: LoadId, fills_cache: bool) -> &mut Vec<Reader> {
        let flight = &mut self.flights[id as usize];
        let crowd = *flight.crowd.get_or_insert_with(|| self.crowds.insert(Vec::new()) as u32);
        flight.load.fills_cache |= fills_cache;
        self.joined_readers += 1;
        &mut self.crowds[crowd as usize]
    }

    /// Takes out the readers who joined a load that is ending.
    #[inline(always)]
    pub fn take_crowd(&mut self, flight: &Flight) -> Option<Vec<Reader>> {
        let crowd = self.crowds.remove(flight.crowd? as usize);
        self.joined_readers -= crowd.len();
        Some(crowd)
    }

    #[inline(always)]
    pub fn begin_attempt(&mut self, load: LoadId) -> (Attempt, &Flight) {
        let serial = NonZeroU32::new(self.last_serial.wrapping_add(1)).unwrap_or(NonZeroU32::MIN);
        self.last_serial = serial.get();
        let flight = self.get(load);
        flight.awaited = Some(serial);
        (Attempt { load, serial }, flight)
    }

    /// The try's load, if it would still use the answer.
    #[inline(always)]
    pub fn wanting(&self, attempt: Attempt, late_fill: bool) -> Option<&Flight> {
        let flight = self.flights.get(attempt.load as usize);
        flight.filter(|flight| late_fill || flight.awaits(attempt))
    }

    #[inline(always)]
    pub fn is_awaited(&self, attempt: Attempt) -> bool {
        self.wanting(attempt, false).is_some()
    }
}
