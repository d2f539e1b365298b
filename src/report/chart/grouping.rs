//! Sorts a table's rows into panels and series, and picks the x axis.

use std::collections::{BTreeMap, HashMap};

use crate::report::readable::setting;
use crate::report::view::is_axis;
use crate::table::{Cell, Column, Role, Table};
use crate::wording::counted;

/// As many as there are colours, and eviction policies.
pub const MOST_SERIES: usize = 12;
const MOST_BARS: usize = 16;
const MOST_PANELS: usize = 6;

pub struct Grouping<'a> {
    /// `None` for bars, where each group is one bar.
    pub x: Option<&'a Column>,
    pub panels: Vec<Panel>,
    /// Says what was left out, if there are too many series or panels to draw.
    pub omission: Option<String>,
}

pub struct Panel {
    pub label: String,
    pub groups: Vec<RowGroup>,
}

pub struct RowGroup {
    pub label: String,
    pub rows: Vec<usize>,
}

/// A column whose values divide the rows.
pub struct Factor<'a> {
    column: &'a Column,
    /// Its values, in order of appearance.
    levels: Vec<Cell>,
    /// For each row, an index into `levels`.
    level_of: Vec<u32>,
}

impl<'a> Factor<'a> {
    fn new(column: &'a Column) -> Self {
        let mut levels: Vec<Cell> = Vec::new();
        let mut known = HashMap::new();
        let mut level = 0;
        let find = |cell: Cell| {
            if levels.get(level) != Some(&cell) {
                level = *known.entry(cell.to_string()).or_insert_with(|| {
                    levels.push(cell);
                    levels.len() - 1
                });
            }
            level as u32
        };
        let level_of = column.cells().map(find).collect();
        Self { column, levels, level_of }
    }

    /// The case and the swept settings, where they vary.
    pub fn all(table: &'a Table) -> Vec<Self> {
        let axes = table.all.iter().filter(|column| is_axis(column));
        axes.map(Self::new).filter(|factor| factor.levels.len() > 1).collect()
    }

    fn numbers(&self) -> usize {
        self.levels.iter().filter_map(Cell::number).count()
    }

    /// A name such as `lru` speaks for itself; `60s`, `true` and `none` need their setting.
    fn label(&self, row: usize) -> String {
        let value = setting(&self.column.cell(row), self.column.unit);
        if self.levels.iter().all(|level| matches!(level, Cell::Text(_))) {
            value
        } else {
            format!("{} = {value}", self.column.name)
        }
    }
}

impl<'a> Grouping<'a> {
    /// `x` and `series` are chosen where they are not given.
    pub fn new(table: &'a Table, x: Option<&'a Column>, series: Option<&'a Column>) -> Self {
        let mut factors = Factor::all(table);
        let is = |factor: &Factor, column: Option<&Column>| {
            column.is_some_and(|column| column.name == factor.column.name)
        };
        factors.retain(|factor| !is(factor, x) && !is(factor, series));
        let mut inner: Vec<Factor> = series.into_iter().map(Factor::new).collect();

        let time = table.all.iter().find(|column| column.role == Role::Window);
        let x = match x.or(time) {
            Some(x) if x.cells().all(|cell| cell.number().is_none()) => {
                inner.insert(0, Factor::new(x));
                None
            }
            Some(x) => {
                // One result against another: each line follows a swept setting.
                if matches!(x.role, Role::Metric { .. } | Role::Derived) && time.is_none() {
                    take_longest_sweep(&mut factors, 2);
                }
                Some(x)
            }
            None => {
                take_longest_sweep(&mut factors, if table.row_count() > MOST_BARS { 2 } else { 3 })
            }
        };

        let most = if x.is_some() { MOST_SERIES } else { MOST_BARS };
        if inner.is_empty() {
            let combinations: usize = factors.iter().map(|factor| factor.levels.len()).product();
            let longest = (0..factors.len()).max_by_key(|&index| factors[index].levels.len());
            match longest {
                Some(index) if combinations > most * 3 / 4 => inner.push(factors.remove(index)),
                _ => inner.append(&mut factors),
            }
        }
        Self::divide(table, x, &factors, &inner, most)
    }

    fn divide(
        table: &Table,
        x: Option<&'a Column>,
        outer: &[Factor],
        inner: &[Factor],
        most: usize,
    ) -> Self {
        let mut panels = split(0..table.row_count(), outer);
        let mut omissions = Vec::from_iter(spread(&mut panels, MOST_PANELS, "panel"));
        let panel = |RowGroup { label, rows }| {
            let mut groups = split(rows.into_iter(), inner);
            omissions.extend(spread(&mut groups, most, if x.is_some() { "line" } else { "bar" }));
            Panel { label, groups }
        };
        let panels = panels.into_iter().map(panel).collect();
        omissions.dedup();
        let omission = (!omissions.is_empty()).then(|| format!("Showing {}", omissions.join(", ")));
        Self { x, panels, omission }
    }
}

/// Removes and returns the numeric factor with the most values, if it has at least `fewest`.
fn take_longest_sweep<'a>(factors: &mut Vec<Factor<'a>>, fewest: usize) -> Option<&'a Column> {
    let suits =
        |&index: &usize| factors[index].numbers() >= 2 && factors[index].levels.len() >= fewest;
    let suitable = (0..factors.len()).rev().filter(suits);
    let longest = suitable.max_by_key(|&index| factors[index].levels.len())?;
    Some(factors.remove(longest).column)
}

/// A group for each combination of the factors' values, in the table's order.
pub fn split(rows: impl Iterator<Item = usize>, factors: &[Factor]) -> Vec<RowGroup> {
    let mut groups: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    for row in rows {
        let key = factors.iter().fold(0u64, |key, factor| {
            key * factor.levels.len() as u64 + u64::from(factor.level_of[row])
        });
        groups.entry(key).or_default().push(row);
    }
    let mut groups: Vec<Vec<usize>> = groups.into_values().collect();
    groups.sort_by_key(|rows| rows[0]);
    let group = |rows: Vec<usize>| {
        let labels: Vec<String> = factors.iter().map(|factor| factor.label(rows[0])).collect();
        RowGroup { label: labels.join(", "), rows }
    };
    groups.into_iter().map(group).collect()
}

/// Keeps `most` groups, evenly spread from the first to the last, and says so.
pub fn spread(groups: &mut Vec<RowGroup>, most: usize, noun: &str) -> Option<String> {
    let count = groups.len();
    if count <= most {
        return None;
    }
    let kept: Vec<usize> = (0..most).map(|place| place * (count - 1) / (most - 1)).collect();
    let mut indexes = 0..;
    groups.retain(|_| indexes.next().is_some_and(|index| kept.contains(&index)));
    Some(format!("{most} of {}", counted(count, noun)))
}
