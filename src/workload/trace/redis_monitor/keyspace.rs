//! What the log has shown of each key, which tells a refill from a write.

use super::fate::Fate;
use super::held::{Held, HeldRequest, Ticket};
use crate::collections::KeyTable;
use crate::time::{NEVER, Nanos};
use crate::workload::request::{Op, Request};

/// The TTL of a read that left nothing behind on the server. A TTL of 0 would mean none.
pub const FLEETING: Nanos = 1;

pub struct StoreCommand {
    pub size: SizeChange,
    pub life: Life,
    pub condition: KeyCondition,
    /// Whether a client would fill the cache with this command after a miss.
    pub may_refill: bool,
}

pub enum SizeChange {
    Exactly(u64),
    /// A part of the value changes, and the log does not show what it replaces.
    AtLeast(u64),
    Plus(u64),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Life {
    Endless,
    For(Nanos),
    /// Whatever the key had left.
    Kept,
}

/// For a store, it is about the key; for a change of TTL, about the key's expiry.
#[derive(Clone, Copy, PartialEq)]
pub enum KeyCondition {
    Always,
    IfAbsent,
    IfPresent,
    IfLater,
    IfSooner,
}

#[derive(Clone, Copy, Default)]
struct Known {
    /// When the key goes or went. It means nothing until `is_shown`.
    expiry: Nanos,
    /// The last TTL that it was given, or 0.
    ttl: Nanos,
    /// If the key is alive, the request that stored it; if not, its latest read.
    ticket: Ticket,
    size: u32,
    /// Whether the log has set or deleted it.
    is_shown: bool,
    /// Whether `ticket` is a read that no store has followed.
    awaits_refill: bool,
    /// Whether it was read while it was not shown, too long ago for that read to get a TTL.
    was_read_blindly: bool,
}

impl Known {
    fn is_alive(&self, now: Nanos) -> bool {
        self.is_shown && now < self.expiry
    }
}

#[derive(Default)]
pub struct Keyspace {
    /// The time of the command that is being applied.
    pub now: Nanos,
    pub refill_window: Nanos,
    pub held: Held,
    /// Keys older than the log whose refill came too late to put an end to their first entry.
    pub endless_by_mistake: u64,
    known: KeyTable<Known>,
}

impl Keyspace {
    pub fn new(refill_window: Nanos) -> Self {
        Self { refill_window, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.known.len() == 0
    }

    pub fn is_alive(&self, key: u64) -> bool {
        self.known.get(key).is_alive(self.now)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        self.known.prefetch(key);
    }

    /// Makes room for `more` keys, or returns `None` if memory has run out.
    pub fn reserve(&mut self, more: usize) -> Option<()> {
        self.known.reserve(more)
    }

    #[inline]
    pub fn read(&mut self, key: u64) -> Fate {
        let known = self.known.entry(key);
        let is_alive = known.is_alive(self.now);
        let ttl = if known.is_shown && !is_alive { FLEETING } else { known.ttl };
        let request = Request { time: self.now, key, ttl, size: known.size, ..Request::default() };
        let previous = if known.awaits_refill { known.ticket } else { Ticket::default() };
        let ticket =
            self.held.push(HeldRequest { request, previous, is_unexplained: !known.is_shown });
        if !is_alive {
            (known.ticket, known.awaits_refill) = (ticket, true);
        }
        Fate::Request
    }

    pub fn delete(&mut self, key: u64) -> Fate {
        let known = self.known.entry(key);
        (known.is_shown, known.expiry) = (true, 0);
        // A load that began before the delete may still refill the key, so `ticket` stays.
        write(
            &mut self.held,
            Request { time: self.now, key, op: Op::Delete, ..Request::default() },
        );
        Fate::Request
    }

    /// Reads the old value and stores a new one in one command.
    pub fn swap(&mut self, key: u64, store: StoreCommand) -> Fate {
        self.read(key).max(self.store(key, StoreCommand { may_refill: false, ..store }))
    }

    pub fn store(&mut self, key: u64, store: StoreCommand) -> Fate {
        let now = self.now;
        let known = self.known.entry(key);
        let is_alive = known.is_alive(now);
        match store.condition {
            KeyCondition::IfAbsent if is_alive => return Fate::NoEffect,
            KeyCondition::IfPresent if known.is_shown && !is_alive => return Fate::NoEffect,
            _ => {}
        }
        let old_size = if is_alive { known.size.into() } else { 0 };
        let size = match store.size {
            SizeChange::Exactly(size) => size,
            SizeChange::AtLeast(size) => size.max(old_size),
            SizeChange::Plus(size) => size + old_size,
        };
        known.size = size.try_into().unwrap_or(u32::MAX);
        match store.life {
            Life::For(0) => return self.delete(key),
            Life::For(ttl) => (known.ttl, known.expiry) = (ttl, now + ttl),
            Life::Kept if is_alive => {}
            Life::Kept | Life::Endless => (known.ttl, known.expiry) = (0, NEVER),
        }
        known.is_shown = true;
        let follows_read = std::mem::take(&mut known.awaits_refill)
            && is_recent(&mut self.held, known.ticket, now, self.refill_window);
        if follows_read && store.may_refill && store.condition != KeyCondition::IfPresent {
            self.endless_by_mistake += amend(&mut self.held, known);
            return Fate::Refill;
        }
        let ttl = if known.expiry == NEVER { 0 } else { known.expiry - now };
        let request =
            Request { time: now, key, ttl, size: known.size, op: Op::Write, ..Request::default() };
        known.ticket = write(&mut self.held, request);
        Fate::Request
    }

    pub fn expire(&mut self, key: u64, life: Life, condition: KeyCondition) -> Fate {
        let now = self.now;
        let (ttl, expiry) = if let Life::For(ttl) = life { (ttl, now + ttl) } else { (0, NEVER) };
        let known = self.known.entry(key);
        let applies = match condition {
            KeyCondition::Always => true,
            KeyCondition::IfAbsent => known.expiry == NEVER,
            KeyCondition::IfPresent => known.expiry != NEVER,
            KeyCondition::IfLater => expiry > known.expiry,
            KeyCondition::IfSooner => expiry < known.expiry,
        };
        if known.is_shown && !(known.is_alive(now) && applies) {
            return Fate::NoEffect;
        }
        if expiry == now {
            return self.delete(key);
        }
        (known.ttl, known.expiry) = (ttl, expiry);
        if !known.is_shown || !is_recent(&mut self.held, known.ticket, now, self.refill_window) {
            return Fate::TtlChange;
        }
        self.endless_by_mistake += amend(&mut self.held, known);
        known.ticket = Ticket::default();
        Fate::TtlOfStore
    }
}

fn write(held: &mut Held, request: Request) -> Ticket {
    held.push(HeldRequest { request, previous: Ticket::default(), is_unexplained: false })
}

fn is_recent(held: &mut Held, ticket: Ticket, now: Nanos, window: Nanos) -> bool {
    held.get(ticket).is_some_and(|waiting| now - waiting.request.time <= window)
}

/// Gives the key's size and TTL to the requests behind its latest store. Returns 1 if it is too
/// late for a read that needed them.
fn amend(held: &mut Held, known: &mut Known) -> u64 {
    let Some(missed_at) = held.get(known.ticket).map(|it| it.request.time) else { return 0 };
    let (mut ticket, mut has_no_ttl) = (known.ticket, false);
    while let Some(HeldRequest { request, previous, is_unexplained }) = held.get(ticket) {
        if ticket == known.ticket {
            request.ttl = known.ttl;
        } else if request.ttl == 0 && known.ttl > 0 {
            // It found a value from before the log, which was gone by the read that missed.
            request.ttl = (missed_at - request.time).max(FLEETING);
        }
        // A read of a key that was gone stays fleeting: it missed too, as the load had not ended.
        request.size = known.size;
        has_no_ttl = std::mem::take(is_unexplained);
        ticket = *previous;
    }
    known.was_read_blindly |= has_no_ttl && ticket != Ticket::default();
    u64::from(known.ttl > 0 && std::mem::take(&mut known.was_read_blindly))
}
