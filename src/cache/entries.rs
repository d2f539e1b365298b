//! What a cache keeps beside each key: the value, and when it expires.

use rand::RngExt;

use super::config::{CacheConfig, Ttl};
use super::presets::Preset;
use super::slots::Slot;
use super::value::{Item, Value};
use crate::collections::{DueQueue, prefetch};
use crate::random::Pcg;
use crate::time::{NEVER, Nanos};

#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Entry {
    pub value: Value,
    /// The first instant at which it is expired.
    pub expires: Nanos,
    /// The time of the timer that counts for this slot. Timers are not cancelled but ignored.
    timer: Nanos,
}

const VACANT: Entry = Entry { value: Value::current(0), expires: NEVER, timer: NEVER };

/// Kept apart, since few scenarios need them.
#[derive(Clone, Copy, Default)]
struct Durations {
    ttl: Nanos,
    load: Nanos,
}

pub struct Entries {
    config: CacheConfig,
    by_slot: Vec<Entry>,
    durations: Vec<Durations>,
    timers: DueQueue<Slot>,
    jitter: Pcg,
}

impl Entries {
    pub fn new(config: CacheConfig, jitter: Pcg) -> Self {
        let (by_slot, durations, timers) = Default::default();
        Self { config, by_slot, durations, timers, jitter }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.config, self.jitter.clone());
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> &Entry {
        &self.by_slot[slot as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, slot: Slot) {
        prefetch(&self.by_slot, slot as usize);
    }

    #[inline(always)]
    pub fn value_mut(&mut self, slot: Slot) -> &mut Value {
        &mut self.by_slot[slot as usize].value
    }

    pub fn load_time(&self, slot: Slot) -> Nanos {
        self.durations[slot as usize].load
    }

    #[inline(always)]
    pub fn fill(&mut self, slot: Slot, item: &Item, now: Nanos) {
        let at = slot as usize;
        let ttl = self.draw_ttl(item);
        if at >= self.by_slot.len() {
            self.by_slot.resize(at + 1, VACANT);
        }
        if self.config.ttl_from_last_read || self.config.keeps_load_times {
            self.durations.resize(self.by_slot.len(), Durations::default());
            self.durations[at] = Durations { ttl, load: item.load_time };
        }
        let expires = now.saturating_add(ttl);
        let timer = self.end_of(expires);
        self.by_slot[at] = Entry { value: item.value, expires, timer };
        self.set_timer(timer, slot);
    }

    pub fn as_preset(&self, slot: Slot, key: u64) -> Preset {
        let &Entry { value, expires, .. } = self.get(slot);
        let ttl = self.durations.get(slot as usize).map_or(NEVER, |durations| durations.ttl);
        Preset { key, value, expires, ttl, is_reused: false }
    }

    /// Its timer is not set until [`Self::reset_timers`].
    pub fn overwrite(&mut self, slot: Slot, &Preset { value, expires, ttl, .. }: &Preset) {
        self.by_slot[slot as usize] = Entry { value, expires, timer: self.end_of(expires) };
        if let Some(durations) = self.durations.get_mut(slot as usize) {
            durations.ttl = ttl;
        }
    }

    /// Sets all timers in order of time, which keeps their queue quick.
    pub fn reset_timers(&mut self) {
        self.timers = DueQueue::default();
        let timers = self.by_slot.iter().map(|entry| entry.timer).zip(0..);
        let mut timers: Vec<_> = timers.filter(|&(time, _)| time != NEVER).collect();
        timers.sort_unstable();
        timers.into_iter().for_each(|(time, slot)| self.timers.push(time, slot));
    }

    #[inline(always)]
    fn draw_ttl(&mut self, item: &Item) -> Nanos {
        let ttl = match self.config.ttl {
            Ttl::Fixed(ttl) => ttl,
            Ttl::FromTrace if item.ttl > 0 => item.ttl,
            Ttl::FromTrace | Ttl::None => return NEVER,
        };
        if self.config.ttl_jitter == 0.0 {
            return ttl;
        }
        let factor = 1.0 + self.config.ttl_jitter * (2.0 * self.jitter.random::<f64>() - 1.0);
        ((ttl as f64 * factor) as Nanos).max(1)
    }

    #[inline(always)]
    pub fn note_read(&mut self, slot: Slot, now: Nanos) {
        if self.config.ttl_from_last_read {
            let entry = &mut self.by_slot[slot as usize];
            if now < entry.expires {
                // The timer stays, and is set again when it fires.
                entry.expires = now.saturating_add(self.durations[slot as usize].ttl);
            }
        }
    }

    #[inline(always)]
    pub fn vacate(&mut self, slot: Slot) {
        self.by_slot[slot as usize].timer = NEVER;
    }

    /// When an entry can no longer be served.
    #[inline(always)]
    fn end_of(&self, expires: Nanos) -> Nanos {
        expires.saturating_add(self.config.grace)
    }

    #[inline(always)]
    fn set_timer(&mut self, time: Nanos, slot: Slot) {
        if time != NEVER {
            self.timers.push(time, slot);
            self.timers.sweep_if_grown(|time, slot| self.by_slot[slot as usize].timer == time);
        }
    }

    #[inline(always)]
    pub fn next_timer(&self) -> Nanos {
        self.timers.next_time()
    }

    /// The slot of a timer that will probably fire soon, or else 0.
    #[inline(always)]
    pub fn coming_timer(&self) -> Slot {
        self.timers.coming().unwrap_or(0)
    }

    /// Fires the next timer. Returns its slot if that entry can no longer be served at `now`.
    #[inline(always)]
    pub fn fire_timer(&mut self, now: Nanos) -> Option<Slot> {
        let time = self.next_timer();
        let slot = self.timers.pop().filter(|&slot| self.get(slot).timer == time)?;
        let end = self.end_of(self.get(slot).expires);
        if end > now {
            self.by_slot[slot as usize].timer = end;
            self.set_timer(end, slot);
        }
        (end <= now).then_some(slot)
    }
}
