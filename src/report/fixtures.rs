//! Small tables for the tests of each format.

use super::entry::BatchEntry;
use crate::error::Error;
use crate::table::{Cell, Column, ColumnData, Outcome, Role, Table, Unit};

pub const HEADLINE: Role = Role::Metric { headline: true };
pub const MINOR: Role = Role::Metric { headline: false };

fn column(name: &str, role: Role, unit: Unit, values: ColumnData) -> Column {
    Column {
        name: name.into(),
        role,
        unit,
        meaning: format!("what {name} means"),
        values,
        reasons: Default::default(),
    }
}

pub fn numbers(name: &str, role: Role, unit: Unit, values: &[f64]) -> Column {
    column(name, role, unit, ColumnData::Numbers(values.to_vec()))
}

pub fn texts(name: &str, role: Role, values: &[&str]) -> Column {
    let cells = values.iter().map(|&text| Cell::from(text)).collect();
    column(name, role, Unit::Plain, ColumnData::Mixed(cells))
}

/// Two cases at each of two TTLs.
pub fn sweep() -> Table {
    Table::new(vec![
        texts("case", Role::Case, &["ignore", "delete", "ignore", "delete"]),
        numbers("cache.ttl", Role::Swept, Unit::Seconds, &[30.0, 30.0, 300.0, 300.0]),
        numbers("reads", MINOR, Unit::Count, &[200_000.0; 4]),
        numbers("misses", MINOR, Unit::Count, &[60_000.0, 64_000.0, 20_000.0, 30_000.0]),
        numbers("hit_ratio", HEADLINE, Unit::Share, &[0.7, 0.68, 0.9, 0.85]),
        numbers(
            "hit_ratio_ci95",
            Role::Interval { of: 4 },
            Unit::Share,
            &[0.01, 0.01, 0.002, 0.002],
        ),
        numbers("served_ratio", HEADLINE, Unit::Share, &[1.0; 4]),
        numbers("stale_ratio", HEADLINE, Unit::Share, &[0.004, 0.0, 0.03, 0.0]),
        numbers("store_reads_per_s", HEADLINE, Unit::PerSecond, &[600.0, 640.0, 200.0, 300.0]),
        numbers("evictions", MINOR, Unit::Count, &[0.0; 4]),
    ])
}

pub fn outcome(name: &str, table: Table) -> Outcome {
    Outcome { name: name.into(), table, runs: 4, requests: 800_000, ..Outcome::default() }
}

/// A scenario that could not run, and whose earlier table is still there.
pub fn failed(name: &str) -> BatchEntry {
    let old_tables = vec![format!("{name}.csv")];
    BatchEntry::Failed {
        name: name.into(),
        error: Error::new("unknown setting `<ttl>`"),
        old_tables,
    }
}
