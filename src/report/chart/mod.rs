//! Charts as markup. Text keeps its size while a chart stretches, so one drawing suits a phone
//! and a projector; `html/style.css` has the colours and sizes.

mod axis;
mod backdrop;
mod bars;
mod grouping;
mod lines;
mod marks;
mod metrics;
mod points;
mod strip;

use maud::{Markup, html};

use self::bars::BarChart;
use self::grouping::{Grouping, Panel, RowGroup};
use self::lines::{LineChart, Series};
use crate::table::{Cell, ChartRequest, Column, Outcome, Role, Shading, Table, Unit};

/// The charts that the scenario asks for or, if it asks for none, those that suit it.
pub fn charts(outcome: &Outcome) -> Markup {
    let is_walk_through = !outcome.steps.is_empty();
    let automatic = outcome.charts.is_empty();
    let gallery_of = |table: &Table, on_timeline: bool| {
        let incidents = if on_timeline { &outcome.incidents[..] } else { &[] };
        if automatic {
            return gallery(&automatic_figures(outcome, table, incidents));
        }
        let requests = outcome.charts.iter().filter(|chart| chart.on_timeline == on_timeline);
        gallery(
            &requests
                .flat_map(|chart| requested_figures(table, chart, incidents))
                .collect::<Vec<_>>(),
        )
    };
    html! {
        @if let Some(timeline) = &outcome.timeline { (gallery_of(timeline, true)) }
        @if is_walk_through { (strip::strips(&outcome.table, &outcome.steps)) }
        @if !(is_walk_through && automatic) { (gallery_of(&outcome.table, false)) }
    }
}

/// `hit_ratio` against `capacity`, on a log scale.
pub fn curve(table: &Table) -> Markup {
    let (Some(x), Some(y)) = (table.column("capacity"), table.column("hit_ratio")) else {
        return html! {};
    };
    let rows: Vec<usize> = (0..table.row_count()).collect();
    let series = [Series { label: "", column: y, rows: &rows }];
    let lines =
        LineChart { table, x, series: &series, limits: &[], incidents: &[], always_log: true };
    gallery(&[figure("LRU hit ratio at every capacity", &[], &lines.draw())])
}

fn automatic_figures(outcome: &Outcome, table: &Table, incidents: &[Shading]) -> Vec<Markup> {
    let grouping = Grouping::new(table, None, None);
    if table.row_count() == 1 {
        let shares = table.columns().filter(|column| {
            column.unit == Unit::Share && matches!(column.role, Role::Metric { .. })
        });
        let shares: Vec<&Column> = shares.collect();
        let worth_it = shares.len() > 1 && outcome.timeline.is_none();
        let drawing = Drawing {
            table,
            grouping,
            title: Some("Shares of reads"),
            limits: Vec::new(),
            incidents,
        };
        return if worth_it { drawing.figures(&shares) } else { Vec::new() };
    }
    // Time needs more width than a sweep does.
    let room = if grouping.x.is_some_and(|x| x.role == Role::Window) { 2 } else { 3 };
    let wanted = (room / grouping.panels.len().max(1)).max(1);
    let drawing = Drawing { table, grouping, title: None, limits: Vec::new(), incidents };
    metrics::telling(outcome, table, wanted)
        .into_iter()
        .flat_map(|y| drawing.figures(&[y]))
        .collect()
}

fn requested_figures(table: &Table, request: &ChartRequest, incidents: &[Shading]) -> Vec<Markup> {
    let named = |name: &Option<String>| table.column(name.as_deref()?);
    let grouping = Grouping::new(table, named(&request.x), named(&request.series));
    let mut columns = request.y.iter().filter_map(|name| table.column(name));
    let Some(first) = columns.next() else { return Vec::new() };
    let (limits, mut ys): (Vec<_>, Vec<_>) = columns.partition(|column| is_limit(column));
    ys.insert(0, first);

    // Metrics can share a chart where the colours are not needed to tell runs apart.
    let together = grouping.panels.iter().all(|panel| panel.groups.len() == 1)
        && ys.iter().all(|y| y.unit == first.unit || y.unit == Unit::Plain);
    let drawing = Drawing { table, grouping, title: request.title.as_deref(), limits, incidents };
    ys.chunks(if together { ys.len() } else { 1 }).flat_map(|ys| drawing.figures(ys)).collect()
}

/// A var or a derived column that is one number throughout, such as a budget.
fn is_limit(column: &Column) -> bool {
    let first = column.cells().next();
    matches!(column.role, Role::Derived | Role::Setting)
        && matches!(first, Some(Cell::Number(_)))
        && column.cells().all(|cell| Some(cell) == first)
}

/// What the figures of one request have in common.
struct Drawing<'a> {
    table: &'a Table,
    grouping: Grouping<'a>,
    title: Option<&'a str>,
    limits: Vec<&'a Column>,
    incidents: &'a [Shading],
}

impl Drawing<'_> {
    /// A figure of `ys` for each panel.
    fn figures(&self, ys: &[&Column]) -> Vec<Markup> {
        let names = ys.iter().map(|y| y.name()).collect::<Vec<_>>().join(", ");
        let about = match (self.title, ys) {
            (Some(_), _) => &names,
            (None, [y]) => &y.meaning,
            (None, _) => "",
        };
        let draw = |panel: &Panel| {
            let captions = [about, &panel.label, self.grouping.omission.as_deref().unwrap_or("")];
            figure(self.title.unwrap_or(&names), &captions, &self.plot(&panel.groups, ys))
        };
        self.grouping.panels.iter().map(draw).collect()
    }

    fn plot(&self, groups: &[RowGroup], ys: &[&Column]) -> Markup {
        let Self { table, incidents, .. } = *self;
        let pairs = groups.iter().flat_map(|group| ys.iter().map(move |&column| (group, column)));
        let series: Vec<Series> = pairs
            .map(|(group, column)| {
                let label = if ys.len() > 1 { column.name() } else { &group.label };
                Series { label, column, rows: &group.rows }
            })
            .collect();
        let (series, limits) = (&series[..], &self.limits[..]);
        match self.grouping.x {
            Some(x) => LineChart { table, x, series, limits, incidents, always_log: false }.draw(),
            None => BarChart { table, series, limits }.draw(),
        }
    }
}

fn figure(title: &str, captions: &[&str], plot: &Markup) -> Markup {
    html! {
        figure {
            figcaption {
                strong { (title) }
                @for caption in captions.iter().filter(|text| !text.is_empty()) { span { (caption) } }
            }
            (plot)
        }
    }
}

fn gallery(figures: &[Markup]) -> Markup {
    html! {
        @if !figures.is_empty() {
            .charts.pairs[figures.len() == 4].single[figures.len() == 1] {
                @for figure in figures { (figure) }
            }
        }
    }
}

#[cfg(test)]
mod tests;
