//! Line charts. Marks and text are placed in percent; only the lines are stretched.

use maud::{Markup, html};

use super::axis::{Axis, extent, label};
use super::backdrop::{ShadedSpan, grid, rule};
use super::marks::{band, color, estimate, percent};
use super::points::{PlotPoint, dashes, stroke, thinned};
use crate::report::readable::setting;
use crate::report::view::interval;
use crate::table::{Cell, Column, Role, Shading, Table, Unit};

/// Shapes tell the series apart where colours cannot, as in print.
const MARKS: [&str; 5] = [
    "M-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0",
    "M-3-3h6v6h-6z",
    "M0-4.4L4.2 3.2h-8.4z",
    "M0-4.4L4.4 0L0 4.4L-4.4 0z",
    "M0 4.4L4.2-3.2h-8.4z",
];
const MOST_MARKS: usize = 25;

pub struct Series<'a> {
    pub label: &'a str,
    pub column: &'a Column,
    pub rows: &'a [usize],
}

pub struct LineChart<'a> {
    pub table: &'a Table,
    pub x: &'a Column,
    pub series: &'a [Series<'a>],
    /// Constant columns, drawn as rules.
    pub limits: &'a [&'a Column],
    pub incidents: &'a [Shading],
    pub always_log: bool,
}

impl LineChart<'_> {
    pub fn draw(&self) -> Markup {
        let Some(first) = self.series.first() else { return html! {} };
        let (across, upward) = (self.across(), self.upward(first.column.unit));
        let lines: Vec<Vec<PlotPoint>> =
            self.series.iter().map(|series| self.points(series, &across, &upward)).collect();
        let marked = !self.is_timeline() && lines.iter().all(|line| line.len() <= MOST_MARKS);
        let dashes: Vec<&str> = (0..lines.len()).map(|index| dashes(&lines, index)).collect();
        let incidents =
            ShadedSpan::place(if self.is_timeline() { self.incidents } else { &[] }, &across);
        let headroom =
            incidents.iter().filter_map(|incident| incident.tier).max().map_or(0, |tier| tier + 1);
        let letters = |tick: &(f64, String)| tick.1.chars().count();
        let left = upward.ticks.iter().map(letters).max().unwrap_or(0) * 8 + 10;
        let right = (across.ticks.last().map_or(0, letters) * 4).clamp(16, 60);
        html! {
            .plot.crowded[self.is_crowded()] style=(format!("padding:{}px {right}px 0 {left}px", headroom * 15 + 8)) {
                svg role="img" aria-label={ (first.column.name) " against " (self.x.name) } {
                    @for incident in &incidents { (incident.draw()) }
                    (grid(&across, &upward))
                    svg viewBox="0 0 1000 1000" preserveAspectRatio="none" {
                        @for (index, line) in lines.iter().enumerate() {
                            g class=(color(index)) { (stroke(line, self.is_timeline(), dashes[index])) }
                        }
                    }
                    @for (index, line) in lines.iter().enumerate() {
                        g class=(color(index)) {
                            @for point in line.iter().filter(|point| marked || !point.joined || line.len() == 1) {
                                (self.mark(index, point))
                            }
                        }
                    }
                    @for limit in self.limits { (rule(limit, first.column.unit, &upward, lines[0].first())) }
                }
                p.axis { (if self.is_timeline() { "time" } else { &self.x.name }) @if across.log { " (log scale)" } }
            }
            @if self.series.len() > 1 { (self.legend(&lines, &dashes, marked)) }
        }
    }

    fn is_timeline(&self) -> bool {
        self.x.role == Role::Window
    }

    /// So many lines need all the height that they can get.
    fn is_crowded(&self) -> bool {
        self.series.len() > 6
    }

    fn across(&self) -> Axis {
        let rows = self.series.iter().flat_map(|series| series.rows);
        let cells = rows.map(|&row| self.x.cell(row));
        if !self.is_timeline() {
            return Axis::across(cells, self.x.unit, self.always_log);
        }
        let starts = || cells.clone().filter_map(|cell| cell.number());
        let (first, last) = extent(starts());
        let window = starts().find(|&start| start > first).map_or(0.0, |second| second - first);
        Axis::time(first, last + window)
    }

    /// It spans the whole table, so that the panels of one metric can be compared.
    fn upward(&self, unit: Unit) -> Axis {
        let mut columns: Vec<&Column> = self.series.iter().map(|series| series.column).collect();
        columns.dedup_by_key(|column| &column.name);
        let ends = columns.iter().chain(self.limits).flat_map(|column| {
            let interval = interval(self.table, column);
            let estimates =
                (0..self.table.row_count()).filter_map(move |row| estimate(column, interval, row));
            estimates.flat_map(|(value, margin)| band(value, margin, unit))
        });
        let (low, high) = extent(ends);
        Axis::upward(low, high, unit, !self.is_timeline())
    }

    fn points(&self, series: &Series, across: &Axis, upward: &Axis) -> Vec<PlotPoint> {
        let interval = interval(self.table, series.column);
        let height = |value| 1.0 - upward.position(value);
        let point = |&row: &usize| {
            let (x, joined) = across.place(&self.x.cell(row))?;
            // An empty cell stays, as a gap in the line.
            let (value, margin) = estimate(series.column, interval, row).unwrap_or((f64::NAN, 0.0));
            let y = if value.is_nan() { value } else { height(value) };
            let [low, high] = band(value, margin, series.column.unit).map(height);
            Some(PlotPoint { row, x, y, band: (high, low), joined })
        };
        let mut points: Vec<PlotPoint> = series.rows.iter().filter_map(point).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        thinned(points)
    }

    fn mark(&self, index: usize, point: &PlotPoint) -> Markup {
        let Series { label: name, column, .. } = self.series[index];
        let Cell::Number(value) = column.cell(point.row) else { return html! {} };
        html! {
            svg x=(percent(point.x)) y=(percent(point.y)) {
                path.mark d=(MARKS[index % MARKS.len()]) {
                    title { (name) " at " (setting(&self.x.cell(point.row), self.x.unit)) ": " (label(value, column.unit)) }
                }
            }
        }
    }

    fn legend(&self, lines: &[Vec<PlotPoint>], dashes: &[&str], marked: bool) -> Markup {
        let mut entries: Vec<_> = self.series.iter().enumerate().collect();
        if self.is_crowded() {
            // From the highest line to the lowest, since so many colours are hard to match.
            let depth =
                |index: usize| lines[index].iter().map(|point| point.y.min(1.0)).sum::<f64>();
            entries.sort_by(|a, b| depth(a.0).total_cmp(&depth(b.0)));
        }
        html! {
            ul.legend {
                @for (index, series) in entries {
                    li {
                        svg class=(color(index)) viewBox="-14 -6 28 12" {
                            path.stroke d="M-14 0h28" stroke-dasharray=(dashes[index]) {}
                            @if marked { path.mark d=(MARKS[index % MARKS.len()]) {} }
                        }
                        (series.label)
                    }
                }
            }
        }
    }
}
