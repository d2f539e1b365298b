//! Counting what happens in a run, and the metrics that follow from the counts.

mod catalogue;
mod histogram;
mod recorder;
mod recovery;
mod tally;

pub use catalogue::{METRICS, MetricGroup, MetricId};
pub use recorder::{Period, Recorder, RecorderConfig, Recording, TimelineConfig};
pub use tally::Counts;
