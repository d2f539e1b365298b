//! Counting what happens in a run, and the metrics that follow from the counts.

mod catalogue;
mod counts;
mod histogram;
mod recorder;
mod recovery;

pub use catalogue::{METRICS, MetricGroup, MetricId, MetricName};
pub use recorder::{Recorder, RecorderConfig, Recording, TimelineConfig};
