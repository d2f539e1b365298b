//! A walk-through as a strip of tiles in time order: hits, misses, stale reads and writes.

use maud::{Markup, html};

use super::grouping::{Factor, split, spread};
use crate::report::readable::{duration, shortened};
use crate::table::{Cell, Table};
use crate::wording::counted;

const MOST_STRIPS: usize = 12;
const MOST_TILES: usize = 60;

/// A strip for each case and sweep point.
pub fn strips(table: &Table) -> Markup {
    let mut runs = split(0..table.row_count(), &Factor::all(table));
    let omission = spread(&mut runs, MOST_STRIPS, "run");
    html! {
        @for run in &runs {
            figure.steps {
                @if !run.label.is_empty() { figcaption { strong { (run.label) } } }
                ol.strip {
                    @for &row in run.rows.iter().take(MOST_TILES) { (tile(table, row)) }
                    @if run.rows.len() > MOST_TILES {
                        li { "and " (counted(run.rows.len() - MOST_TILES, "more step")) }
                    }
                }
            }
        }
        @if let Some(omission) = omission { p.aside { "Showing " (omission) } }
    }
}

fn tile(table: &Table, row: usize) -> Markup {
    let cell = |name| table.column(name).map(|column| column.cell(row)).unwrap_or_default();
    let text = |name| cell(name).to_string();
    let (action, outcome) = (text("action"), text("outcome"));
    let (class, heading) = match (action.as_str(), text("status").as_str()) {
        // The times of the tiles around it say as much.
        ("advance", _) => return html! {},
        ("read", "503") => ("unserved", "unserved".into()),
        ("read", "404") => ("miss", "not found".into()),
        ("read", _) if cell("stale") == Cell::Bool(true) => ("stale", format!("stale {outcome}")),
        ("read", _) if outcome == "hit" => ("hit", outcome),
        ("read", _) => ("miss", outcome),
        _ => ("change", action),
    };
    let layer = text("layer");
    html! {
        li class=(class) title=(text("label")) {
            time { (duration(cell("time_s").number().unwrap_or(0.0), 6)) }
            div {
                strong { (heading) }
                span { (shortened(&text("key"), 24)) @if !layer.is_empty() { " from " (layer) } }
                span { (shortened(&text("value"), 24)) }
            }
        }
    }
}
