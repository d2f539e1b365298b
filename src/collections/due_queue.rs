//! A queue of things that fall due, served by time and then in the order of adding.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::time::{NEVER, Nanos};

/// How far from the end of the sorted items a new one may belong, and still join them.
const REACH: usize = 128;

/// A fixed TTL or latency adds its items in order, and a few loads in flight nearly so. Only the
/// items that are far out of order pay for a heap.
pub struct DueQueue<T> {
    /// Those before `first` have been served.
    sorted: Vec<Due<T>>,
    first: usize,
    others: BinaryHeap<Due<T>>,
    added: u64,
    next_time: Nanos,
    sweep_at: usize,
}

#[derive(Clone, Copy)]
struct Due<T> {
    time: Nanos,
    sequence: u64,
    item: T,
}

impl<T> Default for DueQueue<T> {
    fn default() -> Self {
        let (sorted, others) = Default::default();
        Self { sorted, first: 0, others, added: 0, next_time: NEVER, sweep_at: 0 }
    }
}

impl<T: Copy> DueQueue<T> {
    /// When the first item is due, or [`NEVER`].
    #[inline(always)]
    pub fn next_time(&self) -> Nanos {
        self.next_time
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.sorted.len() - self.first + self.others.len()
    }

    #[inline(always)]
    pub fn push(&mut self, time: Nanos, item: T) {
        self.added += 1;
        self.next_time = self.next_time.min(time);
        if self.sorted.len() == self.sorted.capacity() {
            self.make_room();
        }
        let sequence = self.added;
        if self.sorted.last().is_none_or(|last| last.time <= time) {
            self.sorted.push(Due { time, sequence, item });
        } else if let Some(place) = self.open_place(time) {
            self.sorted[place] = Due { time, sequence, item };
        } else {
            self.others.push(Due { time, sequence, item });
        }
    }

    /// Takes a served item's place, or moves the later items aside unless there are too many.
    #[inline]
    fn open_place(&mut self, time: Nanos) -> Option<usize> {
        if self.first > 0 && self.sorted.get(self.first).is_some_and(|first| time < first.time) {
            self.first -= 1;
            return Some(self.first);
        }
        let start = self.first.max(self.sorted.len().saturating_sub(REACH));
        if start > self.first && self.sorted[start].time > time {
            return None;
        }
        let place = start + self.sorted[start..].partition_point(|other| other.time <= time);
        self.sorted.insert(place, self.sorted[place.min(self.sorted.len() - 1)]);
        Some(place)
    }

    #[cold]
    fn make_room(&mut self) {
        self.sorted.drain(..std::mem::take(&mut self.first));
        self.sorted.reserve(self.sorted.len() / 2 + 4);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        let sorted_first = self.sorted.get(self.first);
        let item = if !self.others.is_empty() && self.others.peek() > sorted_first {
            self.pop_other()
        } else {
            let item = sorted_first?.item;
            self.first += 1;
            Some(item)
        };
        self.find_next_time();
        item
    }

    /// An item that will probably be served soon, but not at once.
    #[inline(always)]
    pub fn coming(&self) -> Option<T> {
        self.sorted.get(self.first + 6).map(|due| due.item)
    }

    #[inline(never)]
    fn pop_other(&mut self) -> Option<T> {
        self.others.pop().map(|due| due.item)
    }

    /// Items cannot be cancelled, so now and then this drops those that no longer matter.
    #[inline(always)]
    pub fn sweep_if_grown(&mut self, matters: impl Fn(Nanos, T) -> bool) {
        if self.len() > self.sweep_at {
            self.sweep(matters);
        }
    }

    #[cold]
    fn sweep(&mut self, matters: impl Fn(Nanos, T) -> bool) {
        // Without a branch, since no predictor can tell which items are left.
        let mut kept = 0;
        for index in std::mem::take(&mut self.first)..self.sorted.len() {
            let due = self.sorted[index];
            self.sorted[kept] = due;
            kept += usize::from(matters(due.time, due.item));
        }
        self.sorted.truncate(kept);
        self.others.retain(|due| matters(due.time, due.item));
        self.sweep_at = 2 * self.len() + 16;
        self.find_next_time();
    }

    #[inline(always)]
    fn find_next_time(&mut self) {
        let time = |due: Option<&Due<T>>| due.map_or(NEVER, |due| due.time);
        self.next_time = time(self.sorted.get(self.first)).min(time(self.others.peek()));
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::RngExt;

    use super::*;
    use crate::random::{Seed, Stream};

    #[test]
    fn serves_by_time_and_then_by_order_of_adding() {
        let mut rng = Seed::default().pcg(Stream::Keys);
        let (mut queue, mut expected) = (DueQueue::default(), BTreeSet::new());
        for number in 0..50_000u64 {
            let time = number / 20 + rng.random_range(0..30);
            queue.push(time, number);
            expected.insert((time, number));
            while rng.random_range(0..100) < 49 {
                assert_eq!(queue.next_time(), expected.first().map_or(NEVER, |first| first.0));
                assert_eq!(queue.pop(), expected.pop_first().map(|first| first.1));
            }
        }
        assert!(!queue.others.is_empty());
    }
}
