//! Lets work in flight learn that a write to its key happened meanwhile.
//!
//! A write marks the key's one open watch, however many tickets are out for it. Only keys with
//! work in flight take memory.

use slab::Slab;

use crate::cache::{Moment, Value};
use crate::hash::KeyMap;

#[derive(Clone, Copy)]
pub struct Ticket(u32);

/// A value on its way. Its ticket tells whether it was superseded since it set out.
#[derive(Clone, Copy)]
pub struct Carried {
    pub value: Value,
    pub ticket: Option<Ticket>,
}

#[derive(Default)]
pub struct Watches {
    /// The watches that no write has marked yet.
    open: KeyMap<u32>,
    all: Slab<Watch>,
}

struct Watch {
    key: u64,
    tickets: u32,
    marked: Option<Moment>,
}

impl Watches {
    #[inline]
    pub fn watch(&mut self, key: u64) -> Ticket {
        let new_watch = || self.all.insert(Watch { key, tickets: 0, marked: None }) as u32;
        let id = *self.open.entry(key).or_insert_with(new_watch);
        self.all[id as usize].tickets += 1;
        Ticket(id)
    }

    #[inline(always)]
    pub fn mark(&mut self, key: u64, moment: Moment) {
        if !self.open.is_empty()
            && let Some(id) = self.open.remove(&key)
        {
            self.all[id as usize].marked = Some(moment);
        }
    }

    /// The first write since the ticket was taken.
    #[inline]
    pub fn marked(&self, ticket: Ticket) -> Option<Moment> {
        self.all[ticket.0 as usize].marked
    }

    /// Hands the ticket back, and returns the first write since it was taken.
    #[inline]
    pub fn release(&mut self, ticket: Ticket) -> Option<Moment> {
        let watch = &mut self.all[ticket.0 as usize];
        let marked = watch.marked;
        watch.tickets -= 1;
        if watch.tickets == 0 {
            let key = self.all.remove(ticket.0 as usize).key;
            if marked.is_none() {
                self.open.remove(&key);
            }
        }
        marked
    }

    /// The value at the end of its way.
    #[inline]
    pub fn deliver(&mut self, Carried { mut value, ticket }: Carried) -> Value {
        if let Some(moment) = ticket.and_then(|ticket| self.release(ticket)) {
            value.supersede(moment);
        }
        value
    }
}
