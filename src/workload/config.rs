//! Everything that decides which requests a run sees.

use super::generated::{Generated, GeneratedConfig, Popularity};
use super::length::Length;
use super::request::{Request, RequestSource};
use super::shaped::Shaped;
use super::sizes::Sizes;
use super::trace::{Replay, TraceConfig};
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
    Trace(TraceConfig),
}

impl Workload {
    pub fn open(&self) -> Result<Box<dyn RequestSource>> {
        let mut value_size = self.value_size;
        let source: Box<dyn RequestSource> = match &self.origin {
            Origin::Generated(config) => Box::new(Generated::new(config, self.seed)),
            Origin::Trace(config) => {
                let replay = Replay::open(config)?;
                let has_every_size = replay.contents().sizes && !config.format.hides_some_sizes();
                value_size = value_size.filter(|_| !has_every_size);
                Box::new(if value_size.is_some() { replay } else { replay.guessing_hidden_sizes() })
            }
        };
        let has_clock = matches!(self.origin, Origin::Generated(_));
        Ok(Box::new(Shaped::new(source, has_clock, self.length, Sizes::new(value_size, self.seed))))
    }

    /// Reads all of it, and returns its notes.
    pub fn for_each_batch(
        &self,
        visit: impl FnMut(&[Request]) -> Result<()>,
    ) -> Result<Vec<String>> {
        let mut source = self.open()?;
        read_through(&mut *source, visit).map(|()| source.notes())
    }

    /// Other requests of its `traffic`, for a stretch of `length` before it. Keys keep their sizes.
    pub fn for_each_earlier_batch(
        &self,
        traffic: &GeneratedConfig,
        length: Nanos,
        visit: impl FnMut(&[Request]) -> Result<()>,
    ) -> Result<()> {
        let steady = GeneratedConfig { spikes: Vec::new(), ..*traffic };
        let source = Box::new(Generated::new(&steady, self.seed.earlier()));
        let (length, sizes) = (Length::Duration(length), Sizes::new(self.value_size, self.seed));
        read_through(&mut Shaped::new(source, true, Some(length), sizes), visit)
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

fn read_through(
    source: &mut dyn RequestSource,
    mut visit: impl FnMut(&[Request]) -> Result<()>,
) -> Result<()> {
    let (mut batch, mut more) = (Vec::new(), true);
    while more {
        batch.clear();
        more = source.fill(&mut batch, 4096)?;
        visit(&batch)?;
    }
    Ok(())
}
