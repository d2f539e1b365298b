//! `csv`: a table with a row for each request, as programs write it and as people save it.

mod columns;
mod layout;
mod long_row;
mod ops;
mod rows;
mod split;
#[cfg(test)]
mod tests;
mod values;

use super::clock::TraceClock;
use super::config::{Columns, TraceConfig, Verbs};
use super::notes::set_aside;
use super::reader::FormatReader;
use super::text::{TextLines, quoted};
use crate::error::{Error, Result};
use crate::wording::counted;
use crate::workload::request::{Contents, Request};
use layout::{Layout, MOST_SEPARATORS, SEPARATORS};
use long_row::LongRow;
use rows::RowReader;
use split::Splitter;

pub struct Csv {
    lines: TextLines,
    splitter: Splitter,
    rows: RowReader,
    long_row: LongRow,
    layout_notes: Vec<String>,
}

pub fn is_header(line: &[u8]) -> bool {
    const LONGEST: usize = 1000;
    line.len() <= LONGEST
        && SEPARATORS.iter().any(|separator| {
            let cells: Vec<_> = line.split(|byte| byte == separator).map(<[u8]>::to_vec).collect();
            columns::likeness(&Columns::default(), &cells).1 >= 2
        })
}

impl Csv {
    pub fn new(mut lines: TextLines, config: &TraceConfig) -> Result<Self> {
        let layout = Layout::find(config, &lines)?;
        for (setting, is_given, column, name) in [
            ("ops", config.ops != Verbs::default(), layout.positions.op, "op"),
            ("time_unit", config.time_unit.is_some(), layout.positions.time, "time"),
        ] {
            if is_given && column.is_none() {
                return Err(Error::new(format!(
                    "`{setting}` is set, but no column is read as the {name}"
                ))
                .help(format!("list it in `columns`, or remove `{setting}`")));
            }
        }
        lines.each(layout.lines_above, |_| Ok(()))?;
        Ok(Self {
            lines,
            splitter: Splitter::new(layout.separator),
            rows: RowReader::new(config, &layout)?,
            long_row: LongRow::default(),
            layout_notes: layout_notes(&layout),
        })
    }
}

fn layout_notes(layout: &Layout) -> Vec<String> {
    const MOST_LISTED: usize = 12;
    let mut notes = Vec::from_iter(set_aside(layout.titles, "text above the table"));
    if layout.is_header_assumed {
        let line = layout.lines_above;
        notes.push(format!("Took line {line} for the header; set header = false if it is not."));
    }
    let unread = layout.header.iter().enumerate().filter(|(index, name)| {
        !name.is_empty() && layout.positions.all().all(|read| read != *index)
    });
    let mut unread: Vec<_> = unread.map(|(_, name)| quoted(name)).collect();
    if unread.len() > MOST_LISTED {
        unread.splice(MOST_LISTED.., ["and more".to_owned()]);
    }
    // An op or a time under an unusual name would otherwise go unnoticed.
    if !unread.is_empty() {
        let key = quoted(&layout.header[layout.positions.key]);
        let ops =
            if layout.positions.op.is_none() { ", and every row is taken as a read" } else { "" };
        notes.push(format!("Columns not read: {}. The key is {key}{ops}.", unread.join(", ")));
    }
    notes
}

impl FormatReader for Csv {
    fn contents(&self) -> Contents {
        self.rows.contents()
    }

    fn read(
        &mut self,
        clock: &mut TraceClock,
        batch: &mut Vec<Request>,
        wanted: usize,
    ) -> Result<bool> {
        let Self { lines, splitter, rows, long_row, .. } = self;
        let more = lines.each(wanted, |line| {
            let whole = if long_row.is_open() {
                long_row.extend(line, splitter, rows.key_index())?
            } else {
                line.limit(splitter.separator, MOST_SEPARATORS, "separators")?;
                match splitter.split(line) {
                    Ok(row) => Some((line, row)),
                    Err(fault) => return long_row.begin(line, fault),
                }
            };
            let Some((line, row)) = whole else { return Ok(()) };
            rows.take(line, row, clock, batch)
        })?;
        if !more {
            long_row.finish(lines.path())?;
        }
        Ok(more)
    }

    fn notes(&self) -> Vec<String> {
        let count = self.long_row.count;
        let long_rows = (count > 0)
            .then(|| format!("Read {} with line breaks inside quotes.", counted(count, "row")));
        self.layout_notes.iter().cloned().chain(self.rows.notes()).chain(long_rows).collect()
    }
}
