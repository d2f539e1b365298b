//! Plays runs in parallel. Those that share a workload are fed from one pass over it.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::Progress;
use crate::cache::{Eviction, NextReads};
use crate::engine::{self, Measured, Simulation, Usage};
use crate::error::{Error, Result};
use crate::scenario::{Requests, Run};
use crate::workload::trace::is_unpacked_aside;
use crate::workload::{Origin, Request, Source, Workload, next_reads};

/// Requests in a block. One run on one thread takes blocks that stay in the processor's cache.
const SOLO_BLOCK: usize = 1 << 11;
/// Large enough to be worth handing to another thread.
const PIPELINED_BLOCK: usize = 1 << 16;
/// Large enough that a run's tables are warm for most of it, after another run had its turn.
const SHARED_BLOCK: usize = 1 << 18;
/// The memory that the runs of one pass may be expected to take. More runs make more passes.
const PASS_BYTES: u64 = 384 << 20;

/// The results in the order of `runs`, and the workloads' notes.
pub fn execute(runs: &[Run], context: &Context) -> Result<(Vec<Measured>, Vec<String>)> {
    let groups = groups(runs);
    let has_spare_threads =
        groups.len() < 2 * rayon::current_num_threads() && rayon::current_num_threads() > 1;
    let play = |members: &Vec<usize>| match &runs[members[0]].requests {
        Requests::Script(script) => {
            let measured = engine::walk_through(&runs[members[0]].design, script);
            (context.progress)(1.0);
            Ok((vec![measured.map_err(|error| (context.blame)(members[0], error))?], Vec::new()))
        }
        Requests::Workload(workload) => {
            Group::new(workload, runs, members, has_spare_threads, context)?.play(members)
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
    let played = in_order(groups.par_iter().enumerate().map(play_unless_moot))?;

    let mut results = vec![Measured::default(); runs.len()];
    let mut all_notes = Vec::new();
    for (members, (measured, notes)) in groups.iter().zip(played) {
        members.iter().zip(measured).for_each(|(&index, measured)| results[index] = measured);
        all_notes.extend(notes);
    }
    Ok((results, all_notes))
}

/// Does each piece of work in parallel. Of several errors, the first in order wins.
fn in_order<T: Send>(work: impl IndexedParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    work.with_max_len(1).collect::<Vec<_>>().into_iter().collect()
}

pub struct Context<'a> {
    /// Is told of progress in runs.
    pub progress: Progress<'a>,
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

struct Group<'a> {
    workload: Workload,
    runs: &'a [Run],
    next_reads: NextReads,
    block: usize,
    context: &'a Context<'a>,
}

impl<'a> Group<'a> {
    fn new(
        workload: &Workload,
        runs: &'a [Run],
        members: &[usize],
        has_spare_threads: bool,
        context: &'a Context,
    ) -> Result<Self> {
        let members = || members.iter().map(|&index| &runs[index]);
        let mut workload = workload.clone();
        if let Origin::Trace(trace) = &mut workload.origin {
            trace.exact_times = members().any(|run| {
                matches!(&run.requests, Requests::Workload(Workload { origin: Origin::Trace(own), .. }) if own.exact_times)
            });
        }
        let needs_future = members().any(|run| run.design.cache.eviction == Eviction::Optimal);
        let next_reads = needs_future.then(|| next_reads(&workload)).transpose()?.map(Arc::new);
        let is_packed =
            matches!(&workload.origin, Origin::Trace(trace) if is_unpacked_aside(&trace.path));
        let block = match (members().len(), has_spare_threads && !is_packed) {
            (1, false) => SOLO_BLOCK,
            (1, true) => PIPELINED_BLOCK,
            _ => SHARED_BLOCK,
        };
        Ok(Self { workload, runs, next_reads, block, context })
    }

    fn start(&self, index: usize) -> Simulation {
        Simulation::new(&self.runs[index].design, self.next_reads.clone())
    }

    fn play(&self, mut members: &[usize]) -> Result<(Vec<Measured>, Vec<String>)> {
        let mut results = Vec::new();
        loop {
            let mut source = self.workload.open()?;
            let mut block = Vec::new();
            let more = source.fill(&mut block, self.block)?;
            // If one block holds it all, runs start only when their turn comes, and take no room.
            let pass = if more { &members[..self.pass_size(members)] } else { members };
            let mut started: Vec<_> =
                pass.iter().map(|&index| (index, more.then(|| self.start(index)))).collect();
            let done =
                if more { self.stream(&mut *source, &mut block, &mut started)? } else { 0.0 };
            let end = source.end_time();
            let finish = |(index, simulation): (usize, Option<Simulation>)| {
                let mut simulation = simulation.unwrap_or_else(|| self.start(index));
                let measured = simulation.feed(&block).and_then(|()| simulation.finish(end));
                (self.context.progress)(1.0 - done);
                measured.map_err(|error| (self.context.blame)(index, error))
            };
            members = &members[started.len()..];
            results.extend(in_order(started.into_par_iter().map(finish))?);
            if members.is_empty() {
                return Ok((results, source.notes()));
            }
        }
    }

    /// Feeds all but the last block, which it leaves in `block`. Returns the progress it reported.
    fn stream(
        &self,
        source: &mut dyn Source,
        block: &mut Vec<Request>,
        started: &mut Vec<Started>,
    ) -> Result<f64> {
        let mut next = Vec::new();
        let mut done = 0.0;
        loop {
            let feed = |(index, simulation): &mut Started| {
                let fed = simulation.iter_mut().try_for_each(|simulation| simulation.feed(block));
                fed.map_err(|error| (self.context.blame)(*index, error))
            };
            let more = if self.block == SOLO_BLOCK {
                started.iter_mut().try_for_each(feed)?;
                block.clear();
                source.fill(block, self.block)?
            } else {
                next.clear();
                let feed_all = || in_order(started.par_iter_mut().map(feed));
                let (more, fed) =
                    rayon::join(|| fill_for_others(source, &mut next, self.block), feed_all);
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
            let reached = source.progress();
            if reached > done + 0.002 {
                (self.context.progress)((reached - done) * started.len() as f64);
                done = reached;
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
        let threads = rayon::current_num_threads();
        fitting.count().max(1).next_multiple_of(threads).min(members.len())
    }
}

/// Another core has read these lines before, so a write to each must first win it back. One bulk
/// copy does that far faster than a parser's many small writes.
fn fill_for_others(
    source: &mut dyn Source,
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

fn expected_bytes(Run { design, expected_requests, .. }: &Run, workload: &Workload) -> u64 {
    let requests = expected_requests.map(|requests| requests as u64);
    let known_keys = workload.distinct_keys().into_iter().chain(requests).min();
    Usage::expected(design, known_keys).bytes()
}
