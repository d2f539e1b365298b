//! Reads a workload ahead of time, for the `optimal` policy.

use super::{Op, Workload};
use crate::error::{Error, Result};
use crate::hash::KeyMap;
use crate::limits;

/// For each read, the number of the next read of its key, or `u32::MAX` if there is none.
pub fn next_reads(workload: &Workload) -> Result<Vec<u32>> {
    let mut next_reads = Vec::new();
    let mut last_reads = KeyMap::default();
    workload.for_each_batch(|batch| {
        if batch.iter().any(|request| request.op != Op::Read) {
            return Err(Error::new(
                "`optimal` is a bound for reads alone, and this trace has writes",
            )
            .help("to take every request as a read, give `columns` without `op`"));
        }
        let fits = (next_reads.len() + batch.len()) as u64 <= limits::OPTIMAL_READS
            && next_reads.try_reserve(batch.len()).is_ok()
            && last_reads.try_reserve(batch.len()).is_ok();
        if !fits {
            let message = format!("`optimal` ran out of room after {} reads", next_reads.len());
            return Err(Error::new(message).help("it holds the whole future; set `workload.reads`"));
        }
        for request in batch {
            let number = next_reads.len() as u32;
            next_reads.push(u32::MAX);
            if let Some(last) = last_reads.insert(request.key, number) {
                next_reads[last as usize] = number;
            }
        }
        Ok(())
    })?;
    Ok(next_reads)
}
