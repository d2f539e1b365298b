//! Turns one row's values into a typed run, and refuses settings that do not fit together.

mod design;
mod generated;
mod incidents;
mod steps;
mod trace;
mod workload;

use std::path::PathBuf;
use std::sync::Mutex;

pub use steps::{Steps, WrittenStep};

use super::settings::Key;
use super::values::{Values, View};
use crate::design::Design;
use crate::engine::Script;
use crate::error::Result;
use crate::random::{Generator, Seed, Spread};
use crate::time::Nanos;
use crate::workload::trace::TraceConfig;
use crate::workload::{Contents, Workload};

#[derive(Clone, Debug)]
pub struct Run {
    pub design: Design,
    pub requests: Requests,
    pub repeats: u64,
    /// About how many requests it makes, unless only the trace can tell.
    pub expected_requests: Option<f64>,
    /// About how long it lasts, likewise.
    pub expected_end: Option<Nanos>,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every run has the large one")]
pub enum Requests {
    Workload(Workload),
    Script(Script),
}

impl Run {
    /// The same run on other random streams.
    pub fn repeated(&self, repeat: u64) -> Self {
        let mut run = self.clone();
        run.design.seed.repeat = repeat;
        run.design.fault_seed.repeat = repeat;
        if let Requests::Workload(workload) = &mut run.requests {
            workload.seed.repeat = repeat;
        }
        run
    }
}

pub struct Builder {
    /// What paths in the file are relative to.
    folder: PathBuf,
    pub steps: Option<Steps>,
    /// Each trace is looked at once, however many rows replay it.
    traces: Mutex<Vec<(TraceConfig, Contents)>>,
}

impl Builder {
    pub fn new(folder: PathBuf, steps: Option<Steps>) -> Self {
        Self { folder, steps, traces: Mutex::default() }
    }

    pub fn build(&self, values: &Values) -> Result<Run> {
        match &self.steps {
            Some(steps) => steps.build(values),
            None => self.measurement(values),
        }
    }
}

fn seed(top: View, key: Key) -> Result<Seed> {
    let key = if top.get(key).is_some() { key } else { Key::Seed };
    let seed = Seed {
        value: top.count(key).unwrap_or_default(),
        repeat: 0,
        lesson: top.is(Key::Rng, "lesson-lcg"),
    };
    if seed.lesson && seed.value > Generator::LARGEST_LESSON_SEED {
        return Err(top.error(
            key,
            format!("`lesson-lcg` takes seeds up to {}", Generator::LARGEST_LESSON_SEED),
        ));
    }
    Ok(seed)
}

/// A log-normal spread, if either of its two settings is given. `scale` converts their unit.
fn log_normal(view: View, [median_key, p99_key]: [Key; 2], scale: f64) -> Result<Option<Spread>> {
    match (view.number(median_key), view.number(p99_key)) {
        (None, None) => Ok(None),
        (Some(median), Some(p99)) if p99 >= median => {
            Ok(Some(Spread::log_normal(median * scale, p99 * scale)))
        }
        (Some(_), Some(_)) => Err(view.error(p99_key, "`p99` cannot be less than `median`")),
        (Some(_), None) => Err(view.error(median_key, "`median` needs `p99` beside it")),
        (None, Some(_)) => Err(view.error(p99_key, "`p99` needs `median` beside it")),
    }
}
