//! The metrics of one run, or their means over its repeats.

use super::catalogue::{GROWS_WITHOUT_LIMIT, METRICS};

/// What is not finite has no value; [`super::Metric::why_empty`] may tell why.
#[derive(Clone, Default)]
pub struct Recording {
    /// In the order of [`super::MetricId::all`].
    pub totals: Vec<f64>,
    /// A column for each of the timeline's metrics.
    pub timeline: Vec<Vec<f64>>,
}

impl Recording {
    pub fn total(&self, name: &str) -> f64 {
        self.totals[position(name)]
    }

    /// If the store fell behind in most repeats, the waits that it leaves unbounded depend only on the
    /// length of the run. A timeout bounds those of reads, and not those of writes.
    pub fn judge_overload(&mut self, reads_time_out: bool) {
        let reads = ["read_latency_mean_s", "read_latency_p50_s", "read_latency_p99_s"];
        let mut unbounded: Vec<_> = reads.into_iter().filter(|_| !reads_time_out).collect();
        unbounded.extend(Some("write_latency_mean_s").filter(|name| self.total(name) > 0.0));
        let is_overloaded = self.total("overloaded") >= 0.5 && !unbounded.is_empty();
        self.totals[position("overloaded")] = f64::from(is_overloaded);
        for name in unbounded.into_iter().filter(|_| is_overloaded) {
            self.totals[position(name)] = GROWS_WITHOUT_LIMIT;
        }
    }
}

fn position(name: &str) -> usize {
    METRICS.iter().position(|metric| metric.name == name).expect("it is in the catalogue")
}
