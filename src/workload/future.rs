//! Reads requests ahead of time, for the `optimal` policy.

use std::sync::Arc;

use super::request::{Op, Request};
use crate::collections::KeyTable;
use crate::error::{Error, Result};
use crate::limits;

#[derive(Default)]
pub struct Future {
    next_reads: Vec<u32>,
    /// For each key, how many reads there had been after its latest.
    last_reads: KeyTable<u32>,
}

impl Future {
    pub fn add(&mut self, batch: &[Request]) -> Result<()> {
        let Self { next_reads, last_reads } = self;
        if batch.iter().any(|request| request.op != Op::Read) {
            return Err(Error::new(
                "`optimal` is a bound for reads alone, and this trace has writes",
            )
            .help("to take every request as a read, give `columns` without `op`"));
        }
        let fits = (next_reads.len() + batch.len()) as u64 <= limits::OPTIMAL_READS
            && next_reads.try_reserve(batch.len()).is_ok()
            && last_reads.reserve(batch.len()).is_some();
        if !fits {
            let message = format!("`optimal` ran out of room after {} reads", next_reads.len());
            return Err(Error::new(message)
                .help("it holds the whole future; shorten the run with `workload.reads`"));
        }
        for (index, request) in batch.iter().enumerate() {
            batch.get(index + 16).inspect(|coming| last_reads.prefetch(coming.key));
            let number = next_reads.len() as u32;
            next_reads.push(u32::MAX);
            if let Some(last) =
                std::mem::replace(last_reads.entry(request.key), number + 1).checked_sub(1)
            {
                next_reads[last as usize] = number;
            }
        }
        Ok(())
    }

    /// For each read, the number of the next read of its key, or `u32::MAX` if there is none.
    pub fn next_reads(self) -> Arc<Vec<u32>> {
        Arc::new(self.next_reads)
    }
}
