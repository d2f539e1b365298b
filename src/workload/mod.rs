//! Where requests come from: generators and trace files.

mod future;
mod generated;
mod request;
mod shaped;
mod size_guess;
pub mod trace;

pub use future::next_reads;
pub use generated::{Arrivals, GeneratedConfig, Popularity, Spike};
pub use request::{Contents, Op, Request, Source};

use crate::error::Result;
use crate::random::{Seed, Spread};
use crate::time::Nanos;

/// Runs with equal workloads see the same requests.
#[derive(Clone, Debug, PartialEq)]
pub struct Workload {
    pub origin: Origin,
    /// A trace may run to its end.
    pub length: Option<Length>,
    /// For requests that bring no size of their own.
    pub value_size: Option<Spread>,
    pub seed: Seed,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Generated(GeneratedConfig),
    Trace(trace::TraceConfig),
}

/// A stretch from the start of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

impl Workload {
    pub fn open(&self) -> Result<Box<dyn Source>> {
        let source = match &self.origin {
            Origin::Generated(config) => Box::new(generated::Generated::new(config, self.seed)),
            Origin::Trace(config) => trace::open(config)?,
        };
        Ok(Box::new(shaped::Shaped::new(source, self)))
    }

    /// Reads all of it, and returns its notes.
    pub fn for_each_batch(
        &self,
        mut visit: impl FnMut(&[Request]) -> Result<()>,
    ) -> Result<Vec<String>> {
        let mut source = self.open()?;
        let mut batch = Vec::new();
        loop {
            batch.clear();
            let more = source.fill(&mut batch, 4096)?;
            visit(&batch)?;
            if !more {
                return Ok(source.notes());
            }
        }
    }

    /// Equal for workloads that one stream of requests can serve.
    pub fn identity(&self) -> String {
        let mut essence = self.clone();
        if let Origin::Trace(trace) = &mut essence.origin {
            trace.exact_times = true;
            if matches!(self.value_size, None | Some(Spread::Fixed(_))) {
                essence.seed = Seed::default();
            }
        }
        format!("{essence:?}")
    }

    /// How many keys it can ask for, if that is known and bounded.
    pub fn distinct_keys(&self) -> Option<u64> {
        match &self.origin {
            Origin::Generated(config)
                if !matches!(config.popularity, Popularity::ActiveSet { .. }) =>
            {
                Some(config.keys)
            }
            _ => None,
        }
    }
}
