//! The columns of a walk-through.

use serde::{Deserialize, Serialize};

use super::unit::Unit;
use crate::events::Found;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepKind {
    Read,
    Write,
    Invalidate,
    Advance,
}

/// How a read ended. The numbers are HTTP's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadStatus {
    Served = 200,
    NotFound = 404,
    Unserved = 503,
}

/// What came of one step, for the reports that draw it.
#[derive(Clone, Copy, Debug)]
pub struct StepSummary {
    pub kind: StepKind,
    /// Of a read.
    pub status: Option<ReadStatus>,
    pub found: Option<Found>,
    pub is_stale: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepColumn {
    Step,
    Label,
    Time,
    Action,
    Key,
    Status,
    Value,
    Outcome,
    Layer,
    Compute,
    Computations,
    Stale,
    Current,
    Answered,
}

impl StepColumn {
    /// Each with its name, unit and meaning, in the order of the table.
    #[rustfmt::skip]
    pub const ALL: [(Self, &str, Unit, &str); 14] = [
        (Self::Step, "step", Unit::Count, "the step's number, from 1"),
        (Self::Label, "label", Unit::Plain, "the step's label"),
        (Self::Time, "time_s", Unit::Seconds, "the clock at the step"),
        (Self::Action, "action", Unit::Plain, "read, write, invalidate or advance"),
        (Self::Key, "key", Unit::Plain, "the key that the step is about"),
        (Self::Status, "status", Unit::Plain, "of a read: 200, 404 (not in the store) or 503 (unserved)"),
        (Self::Value, "value", Unit::Plain, "what the read returned, or the write wrote"),
        (Self::Outcome, "outcome", Unit::Plain, "what the read found: hit, miss, expired or fault"),
        (Self::Layer, "layer", Unit::Plain, "who answered the read: a layer, the cache or the store"),
        (Self::Compute, "compute", Unit::Plain,
            "the load: ran, deferred (started in the background), skipped (on the path, not called) or unbound (never on the path)"),
        (Self::Computations, "computations", Unit::Count, "loads started so far, this step's included"),
        (Self::Stale, "stale", Unit::Plain, "whether a newer write had been acknowledged before the read arrived"),
        (Self::Current, "current", Unit::Plain, "ran if the answer was current, else unbound"),
        (Self::Answered, "answered_s", Unit::Seconds, "when the read was answered"),
    ];
}
