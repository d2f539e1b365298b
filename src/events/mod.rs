//! What the engine tells of a run. It counts nothing itself: listeners make results of its events.

mod event;
mod journal;

pub use event::{Answerer, Cause, Event, Listener, Period, Purpose};
pub use journal::{Compute, Found, Journal, StepRecord};
