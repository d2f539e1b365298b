//! Plays runs in parallel. Those that share a workload are fed from one pass over it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::parallel::{join, threads, try_map};
use super::progress::Advance;
use crate::cache::{Eviction, NextReads};
use crate::engine::{self, Measured, Simulation, Usage};
use crate::error::{Error, Result};
use crate::scenario::{Requests, Run};
use crate::workload::trace::is_unpacked_aside;
use crate::workload::{Future, Origin, Request, RequestSource, Workload};

/// Requests in a block. One run on one thread takes blocks that stay in the processor's cache.
const SOLO_BLOCK: usize = 1 << 11;
/// Large enough to be worth handing to another thread.
const PIPELINED_BLOCK: usize = 1 << 16;
/// Large enough that a run's tables are warm for most of it, after another run had its turn.
const SHARED_BLOCK: usize = 1 << 18;
/// The memory that the runs of one pass may be expected to take. More runs make more passes.
const PASS_BYTES: u64 = 384 << 20;

/// The results in the order of `runs`, and the workloads' notes.
pub fn execute(runs: &[Run], watchers: &Watchers) -> Result<(Vec<Measured>, Vec<String>)> {
    let groups = groups(runs);
    let has_spare_threads = groups.len() < 2 * threads() && threads() > 1;
    let play = |members: &Vec<usize>| match &runs[members[0]].requests {
        Requests::Script(script) => {
            let measured = engine::walk_through(&runs[members[0]].design, script);
            (watchers.progress)(1.0)?;
            Ok((vec![measured.map_err(|error| (watchers.blame)(members[0], error))?], Vec::new()))
        }
        Requests::Workload(workload) => {
            SharedWorkload::new(workload, runs, members, has_spare_threads, watchers)?.play(members)
        }
    };
    // The error of the first group that fails is the one told, on any number of threads.
    let first_failure = AtomicUsize::new(usize::MAX);
    let play_unless_moot = |(index, members)| {
        if index > first_failure.load(Ordering::Relaxed) {
            return Ok(Default::default());
        }
        play(members).inspect_err(|_| _ = first_failure.fetch_min(index, Ordering::Relaxed))
    };
    let played = try_map(groups.iter().enumerate(), play_unless_moot)?;

    let mut results = vec![Measured::default(); runs.len()];
    let mut all_notes = Vec::new();
    for (members, (measured, notes)) in groups.iter().zip(played) {
        members.iter().zip(measured).for_each(|(&index, measured)| results[index] = measured);
        all_notes.extend(notes);
    }
    Ok((results, all_notes))
}

pub struct Watchers<'a> {
    /// Is told of progress in runs.
    pub progress: Advance<'a>,
    /// Says which run an error is about.
    pub blame: &'a (dyn Fn(usize, Error) -> Error + Sync),
}

/// The indexes of the runs, gathered by the requests that they see.
pub fn groups(runs: &[Run]) -> Vec<Vec<usize>> {
    let mut known = HashMap::new();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let group = match &run.requests {
            Requests::Workload(workload) => {
                *known.entry(workload.identity()).or_insert(groups.len())
            }
            Requests::Script(_) => groups.len(),
        };
        groups.resize(groups.len().max(group + 1), Vec::new());
        groups[group].push(index);
    }
    groups
}

struct SharedWorkload<'a> {
    workload: Workload,
    runs: &'a [Run],
    next_reads: NextReads,
    block: usize,
    watchers: &'a Watchers<'a>,
}

impl<'a> SharedWorkload<'a> {
    fn new(
        workload: &Workload,
        runs: &'a [Run],
        members: &[usize],
        has_spare_threads: bool,
        watchers: &'a Watchers,
    ) -> Result<Self> {
        let members = || members.iter().map(|&index| &runs[index]);
        let mut workload = workload.clone();
        if let Origin::Trace(trace) = &mut workload.origin {
            trace.exact_times = members().any(|run| {
                matches!(&run.requests, Requests::Workload(Workload { origin: Origin::Trace(own), .. }) if own.exact_times)
            });
        }
        let mut next_reads = None;
        if members().any(|run| run.design.cache.eviction == Eviction::Optimal && !run.starts_warm) {
            let mut future = Future::default();
            workload.for_each_batch(|batch| {
                future.add(batch).and_then(|()| (watchers.progress)(0.0))
            })?;
            next_reads = Some(future.next_reads());
        }
        let is_packed =
            matches!(&workload.origin, Origin::Trace(trace) if is_unpacked_aside(&trace.path));
        let block = match (members().len(), has_spare_threads && !is_packed) {
            (1, false) => SOLO_BLOCK,
            (1, true) => PIPELINED_BLOCK,
            _ => SHARED_BLOCK,
        };
        Ok(Self { workload, runs, next_reads, block, watchers })
    }

    fn start(&self, index: usize) -> Result<Simulation> {
        let run = &self.runs[index];
        let Some(warming) = run.warming() else {
            return Ok(Simulation::new(&run.design, 0, self.next_reads.clone()));
        };
        let started = warming.start(&|| (self.watchers.progress)(0.0));
        started.map_err(|error| (self.watchers.blame)(index, error))
    }

    fn play(&self, mut members: &[usize]) -> Result<(Vec<Measured>, Vec<String>)> {
        let mut results = Vec::new();
        loop {
            let mut source = self.workload.open()?;
            let mut block = Vec::new();
            let more = source.fill(&mut block, self.block)?;
            // If one block holds it all, runs start only when their turn comes, and take no room.
            let pass = if more { &members[..self.pass_size(members)] } else { members };
            let start = |&index: &usize| Ok((index, more.then(|| self.start(index)).transpose()?));
            let mut started: Vec<_> = try_map::<_, _, Error>(pass, start)?;
            let done =
                if more { self.stream(&mut *source, &mut block, &mut started)? } else { 0.0 };
            let end = source.end_time();
            let finish = |(index, simulation): (usize, Option<Simulation>)| {
                let mut simulation = simulation.map_or_else(|| self.start(index), Ok)?;
                let measured = simulation.feed(&block).and_then(|()| simulation.finish(end));
                (self.watchers.progress)(1.0 - done)?;
                measured.map_err(|error| (self.watchers.blame)(index, error))
            };
            members = &members[started.len()..];
            results.extend(try_map(started, finish)?);
            if members.is_empty() {
                return Ok((results, source.notes()));
            }
        }
    }

    /// Feeds all but the last block, which it leaves in `block`. Returns the progress it reported.
    fn stream(
        &self,
        source: &mut dyn RequestSource,
        block: &mut Vec<Request>,
        started: &mut Vec<Started>,
    ) -> Result<f64> {
        let mut next = Vec::new();
        let (mut done, mut unreported) = (0.0, 0);
        loop {
            // Reports are also the chances to cancel, so even the longest run makes them often.
            unreported += block.len();
            let reached = source.progress().max(done);
            let is_due = reached > done + 0.002 || unreported >= SHARED_BLOCK;
            let report = is_due.then(|| reached - std::mem::replace(&mut done, reached));
            unreported *= usize::from(!is_due);
            let feed = |(index, simulation): &mut Started| {
                let fed = simulation.iter_mut().try_for_each(|simulation| simulation.feed(block));
                fed.map_err(|error| (self.watchers.blame)(*index, error))?;
                report.map_or(Ok(()), self.watchers.progress)
            };
            let more = if self.block == SOLO_BLOCK {
                started.iter_mut().try_for_each(feed)?;
                block.clear();
                source.fill(block, self.block)?
            } else {
                next.clear();
                let feed_all = || try_map(started.iter_mut(), feed);
                let (more, fed) = join(|| fill_for_others(source, &mut next, self.block), feed_all);
                std::mem::swap(block, &mut next);
                fed.and(more)?
            };
            if !more {
                return Ok(done);
            }
            // A backlog can outgrow any guess. The runs that make way start again in a later pass.
            let bytes = |(_, simulation): &Started| simulation.as_ref().map_or(0, |it| it.bytes());
            while started.len() > 1 && started.iter().map(bytes).sum::<u64>() > PASS_BYTES {
                started.pop();
            }
        }
    }

    /// How many of these runs to hold in memory at once.
    fn pass_size(&self, members: &[usize]) -> usize {
        let mut bytes = 0;
        let fitting = members.iter().take_while(|&&index| {
            bytes += expected_bytes(&self.runs[index], &self.workload);
            bytes <= PASS_BYTES
        });
        let threads = threads();
        fitting.count().max(1).next_multiple_of(threads).min(members.len())
    }
}

/// Another core has read these lines before, so a write to each must first win it back. One bulk
/// copy does that far faster than a parser's many small writes.
fn fill_for_others(
    source: &mut dyn RequestSource,
    block: &mut Vec<Request>,
    wanted: usize,
) -> Result<bool> {
    let mut piece = Vec::new();
    let mut more = true;
    while more && block.len() < wanted {
        piece.clear();
        more = source.fill(&mut piece, SOLO_BLOCK)?;
        block.extend_from_slice(&piece);
    }
    Ok(more)
}

type Started = (usize, Option<Simulation>);

fn expected_bytes(run: &Run, workload: &Workload) -> u64 {
    let design = &run.design;
    if let Some(warming) = run.warming() {
        return Usage::holding(design, warming.entries()).bytes();
    }
    let requests = run.expected_requests.map(|requests| requests as u64);
    let known_keys = workload.distinct_keys().into_iter().chain(requests).min();
    Usage::expected(design, known_keys).bytes()
}
