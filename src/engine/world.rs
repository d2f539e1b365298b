//! Everything that a client calls on, and the two rules that span all of it: what a write makes
//! stale, and what an incident strikes.

use super::busy_keys::BusyKeys;
use super::cluster::Cluster;
use super::context::Context;
use super::incidents::Conditions;
use super::layers::Layers;
use super::script::Script;
use super::store::Store;
use super::write_buffer::WriteBuffer;
use crate::cache::scope::Scope;
use crate::cache::{Moment, NextReads, Policy};
use crate::design::Design;
use crate::events::Event;

pub struct World<P, S> {
    pub context: Context<S>,
    pub layers: Layers,
    pub cluster: Cluster<P, S>,
    pub buffer: WriteBuffer,
    pub store: Store,
    pub busy: BusyKeys,
    /// How many writes have been acknowledged.
    acknowledged: u64,
}

impl<P: Policy, S: Scope> World<P, S> {
    pub fn new(
        design: &Design,
        context: Context<S>,
        next_reads: NextReads,
        script: Option<&Script>,
    ) -> Self {
        Self {
            context,
            layers: Layers::new(design),
            cluster: Cluster::new(design, next_reads),
            buffer: WriteBuffer::new(design.strategy.flush_interval),
            store: Store::new(&design.store, design.seed, script),
            busy: BusyKeys::default(),
            acknowledged: 0,
        }
    }

    #[inline(always)]
    pub fn moment(&self) -> Moment {
        Moment { time: self.context.now(), writes: self.acknowledged as u32 }
    }

    /// From here on, every copy of the key's value is stale, wherever it is. Returns the write's
    /// number.
    #[inline(always)]
    pub fn acknowledge(&mut self, key: u64) -> u64 {
        self.acknowledged += 1;
        let moment = self.moment();
        self.cluster.supersede(key, moment);
        if S::FULL {
            self.layers.supersede(key, moment);
            self.busy.supersede(key, moment);
        }
        self.acknowledged
    }

    /// The text that a read of the store would get now, and the write that has superseded it.
    #[inline(always)]
    pub fn stored_value(&self, key: u64) -> (u32, Option<Moment>) {
        let text = if S::STEPS { self.store.text(key) } else { 0 };
        (text, if S::FULL { self.buffer.store_behind_since(key) } else { None })
    }

    pub fn undergo(&mut self, conditions: Conditions) {
        self.store.undergo(conditions);
        if self.cluster.undergo(conditions, self.context.now()) {
            self.context.emit(self.context.background(), Event::WritesLost(self.buffer.wipe()));
        }
    }
}
