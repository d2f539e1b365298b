//! Random draws that are the same on every run.

mod spread;
mod streams;

pub use spread::{Draws, Spread};
pub use streams::{Generator, Pcg, Seed, Stream, scale};
