//! One run, ready for the engine.

use crate::design::Design;
use crate::engine::Script;
use crate::metrics::MetricName;
use crate::time::Nanos;
use crate::warm::Warming;
use crate::workload::Workload;

/// What the tables want of every run, beyond its totals.
#[derive(Default)]
pub struct Wanted {
    pub miss_causes: bool,
    pub timeline_metrics: Vec<MetricName>,
    /// Each timeline's share of the limit on rows.
    pub windows_per_run: u64,
}

#[derive(Clone, Debug)]
pub struct Run {
    pub design: Design,
    pub requests: Requests,
    pub starts_warm: bool,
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
    pub fn warming(&self) -> Option<Warming<'_>> {
        match &self.requests {
            Requests::Workload(workload) if self.starts_warm => {
                Warming::new(&self.design, workload)
            }
            _ => None,
        }
    }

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
