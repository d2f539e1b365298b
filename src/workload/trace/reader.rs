//! What each format provides.

use super::clock::TraceClock;
use super::secrets::{Secrets, in_any_line};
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

    /// What to hide when an error shows `line`.
    fn secrets(&self, line: &str) -> Secrets {
        in_any_line(line)
    }

    /// What was set aside or assumed so far, a sentence each. They reach files, so they never quote
    /// a key or a value.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}
