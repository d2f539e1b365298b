//! The units of results.

use serde::Serialize;

/// What the numbers of a [`Column`](crate::Column) measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Unit {
    /// Text, or a number of no known kind.
    Plain,
    /// How many. With `repeats` it is a mean, and need not be whole.
    Count,
    /// From 0 to 1.
    Share,
    /// How many in a second.
    PerSecond,
    /// A duration, or a time from the start of the run.
    Seconds,
    /// A size.
    Bytes,
}
