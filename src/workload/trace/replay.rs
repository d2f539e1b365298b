//! A trace as a source of requests, with the rules that hold for every format.

use std::path::PathBuf;
use std::sync::Arc;

use super::clock::{TraceClock, too_long};
use super::config::TraceConfig;
use super::input::{Input, Progress};
use super::open::open_reader;
use super::reader::FormatReader;
use super::size_guess::SizeGuess;
use super::spread::{Spreader, spread_time};
use crate::error::{Error, Result};
use crate::time::{LONGEST, NEVER, Nanos, evenly, nearest_nano};
use crate::workload::request::{Contents, Op, Request, RequestSource};

/// What the trace's requests carry, from its format and its first lines. `times` is about the
/// file alone, whatever `read_rate` says.
pub fn contents(config: &TraceConfig) -> Result<Contents> {
    Ok(Replay::open(config)?.contents())
}

pub struct Replay {
    path: PathBuf,
    reader: Box<dyn FormatReader>,
    progress: Arc<Progress>,
    clock: TraceClock,
    sizes: SizeGuess,
    /// The rate of a trace without times.
    pace: Option<f64>,
    paced_reads: u64,
    /// Present where it matters when, within its second, a request arrives.
    spreader: Option<Spreader>,
    count: u64,
    /// The latest time that was read, and how many requests have it.
    latest: (Nanos, u64),
    more: bool,
}

impl Replay {
    pub fn open(config: &TraceConfig) -> Result<Self> {
        let input = Input::open(config).map_err(|error| error.in_file(&config.path))?;
        let progress = input.progress.clone();
        let reader = open_reader(config, input).map_err(|error| error.in_file(&config.path))?;
        let Contents { times, writes, ttls, .. } = reader.contents();
        Ok(Self {
            path: config.path.clone(),
            reader,
            progress,
            clock: TraceClock::new(),
            sizes: SizeGuess::new(!config.format.hides_some_sizes()),
            pace: config.read_rate.filter(|_| !times),
            spreader: (times && (config.exact_times || writes || ttls)).then(Spreader::default),
            paced_reads: 0,
            count: 0,
            latest: (0, 0),
            more: true,
        })
    }

    /// Also guesses the sizes that a server's log cannot show, which otherwise stay unknown.
    pub fn guessing_hidden_sizes(self) -> Self {
        Self { sizes: SizeGuess::new(true), ..self }
    }

    pub fn contents(&self) -> Contents {
        self.reader.contents()
    }

    /// Appends requests with the times that the clock or the pace gives them.
    fn read(&mut self, batch: &mut Vec<Request>, wanted: usize) -> Result<()> {
        let start = batch.len();
        self.more =
            self.more && self.reader.read(&mut self.clock, &mut self.sizes, batch, wanted)?;
        let new = &mut batch[start..];
        self.count += new.len() as u64;
        if let Some(rate) = self.pace {
            // As with even arrivals, a write follows at once on the read before it.
            for request in new {
                self.paced_reads += u64::from(request.op == Op::Read);
                request.time = nearest_nano(evenly(self.paced_reads.saturating_sub(1), rate));
            }
            if nearest_nano(evenly(self.paced_reads, rate)) > LONGEST {
                return Err(too_long());
            }
        } else if let Some(&Request { time, .. }) = new.last() {
            let sharing = new.len() - new.partition_point(|request| request.time < time);
            let earlier = if self.latest.0 == time { self.latest.1 } else { 0 };
            self.latest = (time, earlier + sharing as u64);
        }
        if self.count == 0 && !self.more {
            let (error, notes) = (Error::new("the trace has no requests"), self.reader.notes());
            return Err(if notes.is_empty() { error } else { error.help(notes.join(" ")) });
        }
        Ok(())
    }

    fn read_spread(
        &mut self,
        spreader: &mut Spreader,
        batch: &mut Vec<Request>,
        wanted: usize,
    ) -> Result<()> {
        /// Small enough to stay in the processor's cache until it is copied.
        const STEP: usize = 4096;
        let goal = batch.len() + wanted;
        while batch.len() < goal {
            if !spreader.release(batch, goal - batch.len()) {
                if !self.more {
                    break;
                }
                self.read(&mut spreader.held, STEP)?;
                spreader.settle(self.clock.first_fraction(), self.more)?;
            }
        }
        Ok(())
    }
}

impl RequestSource for Replay {
    fn fill(&mut self, batch: &mut Vec<Request>, wanted: usize) -> Result<bool> {
        let mut spreader = self.spreader.take();
        let outcome = match &mut spreader {
            Some(spreader) => self.read_spread(spreader, batch, wanted.max(1)),
            None => self.read(batch, wanted.max(1)),
        };
        let secrets = |line: &str| self.reader.secrets(line);
        outcome.map_err(|error| error.masked(secrets).in_file(&self.path))?;
        self.spreader = spreader.filter(|spreader| !spreader.is_done());
        Ok(self.more || self.spreader.as_ref().is_some_and(|spreader| !spreader.held.is_empty()))
    }

    fn end_time(&self) -> Option<Nanos> {
        if !self.contents().times {
            return self.pace.map(|rate| nearest_nano(evenly(self.paced_reads, rate)));
        }
        let (time, count) = self.latest;
        let is_spread = count > 0 && self.clock.first_fraction() == NEVER;
        Some(if is_spread { spread_time(time, count - 1, count) } else { time })
    }

    fn progress(&self) -> f64 {
        if self.more { self.progress.share() } else { 1.0 }
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = self.reader.notes();
        notes.extend(self.progress.note());
        notes.extend(self.clock.note());
        notes.extend(self.spreader.iter().filter_map(|it| it.note(self.clock.first_fraction())));
        notes
    }
}
