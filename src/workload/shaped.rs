//! Cuts any source to the run's length, and gives its values their sizes.

use super::length::Length;
use super::request::{Request, RequestSource};
use super::sizes::Sizes;
use crate::error::Result;
use crate::time::Nanos;

/// Requests are taken in pieces that stay in the processor's cache.
const FIRST_PIECE: usize = 64;
const LARGEST_PIECE: usize = 2048;

pub struct Shaped {
    source: Box<dyn RequestSource>,
    length: Option<Length>,
    left: Option<Length>,
    sizes: Sizes,
    piece: usize,
    latest_time: Nanos,
    /// Where the length, rather than the source, ended the stream.
    cut_at: Option<Nanos>,
    has_clock: bool,
}

impl Shaped {
    pub fn new(
        source: Box<dyn RequestSource>,
        has_clock: bool,
        length: Option<Length>,
        sizes: Sizes,
    ) -> Self {
        Self {
            source,
            length,
            left: length,
            sizes,
            piece: FIRST_PIECE,
            latest_time: 0,
            cut_at: None,
            has_clock,
        }
    }
}

impl RequestSource for Shaped {
    fn fill(&mut self, batch: &mut Vec<Request>, wanted: usize) -> Result<bool> {
        let goal = batch.len() + wanted;
        let mut more = true;
        while more && batch.len() < goal {
            let start = batch.len();
            // A tiny run should make few requests that it does not need.
            let needed = match self.left {
                Some(Length::Reads(left)) => left.min(LARGEST_PIECE as u64) as usize + FIRST_PIECE,
                _ => self.piece,
            };
            more = self.source.fill(batch, needed.min(LARGEST_PIECE).min(goal - start))?;
            self.piece = (2 * self.piece).min(LARGEST_PIECE);
            self.latest_time = batch.last().map_or(self.latest_time, |last| last.time);
            if let Some(end) = self.left.as_mut().and_then(|left| left.end_within(&batch[start..]))
            {
                self.cut_at = Some(match self.length {
                    Some(Length::Duration(duration)) => duration,
                    _ => batch[start + end].time,
                });
                batch.truncate(start + end);
                more = false;
            }
            self.sizes.give(&mut batch[start..]);
        }
        Ok(more)
    }

    fn end_time(&self) -> Option<Nanos> {
        match self.cut_at {
            Some(time) => (self.has_clock || self.latest_time > 0).then_some(time),
            None => self.source.end_time(),
        }
    }

    fn progress(&self) -> f64 {
        let own = match (self.length, self.left) {
            (Some(Length::Reads(all)), Some(Length::Reads(left))) => 1.0 - left as f64 / all as f64,
            (Some(Length::Duration(all)), _) => self.latest_time as f64 / all as f64,
            _ => 0.0,
        };
        own.max(self.source.progress()).min(1.0)
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = self.source.notes();
        if self.length.is_some() && self.cut_at.is_none() && self.left != Some(Length::Reads(0)) {
            notes.push("The trace ended before the run's `reads` or `duration` did.".to_owned());
        }
        notes
    }
}
