//! What each format provides.

use super::clock::TraceClock;
use super::size_guess::SizeGuess;
use crate::error::Result;
use crate::workload::request::{Contents, Request};

pub trait FormatReader: Send {
    fn contents(&self) -> Contents;

    /// Appends about `wanted` requests. Returns whether more may follow.
    fn read(
        &mut self,
        clock: &mut TraceClock,
        sizes: &mut SizeGuess,
        batch: &mut Vec<Request>,
        wanted: usize,
    ) -> Result<bool>;

    /// What was set aside or assumed so far, a sentence each.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}
