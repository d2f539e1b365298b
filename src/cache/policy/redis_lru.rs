//! Redis's `allkeys-lru`: the key idle the longest, on a clock of whole seconds. In a cache that
//! turns over within a few seconds, that is little better than chance.

use super::redis::KeyUse;
use crate::random::Pcg;
use crate::time::{Nanos, SECOND};

#[derive(Clone, Copy)]
pub struct IdleTime {
    last_used_second: u32,
}

impl KeyUse for IdleTime {
    #[inline(always)]
    fn new(now: Nanos) -> Self {
        Self { last_used_second: (now / SECOND) as u32 }
    }

    #[inline(always)]
    fn touch(&mut self, now: Nanos, _: &mut Pcg) {
        *self = Self::new(now);
    }

    #[inline(always)]
    fn score(self, now: Nanos) -> u32 {
        Self::new(now).last_used_second.wrapping_sub(self.last_used_second)
    }
}
