//! A table: its columns, and which of them the user sees.

use serde::{Serialize, Serializer};

use super::column::Column;

/// A table of results, stored by column. It serializes as the list of its [columns](Self::columns).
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

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.columns())
    }
}
