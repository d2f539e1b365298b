//! Refuses a capacity in bytes that no value fits, which most often lacks its unit.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use super::assignment::Assignment;
use super::build::{Requests, Run};
use super::row_settings::RowSettings;
use super::settings::{Key, List, Lookup};
use crate::error::{Error, Result};
use crate::random::Spread;
use crate::wording::counted;
use crate::workload::trace::{self, Format};
use crate::workload::{Origin, Workload};

/// Each `capacity_bytes` by its place. A sweep or a search may begin too small, so it is enough
/// that a value fits in one of the rows that it applies to.
#[derive(Default)]
pub struct ByteCapacities(BTreeMap<(usize, usize), Vec<RowCapacity>>);

struct RowCapacity {
    bytes: u64,
    assignment: Assignment,
    workload: Rc<Workload>,
}

impl ByteCapacities {
    pub fn add(&mut self, run: &Run, settings: &RowSettings) {
        let Requests::Workload(workload) = &run.requests else { return };
        let mut shared = None;
        for cache in [settings.top()].into_iter().chain(settings.items(List::Layers)) {
            let bytes = cache.capacity_bytes().unwrap_or(u64::MAX);
            // 0 stands for no cache.
            if let Some(assignment) = cache.assignment(Key::CapacityBytes).filter(|_| bytes > 0) {
                let workload = shared.get_or_insert_with(|| Rc::new(workload.clone())).clone();
                let rows = self.0.entry(assignment.key_span.identity()).or_default();
                rows.push(RowCapacity { bytes, assignment: assignment.clone(), workload });
            }
        }
    }

    pub fn check(self) -> Result<()> {
        for mut rows in self.0.into_values() {
            // The largest goes first, so that a trace is seldom read past its first requests.
            rows.sort_by_key(|row| std::cmp::Reverse(row.bytes));
            let mut tried = HashSet::new();
            rows.retain(|row| tried.insert(row.workload.identity()));
            if let Some(fault) = rows[0].fault()?
                && rows[1..].iter().all(|row| matches!(row.fault(), Ok(Some(_))))
            {
                return Err(fault);
            }
        }
        Ok(())
    }
}

impl RowCapacity {
    fn fault(&self) -> Result<Option<Error>> {
        let Assignment { target, value_span, .. } = &self.assignment;
        let fault = |smallest: u64| {
            let (bytes, smallest) = (counted(self.bytes, "byte"), counted(smallest, "byte"));
            let example = if self.bytes < 1000 { self.bytes } else { 64 };
            let message = if let Some(Spread::LogNormal { .. }) = self.workload.value_size {
                format!(
                    "next to no value fits in `{target}`: it is {bytes}, and nine in ten are over {smallest}"
                )
            } else {
                format!(
                    "no value fits in `{target}`: it is {bytes}, and values start at {smallest}"
                )
            };
            value_span.error(message).help(format!(
                "a plain number is bytes; give a larger size with its unit, as in \"{example}MB\", \
                 or 0 for no cache"
            ))
        };
        Ok(self.smallest_value()?.filter(|&smallest| smallest > self.bytes).map(fault))
    }

    /// It may stop at any value that fits, and gives `None` where it does not look.
    fn smallest_value(&self) -> Result<Option<u64>> {
        /// Log-normal sizes have no least. One in ten is this many deviations below the median.
        const RARE: f64 = 1.28;
        /// A `MONITOR` log gives its first size only after up to a million lines, which is too much
        /// to read twice for a capacity that is unlikely to be a slip.
        const PLAUSIBLE_FOR_REDIS: u64 = 1_000_000;
        match (&self.workload.origin, self.workload.value_size) {
            _ if self.bytes >= u32::MAX.into() => Ok(None),
            (Origin::Trace(trace), _)
                if trace.format == Format::RedisMonitor && self.bytes >= PLAUSIBLE_FOR_REDIS =>
            {
                Ok(None)
            }
            (Origin::Trace(trace), value_size)
                if value_size.is_none() || trace::contents(trace)?.sizes =>
            {
                self.smallest_in_trace()
            }
            (_, Some(Spread::Fixed(size))) => Ok(Some(size as u64)),
            (_, Some(Spread::LogNormal { mu, sigma })) => {
                Ok(Some(libm::exp(mu - RARE * sigma).round() as u64))
            }
            _ => Ok(None),
        }
    }

    fn smallest_in_trace(&self) -> Result<Option<u64>> {
        let mut source = self.workload.open()?;
        let (mut batch, mut smallest, mut more) = (Vec::new(), None, true);
        while more && smallest.is_none_or(|size| size > self.bytes) {
            batch.clear();
            more = source.fill(&mut batch, 1024)?;
            let known =
                batch.iter().map(|request| u64::from(request.size)).filter(|&size| size > 0);
            smallest = known.chain(smallest).min();
        }
        Ok(smallest)
    }
}
