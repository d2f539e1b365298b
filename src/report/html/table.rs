//! A table in the report, cut short if it is long.

use maud::{Markup, html};

use crate::report::readable::shortened;
use crate::report::view::View;
use crate::table::Table;
use crate::wording::counted;

const MOST_ROWS: usize = 100;
const WIDEST_CELL: usize = 200;

pub fn table(table: &Table) -> Markup {
    let rows = table.row_count().min(MOST_ROWS);
    let views = View::all(table, rows);
    html! {
        // The tab stop lets a keyboard scroll a table that is wider than the window.
        .scroll tabindex="0" {
            table {
                thead { tr { @for view in &views { (header(view)) } } }
                tbody { @for row in 0..rows { tr { @for view in &views { (cell(view, row)) } } } }
            }
        }
    }
}

/// Such as `8 rows` or `The first 100 of 5,000 rows`.
pub fn extent(table: &Table) -> String {
    let all = counted(table.row_count(), "row");
    if table.row_count() > MOST_ROWS { format!("The first {MOST_ROWS} of {all}") } else { all }
}

fn header(view: &View) -> Markup {
    html! { th.text[!view.numeric] title=(view.column.meaning) { (view.column.name) } }
}

fn cell(view: &View, row: usize) -> Markup {
    html! {
        td class=[(!view.numeric).then_some("text")] {
            (shortened(&view.value(row), WIDEST_CELL))
            @if let Some(margin) = view.margin(row) { small { " ± " (margin) } }
        }
    }
}
