//! Looks for each row's smallest or largest good value. The rows step together, so that their runs
//! share a workload and all cores.

mod account;
mod condition;
mod course;
mod gap;

pub use course::most_runs;

use super::close_calls::Evidence;
use super::measure::{Measurement, Measurer};
use super::tabulate::tabulate;
use super::verdicts::{describe_values, row_line};
use crate::error::Result;
use crate::scenario::{Bound, Point, Search};
use crate::table::{Cell, Verdict};
use crate::wording::counted;
use condition::Condition;
use course::{Course, Trial};

/// Each row's run at the value found, if one was.
pub fn run(
    measurer: &mut Measurer,
    search: &Search,
    such_that: &Bound,
) -> Result<(Vec<Option<Measurement>>, Verdict)> {
    let scenario = measurer.scenario;
    let (grid, condition) = (&scenario.grid, Condition::new(&scenario.plan.table, such_that));
    let course = |row| Ok(Course::new(search, &condition, grid.search_range(search, row)?));
    let mut courses: Vec<_> = (0..grid.rows()).map(course).collect::<Result<_>>()?;

    let mut work_left = 1.0;
    let mut sets: Vec<Vec<_>> =
        (0..2).map(|end| courses.iter().map(|course| Some(course.ends()[end])).collect()).collect();
    while sets.iter().flatten().any(Option::is_some) {
        let runs_left = courses.iter().map(Course::runs_left).max().unwrap_or(0);
        let share = work_left * (sets.len() as f64 / f64::from(runs_left)).min(1.0);
        work_left -= share;
        try_values(measurer, &mut courses, &sets, share)?;
        // Where no run finishes, the fault is not with the value.
        let is_broken = |course: &&Course| course.trials.iter().all(|trial| trial.error.is_some());
        if let Some(error) =
            courses.iter().find(is_broken).and_then(|it| it.trials[0].error.clone())
        {
            return Err(error);
        }
        sets = vec![courses.iter().map(Course::next_value).collect()];
    }

    let mut verdict = Verdict {
        claim: search.claim(),
        position: search.span.position(),
        checked_rows: courses.len(),
        ..Verdict::default()
    };
    for (row, course) in courses.iter().enumerate() {
        if course.answer().is_none() {
            verdict
                .record_failure(|| row_line(row, &grid.label(row), &account::why_nothing(course)));
        }
        let notes = [account::already_holds(course), account::unfinished_run(course)];
        notes.into_iter().flatten().for_each(|note| measurer.note(note));
    }
    let mut doubts = (1..).zip(&courses).filter_map(|(row, it)| Some((row, account::doubt(it)?)));
    if let Some((row, doubt)) = doubts.next() {
        let place = match doubts.count() {
            _ if courses.len() == 1 => String::new(),
            0 => format!(" That is in row {row}."),
            more => {
                format!(" That is in row {row}, with the like in {}.", counted(more, "other row"))
            }
        };
        measurer.note(doubt + &place);
    }
    Ok((courses.into_iter().map(|course| course.best).collect(), verdict))
}

/// Tries each set of values, which has one or none for each row. `share` is of all the work.
fn try_values(
    measurer: &mut Measurer,
    courses: &mut [Course],
    sets: &[Vec<Option<f64>>],
    share: f64,
) -> Result<()> {
    let points =
        sets.iter().flat_map(|set| set.iter().enumerate()).filter(|(_, value)| value.is_some());
    let points: Vec<_> = points.map(|(row, &searched)| Point { row, searched }).collect();
    let mut measured = measurer.measure_each(&points, share)?.into_iter();
    let scenario = measurer.scenario;
    for set in sets {
        let result = |value: &Option<f64>| match value.and_then(|_| measured.next()) {
            Some(Err(error)) => (None, Some(error)),
            result => (result.and_then(Result::ok), None),
        };
        let (mut runs, errors): (Vec<_>, Vec<_>) = set.iter().map(result).unzip();
        let tabulated = &tabulate(scenario, &mut runs, false)?;
        for (row, (course, error)) in courses.iter_mut().zip(errors).enumerate() {
            let Some(value) = set[row] else { continue };
            let (condition, columns) = (course.condition, &tabulated.table.all);
            let cells: Vec<_> = columns.iter().map(|column| column.cell(row)).collect();
            let evidence = Evidence { scenario, tabulated, runs: &runs, is_timeline: false };
            let trial = Trial {
                value,
                holds: error.is_none()
                    && condition.whole.evaluate(columns, row) == Cell::Bool(true),
                description: match error {
                    Some(_) => "the run could not finish".into(),
                    None => describe_values(&condition.whole.columns, columns, row),
                },
                shortfall: condition.shortfall(&cells),
                is_close_call: evidence.close_call(condition.whole, row, row).is_some(),
                cells,
                error,
            };
            course.add(trial, runs[row].take());
        }
    }
    Ok(())
}
