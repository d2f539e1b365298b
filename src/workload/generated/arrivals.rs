//! When generated requests arrive, and which of them are writes.

use super::config::{Arrivals, GeneratedConfig, Spike};
use crate::random::{Draws, Pcg, Seed, Spread, Stream};
use crate::time::{Nanos, SECOND, evenly, nearest_nano};
use crate::workload::request::{Op, Request};

pub struct ArrivalProcess {
    pattern: Spacing,
    /// The paces to come, the present one last.
    paces: Vec<Pace>,
}

/// Times here are steady nanoseconds: what they would be with no spike.
enum Spacing {
    Poisson(Box<[Poisson; 2]>),
    Even { read_rate: f64, write_ratio: f64, reads: u64, owed_writes: f64, time: f64 },
}

struct Poisson {
    gaps: Draws,
    next: f64,
}

impl Poisson {
    fn new(rate: f64, rng: Pcg) -> Self {
        let mut gaps = Draws::new(Spread::Exponential { mean: SECOND as f64 / rate }, rng);
        Self { next: if rate > 0.0 { gaps.next() } else { f64::INFINITY }, gaps }
    }
}

/// A spike plays the steady stream faster, so a run sees the same requests with and without it.
#[derive(Clone, Copy)]
struct Pace {
    start: f64,
    steady_start: f64,
    steady_end: f64,
    stretch: f64,
}

fn paces(spikes: &[Spike]) -> Vec<Pace> {
    let mut changes: Vec<Nanos> =
        spikes.iter().flat_map(|spike| [spike.start, spike.end]).collect();
    changes.push(0);
    changes.sort_unstable();
    changes.dedup();
    let mut steady_end = 0.0;
    let mut paces = Vec::new();
    for (index, &start) in changes.iter().enumerate() {
        let active = spikes.iter().filter(|spike| (spike.start..spike.end).contains(&start));
        let factor: f64 = active.map(|spike| spike.factor).product();
        let length = changes.get(index + 1).map_or(f64::INFINITY, |end| (end - start) as f64);
        let steady_start = steady_end;
        steady_end += length * factor;
        paces.push(Pace { start: start as f64, steady_start, steady_end, stretch: 1.0 / factor });
    }
    paces.reverse();
    paces
}

impl GeneratedConfig {
    /// The seconds of steady traffic that the first `duration` of the run amounts to.
    pub fn steady_seconds(&self, duration: Nanos) -> f64 {
        let time = duration as f64;
        let pace = paces(&self.spikes).into_iter().find(|pace| pace.start <= time);
        pace.map_or(time, |pace| pace.steady_start + (time - pace.start) / pace.stretch)
            / SECOND as f64
    }
}

impl ArrivalProcess {
    pub fn new(config: &GeneratedConfig, seed: Seed) -> Self {
        let &GeneratedConfig { read_rate, write_rate, write_ratio, .. } = config;
        let pattern = match config.arrivals {
            Arrivals::Poisson => Spacing::Poisson(Box::new([
                Poisson::new(read_rate, seed.pcg(Stream::ReadArrivals)),
                Poisson::new(write_rate, seed.pcg(Stream::WriteArrivals)),
            ])),
            Arrivals::Even => {
                Spacing::Even { read_rate, write_ratio, reads: 0, owed_writes: 0.0, time: 0.0 }
            }
        };
        Self { pattern, paces: paces(&config.spikes) }
    }

    /// Appends `count` requests that have no keys yet.
    pub fn append(&mut self, batch: &mut Vec<Request>, count: usize) {
        match &mut self.pattern {
            Spacing::Poisson(processes) => {
                let [reads, writes] = &mut **processes;
                let (mut next_read, mut next_write) = (reads.next, writes.next);
                append(batch, count, &mut self.paces, || {
                    if next_write < next_read {
                        let following = after(next_write, &mut writes.gaps);
                        return (std::mem::replace(&mut next_write, following), Op::Write);
                    }
                    let following = next_read + reads.gaps.next();
                    (std::mem::replace(&mut next_read, following), Op::Read)
                });
                (reads.next, writes.next) = (next_read, next_write);
            }
            Spacing::Even { read_rate, write_ratio, reads, owed_writes, time } => {
                append(batch, count, &mut self.paces, || {
                    if *owed_writes >= 1.0 {
                        *owed_writes -= 1.0;
                        return (*time, Op::Write);
                    }
                    *time = evenly(*reads, *read_rate);
                    *reads += 1;
                    *owed_writes += *write_ratio;
                    (*time, Op::Read)
                });
            }
        }
    }
}

/// `next` gives each request's steady time and op.
#[inline(always)]
fn append(
    batch: &mut Vec<Request>,
    count: usize,
    paces: &mut Vec<Pace>,
    mut next: impl FnMut() -> (f64, Op),
) {
    let start = batch.len();
    // Unlike `extend`, a loop is sure to inline, which keeps the state of `next` in registers.
    batch.resize(start + count, Request::default());
    let mut pace = paces[paces.len() - 1];
    let is_steady = pace.start == 0.0 && pace.stretch == 1.0 && paces.len() == 1;
    for request in &mut batch[start..] {
        let (mut time, op) = next();
        if !is_steady {
            if time >= pace.steady_end {
                pace = change_pace(paces, time);
            }
            time = pace.start + (time - pace.steady_start) * pace.stretch;
        }
        (request.time, request.op) = (nearest_nano(time), op);
    }
}

#[cold]
fn change_pace(paces: &mut Vec<Pace>, steady: f64) -> Pace {
    while paces.len() > 1 && paces.pop_if(|pace| steady >= pace.steady_end).is_some() {}
    paces[paces.len() - 1]
}

/// Out of line, which keeps the time of the next read in a register.
#[inline(never)]
fn after(time: f64, gaps: &mut Draws) -> f64 {
    time + gaps.next()
}
