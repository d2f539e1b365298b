//! Counting what happens in a run, and the metrics that follow from the counts.

mod catalogue;
mod counts;
mod histogram;
mod lapses;
mod recorder;
mod recording;
mod recovery;

pub use catalogue::{METRICS, Metric, MetricGroup, MetricId, MetricName};
pub use recorder::{Recorder, RecorderConfig, TimelineConfig};
pub use recording::Recording;
pub use recovery::{BASELINE, Recovery};
