//! Results as data: the one model that every output format reads.

mod cell;
mod outcome;

pub use cell::{Cell, write_number};
pub use outcome::{ChartRequest, Outcome, Shading, Verdict};

/// A table of results, stored by column.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// Everything computed, all of one length. Charts may use columns that are not shown.
    pub(crate) all: Vec<Column>,
    /// The columns that the user sees, as indexes into `all`.
    pub(crate) shown: Vec<usize>,
    /// Whether `table.columns` picked them.
    pub(crate) picked: bool,
}

impl Table {
    /// A table that shows all of `columns`.
    pub(crate) fn new(columns: Vec<Column>) -> Self {
        Self { shown: (0..columns.len()).collect(), all: columns, picked: false }
    }

    /// The columns, in the order of the CSV file.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &Column> + Clone {
        self.shown.iter().map(|&index| &self.all[index])
    }

    /// The column with this name, whether or not `table.columns` shows it.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.all.iter().find(|column| column.name == name)
    }

    /// How many rows there are, without the header.
    pub fn row_count(&self) -> usize {
        self.all.first().map_or(0, Column::len)
    }
}

/// One named column of a [`Table`].
#[derive(Clone, Debug)]
pub struct Column {
    pub(crate) name: String,
    pub(crate) role: Role,
    pub(crate) unit: Unit,
    /// A phrase for readers of the report; for a derived column, its formula.
    pub(crate) meaning: String,
    pub(crate) values: Values,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Case,
    /// A setting or var that `[sweep]` varies.
    Swept,
    /// The setting that `[search]` found.
    Searched,
    /// Any other setting or var, such as one given by `--set`.
    Setting,
    /// `time_s` of a timeline's window.
    Window,
    /// A column of a walk-through.
    Step,
    /// `headline` marks the few that most readers look at first.
    Metric {
        headline: bool,
    },
    /// `NAME_ci95`: the half-width of the 95% interval of the column `NAME`.
    Interval,
    Derived,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Text, or a number of no known kind.
    Plain,
    Count,
    /// From 0 to 1.
    Share,
    PerSecond,
    Seconds,
    Bytes,
}

#[derive(Clone, Debug)]
pub enum Values {
    /// Half the size of cells, which matters in a long timeline. NaN is an empty cell.
    Numbers(Vec<f64>),
    Cells(Vec<Cell>),
}

impl Column {
    /// The column's header.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The cell in `row`, counted from 0. Panics past the table's last row.
    pub fn cell(&self, row: usize) -> Cell {
        match &self.values {
            Values::Numbers(numbers) => Cell::from(numbers[row]),
            Values::Cells(cells) => cells[row].clone(),
        }
    }

    /// The cells, from the first row to the last.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> {
        (0..self.len()).map(|row| self.cell(row))
    }

    fn len(&self) -> usize {
        match &self.values {
            Values::Numbers(numbers) => numbers.len(),
            Values::Cells(cells) => cells.len(),
        }
    }
}

/// Rounds to this many significant digits.
pub fn round_to_digits(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}
