//! Reads a workload ahead of time, for the `optimal` policy.

use super::config::Workload;
use super::request::Op;
use crate::collections::KeyTable;
use crate::error::{Error, Result};
use crate::limits;

/// For each read, the number of the next read of its key, or `u32::MAX` if there is none.
/// It gives up as soon as `carry_on` fails.
pub fn next_reads(workload: &Workload, carry_on: impl Fn() -> Result<()>) -> Result<Vec<u32>> {
    let mut next_reads = Vec::new();
    // For each key, how many reads there had been after its latest.
    let mut last_reads = KeyTable::<u32>::default();
    workload.for_each_batch(|batch| {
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
        carry_on()
    })?;
    Ok(next_reads)
}
