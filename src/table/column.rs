//! One column of a table, and what kind of thing it holds.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::cell::Cell;
use super::steps::StepColumn;
use super::unit::Unit;

/// One named column of a [`Table`](crate::Table).
#[derive(Clone, Debug, Serialize)]
pub struct Column {
    pub(crate) name: String,
    #[serde(skip)]
    pub(crate) role: Role,
    pub(crate) unit: Unit,
    pub(crate) meaning: String,
    #[serde(rename = "cells")]
    pub(crate) values: ColumnData,
    /// Why cells are empty, by row, where people should be told.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) reasons: BTreeMap<usize, &'static str>,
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
    Step(StepColumn),
    /// `headline` marks the few that most readers look at first.
    Metric {
        headline: bool,
    },
    /// Half the width of the 95% interval of the column with this index among all.
    Interval {
        of: usize,
    },
    Derived,
}

#[derive(Clone, Debug)]
pub enum ColumnData {
    /// Half the size of cells, which matters in a long timeline. NaN is an empty cell.
    Numbers(Vec<f64>),
    Mixed(Vec<Cell>),
}

impl Column {
    /// The column's header.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What its numbers measure. A setting's column may also hold words, such as `unlimited`.
    pub fn unit(&self) -> Unit {
        self.unit
    }

    /// What the reference says of it. For a derived column, that is its formula.
    pub fn meaning(&self) -> &str {
        &self.meaning
    }

    /// The cell in `row`, counted from 0. Panics past the table's last row.
    pub fn cell(&self, row: usize) -> Cell {
        match &self.values {
            ColumnData::Numbers(numbers) => Cell::from(numbers[row]),
            ColumnData::Mixed(cells) => cells[row].clone(),
        }
    }

    /// What people are shown in the place of an empty cell: `unserved`, `grows without limit` or
    /// `never`.
    pub fn why_empty(&self, row: usize) -> Option<&'static str> {
        self.reasons.get(&row).copied()
    }

    /// The cells, from the first row to the last.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> {
        (0..self.len()).map(|row| self.cell(row))
    }

    pub(super) fn len(&self) -> usize {
        match &self.values {
            ColumnData::Numbers(numbers) => numbers.len(),
            ColumnData::Mixed(cells) => cells.len(),
        }
    }
}

impl Serialize for ColumnData {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Numbers(numbers) => {
                serializer.collect_seq(numbers.iter().copied().map(Cell::from))
            }
            Self::Mixed(cells) => cells.serialize(serializer),
        }
    }
}
