//! Random draws that are the same on every run.

mod alias;
mod spread;
mod streams;

pub use alias::Alias;
pub use spread::{Draws, Spread};
pub use streams::{Generator, Pcg, Seed, Stream, scale};
