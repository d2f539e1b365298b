//! What can be counted without remembering keys.

use crate::time::SECOND;
use crate::workload::{Op, Request};

#[derive(Default)]
pub struct Totals {
    pub reads: u64,
    /// Deletes included.
    pub writes: u64,
    pub deletes: u64,
    /// Of the requests that have a size: how many, their sum, the smallest and the largest.
    pub sized: u64,
    pub bytes: u128,
    pub smallest: Option<u32>,
    pub largest: u32,
    /// The most requests in one second of the run's clock.
    pub busiest_second: u64,
    /// The latest second, and its requests so far.
    latest: (u64, u64),
}

impl Totals {
    pub fn add(&mut self, batch: &[Request]) {
        let (mut reads, mut bytes, mut below_smallest) = (0, 0, u32::MAX);
        for &Request { op, size, .. } in batch {
            reads += u64::from(op == Op::Read);
            self.deletes += u64::from(op == Op::Delete);
            self.sized += u64::from(size > 0);
            bytes += u64::from(size);
            // An unknown size, which is 0, wraps round to the top.
            below_smallest = below_smallest.min(size.wrapping_sub(1));
            self.largest = self.largest.max(size);
        }
        self.reads += reads;
        self.writes += batch.len() as u64 - reads;
        self.bytes += u128::from(bytes);
        self.smallest = self.smallest.into_iter().chain(below_smallest.checked_add(1)).min();
        for requests in batch.chunk_by(|a, b| a.time / SECOND == b.time / SECOND) {
            let second = requests[0].time / SECOND;
            let earlier = if self.latest.0 == second { self.latest.1 } else { 0 };
            self.latest = (second, earlier + requests.len() as u64);
            self.busiest_second = self.busiest_second.max(self.latest.1);
        }
    }
}
