//! Redis's `allkeys-lfu`: the key with the lowest 8-bit counter, which grows logarithmically with
//! use and drops by one for each idle minute.

use rand::Rng;

use super::redis::KeyUse;
use crate::random::{Pcg, scale};
use crate::time::{Nanos, SECOND};

/// New keys start here, so that they outlast the ones that have gone idle.
const FIRST_COUNT: u8 = 5;
const LOG_FACTOR: u64 = 10;

#[derive(Clone, Copy)]
pub struct Counter {
    count: u8,
    /// It wraps after 45 days, as in Redis.
    last_used_minute: u16,
}

#[inline(always)]
fn minute(now: Nanos) -> u16 {
    (now / (60 * SECOND)) as u16
}

impl Counter {
    #[inline(always)]
    fn decayed(self, now: Nanos) -> u8 {
        u16::from(self.count).saturating_sub(minute(now).wrapping_sub(self.last_used_minute)) as u8
    }
}

impl KeyUse for Counter {
    #[inline(always)]
    fn new(now: Nanos) -> Self {
        Self { count: FIRST_COUNT, last_used_minute: minute(now) }
    }

    #[inline(always)]
    fn touch(&mut self, now: Nanos, rng: &mut Pcg) {
        let count = self.decayed(now);
        let odds = u64::from(count.saturating_sub(FIRST_COUNT)) * LOG_FACTOR + 1;
        let is_raised = scale(rng.next_u64(), odds).0 == 0;
        *self =
            Self { count: count.saturating_add(is_raised.into()), last_used_minute: minute(now) };
    }

    #[inline(always)]
    fn score(self, now: Nanos) -> u32 {
        u32::from(u8::MAX - self.decayed(now))
    }
}
