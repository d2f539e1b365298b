//! Checks expectations against a finished table.

use super::tabulate::Tabulated;
use crate::scenario::{Check, Scenario, Test};
use crate::table::{Cell, Column, Role, Verdict};

const LISTED_FAILURES: usize = 5;

pub fn judge(
    scenario: &Scenario,
    check: &Check,
    Tabulated { table, spans }: &Tabulated,
) -> Verdict {
    let columns = &table.all;
    let mut verdict = Verdict {
        claim: check.claim.clone(),
        position: check.span.position(),
        ..Verdict::default()
    };
    for run in scenario.grid.rows_of(check.case) {
        let span = &spans[run];
        let rows = match check.test {
            Test::StepHas { step, .. } => span.start + step..span.start + step + 1,
            Test::Holds(_) => span.clone(),
        };
        let is_selected = |&row: &usize| {
            check.when.iter().all(|when| when.evaluate(columns, row) == Cell::Bool(true))
        };
        for row in rows.filter(is_selected) {
            verdict.checked_rows += 1;
            let (holds, involved) = match &check.test {
                Test::Holds(that) => {
                    (that.evaluate(columns, row) == Cell::Bool(true), that.columns.as_slice())
                }
                Test::StepHas { column, spelling, .. } => (
                    columns[*column].cell(row).to_string() == *spelling,
                    std::slice::from_ref(column),
                ),
            };
            if !holds {
                record_failure(
                    &mut verdict,
                    row,
                    || label(scenario, run, columns, row),
                    || describe_values(involved, columns, row),
                );
            }
        }
    }
    verdict
}

fn label(scenario: &Scenario, run: usize, columns: &[Column], row: usize) -> String {
    let within_run =
        columns.iter().position(|column| matches!(column.role, Role::Window | Role::Step(_)));
    let parts = [scenario.grid.label(run), describe_values(within_run.as_slice(), columns, row)];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

pub fn record_failure(
    verdict: &mut Verdict,
    row: usize,
    label: impl Fn() -> String,
    values: impl Fn() -> String,
) {
    verdict.failed_rows += 1;
    if verdict.failures.len() < LISTED_FAILURES {
        let label =
            Some(label()).filter(|label| !label.is_empty()).map(|label| format!(" ({label})"));
        verdict.failures.push(format!(
            "row {}{}: {}",
            row + 1,
            label.unwrap_or_default(),
            values()
        ));
    }
}

/// Such as `hit_ratio = 0.5, recovery_s is empty`.
pub fn describe_values(involved: &[usize], columns: &[Column], row: usize) -> String {
    let describe = |&index: &usize| match columns[index].cell(row) {
        Cell::Empty => format!("{} is empty", columns[index].name),
        cell => format!("{} = {cell}", columns[index].name),
    };
    involved.iter().map(describe).collect::<Vec<_>>().join(", ")
}
