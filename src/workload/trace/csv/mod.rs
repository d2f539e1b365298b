//! `csv`: a table with a row for each request, as programs write it and as people save it.

mod columns;
mod dialect;
mod long_row;
mod notation;
mod ops;
mod rows;
mod secrets;
mod split;
#[cfg(test)]
mod tests;

pub use dialect::is_header;
pub use secrets::in_first_lines as secrets_in_first_lines;

use super::clock::TraceClock;
use super::config::TraceConfig;
use super::reader::FormatReader;
use super::secrets::Secrets;
use super::size_guess::SizeGuess;
use super::text::TextLines;
use crate::error::Result;
use crate::wording::counted;
use crate::workload::request::{Contents, Request};
use dialect::{MOST_SEPARATORS, TraceDialect};
use long_row::LongRow;
use rows::RowReader;
use split::Splitter;

pub struct Csv {
    lines: TextLines,
    splitter: Splitter,
    rows: RowReader,
    long_row: LongRow,
    dialect_notes: Vec<String>,
}

impl Csv {
    pub fn new(mut lines: TextLines, config: &TraceConfig) -> Result<Self> {
        let dialect = TraceDialect::find(config, &lines)?;
        lines.each(dialect.lines_above, |_| Ok(()))?;
        Ok(Self {
            lines,
            splitter: Splitter::new(dialect.separator),
            rows: RowReader::new(dialect.positions, dialect.width, dialect.notation, &config.ops)?,
            long_row: LongRow::default(),
            dialect_notes: dialect.notes,
        })
    }
}

impl FormatReader for Csv {
    fn contents(&self) -> Contents {
        self.rows.contents()
    }

    fn read(
        &mut self,
        clock: &mut TraceClock,
        sizes: &mut SizeGuess,
        batch: &mut Vec<Request>,
        wanted: usize,
    ) -> Result<bool> {
        let Self { lines, splitter, rows, long_row, .. } = self;
        let more = lines.each(wanted, |line| {
            if long_row.is_open() {
                let whole = long_row.extend(line, splitter, rows.positions.key)?;
                return whole
                    .map_or(Ok(()), |(first, row)| rows.take(&first, row, clock, sizes, batch));
            }
            line.limit(splitter.separator, MOST_SEPARATORS, "separators")?;
            match splitter.split(&line) {
                Ok(row) => rows.take(&line, row, clock, sizes, batch),
                Err(fault) => long_row.begin(line, fault),
            }
        })?;
        if !more && long_row.is_open() && !lines.leaves_out_end() {
            long_row.finish(lines.path())?;
        }
        Ok(more)
    }

    fn secrets(&self, line: &str) -> Secrets {
        secrets::in_row(line, self.splitter.separator, self.rows.positions, self.rows.width)
    }

    fn notes(&self) -> Vec<String> {
        let count = self.long_row.count;
        let long_rows = (count > 0)
            .then(|| format!("Read {} with line breaks inside quotes.", counted(count, "row")));
        self.dialect_notes.iter().cloned().chain(self.rows.notes()).chain(long_rows).collect()
    }
}
