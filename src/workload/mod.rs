//! Where requests come from: generators and trace files.

mod config;
mod future;
mod generated;
mod identity;
mod length;
mod request;
mod shaped;
mod sizes;
#[cfg(test)]
mod tests;
pub mod trace;

pub use config::{Origin, Workload};
pub use future::Future;
pub use generated::{Arrivals, GeneratedConfig, KeyBand, Popularity, Spike};
pub use length::Length;
pub use request::{Class, Contents, Op, Request, RequestSource};
pub use sizes::Sizes;
