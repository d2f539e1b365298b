//! Bar charts. The bars lie flat, so that a case's name has room however long it is.

use maud::{Markup, html};

use super::axis::{extent, label};
use super::lines::Series;
use super::marks::{band, color, estimate, percent};
use crate::report::readable::{setting, significant};
use crate::report::view::interval;
use crate::table::{Cell, Column, Table, Unit};

pub struct BarChart<'a> {
    pub table: &'a Table,
    /// A bar for the first row of each.
    pub series: &'a [Series<'a>],
    /// Constant columns, drawn as grey bars.
    pub limits: &'a [&'a Column],
}

impl BarChart<'_> {
    pub fn draw(&self) -> Markup {
        let Some(first) = self.series.first() else { return html! {} };
        let unit = first.column.unit;
        // The scale spans the whole table, so that the panels of one metric can be compared.
        let columns =
            self.series.iter().map(|series| series.column).chain(self.limits.iter().copied());
        let values = columns.flat_map(Column::cells).filter_map(|cell| cell.number());
        let (low, high) = extent(values.chain([0.0]));
        // A large share reads as a part of the whole.
        let scale = (low, if unit == Unit::Share && high > 0.5 { high.max(1.0) } else { high });
        html! {
            .bars {
                @for (index, series) in self.series.iter().enumerate() {
                    (self.bar(series, &color(index), unit, scale))
                }
                @for &column in self.limits {
                    (self.bar(&Series { label: column.name(), column, rows: &[0] }, "limit", unit, scale))
                }
            }
        }
    }

    fn bar(&self, series: &Series, class: &str, unit: Unit, (low, high): (f64, f64)) -> Markup {
        let position =
            |value: f64| ((value - low) / (high - low).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        let between = |from: f64, to: f64| {
            let (left, right) = (position(from.min(to)), position(from.max(to)));
            format!("left:{};width:{}", percent(left), percent(right - left))
        };
        let (column, row) = (series.column, series.rows[0]);
        let found = estimate(column, interval(self.table, column), row);
        html! {
            span.name { (series.label) }
            span.value {
                @match column.cell(row) {
                    Cell::Number(value) if matches!(unit, Unit::Share | Unit::Seconds | Unit::Bytes) => (label(value, unit)),
                    Cell::Number(value) => (significant(value, 3)),
                    Cell::Empty => i { "empty" },
                    other => (setting(&other, unit)),
                }
            }
            span class={ "track " (class) } {
                @if let Some((value, margin)) = found {
                    span.bar style=(between(0.0, value)) {}
                    @let [from, to] = band(value, margin, unit);
                    @if margin > 0.0 { span.whisker style=(between(from, to)) {} }
                }
            }
        }
    }
}
