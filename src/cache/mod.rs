//! One cache. It owns capacity and expiry, and leaves the choice of a victim to its policy.

mod config;
mod entries;
mod index;
mod policy;
mod presets;
pub mod scope;
mod slots;
#[cfg(test)]
mod tests;
mod value;

use std::marker::PhantomData;

pub use config::{CacheConfig, Capacity, Ttl};
pub use policy::{AnyPolicy, Eviction, Lru, NextReads, Policy, WithPolicy};
pub use presets::Preset;
pub use slots::Slot;
pub use value::{Item, Moment, Value};

use crate::collections::KeyTable;
use crate::random::{Seed, Stream};
use crate::time::{NEVER, Nanos};
use entries::Entries;
use policy::Setup;
use scope::Scope;
use slots::Slots;

/// Why a key has no entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Absence {
    #[default]
    Cold,
    Expired,
    Evicted,
    Invalidated,
}

/// What a cache has done on its own account.
#[derive(Clone, Copy, Debug, Default)]
pub struct Activity {
    pub evictions: u64,
    pub expirations: u64,
    pub peak_entries: u64,
    pub peak_bytes: u64,
}

pub struct Cache<P, S> {
    slots: Slots,
    policy: P,
    setup: Setup,
    entries: Entries,
    history: Option<KeyTable<Absence>>,
    /// All ones where the capacity is in bytes, else 0.
    size_mask: u32,
    /// Capacity not in use. Negative only while a value that grew makes room for itself.
    room: i64,
    /// Of another width than `bytes`, or the compiler updates the two as one vector, which stalls.
    len: u32,
    bytes: u64,
    activity: Activity,
    scope: PhantomData<S>,
}

impl<P: Policy, S: Scope> Cache<P, S> {
    /// `owner` tells the random streams of one cache from those of another.
    pub fn new(config: CacheConfig, seed: Seed, owner: u64, next_reads: NextReads) -> Self {
        let setup = Setup {
            eviction: config.policy(),
            capacity: config.capacity.limit(),
            rng: seed.pcg_for(Stream::Policy, owner),
            next_reads,
        };
        Self {
            slots: Slots::default(),
            policy: P::new(&setup),
            entries: Entries::new(config, seed.pcg_for(Stream::Jitter, owner)),
            history: config.keeps_history.then(KeyTable::default),
            size_mask: if matches!(config.capacity, Capacity::Bytes(_)) { u32::MAX } else { 0 },
            room: setup.capacity as i64,
            setup,
            len: 0,
            bytes: 0,
            activity: Activity::default(),
            scope: PhantomData,
        }
    }

    /// The first step in preparing for a look at `key`, some requests ahead.
    #[inline(always)]
    pub fn prefetch_index(&self, key: u64) {
        self.slots.prefetch_key(key);
        self.policy.prefetch(key);
        if S::FULL
            && let Some(history) = &self.history
        {
            history.prefetch(key);
        }
    }

    /// The second step, once the first has had time to arrive. Returns a hint for the look.
    #[inline(always)]
    pub fn prefetch_entry(&self, key: u64) -> Slot {
        let slot = self.slots.guess(key);
        self.prefetch_slot(slot);
        slot
    }

    #[inline(always)]
    fn prefetch_slot(&self, slot: Slot) {
        self.slots.prefetch_node(slot);
        if S::VALUES {
            self.entries.prefetch(slot);
        }
    }

    /// The entry for `key`, which may be expired but within its grace. This is not yet a use.
    #[inline(always)]
    pub fn find(&mut self, key: u64, now: Nanos) -> Option<Slot> {
        self.expire(now);
        self.slots.find(key).filter(|&slot| self.has_value(slot))
    }

    /// As [`Self::find`], but first tries `hint`, which is 0 or a slot that was seen earlier.
    #[inline(always)]
    pub fn find_hinted(&mut self, key: u64, now: Nanos, hint: Slot) -> Option<Slot> {
        self.expire(now);
        if self.slots.holds_value(hint, key) { Some(hint) } else { self.find(key, now) }
    }

    #[inline(always)]
    fn has_value(&self, slot: Slot) -> bool {
        !self.policy.keeps_ghosts() || self.slots[slot].queue.holds_values()
    }

    #[inline(always)]
    pub fn expires(&self, slot: Slot) -> Nanos {
        if S::VALUES { self.entries.get(slot).expires } else { NEVER }
    }

    pub fn load_time(&self, slot: Slot) -> Nanos {
        self.entries.load_time(slot)
    }

    /// The entry's value, without counting as a use.
    #[inline(always)]
    pub fn peek(&self, slot: Slot) -> Value {
        if S::VALUES { self.entries.get(slot).value } else { Value::current(0) }
    }

    #[inline(always)]
    pub fn read(&mut self, slot: Slot, now: Nanos) -> Value {
        self.policy.hit(&mut self.slots, slot, now);
        if S::VALUES {
            self.entries.note_read(slot, now);
        }
        self.peek(slot)
    }

    #[inline(always)]
    pub fn store(&mut self, item: &Item, now: Nanos) {
        self.expire(now);
        let weight = (item.size & self.size_mask).max(1);
        // With reads alone, a value is stored only just after a look has missed it.
        let may_be_known = S::VALUES || self.policy.keeps_ghosts();
        let known = if may_be_known { self.slots.find(item.key) } else { None };
        let present = known.filter(|&slot| self.has_value(slot));
        if u64::from(weight) > self.setup.capacity {
            self.turn_away(item.key, present);
        } else if let Some(slot) = present {
            self.replace(slot, item, weight, now);
        } else {
            self.insert(known, item, weight, now);
        }
        if u64::from(self.len) > self.activity.peak_entries || self.bytes > self.activity.peak_bytes
        {
            self.raise_peaks();
        }
    }

    #[cold]
    fn raise_peaks(&mut self) {
        self.activity.peak_entries = self.activity.peak_entries.max(self.len.into());
        self.activity.peak_bytes = self.activity.peak_bytes.max(self.bytes);
    }

    #[inline(always)]
    fn insert(&mut self, ghost: Option<Slot>, item: &Item, weight: u32, now: Nanos) {
        self.policy.announce(&mut self.slots, ghost, weight);
        let spare = self.make_room(weight, now);
        let slot = match (ghost, spare) {
            (None, Some(spare)) => self.slots.reassign(spare, item.key),
            (None, None) => self.slots.claim(item.key),
            (Some(ghost), spare) => {
                spare.inspect(|&spare| self.slots.release(spare));
                ghost
            }
        };
        let node = &mut self.slots[slot];
        (node.weight, node.size, node.uses) = (weight, item.size, 0);
        self.room -= i64::from(weight);
        self.len += 1;
        self.bytes += u64::from(item.size);
        self.policy.insert(&mut self.slots, slot, now);
        // Unless it leaves in another way. The key's history is at hand now, and will not be then.
        self.remember(item.key, Absence::Evicted);
        if S::VALUES {
            self.entries.fill(slot, item, now);
        }
    }

    #[inline(always)]
    fn replace(&mut self, slot: Slot, item: &Item, weight: u32, now: Nanos) {
        let node = &mut self.slots[slot];
        self.room += i64::from(node.weight) - i64::from(weight);
        self.bytes = self.bytes - u64::from(node.size) + u64::from(item.size);
        node.size = item.size;
        self.slots.reweigh(slot, weight);
        self.policy.hit(&mut self.slots, slot, now);
        if S::VALUES {
            self.entries.fill(slot, item, now);
        }
        if self.room < 0 {
            self.shrink_to_fit(now);
        }
    }

    #[cold]
    fn shrink_to_fit(&mut self, now: Nanos) {
        self.policy.announce(&mut self.slots, None, 0);
        self.make_room(0, now).inspect(|&spare| self.slots.release(spare));
    }

    /// A value larger than the cache is not stored, and the older value must not outlive it.
    #[cold]
    fn turn_away(&mut self, key: u64, present: Option<Slot>) {
        if let Some(slot) = present {
            self.remove(slot, Absence::Evicted);
            self.activity.evictions += 1;
        }
        self.remember(key, Absence::Evicted);
    }

    /// Returns the last victim's slot if that is free to reuse. It still has the victim's key.
    #[inline(always)]
    fn make_room(&mut self, weight: u32, now: Nanos) -> Option<Slot> {
        while self.room < i64::from(weight) {
            let victim = self.policy.evict(&mut self.slots, weight, now);
            if S::VALUES {
                self.entries.prefetch(self.slots.likely_victim);
            }
            self.activity.evictions += 1;
            self.vacate(victim);
            if self.has_value(victim) {
                if self.room >= i64::from(weight) {
                    return Some(victim);
                }
                self.slots.release(victim);
            }
        }
        None
    }

    /// Returns whether there was an entry.
    #[inline(always)]
    pub fn delete(&mut self, key: u64, now: Nanos) -> bool {
        self.find(key, now).map(|slot| self.remove(slot, Absence::Invalidated)).is_some()
    }

    /// Tells the entry for `key`, if there is one, that a newer write was acknowledged.
    #[inline(always)]
    pub fn supersede(&mut self, key: u64, acknowledged: Moment) {
        if let Some(slot) = self.find(key, acknowledged.time) {
            self.entries.value_mut(slot).supersede(acknowledged);
        }
    }

    /// Removes every entry that can no longer be served at `now`.
    #[inline(always)]
    pub fn expire(&mut self, now: Nanos) {
        if S::VALUES && self.entries.next_timer() <= now {
            self.remove_ended(now);
        }
    }

    #[inline(never)]
    fn remove_ended(&mut self, now: Nanos) {
        while self.entries.next_timer() <= now {
            self.prefetch_slot(self.entries.coming_timer());
            if let Some(slot) = self.entries.fire_timer(now) {
                self.remove(slot, Absence::Expired);
                self.activity.expirations += 1;
            }
        }
    }

    #[inline(always)]
    fn remove(&mut self, slot: Slot, cause: Absence) {
        self.policy.remove(&mut self.slots, slot);
        self.remember(self.slots[slot].key, cause);
        self.vacate(slot);
        self.slots.release(slot);
    }

    #[inline(always)]
    fn vacate(&mut self, slot: Slot) {
        let node = &self.slots[slot];
        self.room += i64::from(node.weight);
        self.len -= 1;
        self.bytes -= u64::from(node.size);
        if S::VALUES {
            self.entries.vacate(slot);
        }
    }

    #[inline(always)]
    fn remember(&mut self, key: u64, cause: Absence) {
        if S::FULL
            && let Some(history) = &mut self.history
        {
            *history.entry(key) = cause;
        }
    }

    /// Why `key` has no entry, if the cache keeps its history.
    #[inline(always)]
    pub fn absence(&self, key: u64) -> Option<Absence> {
        let history = self.history.as_ref().filter(|_| S::FULL)?;
        Some(history.get(key))
    }

    /// Loses everything, as a restart does.
    pub fn clear(&mut self, now: Nanos) {
        self.expire(now);
        self.slots = Slots::default();
        self.policy = P::new(&self.setup);
        self.entries.clear();
        self.history.iter_mut().for_each(KeyTable::clear);
        (self.room, self.len, self.bytes) = (self.setup.capacity as i64, 0, 0);
    }

    /// The activity since the last call.
    pub fn take_activity(&mut self) -> Activity {
        std::mem::take(&mut self.activity)
    }

    /// Starts the peaks of a new period from what the cache holds at `now`.
    pub fn restart_peaks(&mut self, now: Nanos) {
        self.expire(now);
        (self.activity.peak_entries, self.activity.peak_bytes) = (self.len.into(), self.bytes);
    }

    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.slots.keys()
    }

    /// How many keys take memory.
    pub fn footprint(&self) -> usize {
        self.slots.extent() + self.history.as_ref().map_or(0, KeyTable::len)
    }
}
