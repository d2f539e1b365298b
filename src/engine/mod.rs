//! The one engine: it plays requests against a design in virtual time.
//!
//! The `client` is the application. It calls on the parts of the `world`, and each part keeps its
//! own state. `event_loop` moves the clock, and hands each task that falls due to its owner.

mod agenda;
mod busy_keys;
mod client;
mod cluster;
mod context;
mod event_loop;
mod incidents;
mod layers;
mod past;
mod queue_trend;
mod script;
mod simulation;
mod store;
#[cfg(test)]
mod tests;
mod tickets;
mod usage;
mod world;
mod write_buffer;

pub use layers::Placement;
pub use past::Warm;
pub use script::{Action, MISSING, Script, Step};
pub use simulation::{Measured, Simulation, walk_through};
pub use usage::Usage;
