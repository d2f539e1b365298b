//! Bisects for each row's smallest or largest good value. The rows step together, so that their
//! runs share a workload and all cores.

use super::measure::{Measurement, Measurer};
use super::tabulate::tabulate;
use super::verdicts::{describe_values, row_line};
use crate::error::Result;
use crate::scenario::{Bound, Measure, Point, Search};
use crate::table::{Cell, Verdict, round_to_digits};

const TOLERANCE: f64 = 0.01;

/// The answer lies between a value that fails and one that holds.
#[derive(Clone, Copy)]
struct Bracket {
    fails: f64,
    holds: f64,
    /// Ends a search whose answer is next to 0, where no relative tolerance is ever met.
    finest: f64,
}

impl Bracket {
    /// The value to try next, unless the bracket is narrow enough.
    fn middle(self, search: &Search) -> Option<f64> {
        let (low, high) = (self.fails.min(self.holds), self.fails.max(self.holds));
        let is_close = high - low <= (TOLERANCE * low.abs().min(high.abs())).max(self.finest);
        if is_close && search.numeric.measure != Measure::Count {
            return None;
        }
        // A range often spans several orders of magnitude, and the tolerance is relative.
        let exact = if low > 0.0 { low.sqrt() * high.sqrt() } else { low.midpoint(high) };
        let middle = if search.numeric.is_whole() {
            exact.round().max(low + 1.0).min(high - 1.0)
        } else {
            round_to_digits(exact, 4)
        };
        (low < middle && middle < high).then_some(middle)
    }
}

/// The most runs that the search of one row can take.
pub fn most_runs(search: &Search, [low, high]: [f64; 2]) -> u32 {
    let depth = |keeps_low: bool| {
        let narrowed = |bracket: &Bracket| {
            let middle = bracket.middle(search)?;
            Some(if keeps_low {
                Bracket { holds: middle, ..*bracket }
            } else {
                Bracket { fails: middle, ..*bracket }
            })
        };
        std::iter::successors(Some(bracket(low, high)), narrowed).count() as u32
    };
    2 + depth(true).max(depth(false))
}

fn bracket(fails: f64, holds: f64) -> Bracket {
    let finest = if fails.min(holds) > 0.0 { 0.0 } else { (holds - fails).abs() * 1e-9 };
    Bracket { fails, holds, finest }
}

/// A run at one value, and whether the condition held.
struct Trial {
    measurement: Measurement,
    value: f64,
    holds: bool,
    /// The values in the condition.
    description: String,
}

struct Searcher<'a, 'b> {
    measurer: &'a mut Measurer<'b>,
    such_that: &'a Bound,
    share: f64,
}

impl Searcher<'_, '_> {
    /// Tries each set of values, which has one or none for each row.
    fn try_values(&mut self, sets: &[Vec<Option<f64>>]) -> Result<Vec<Vec<Option<Trial>>>> {
        let points =
            sets.iter().flat_map(|set| set.iter().enumerate()).filter(|(_, value)| value.is_some());
        let points: Vec<_> = points.map(|(row, &searched)| Point { row, searched }).collect();
        let mut measured =
            self.measurer.measure(&points, self.share * sets.len() as f64)?.into_iter();
        let judge = |set: &Vec<Option<f64>>| {
            let mut rows: Vec<_> =
                set.iter().map(|value| value.and_then(|_| measured.next())).collect();
            let columns = tabulate(self.measurer.scenario, &mut rows, false)?.table.all;
            let trial = |(row, measurement): (usize, Option<Measurement>)| {
                let holds = self.such_that.evaluate(&columns, row) == Cell::Bool(true);
                let description = describe_values(&self.such_that.columns, &columns, row);
                Some(Trial { measurement: measurement?, value: set[row]?, holds, description })
            };
            Ok(rows.into_iter().enumerate().map(trial).collect())
        };
        sets.iter().map(judge).collect()
    }
}

/// Each row's run at the value found, if one was.
pub fn run(
    measurer: &mut Measurer,
    search: &Search,
    such_that: &Bound,
) -> Result<(Vec<Option<Measurement>>, Verdict)> {
    let grid = &measurer.scenario.grid;
    let ranges: Vec<_> =
        (0..grid.rows()).map(|row| grid.search_range(search, row)).collect::<Result<_>>()?;
    let mut verdict = Verdict {
        claim: search.claim(),
        position: search.span.position(),
        checked_rows: ranges.len(),
        ..Verdict::default()
    };
    let mut searcher =
        Searcher { measurer, such_that, share: 1.0 / f64::from(most_runs(search, ranges[0])) };

    let wanted_end = usize::from(!search.wants_smallest);
    let ends = [wanted_end, 1 - wanted_end]
        .map(|end| ranges.iter().map(|range| Some(range[end])).collect());
    let mut ends =
        searcher.try_values(&ends)?.into_iter().map(|trials| trials.into_iter().flatten());
    let mut best = Vec::new();
    let mut brackets = Vec::new();
    for (row, (near, far)) in ends.next().into_iter().flatten().zip(ends.flatten()).enumerate() {
        brackets.push((!near.holds && far.holds).then(|| bracket(near.value, far.value)));
        if near.holds && near.value != far.value {
            let (target, value) = (&search.target, Cell::from(near.value));
            searcher.measurer.note(format!(
                "The condition already holds at {target} = {value}, the end of the range searched."
            ));
        }
        if !near.holds && !far.holds {
            let at =
                |trial: &Trial| format!("at {}, {}", Cell::from(trial.value), trial.description);
            verdict.record_failure(|| {
                row_line(row, &grid.label(row), &format!("{}; {}", at(&near), at(&far)))
            });
        }
        best.push([near, far].into_iter().find(|trial| trial.holds).map(|trial| trial.measurement));
    }

    loop {
        let middles: Vec<_> = brackets
            .iter()
            .map(|bracket| bracket.and_then(|bracket| bracket.middle(search)))
            .collect();
        if middles.iter().all(Option::is_none) {
            return Ok((best, verdict));
        }
        for (row, trial) in searcher.try_values(&[middles])?.into_iter().flatten().enumerate() {
            match (trial, &mut brackets[row]) {
                (Some(trial), Some(bracket)) if trial.holds => {
                    bracket.holds = trial.value;
                    best[row] = Some(trial.measurement);
                }
                (Some(trial), Some(bracket)) => bracket.fails = trial.value,
                _ => {}
            }
        }
    }
}
