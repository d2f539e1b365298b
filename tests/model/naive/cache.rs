//! LRU and FIFO as one list, next victim first.

use std::collections::BTreeMap;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::Value;
use crate::settings::{CacheSettings, Capacity, Time};

#[derive(Clone, Copy)]
pub struct Entry {
    pub key: u8,
    pub value: Value,
    size: u64,
    ttl: Option<Time>,
    pub expiry: Option<Time>,
}

pub struct Cache {
    settings: CacheSettings,
    /// How long an entry can still be served after its expiry.
    grace: Time,
    jitter: Pcg64Mcg,
    pub entries: Vec<Entry>,
    /// The `misses_*` metric of each key that was here and is gone.
    fates: BTreeMap<u8, &'static str>,
}

impl Cache {
    pub fn new(settings: &CacheSettings, grace: Time, jitter: Pcg64Mcg) -> Self {
        let (entries, fates) = Default::default();
        Self { settings: settings.clone(), grace, jitter, entries, fates }
    }

    pub fn get(&self, key: u8) -> Option<Entry> {
        self.entries.iter().find(|entry| entry.key == key).copied()
    }

    pub fn bytes(&self) -> u64 {
        self.entries.iter().map(|entry| entry.size).sum()
    }

    pub fn cause_of_miss(&self, key: u8) -> &'static str {
        match self.get(key) {
            Some(_) => "misses_expired",
            None => self.fates.get(&key).unwrap_or(&"misses_cold"),
        }
    }

    /// Removes what can no longer be served, and returns when each entry's time ran out.
    pub fn expire(&mut self, now: Time) -> Vec<Time> {
        let mut ends = Vec::new();
        for entry in self.entries.clone() {
            if let Some(end) = entry.expiry.map(|at| at + self.grace).filter(|&end| end <= now) {
                self.remove(entry.key, "misses_expired");
                ends.push(end);
            }
        }
        ends
    }

    pub fn hit(&mut self, key: u8, now: Time) {
        let from_last_read = self.settings.from_last_read;
        let entry = self.used(key).expect("a hit has an entry");
        if from_last_read && entry.expiry.is_some_and(|expiry| now < expiry) {
            entry.expiry = entry.ttl.map(|ttl| now + ttl);
        }
    }

    /// Stores a value, and returns how many entries it evicted.
    pub fn put(
        &mut self,
        key: u8,
        value: Value,
        size: u64,
        trace_ttl: Option<Time>,
        now: Time,
    ) -> u64 {
        if !self.has_room(1, size) {
            self.fates.insert(key, "misses_evicted");
            return u64::from(self.remove(key, "misses_evicted"));
        }
        let ttl = self.settings.ttl.or(trace_ttl).map(|ttl| self.jittered(ttl));
        let entry = Entry { key, value, size, ttl, expiry: ttl.map(|ttl| now + ttl) };
        match self.used(key) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
        let mut evictions = 0;
        while !self.has_room(self.entries.len() as u64, self.bytes()) {
            self.remove(self.entries[0].key, "misses_evicted");
            evictions += 1;
        }
        evictions
    }

    pub fn remove(&mut self, key: u8, fate: &'static str) -> bool {
        let was_here = self.get(key).is_some();
        if was_here {
            self.entries.retain(|entry| entry.key != key);
            self.fates.insert(key, fate);
        }
        was_here
    }

    pub fn wipe(&mut self) {
        self.entries.clear();
        self.fates.clear();
    }

    fn used(&mut self, key: u8) -> Option<&mut Entry> {
        if self.settings.eviction == "lru" {
            self.entries.sort_by_key(|entry| entry.key == key);
        }
        self.entries.iter_mut().find(|entry| entry.key == key)
    }

    fn has_room(&self, entries: u64, bytes: u64) -> bool {
        match self.settings.capacity {
            Capacity::Unlimited => true,
            Capacity::Entries(capacity) => entries <= capacity,
            Capacity::Bytes(capacity) => bytes <= capacity,
        }
    }

    fn jittered(&mut self, ttl: Time) -> Time {
        if self.settings.jitter == 0.0 {
            return ttl;
        }
        let factor = 1.0 + self.settings.jitter * (2.0 * self.jitter.random::<f64>() - 1.0);
        (ttl as f64 * factor) as Time
    }
}
