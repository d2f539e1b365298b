//! Turns a row's cells into a request.

use super::columns::Positions;
use super::notation::Notation;
use super::ops::Ops;
use super::split::SplitRow;
use crate::error::{Error, Result};
use crate::wording::counted;
use crate::workload::request::{Contents, Op, Request};
use crate::workload::trace::clock::TraceClock;
use crate::workload::trace::config::Verbs;
use crate::workload::trace::notes::set_aside;
use crate::workload::trace::size_guess::SizeGuess;
use crate::workload::trace::text::{TextLine, cell_key};

pub struct RowReader {
    pub positions: Positions,
    pub width: usize,
    notation: Notation,
    ops: Ops,
    comments: u64,
    without_size: u64,
}

impl RowReader {
    pub fn new(
        positions: Positions,
        width: usize,
        notation: Notation,
        verbs: &Verbs,
    ) -> Result<Self> {
        Ok(Self { positions, width, notation, ops: Ops::new(verbs)?, comments: 0, without_size: 0 })
    }

    pub fn contents(&self) -> Contents {
        let Positions { time, op, size, ttl, .. } = self.positions;
        Contents {
            times: time.is_some(),
            sizes: size.is_some(),
            writes: op.is_some(),
            ttls: ttl.is_some(),
        }
    }

    #[inline(always)]
    pub fn take(
        &mut self,
        line: &TextLine,
        row: SplitRow,
        clock: &mut TraceClock,
        sizes: &mut SizeGuess,
        batch: &mut Vec<Request>,
    ) -> Result<()> {
        let cell = if row.width() == self.width { row.cell(self.positions.key) } else { &[] };
        if cell.is_empty() {
            return self.take_irregular(line, row);
        }
        let key = cell_key(cell).map_err(|error| line.blame(error, cell))?;
        let mut request = Request { key, ..Request::default() };
        if let Some(index) = self.positions.time {
            let cell = row.cell(index);
            let time = self.notation.stamp(cell).and_then(|stamp| clock.arrival(stamp));
            request.time = time.map_err(|error| line.blame(error, cell))?;
        }
        if let Some(index) = self.positions.op {
            let cell = row.cell(index);
            request.op = self.ops.op(cell).map_err(|error| line.blame(error, cell))?;
        }
        if let Some(index) = self.positions.size {
            let cell = row.cell(index);
            let stated = Notation::size(cell).map_err(|error| line.blame(error, cell))?;
            if stated.is_some() || request.op != Op::Delete {
                request.size = sizes.size(key, stated);
                self.without_size += u64::from(stated.is_none());
            }
        }
        if let Some(index) = self.positions.ttl {
            let cell = row.cell(index);
            request.ttl = self.notation.ttl(cell).map_err(|error| line.blame(error, cell))?;
        }
        batch.push(request);
        Ok(())
    }

    #[cold]
    fn take_irregular(&mut self, line: &TextLine, row: SplitRow) -> Result<()> {
        if row.is_empty() {
            Ok(())
        } else if row.width() == self.width {
            Err(line.blame(Error::new("the key is empty"), row.cell(self.positions.key)))
        } else if row.width() == 1 && row.cell(0).starts_with(b"#") {
            self.comments += 1;
            Ok(())
        } else {
            let (cells, width) = (counted(row.width() as u64, "cell"), self.width);
            let help = match row.width() > width {
                true => "put quotes around a cell that holds the separator",
                false => "complete the row, or delete it if the file was cut off here",
            };
            let error = Error::new(format!("this row has {cells}, but the table has {width}"));
            Err(line.blame(error.help(help), line.text()))
        }
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        let without_size = (self.without_size > 0).then(|| {
            format!("The size is left out of {}, and guessed.", counted(self.without_size, "row"))
        });
        set_aside(self.comments, "comments").into_iter().chain(without_size)
    }
}
