//! The loads in flight, and who waits for each.

use std::num::NonZeroU32;

use slab::Slab;

use super::read::Reader;
use super::watch::{Ticket, Watches};
use crate::cache::Moment;
use crate::hash::KeyMap;
use crate::time::Nanos;
use crate::workload::Request;

pub type LoadId = u32;

/// One try of a load. The serial tells it from other tries, and from later loads with its id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Attempt {
    pub load: LoadId,
    serial: NonZeroU32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Answer,
    /// Its reader has been answered already.
    Refresh,
}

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

pub struct Flight {
    pub load: Load,
    pub retries_left: u8,
    /// Tries that timed out and may still fill the cache.
    pub late_attempts: u8,
    /// The try that the readers wait for. There is none during a backoff, or after the end.
    awaited: Option<NonZeroU32>,
    has_ended: bool,
    is_shared: bool,
    lease: Option<Ticket>,
    joined: Vec<Reader>,
}

#[derive(Default)]
pub struct Loads {
    flights: Slab<Flight>,
    /// The one load of each key that holds off others: misses join it, and no refresh starts.
    shared: KeyMap<LoadId>,
    leases: Watches,
    joined_readers: usize,
    last_serial: u32,
}

impl Loads {
    /// Loads and the readers who joined them.
    pub fn len(&self) -> usize {
        self.flights.len() + self.joined_readers
    }

    #[inline(always)]
    pub fn get(&mut self, id: LoadId) -> &mut Flight {
        &mut self.flights[id as usize]
    }

    #[inline]
    pub fn add(&mut self, load: Load, retries: u8, is_shared: bool, takes_lease: bool) -> LoadId {
        let id = self.flights.insert(Flight {
            load,
            retries_left: retries,
            late_attempts: 0,
            awaited: None,
            has_ended: false,
            is_shared,
            lease: takes_lease.then(|| self.leases.watch(load.key)),
            joined: Vec::new(),
        }) as LoadId;
        if is_shared {
            self.shared.insert(load.key, id);
        }
        id
    }

    pub fn has_shared(&self, key: u64) -> bool {
        self.shared.contains_key(&key)
    }

    /// Returns whether there was a load to join.
    #[inline]
    pub fn join(&mut self, key: u64, reader: Reader, fills_cache: bool) -> bool {
        let Some(&id) = self.shared.get(&key) else { return false };
        let flight = self.get(id);
        flight.joined.push(reader);
        flight.load.fills_cache |= fills_cache;
        self.joined_readers += 1;
        true
    }

    /// The key's loads in flight will fill nothing, and take no new readers.
    pub fn void(&mut self, key: u64, moment: Moment) {
        self.leases.mark(key, moment);
        self.shared.remove(&key);
    }

    #[inline]
    pub fn is_void(&self, id: LoadId) -> bool {
        self.flights[id as usize].lease.is_some_and(|lease| self.leases.marked(lease).is_some())
    }

    #[inline]
    pub fn begin_attempt(&mut self, load: LoadId) -> Attempt {
        let serial = NonZeroU32::new(self.last_serial.wrapping_add(1)).unwrap_or(NonZeroU32::MIN);
        self.last_serial = serial.get();
        self.get(load).awaited = Some(serial);
        Attempt { load, serial }
    }

    #[inline]
    pub fn end_attempt(&mut self, id: LoadId) {
        self.get(id).awaited = None;
    }

    #[inline]
    pub fn is_awaited(&self, attempt: Attempt) -> bool {
        let flight = self.flights.get(attempt.load as usize);
        flight.is_some_and(|flight| flight.awaited == Some(attempt.serial))
    }

    /// The key of a try whose answer would still be used.
    #[inline]
    pub fn key_if_wanted(&self, attempt: Attempt, late_fill: bool) -> Option<u64> {
        (late_fill || self.is_awaited(attempt))
            .then(|| self.flights[attempt.load as usize].load.key)
    }

    /// Ends the wait of the load's readers, and returns those who joined it.
    #[inline]
    pub fn end(&mut self, id: LoadId) -> Vec<Reader> {
        let is_void = self.is_void(id);
        let flight = &mut self.flights[id as usize];
        flight.has_ended = true;
        if flight.is_shared && !is_void {
            self.shared.remove(&flight.load.key);
        }
        self.joined_readers -= flight.joined.len();
        std::mem::take(&mut flight.joined)
    }

    /// Forgets the load if nothing more will come of it, and then returns it.
    #[inline]
    pub fn remove_if_done(&mut self, id: LoadId) -> Option<Load> {
        let flight = self.get(id);
        if !flight.has_ended || flight.late_attempts > 0 {
            return None;
        }
        let flight = self.flights.remove(id as usize);
        if let Some(lease) = flight.lease {
            self.leases.release(lease);
        }
        Some(flight.load)
    }
}
