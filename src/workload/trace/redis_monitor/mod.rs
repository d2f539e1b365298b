//! `redis-monitor`: the output of `redis-cli MONITOR`.
//!
//! The log shows commands but not their answers. A client that misses sets the key soon after, and
//! the simulated cache does that by itself, so such a refill must not also count as a write.

mod commands;
mod fate;
mod held;
mod keyspace;
mod line;
mod names;
mod secrets;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use super::clock::{TraceClock, numeric_stamp};
use super::notes::set_aside;
use super::reader::FormatReader;
use super::secrets::{Secrets, parameters};
use super::size_guess::SizeGuess;
use super::spread::MOST_HELD;
use super::text::{TextLine, TextLines};
use crate::error::{Error, Result};
use crate::time::Nanos;
use crate::wording::{counted, grouped};
use crate::workload::request::{Contents, Request};
use fate::Fate;
use keyspace::Keyspace;
use line::{LoggedCommand, Word, likely_key};
pub use secrets::{resembles, secrets};

/// Two for each argument of a command.
const MOST_QUOTES: usize = 2_000_000;
const MOST_COMMANDS_NAMED: usize = 8;

pub struct RedisMonitor {
    lines: TextLines,
    words: Vec<Word>,
    keys: Keyspace,
    /// How many lines met each [`Fate`].
    fates: [u64; Fate::Request as usize + 1],
    /// How often each of the first few other commands stood in the log.
    others: BTreeMap<Vec<u8>, u64>,
    /// Of the latest line.
    database: u64,
    more: bool,
}

pub fn recognizes(line: TextLine) -> bool {
    LoggedCommand::parse(line, &mut Vec::new()).is_some()
}

impl RedisMonitor {
    pub fn new(lines: TextLines, refill_window: Nanos) -> Self {
        Self {
            lines,
            words: Vec::new(),
            keys: Keyspace::new(refill_window),
            fates: Default::default(),
            others: BTreeMap::new(),
            database: 0,
            more: true,
        }
    }

    fn read_lines(&mut self, clock: &mut TraceClock, count: usize) -> Result<bool> {
        const PREFETCHED: usize = 32;
        let no_room =
            || Error::new("memory ran out for the log's keys").help("replay its first part");
        self.keys.reserve(count).ok_or_else(no_room)?;
        for _ in 0..count / PREFETCHED {
            let coming = self.lines.peek().take(PREFETCHED);
            coming
                .filter_map(|line| likely_key(line, self.database))
                .for_each(|key| self.keys.prefetch(key));
            if !self.apply_lines(clock, PREFETCHED)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn apply_lines(&mut self, clock: &mut TraceClock, count: usize) -> Result<bool> {
        self.lines.each(count, |line| {
            line.limit(b'"', MOST_QUOTES, "quotes")?;
            let Some(command) = LoggedCommand::parse(line, &mut self.words) else {
                return pass_over(line);
            };
            let blame = |error| line.blame(error, line.text());
            let stamp = numeric_stamp(command.nanos, None).map_err(blame)?;
            // The clock starts at the first request, so a line before it only tries the clock.
            if self.fates[Fate::Request as usize] == 0 {
                *clock = TraceClock::new();
            }
            self.keys.now = clock.arrival(stamp).map_err(blame)?;
            self.database = command.database;
            let fate = commands::apply(&command, &mut self.keys);
            self.fates[fate as usize] += 1;
            if fate == Fate::OtherCommand {
                count_other(&mut self.others, command.capitals(0, &mut [0; 16]));
            }
            if self.keys.held.len() > MOST_HELD {
                let most = grouped(MOST_HELD as u64);
                let cause = format!("more than {most} requests fall within one `refill_window`");
                return Err(blame(Error::new(cause).help("shorten `refill_window`")));
            }
            Ok(())
        })
    }

    fn commonest_others(&self) -> String {
        let mut others: Vec<_> = self.others.iter().collect();
        others.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
        let names = others.iter().map(|(name, _)| String::from_utf8_lossy(name));
        let names: Vec<_> =
            names.filter(|name| names::is_command(name)).take(MOST_COMMANDS_NAMED).collect();
        if names.is_empty() { String::new() } else { format!(", such as {}", names.join(", ")) }
    }
}

impl FormatReader for RedisMonitor {
    fn contents(&self) -> Contents {
        Contents { times: true, sizes: true, writes: true, ttls: true }
    }

    fn read(
        &mut self,
        clock: &mut TraceClock,
        sizes: &mut SizeGuess,
        batch: &mut Vec<Request>,
        wanted: usize,
    ) -> Result<bool> {
        /// Fixed, so that what a refill can still reach does not depend on `wanted`.
        const LINES_AT_ONCE: usize = 4096;
        let goal = batch.len() + wanted;
        loop {
            let cutoff = self.more.then(|| self.keys.now.saturating_sub(self.keys.refill_window));
            self.keys.held.release(cutoff, sizes, batch, goal - batch.len());
            if batch.len() == goal || !self.more {
                return Ok(self.more || self.keys.held.len() > 0);
            }
            self.more = self.read_lines(clock, LINES_AT_ONCE)?;
        }
    }

    fn secrets(&self, line: &str) -> Secrets {
        [secrets(line), parameters(line)].concat()
    }

    fn notes(&self) -> Vec<String> {
        let reasons = [
            (Fate::Refill, "refills after a miss"),
            (Fate::TtlOfStore, "TTLs that were given to the value stored just before"),
            (Fate::OtherCommand, &format!("other commands{}", self.commonest_others())),
            (Fate::NoEffect, "commands that changed nothing"),
            (Fate::Invalid, "commands with arguments that are invalid or unknown"),
            (
                Fate::TtlChange,
                "later changes of a TTL; if reads renew it, set cache.ttl_from = \"last-read\"",
            ),
            (Fate::Flush, "FLUSHALL, FLUSHDB or SWAPDB, after which the replay hits too often"),
        ];
        let notes = reasons.iter().map(|&(fate, why)| set_aside(self.fates[fate as usize], why));
        let endless = (self.keys.endless_by_mistake > 0).then(|| {
            let keys = counted(self.keys.endless_by_mistake, "key");
            format!(
                "The TTL of {keys} from before the log showed too late to be applied, so the \
                 replay hits too often unless cache.ttl is set."
            )
        });
        notes.chain([endless]).flatten().collect()
    }
}

fn count_other(others: &mut BTreeMap<Vec<u8>, u64>, name: &[u8]) {
    /// More than Redis has commands.
    const MOST_KEPT: usize = 1000;
    if let Some(count) = others.get_mut(name) {
        *count += 1;
    } else if others.len() < MOST_KEPT {
        others.insert(name.to_vec(), 1);
    }
}

/// Accepts an empty line, or the server's answer to `MONITOR` itself.
#[cold]
fn pass_over(line: TextLine) -> Result<()> {
    if matches!(line.text().trim_ascii(), b"" | b"OK" | b"+OK") {
        return Ok(());
    }
    let error = Error::new("this line is not a whole line of MONITOR output").help(
        "expected TIME [DATABASE CLIENT] \"COMMAND\" \"ARGUMENT\"...; \
         delete the line if the capture was cut off here",
    );
    Err(line.blame(error, line.text()))
}
