//! Sets a cache's entries as they are found when a run starts warm.

use super::scope::Scope;
use super::value::{Item, Value};
use super::{Cache, Policy};
use crate::time::Nanos;

/// An entry with a past.
#[derive(Clone, Copy)]
pub struct Preset {
    pub key: u64,
    pub value: Value,
    pub expires: Nanos,
    /// What a read renews it for, where the TTL counts from the last read.
    pub ttl: Nanos,
    /// Whether the policy is to know that it has been read since its fill.
    pub is_reused: bool,
}

impl<P: Policy, S: Scope> Cache<P, S> {
    /// Adds the entry of a key that is absent, as the most recently used. It will not expire until
    /// [`Self::reset_timers`].
    pub fn preset(&mut self, preset: &Preset, size: u32, load_time: Nanos, now: Nanos) {
        let &Preset { key, value, .. } = preset;
        self.store(&Item { key, size, ttl: 0, value, load_time }, now);
        if (S::VALUES || preset.is_reused)
            && let Some(slot) = self.find(key, now)
        {
            if preset.is_reused {
                self.read(slot, now);
            }
            if S::VALUES {
                self.entries.overwrite(slot, preset);
            }
        }
    }

    /// Lets `revise` change each entry, but not its place in the order of eviction.
    pub fn revise(&mut self, now: Nanos, revise: &mut dyn FnMut(&mut Preset)) {
        self.expire(now);
        for (slot, key) in self.slots.values().filter(|_| S::VALUES) {
            let mut preset = self.entries.as_preset(slot, key);
            revise(&mut preset);
            self.entries.overwrite(slot, &preset);
        }
        self.reset_timers();
    }

    pub fn reset_timers(&mut self) {
        self.entries.reset_timers();
    }
}
