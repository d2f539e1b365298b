//! A queue of things that fall due, served by time and then in the order of adding.

use std::cmp::Ordering;
use std::collections::{BinaryHeap, VecDeque};

use crate::time::{NEVER, Nanos};

/// A fixed TTL, latency or timeout adds its items in order, so those skip the heap.
pub struct DueQueue<T> {
    in_order: VecDeque<Due<T>>,
    out_of_order: BinaryHeap<Due<T>>,
    added: u64,
    next_time: Nanos,
    sweep_at: usize,
}

struct Due<T> {
    time: Nanos,
    sequence: u64,
    item: T,
}

impl<T> Default for DueQueue<T> {
    fn default() -> Self {
        let (in_order, out_of_order) = Default::default();
        Self { in_order, out_of_order, added: 0, next_time: NEVER, sweep_at: 0 }
    }
}

impl<T> DueQueue<T> {
    /// When the first item is due, or [`NEVER`].
    #[inline]
    pub fn next_time(&self) -> Nanos {
        self.next_time
    }

    pub fn len(&self) -> usize {
        self.in_order.len() + self.out_of_order.len()
    }

    #[inline]
    pub fn push(&mut self, time: Nanos, item: T) {
        self.added += 1;
        self.next_time = self.next_time.min(time);
        let due = Due { time, sequence: self.added, item };
        if self.in_order.back().is_none_or(|last| last.time <= time) {
            self.in_order.push_back(due);
        } else {
            self.out_of_order.push(due);
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        let due = if self.out_of_order.peek() > self.in_order.front() {
            self.out_of_order.pop()
        } else {
            self.in_order.pop_front()
        };
        self.find_next_time();
        due.map(|due| due.item)
    }

    /// Items cannot be cancelled, so now and then this drops those that no longer matter.
    #[inline]
    pub fn sweep_if_grown(&mut self, matters: impl Fn(Nanos, &T) -> bool) {
        if self.len() > self.sweep_at {
            self.sweep(matters);
        }
    }

    #[cold]
    fn sweep(&mut self, matters: impl Fn(Nanos, &T) -> bool) {
        self.in_order.retain(|due| matters(due.time, &due.item));
        self.out_of_order.retain(|due| matters(due.time, &due.item));
        self.sweep_at = 3 * self.len() + 16;
        self.find_next_time();
    }

    #[inline]
    fn find_next_time(&mut self) {
        let time = |due: Option<&Due<T>>| due.map_or(NEVER, |due| due.time);
        self.next_time = time(self.in_order.front()).min(time(self.out_of_order.peek()));
    }
}

/// The earliest is the greatest, as [`BinaryHeap`] wants it.
impl<T> Ord for Due<T> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |due: &Self| u128::from(due.time) << 64 | u128::from(due.sequence);
        rank(other).cmp(&rank(self))
    }
}

impl<T> PartialOrd for Due<T> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Due<T> {
    fn eq(&self, other: &Self) -> bool {
        self.sequence == other.sequence
    }
}

impl<T> Eq for Due<T> {}
