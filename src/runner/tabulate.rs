//! Fills a planned table from the measurements.

use std::collections::BTreeMap;
use std::iter::repeat_n;
use std::ops::Range;

use super::measure::Measurement;
use super::step_cells::step_cell;
use crate::error::Result;
use crate::metrics::{Metric, MetricName, Recording};
use crate::scenario::{Content, Point, Scenario, TablePlan};
use crate::table::{Cell, Column, ColumnData, Role, Table};
use crate::time::to_seconds;

pub struct Tabulated {
    pub table: Table,
    /// For each row of the scenario, its rows of the table: one, or its steps, or its windows.
    pub spans: Vec<Range<usize>>,
}

/// A row without a measurement has empty cells. The timeline takes its means out of `rows`.
pub fn tabulate(
    scenario: &Scenario,
    rows: &mut [Option<Measurement>],
    is_timeline: bool,
) -> Result<Tabulated> {
    let plan = scenario.plan.table_on(is_timeline);
    let mut end = 0;
    let span = |row: &Option<Measurement>| {
        let start = end;
        end += match row {
            Some(row) if is_timeline => row.mean.timeline.first().map_or(0, Vec::len),
            Some(row) => row.steps.len().max(1),
            None => usize::from(!is_timeline),
        };
        start..end
    };
    let spans: Vec<_> = rows.iter().map(span).collect();

    let mut own_cells = own_cells(scenario, plan, rows, &spans)?;
    let mut columns: Vec<Column> = Vec::new();
    for (index, planned) in plan.columns.iter().enumerate() {
        let mut reasons = BTreeMap::new();
        let values = match &planned.content {
            // A layer's hits have two spellings, and the first has taken the numbers.
            _ if let Some(twin) = plan.twin_before(index) => columns[twin].values.clone(),
            Content::Case | Content::Setting(_) | Content::Step(_) => {
                compact(std::mem::take(&mut own_cells[index]))
            }
            Content::Window => {
                let starts = |(row, span): (&Option<Measurement>, &Range<usize>)| {
                    let window = row.as_ref().map_or(0, |row| row.window);
                    (0..span.len() as u64).map(move |number| to_seconds(number * window))
                };
                ColumnData::Numbers(rows.iter().zip(&spans).flat_map(starts).collect())
            }
            Content::Metric(metric) | Content::Interval(metric) => {
                let is_interval = matches!(planned.content, Content::Interval(_));
                let in_timeline =
                    plan.metrics().position(|other| other == metric).filter(|_| is_timeline);
                let numbers = metric_column(metric, is_interval, in_timeline, rows, &spans);
                metric_cells(numbers, metric.listed(), &mut reasons)
            }
            Content::Baseline(source) => {
                compact(baseline_cells(scenario, &columns[*source], &spans))
            }
            Content::Derived(bound) => {
                compact((0..end).map(|row| bound.evaluate(&columns, row)).collect())
            }
        };
        let (name, meaning) = (planned.name.clone(), planned.meaning.clone());
        let (role, unit) = (planned.role, planned.unit);
        columns.push(Column { name, role, unit, meaning, values, reasons });
    }
    Ok(Tabulated {
        table: Table { all: columns, shown: plan.shown.clone(), picked: plan.picked },
        spans,
    })
}

/// The cells of the columns that come from each row's settings or steps, by column.
fn own_cells(
    scenario: &Scenario,
    plan: &TablePlan,
    rows: &[Option<Measurement>],
    spans: &[Range<usize>],
) -> Result<Vec<Vec<Cell>>> {
    let mut columns = vec![Vec::new(); plan.columns.len()];
    for (row, (measurement, span)) in rows.iter().zip(spans).enumerate() {
        let search = scenario.grid.search.as_ref();
        // A row whose search found nothing still needs some value for its other settings.
        let stand_in = || {
            search
                .and_then(|search| scenario.grid.search_range(search, row).ok())
                .map(|[low, _]| low)
        };
        let searched =
            measurement.as_ref().map_or_else(stand_in, |measurement| measurement.searched);
        scenario.grid.with_settings(Point { row, searched }, |values| {
            for (cells, planned) in columns.iter_mut().zip(&plan.columns) {
                if let Some(cell) = scenario.known_cell(&planned.content, row, values) {
                    let is_unknown =
                        measurement.is_none() && !matches!(planned.role, Role::Case | Role::Swept);
                    let is_pinned =
                        scenario.grid.overrides.iter().any(|set| set.path == planned.name);
                    cells.extend(repeat_n(
                        if is_unknown && !is_pinned { Cell::Empty } else { cell },
                        span.len(),
                    ));
                } else if let (Content::Step(column), Some(measurement), Some(steps)) =
                    (&planned.content, measurement, &scenario.builder.steps)
                {
                    let texts = steps.texts(values);
                    let cell = |index: usize| {
                        step_cell(*column, index, &steps.0[index], measurement, &texts)
                    };
                    cells.extend((0..span.len()).map(cell));
                }
            }
            Ok(())
        })?;
    }
    Ok(columns)
}

/// `in_timeline` is the metric's place among the timeline's, if the column is the timeline's.
fn metric_column(
    metric: &MetricName,
    is_interval: bool,
    in_timeline: Option<usize>,
    rows: &mut [Option<Measurement>],
    spans: &[Range<usize>],
) -> Vec<f64> {
    let mut numbers = Vec::with_capacity(spans.last().map_or(0, |span| span.end));
    for (row, span) in rows.iter_mut().zip(spans) {
        let id = row.as_ref().and_then(|row| metric.id(&row.layer_names));
        let recording: Option<&mut Recording> = row
            .as_mut()
            .and_then(|row| if is_interval { row.interval.as_mut() } else { Some(&mut row.mean) });
        match (recording.zip(id), in_timeline) {
            // Expectations still need the intervals.
            (Some((recording, _)), Some(place)) if is_interval => {
                numbers.extend(recording.timeline.get(place).into_iter().flatten())
            }
            (Some((recording, _)), Some(place)) => numbers
                .extend(recording.timeline.get_mut(place).map(std::mem::take).unwrap_or_default()),
            (Some((recording, id)), None) => {
                numbers.resize(span.end, recording.totals[id.position()])
            }
            (None, _) => {}
        }
        numbers.resize(span.end, f64::NAN);
    }
    numbers
}

/// Empties the cells that have no value, and notes the `reasons` that there are for it.
fn metric_cells(
    mut numbers: Vec<f64>,
    metric: Option<&Metric>,
    reasons: &mut BTreeMap<usize, &'static str>,
) -> ColumnData {
    if metric.is_some_and(|metric| metric.is_flag) {
        let flag =
            |number: f64| if number.is_nan() { Cell::Empty } else { Cell::Bool(number > 0.0) };
        return ColumnData::Mixed(numbers.into_iter().map(flag).collect());
    }
    for (row, number) in numbers.iter_mut().enumerate().filter(|it| it.1.is_infinite()) {
        reasons.extend(metric.and_then(|it| it.why_empty(*number)).map(|reason| (row, reason)));
        *number = f64::NAN;
    }
    ColumnData::Numbers(numbers)
}

/// Each row's cell of `source` in the baseline case, at the same sweep point and step or window.
fn baseline_cells(scenario: &Scenario, source: &Column, spans: &[Range<usize>]) -> Vec<Cell> {
    let of_row = |(row, span): (usize, &Range<usize>)| {
        let mut baseline = spans[baseline_run(scenario, row)].clone();
        span.clone().map(move |_| baseline.next().map_or(Cell::Empty, |at| source.cell(at)))
    };
    spans.iter().enumerate().flat_map(of_row).collect()
}

/// The row of the scenario that has the baseline case at the same sweep point as `run`.
pub fn baseline_run(scenario: &Scenario, run: usize) -> usize {
    run - run % scenario.grid.cases_per_point() + scenario.plan.baseline.unwrap_or_default()
}

fn compact(cells: Vec<Cell>) -> ColumnData {
    if cells.iter().all(|cell| matches!(cell, Cell::Number(_) | Cell::Empty)) {
        ColumnData::Numbers(cells.iter().map(|cell| cell.number().unwrap_or(f64::NAN)).collect())
    } else {
        ColumnData::Mixed(cells)
    }
}
