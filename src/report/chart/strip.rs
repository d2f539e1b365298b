//! A walk-through as a strip of tiles in time order: hits, misses, stale reads and writes.

use maud::{Markup, html};

use super::grouping::{Factor, split, spread};
use crate::events::Found;
use crate::report::readable::{duration, shortened};
use crate::table::{ReadStatus, Role, StepColumn, StepKind, StepSummary, Table};
use crate::wording::{counted, word};

const MOST_STRIPS: usize = 12;
const MOST_TILES: usize = 60;

/// A strip for each case and sweep point.
pub fn strips(table: &Table, steps: &[StepSummary]) -> Markup {
    let mut runs = split(0..table.row_count(), &Factor::all(table));
    let omission = spread(&mut runs, MOST_STRIPS, "run");
    html! {
        @for run in &runs {
            figure.steps {
                @if !run.label.is_empty() { figcaption { strong { (run.label) } } }
                ol.strip {
                    @for &row in run.rows.iter().take(MOST_TILES) { (tile(table, row, steps[row])) }
                    @if run.rows.len() > MOST_TILES {
                        li { "and " (counted(run.rows.len() - MOST_TILES, "more step")) }
                    }
                }
            }
        }
        @if let Some(omission) = omission { p.aside { "Showing " (omission) } }
    }
}

fn tile(table: &Table, row: usize, step: StepSummary) -> Markup {
    let cell = |wanted| {
        let column = table.all.iter().find(|column| column.role == Role::Step(wanted));
        column.map(|column| column.cell(row)).unwrap_or_default()
    };
    let text = |column| cell(column).to_string();
    let found = step.found.map(word).unwrap_or_default();
    let (class, heading) = match step.status {
        // The times of the tiles around it say as much.
        None if step.kind == StepKind::Advance => return html! {},
        None => ("change", word(step.kind)),
        Some(ReadStatus::Unserved) => ("unserved", "unserved".into()),
        Some(ReadStatus::NotFound) => ("miss", "not found".into()),
        Some(ReadStatus::Served) if step.is_stale => ("stale", format!("stale {found}")),
        Some(ReadStatus::Served) if matches!(step.found, Some(Found::Hit)) => ("hit", found),
        Some(ReadStatus::Served) => ("miss", found),
    };
    let layer = text(StepColumn::Layer);
    html! {
        li class=(class) title=(text(StepColumn::Label)) {
            time { (duration(cell(StepColumn::Time).number().unwrap_or(0.0), 6)) }
            div {
                strong { (heading) }
                span { (shortened(&text(StepColumn::Key), 24)) @if !layer.is_empty() { " from " (layer) } }
                span { (shortened(&text(StepColumn::Value), 24)) }
            }
        }
    }
}
