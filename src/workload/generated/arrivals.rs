//! When generated requests arrive, and which of them are writes.

use rand::RngExt;
use rand_distr::Exp1;

use super::GeneratedConfig;
use crate::random::{Pcg, Seed, Stream};
use crate::time::{LONGEST, Nanos, SECOND};
use crate::workload::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrivals {
    Poisson,
    Even,
}

/// A stretch of time in which both rates are multiplied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spike {
    pub start: Nanos,
    pub end: Nanos,
    pub factor: f64,
}

pub struct Clock {
    pattern: Pattern,
    pace: Pace,
    /// The paces to come, the next one last.
    later_paces: Vec<Pace>,
}

/// Times here are steady nanoseconds: what they would be with no spike.
enum Pattern {
    Poisson { reads: Poisson, writes: Poisson },
    Even { read_rate: f64, write_ratio: f64, reads: f64, owed_writes: f64, time: f64 },
}

struct Poisson {
    rng: Pcg,
    mean_gap: f64,
    next: f64,
}

impl Poisson {
    fn new(rate: f64, rng: Pcg) -> Self {
        let mut process = Self { rng, mean_gap: SECOND as f64 / rate, next: 0.0 };
        process.take();
        process
    }

    #[inline(always)]
    fn take(&mut self) -> f64 {
        let following = self.next + self.mean_gap * self.rng.sample::<f64, _>(Exp1);
        std::mem::replace(&mut self.next, following)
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
    /// The read rate, if reads keep to it exactly.
    pub fn even_rate(&self) -> Option<f64> {
        (self.arrivals == Arrivals::Even && self.spikes.is_empty()).then_some(self.read_rate)
    }

    /// The seconds of steady traffic that the first `duration` of the run amounts to.
    pub fn steady_seconds(&self, duration: Nanos) -> f64 {
        let time = duration as f64;
        let pace = paces(&self.spikes).into_iter().find(|pace| pace.start <= time);
        pace.map_or(time, |pace| pace.steady_start + (time - pace.start) / pace.stretch)
            / SECOND as f64
    }
}

impl Clock {
    pub fn new(config: &GeneratedConfig, seed: Seed) -> Self {
        let &GeneratedConfig { read_rate, write_rate, write_ratio, .. } = config;
        let pattern = match config.arrivals {
            Arrivals::Poisson => Pattern::Poisson {
                reads: Poisson::new(read_rate, seed.pcg(Stream::ReadArrivals)),
                writes: Poisson::new(write_rate, seed.pcg(Stream::WriteArrivals)),
            },
            Arrivals::Even => {
                Pattern::Even { read_rate, write_ratio, reads: 0.0, owed_writes: 0.0, time: 0.0 }
            }
        };
        let mut later_paces = paces(&config.spikes);
        let pace = later_paces.pop().expect("a pace starts at time 0");
        Self { pattern, pace, later_paces }
    }

    #[inline(always)]
    pub fn next(&mut self) -> (Nanos, Op) {
        let (steady, op) = match &mut self.pattern {
            Pattern::Poisson { reads, writes } if writes.next < reads.next => {
                (writes.take(), Op::Write)
            }
            Pattern::Poisson { reads, .. } => (reads.take(), Op::Read),
            Pattern::Even { owed_writes, time, .. } if *owed_writes >= 1.0 => {
                *owed_writes -= 1.0;
                (*time, Op::Write)
            }
            Pattern::Even { read_rate, write_ratio, reads, owed_writes, time } => {
                *time = *reads * SECOND as f64 / *read_rate;
                *reads += 1.0;
                *owed_writes += *write_ratio;
                (*time, Op::Read)
            }
        };
        while steady >= self.pace.steady_end
            && let Some(pace) = self.later_paces.pop()
        {
            self.pace = pace;
        }
        let time = self.pace.start + (steady - self.pace.steady_start) * self.pace.stretch;
        (((time + 0.5) as i64 as Nanos).min(2 * LONGEST), op)
    }
}
