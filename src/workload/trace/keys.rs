//! `keys`: one key a line. Each is a read.

use super::clock::TraceClock;
use super::reader::FormatReader;
use super::size_guess::SizeGuess;
use super::text::{TextLines, cell_key, trim};
use crate::error::Result;
use crate::workload::request::{Contents, Request};

pub struct KeyList(pub TextLines);

impl FormatReader for KeyList {
    fn contents(&self) -> Contents {
        Contents::default()
    }

    fn read(
        &mut self,
        _: &mut TraceClock,
        _: &mut SizeGuess,
        batch: &mut Vec<Request>,
        wanted: usize,
    ) -> Result<bool> {
        self.0.each(wanted, |line| {
            let text = trim(line.text());
            if !text.is_empty() {
                let key = cell_key(text).map_err(|error| line.blame(error, text))?;
                batch.push(Request { key, ..Request::default() });
            }
            Ok(())
        })
    }
}
