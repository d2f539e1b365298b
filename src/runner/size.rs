//! How much work a scenario means, found without running it.

use super::execute::groups;
use super::search::most_runs;
use crate::error::Result;
use crate::scenario::{Point, Requests, Scenario};
use crate::workload::Workload;

/// How much work running a [`Scenario`] would be.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Size {
    /// Repeats and the trials of a search included.
    pub runs: u64,
    /// In all runs together. Where arrivals are random, it is the number to expect.
    pub requests: u64,
    /// Whether a search may get by with less.
    pub is_upper_bound: bool,
    /// What the readers of its traces set aside or assumed.
    pub notes: Vec<String>,
}

impl Scenario {
    /// Counts the work without doing it, as `cachelab check` does. It reads each trace through,
    /// which also checks every line.
    pub fn size(&self) -> Result<Size> {
        let mut points = Vec::new();
        let mut trials = Vec::new();
        for row in 0..self.grid.rows() {
            let search = self.grid.search.as_ref();
            let range = search.map(|search| self.grid.search_range(search, row)).transpose()?;
            points.push(Point { row, searched: range.map(|[_, high]| high) });
            trials.push(
                search.zip(range).map_or(1, |(search, range)| u64::from(most_runs(search, range))),
            );
        }
        let (runs, owners) = self.runs_at(&points)?;
        let mut size = Size { is_upper_bound: self.grid.search.is_some(), ..Size::default() };
        for members in groups(&runs) {
            let requests = match (runs[members[0]].expected_requests, &runs[members[0]].requests) {
                (None, Requests::Workload(workload)) => count(workload, &mut size.notes)?,
                (expected, _) => expected.unwrap_or_default().round() as u64,
            };
            let plays: u64 = members.iter().map(|&index| trials[owners[index]]).sum();
            size.runs += plays;
            size.requests += plays * requests;
        }
        size.notes.dedup();
        Ok(size)
    }
}

fn count(workload: &Workload, notes: &mut Vec<String>) -> Result<u64> {
    let mut requests = 0;
    notes.extend(workload.for_each_batch(|batch| {
        requests += batch.len() as u64;
        Ok(())
    })?);
    Ok(requests)
}
