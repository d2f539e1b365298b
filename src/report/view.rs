//! A column as people see it: one number of decimals throughout, and its interval beside it.

use super::readable::{decimals_for, fixed, setting, size};
use crate::table::{Cell, Column, Role, Table, Unit};

pub struct View<'a> {
    pub column: &'a Column,
    interval: Option<&'a Column>,
    decimals: usize,
    /// Whether it holds any number, and so is aligned to the right.
    pub numeric: bool,
}

impl<'a> View<'a> {
    /// The shown columns, formatted to suit their first `rows` rows.
    pub fn all(table: &'a Table, rows: usize) -> Vec<Self> {
        let shown = |column: &&Column| table.columns().any(|other| other.name == column.name);
        let merged = |column: &Column| {
            table
                .columns()
                .any(|other| interval(table, other).is_some_and(|its| its.name == column.name))
        };
        let view = |column| Self {
            column,
            interval: interval(table, column).filter(shown),
            decimals: decimals(column, rows),
            numeric: numbers(column, rows).next().is_some() || !column.reasons.is_empty(),
        };
        table
            .columns()
            .filter(|column| !matches!(column.role, Role::Interval { .. }) || !merged(column))
            .map(view)
            .collect()
    }

    pub fn value(&self, row: usize) -> String {
        match self.column.cell(row) {
            Cell::Number(number) if !is_input(self.column) => self.spell(number),
            _ if let Some(reason) = self.column.why_empty(row) => reason.into(),
            cell => setting(&cell, self.column.unit),
        }
    }

    /// The half-width of the value's 95% interval, unless every repeat gave the same.
    pub fn margin(&self, row: usize) -> Option<String> {
        let margin = self.interval?.cell(row).number()?;
        (margin > 0.0).then(|| self.spell(margin))
    }

    fn spell(&self, number: f64) -> String {
        if self.column.unit == Unit::Bytes { size(number, 3) } else { fixed(number, self.decimals) }
    }
}

/// Whether the column holds a setting rather than a result.
pub fn is_input(column: &Column) -> bool {
    matches!(column.role, Role::Case | Role::Swept | Role::Searched | Role::Setting)
}

/// Whether the column is one of those that tell the runs apart.
pub fn is_axis(column: &Column) -> bool {
    matches!(column.role, Role::Case | Role::Swept)
}

/// The column that holds the half-width of `column`'s 95% interval.
pub fn interval<'a>(table: &'a Table, column: &Column) -> Option<&'a Column> {
    let of = table.all.iter().position(|other| other.name == column.name)?;
    table.all.iter().find(|other| other.role == Role::Interval { of })
}

/// How many decimals suit the first `rows` rows.
pub fn decimals(column: &Column, rows: usize) -> usize {
    let sizes = || numbers(column, rows).map(f64::abs).filter(|&size| size > 0.0);
    let largest = sizes().fold(0.0, f64::max);
    let usual = match column.unit {
        Unit::Share => 4,
        _ if sizes().all(|size| size.fract() == 0.0) => return 0,
        Unit::Count | Unit::Bytes => return usize::from(largest < 1000.0),
        _ if matches!(column.role, Role::Step(_) | Role::Window) => {
            let exact = |&decimals: &u32| {
                sizes()
                    .map(|size| size * f64::from(10u32.pow(decimals)))
                    .all(|x| (x - x.round()).abs() < 1e-4)
            };
            return (1..6).find(exact).unwrap_or(6) as usize;
        }
        _ if largest >= 1000.0 => 0,
        _ if largest >= 1.0 => 2,
        _ => 4,
    };
    // The smallest value should not look like 0, unless it is tiny beside the largest.
    let digits = if column.unit == Unit::Share { 1 } else { 2 };
    let wanted = sizes().reduce(f64::min).map_or(0, |smallest| decimals_for(smallest, digits));
    usual.max(wanted.min(decimals_for(largest, 6)).min(9))
}

fn numbers(column: &Column, rows: usize) -> impl Iterator<Item = f64> {
    column.cells().take(rows).filter_map(|cell| cell.number())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{self, MINOR};

    #[test]
    fn decimals_suit_the_whole_column() {
        let suited =
            |unit, values: &[f64]| decimals(&fixtures::numbers("x", MINOR, unit, values), 9);
        assert_eq!(suited(Unit::Share, &[0.0, 1.0]), 4);
        assert_eq!(suited(Unit::Share, &[0.00002, 0.3]), 5);
        assert_eq!(suited(Unit::Count, &[54_257.4, f64::NAN]), 0);
        assert_eq!(suited(Unit::PerSecond, &[42.672, 228.227]), 2);
        assert_eq!(suited(Unit::Seconds, &[0.0012, 1.0]), 4);
    }
}
