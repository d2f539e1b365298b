//! Counting what happens in a run, and the metrics that follow from the counts.

mod catalogue;
mod counts;
mod histogram;
mod recorder;
mod recovery;

#[cfg(test)]
pub use catalogue::MetricId;
pub use catalogue::{METRICS, MetricGroup, MetricName};
pub use recorder::{Recorder, RecorderConfig, Recording, TimelineConfig};
