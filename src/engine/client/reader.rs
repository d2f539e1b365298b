//! A read from its arrival to its answer.

use crate::cache::scope::Scope;
use crate::cache::{Item, Moment, Policy, Value};
use crate::engine::world::World;
use crate::events::{Answerer, Cause, Event};
use crate::time::Nanos;
use crate::workload::Request;

#[derive(Clone, Copy)]
pub struct Reader {
    pub arrived: Nanos,
    /// How many writes had been acknowledged when it arrived. It wraps.
    writes_before: u32,
    pub cause: Cause,
    pub size: u32,
}

impl Reader {
    #[inline(always)]
    pub fn arriving<P: Policy, S: Scope>(
        request: &Request,
        number: u32,
        world: &World<P, S>,
    ) -> Self {
        let Moment { time: arrived, writes: writes_before } = world.moment();
        Self {
            arrived,
            writes_before,
            cause: world.context.cause(request, number),
            size: request.size,
        }
    }

    /// Gives the read its value, and fills the layers that it passed if `may_fill`.
    #[inline(always)]
    pub fn answer<P: Policy, S: Scope>(
        self,
        key: u64,
        value: Value,
        by: Answerer,
        may_fill: bool,
        world: &mut World<P, S>,
    ) {
        let now = world.context.now();
        let wait = if S::FULL { now - self.arrived } else { 0 };
        let arrival = Moment { time: self.arrived, writes: self.writes_before };
        let stale_age = value.stale_age(arrival).filter(|_| S::VALUES);
        world.context.emit(self.cause, Event::Served { by, text: value.text, wait, stale_age });
        if S::FULL && may_fill && !world.layers.is_empty() {
            let item = Item { key, size: self.size, ttl: 0, value, load_time: 0 };
            world.layers.fill(by, &item, self.cause.number, now);
        }
    }
}
