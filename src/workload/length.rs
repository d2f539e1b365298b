//! Where a run or its warm-up ends.

use super::request::{Op, Request};
use crate::time::Nanos;

/// A stretch from the start of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    /// It ends when one more read than this arrives.
    Reads(u64),
    Duration(Nanos),
}

impl Length {
    /// Where in `batch` the stretch ends. If it does not, the batch is counted against it.
    pub fn end_within(&mut self, batch: &[Request]) -> Option<usize> {
        match self {
            Self::Duration(end) => {
                let reached = batch.last().is_some_and(|last| last.time >= *end);
                reached.then(|| batch.partition_point(|request| request.time < *end))
            }
            Self::Reads(left) => {
                let reads =
                    || batch.iter().enumerate().filter(|(_, request)| request.op == Op::Read);
                let count = reads().count() as u64;
                if count > *left {
                    return reads().nth(*left as usize).map(|(index, _)| index);
                }
                *left -= count;
                None
            }
        }
    }
}
