//! The keys that have work in flight, and what writes have done to each meanwhile.
//!
//! Nearly every miss adds a key here and soon takes it out again. So work holds on to its key's
//! record instead of looking it up, and the table is a plain array of short chains. With
//! `hashbrown` in their place, a whole run with latency takes 1.1x as long.

use slab::Slab;

use super::tickets::LoadId;
use crate::cache::{Moment, Value};
use crate::collections::{KeyMap, mix};

/// A hold on a key's record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Hold(u32);

const END: u32 = u32::MAX;
/// Eras from here up are those of values that were stale when they set out.
const STALE_ERA: u32 = 1 << 31;

/// A value on its way, which a write may supersede before it arrives.
#[derive(Clone, Copy)]
pub struct Carried {
    hold: Hold,
    /// The key's era when it set out.
    era: u32,
    text: u32,
}

struct Busy {
    key: u64,
    next_in_chain: u32,
    holds: u32,
    /// A write that supersedes values on their way begins a new era.
    era: u32,
    carried_in_era: u32,
    /// The one load that holds off others: misses join it, and no refresh starts beside it.
    shared: Option<LoadId>,
    /// How often the key's loads have been voided. It wraps.
    voidings: u32,
}

pub struct BusyKeys {
    /// A power of two of them.
    chains: Vec<u32>,
    records: Slab<Busy>,
    /// For each past era that still has values on their way: the write that ended it, and how many.
    ended_eras: KeyMap<(Moment, u32)>,
}

impl Default for BusyKeys {
    fn default() -> Self {
        Self { chains: vec![END; 16], records: Slab::new(), ended_eras: KeyMap::default() }
    }
}

fn era_number(hold: Hold, era: u32) -> u64 {
    u64::from(hold.0) << 32 | u64::from(era)
}

impl BusyKeys {
    #[inline(always)]
    fn chain(&self, key: u64) -> usize {
        (mix(key) >> 32) as usize & (self.chains.len() - 1)
    }

    #[inline(always)]
    fn find(&self, key: u64) -> Option<Hold> {
        let mut id = self.chains[self.chain(key)];
        while id != END {
            let record = &self.records[id as usize];
            if record.key == key {
                return Some(Hold(id));
            }
            id = record.next_in_chain;
        }
        None
    }

    #[inline(always)]
    pub fn shared_load(&mut self, key: u64) -> Option<LoadId> {
        self.find(key).and_then(|hold| self.get(hold).shared)
    }

    #[inline(always)]
    pub fn share(&mut self, hold: Hold, load: LoadId) {
        self.get(hold).shared = Some(load);
    }

    #[inline(always)]
    pub fn stop_sharing(&mut self, hold: Hold, load: LoadId) {
        self.get(hold).shared.take_if(|shared| *shared == load);
    }

    #[inline(always)]
    pub fn voidings(&mut self, hold: Hold) -> u32 {
        self.get(hold).voidings
    }

    /// The key's loads in flight will fill nothing, and take no new readers.
    #[inline(always)]
    pub fn void_loads(&mut self, key: u64) {
        if let Some(hold) = self.find(key) {
            let record = self.get(hold);
            (record.voidings, record.shared) = (record.voidings.wrapping_add(1), None);
        }
    }

    #[inline(always)]
    fn get(&mut self, hold: Hold) -> &mut Busy {
        &mut self.records[hold.0 as usize]
    }

    #[inline(always)]
    pub fn hold(&mut self, key: u64) -> Hold {
        if let Some(hold) = self.find(key) {
            self.get(hold).holds += 1;
            return hold;
        }
        if self.chains.len() < (32 * self.records.len()).min(4 * self.records.len() + 4096) {
            self.grow();
        }
        let chain = self.chain(key);
        let next_in_chain = self.chains[chain];
        let record = Busy {
            key,
            next_in_chain,
            holds: 1,
            era: 0,
            carried_in_era: 0,
            shared: None,
            voidings: 0,
        };
        self.chains[chain] = self.records.insert(record) as u32;
        Hold(self.chains[chain])
    }

    #[cold]
    fn grow(&mut self) {
        self.chains = vec![END; 2 * self.chains.len()];
        for id in 0..self.records.capacity() {
            if let Some(chain) = self.records.get(id).map(|record| self.chain(record.key)) {
                self.records[id].next_in_chain =
                    std::mem::replace(&mut self.chains[chain], id as u32);
            }
        }
    }

    #[inline(always)]
    pub fn release(&mut self, hold: Hold) {
        let record = self.get(hold);
        record.holds -= 1;
        if record.holds == 0 {
            let Busy { key, next_in_chain, .. } = self.records.remove(hold.0 as usize);
            let chain = self.chain(key);
            let mut link = &mut self.chains[chain];
            while *link != hold.0 {
                let id = *link as usize;
                link = &mut self.records[id].next_in_chain;
            }
            *link = next_in_chain;
        }
    }

    /// Sends a value of the held key on its way. `superseded` is set if it is stale already.
    #[inline(always)]
    pub fn carry(&mut self, hold: Hold, text: u32, superseded: Option<Moment>) -> Carried {
        let record = self.get(hold);
        record.holds += 1;
        let Some(moment) = superseded else {
            record.carried_in_era += 1;
            return Carried { hold, era: record.era, text };
        };
        self.carry_stale(hold, text, moment)
    }

    #[cold]
    fn carry_stale(&mut self, hold: Hold, text: u32, superseded: Moment) -> Carried {
        let era = superseded.writes | STALE_ERA;
        self.ended_eras.entry(era_number(hold, era)).or_insert((superseded, 0)).1 += 1;
        Carried { hold, era, text }
    }

    /// Sends on its way a value that has just been written.
    pub fn carry_new(&mut self, key: u64, text: u32) -> Carried {
        let hold = self.hold(key);
        let carried = self.carry(hold, text, None);
        self.release(hold);
        carried
    }

    #[inline(always)]
    pub fn supersede(&mut self, key: u64, acknowledged: Moment) {
        if let Some(hold) = self.find(key)
            && let record = self.get(hold)
            && record.carried_in_era > 0
        {
            let (era, carried) = (record.era, std::mem::take(&mut record.carried_in_era));
            record.era = (era + 1) % STALE_ERA;
            self.ended_eras.insert(era_number(hold, era), (acknowledged, carried));
        }
    }

    /// Ends a value's way, and returns the write that first superseded it.
    #[inline(always)]
    pub fn set_down(&mut self, Carried { hold, era, .. }: Carried) -> Option<Moment> {
        let record = self.get(hold);
        let superseded = if record.era == era {
            record.carried_in_era -= 1;
            None
        } else {
            self.leave_ended_era(era_number(hold, era))
        };
        self.release(hold);
        superseded
    }

    #[cold]
    fn leave_ended_era(&mut self, era: u64) -> Option<Moment> {
        let (moment, carried) = self.ended_eras.remove(&era)?;
        if carried > 1 {
            self.ended_eras.insert(era, (moment, carried - 1));
        }
        Some(moment)
    }

    /// The value at the end of its way.
    #[inline(always)]
    pub fn deliver(&mut self, carried: Carried) -> Value {
        Value::new(carried.text, self.set_down(carried))
    }
}
