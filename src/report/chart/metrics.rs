//! Picks the few metrics that tell a scenario's story.

use std::cmp::Reverse;

use crate::table::{Column, Outcome, Role, Table, Unit};

/// Up to `wanted` columns that vary, no two of them near-copies. The user's own come first.
pub fn telling<'a>(outcome: &Outcome, table: &'a Table, wanted: usize) -> Vec<&'a Column> {
    let place =
        |column: &Column| outcome.table.columns().position(|shown| shown.name == column.name);
    let picked = |column: &Column| outcome.table.picked && place(column).is_some();
    let interest = |column: &Column| {
        [
            column.role == Role::Searched,
            picked(column) || column.role == Role::Derived,
            outcome.checked_columns.contains(&column.name),
            !outcome.table.picked && column.role == Role::Metric { headline: true },
        ]
    };
    let is_result = |column: &&Column| {
        matches!(column.role, Role::Searched | Role::Metric { .. } | Role::Derived)
    };
    let mut candidates: Vec<&Column> = table.all.iter().filter(is_result).collect();
    // A ratio or a rate means the same in a run of any length, and a count does not.
    candidates.sort_by_key(|column| {
        (Reverse(interest(column)), column.unit == Unit::Count, place(column).unwrap_or(usize::MAX))
    });

    let mut chosen: Vec<&Column> = Vec::new();
    for &column in &candidates {
        if chosen.len() == wanted || !chosen.is_empty() && !interest(column).contains(&true) {
            break;
        }
        if varies(column) && !chosen.iter().any(|other| near_copies(column, other)) {
            chosen.push(column);
        }
    }
    if chosen.is_empty() {
        // That nothing changes is an answer too.
        chosen.extend(candidates.into_iter().find(|column| numbers(column).next().is_some()));
    }
    chosen
}

fn numbers(column: &Column) -> impl Iterator<Item = f64> {
    column.cells().filter_map(|cell| cell.number())
}

/// Whether it changes by more than the noise of a typical run.
fn varies(column: &Column) -> bool {
    let (low, high) = super::axis::extent(numbers(column));
    high - low > 0.03 * high.abs().max(low.abs())
}

/// Whether one would be drawn as the other, rescaled or upside down.
fn near_copies(one: &Column, other: &Column) -> bool {
    let pairs = || one.cells().zip(other.cells()).filter_map(|(a, b)| a.number().zip(b.number()));
    let count = pairs().count() as f64;
    // Any two points lie on a line, so with few rows only a plain multiple counts as a copy.
    let (mean_a, mean_b) = if count < 4.0 {
        (0.0, 0.0)
    } else {
        pairs().fold((0.0, 0.0), |sums, (a, b)| (sums.0 + a / count, sums.1 + b / count))
    };
    let (mut ab, mut aa, mut bb) = (0.0, 0.0, 0.0);
    for (a, b) in pairs().map(|(a, b)| (a - mean_a, b - mean_b)) {
        (ab, aa, bb) = (ab + a * b, aa + a * a, bb + b * b);
    }
    ab * ab > 0.99 * aa * bb
}
