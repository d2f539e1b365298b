//! Checks expectations against a finished table.

use super::close_calls::Evidence;
use super::tabulate::Tabulated;
use crate::scenario::{Check, Scenario, Test};
use crate::table::{Cell, Column, Role, Verdict};

pub fn judge(check: &Check, evidence: Evidence) -> Verdict {
    let Evidence { scenario, tabulated: Tabulated { table, spans }, .. } = evidence;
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
            let close_call = match &check.test {
                Test::Holds(that) => evidence.close_call(that, run, row),
                Test::StepHas { .. } => None,
            };
            let line = |values: &str| row_line(row, &label(scenario, run, columns, row), values);
            if let Some(values) = close_call {
                let fate = if holds { "holds" } else { "fails" };
                let line = || line(&format!("{values}; {fate} on the mean, but too close to call"));
                verdict.record_close_call(line);
                if !holds {
                    verdict.close_failures += 1;
                    verdict.record_failure(line);
                }
            } else if !holds {
                verdict.record_failure(|| line(&describe_values(involved, columns, row)));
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

/// Such as `row 3 (cache.ttl = 60): stale_ratio = 0.02`.
pub fn row_line(row: usize, label: &str, values: &str) -> String {
    let label = if label.is_empty() { String::new() } else { format!(" ({label})") };
    format!("row {}{label}: {values}", row + 1)
}

/// Such as `hit_ratio = 0.5, recovery_s is empty`.
pub fn describe_values(involved: &[usize], columns: &[Column], row: usize) -> String {
    let describe = |&index: &usize| match columns[index].cell(row) {
        Cell::Empty => {
            let reason = columns[index].why_empty(row).map(|reason| format!(" ({reason})"));
            format!("{} is empty{}", columns[index].name, reason.unwrap_or_default())
        }
        cell => format!("{} = {cell}", columns[index].name),
    };
    involved.iter().map(describe).collect::<Vec<_>>().join(", ")
}
