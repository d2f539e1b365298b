//! Fits a table into the terminal's width, keeping the columns that say the most.

use unicode_width::UnicodeWidthStr;

use super::style::{Ink, Style, fill};
use crate::report::readable::shortened;
use crate::report::view::{View, is_axis};
use crate::table::{Cell, Column, Role, StepColumn, Table};
use crate::wording::{counted, printable};

const MOST_ROWS: usize = 50;
/// Up to this many rows, wanted columns that do not fit continue in a grid below.
const MOST_REPEATED_ROWS: usize = 16;
const WIDEST_CELL: usize = 44;
/// Text is not cut shorter than this to make room.
const NARROWEST_TEXT: usize = 28;
const GAP: &str = "  ";

/// Columns are given room in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// It says which row this is.
    Identity,
    /// The user picked or derived it.
    Wanted,
    Headline,
    /// Wanted or a headline, but it is constant or repeats another column.
    Flat,
    Detail,
    /// Never shown.
    Noise,
}

/// One column, spelled out.
#[derive(Clone)]
struct Strip {
    name: String,
    cells: Vec<String>,
    rank: Rank,
    numeric: bool,
    width: usize,
}

/// As much of `table` as fits, and a line on what was left out.
pub fn table(table: &Table, style: Style) -> String {
    let rows = table.row_count().min(MOST_ROWS);
    let views = View::all(table, rows);
    let mut strips: Vec<Strip> = views
        .iter()
        .map(|view| Strip::new(view, rank(table, view.column, rows), rows))
        .filter(|strip| strip.rank != Rank::Noise)
        .collect();
    let noise = views.len() - strips.len();
    let mut text = String::new();
    if rows == 1 {
        text = list(&std::mem::take(&mut strips), style);
    }
    let identity: Vec<Strip> =
        strips.iter().filter(|strip| strip.rank == Rank::Identity).cloned().collect();
    while !strips.is_empty() {
        let left_out = fit(&mut strips, style.width);
        text += &grid(&strips, rows, style);
        let progressed = strips.iter().any(|strip| strip.rank == Rank::Wanted);
        let wanted = left_out.iter().any(|strip| strip.rank == Rank::Wanted);
        strips = left_out;
        if !(progressed && wanted && rows <= MOST_REPEATED_ROWS) {
            break;
        }
        strips.retain(|strip| strip.rank != Rank::Identity);
        strips.splice(..0, identity.iter().cloned());
        text += "\n";
    }

    let rest = [(table.row_count() - rows, "more row"), (noise + strips.len(), "more column")];
    let rest: Vec<String> =
        rest.iter().filter(|part| part.0 > 0).map(|&(count, noun)| counted(count, noun)).collect();
    if !rest.is_empty() {
        text +=
            &style.paragraph("", &format!("({} in the CSV)", rest.join(" and ")), Some(Ink::Faint));
    }
    text
}

fn rank(table: &Table, column: &Column, rows: usize) -> Rank {
    let cells = |column| Column::cells(column).take(rows);
    let blank = cells(column)
        .all(|cell| matches!(cell, Cell::Empty | Cell::Number(0.0) | Cell::Bool(false)));
    let mut filled = cells(column).filter(|cell| *cell != Cell::Empty);
    let first = filled.next();
    let constant = rows > 1 && filled.all(|cell| Some(cell) == first);
    let mut earlier = table.columns().take_while(|other| other.name != column.name);
    let repeats = rows > 1
        && earlier.any(|other| {
            cells(column).zip(cells(other)).all(|(cell, its)| cell == its || cell == Cell::Empty)
        });
    let wanted = table.picked || column.role == Role::Setting;
    match column.role {
        _ if is_axis(column) => Rank::Identity,
        Role::Searched | Role::Window => Rank::Identity,
        Role::Step(step) => match step {
            StepColumn::Step => Rank::Identity,
            _ if first.is_none() => Rank::Noise,
            StepColumn::Status | StepColumn::Computations => Rank::Headline,
            _ if constant || repeats => Rank::Flat,
            // The story can be followed without these.
            StepColumn::Label | StepColumn::Answered => Rank::Flat,
            _ => Rank::Wanted,
        },
        Role::Derived => Rank::Wanted,
        Role::Metric { headline } if (headline || wanted) && !column.reasons.is_empty() => {
            Rank::Wanted
        }
        _ if wanted && constant => Rank::Flat,
        _ if wanted => Rank::Wanted,
        Role::Metric { headline: true } if !blank && constant => Rank::Flat,
        Role::Metric { headline: true } if !blank || rows == 1 => Rank::Headline,
        _ if blank || constant || repeats => Rank::Noise,
        _ => Rank::Detail,
    }
}

impl Strip {
    fn new(view: &View, rank: Rank, rows: usize) -> Self {
        let margins: Vec<String> = (0..rows)
            .map(|row| view.margin(row).map(|margin| format!(" ± {margin}")).unwrap_or_default())
            .collect();
        let margin_width = widest(&margins);
        let cell = |(row, margin)| format!("{}{margin:margin_width$}", printable(&view.value(row)));
        let cells: Vec<String> = margins.iter().enumerate().map(cell).collect();
        let name = printable(view.column.name());
        let width = widest(&cells).max(name.width()).min(WIDEST_CELL);
        Self { name, cells, rank, numeric: view.numeric, width }
    }

    /// The name, broken after `_` or `.` where it is wider than `width`.
    fn header(&self, width: usize) -> Vec<String> {
        fill(self.name.split_inclusive(['_', '.', ' ']), width)
    }

    /// The width with the name on two lines, and long text cut.
    fn narrowest(&self) -> usize {
        let cells = widest(&self.cells);
        let cells = if self.numeric { cells } else { cells.min(NARROWEST_TEXT) };
        let fits = |&width: &usize| {
            let lines = self.header(width);
            lines.len() <= 2 && widest(&lines) <= width
        };
        (cells..self.width).find(fits).unwrap_or(self.width)
    }

    fn aligned(&self, text: &str) -> String {
        let text = shortened(text, self.width);
        let padding = " ".repeat(self.width.saturating_sub(text.width()));
        if self.numeric { padding + &text } else { text + &padding }
    }
}

fn widest(texts: &[String]) -> usize {
    texts.iter().map(|text| text.width()).max().unwrap_or(0)
}

/// Drops and narrows columns until the rest fit. Details get only the room that is left over.
/// Returns the dropped columns.
fn fit(strips: &mut Vec<Strip>, width: usize) -> Vec<Strip> {
    let mut order: Vec<usize> = (0..strips.len()).collect();
    order.sort_by_key(|&index| strips[index].rank);
    let (details, main): (Vec<usize>, Vec<usize>) =
        order.iter().partition(|&&index| strips[index].rank == Rank::Detail);
    let mut room = width + GAP.len();
    let mut take = |needed: usize| room.checked_sub(needed).map(|left| room = left).is_some();
    let mut widths: Vec<Option<usize>> = vec![None; strips.len()];

    for &index in &main {
        let narrowest = strips[index].narrowest().min(width);
        widths[index] = take(narrowest + GAP.len()).then_some(narrowest);
    }
    // Cut text gets its letters back before any name gets back onto one line.
    for names in [false, true] {
        for &index in &main {
            let (strip, Some(given)) = (&strips[index], &mut widths[index]) else { continue };
            if names {
                *given += Some(strip.width - *given).filter(|&more| take(more)).unwrap_or(0);
            } else {
                while *given < widest(&strip.cells).min(strip.width) && take(1) {
                    *given += 1;
                }
            }
        }
    }
    for index in details {
        widths[index] = take(strips[index].width + GAP.len()).then_some(strips[index].width);
    }
    let mut widths = widths.into_iter();
    let is_dropped =
        |strip: &mut Strip| widths.next().flatten().map(|width| strip.width = width).is_none();
    strips.extract_if(.., is_dropped).collect()
}

fn grid(strips: &[Strip], rows: usize, style: Style) -> String {
    let line = |cell: &dyn Fn(&Strip) -> String, ink| {
        let cells: Vec<String> = strips.iter().map(|strip| strip.aligned(&cell(strip))).collect();
        style.line(cells.join(GAP).trim_end(), ink)
    };
    let height = strips.iter().map(|strip| strip.header(strip.width).len()).max().unwrap_or(0);
    let mut text = String::new();
    for from_bottom in (0..height).rev() {
        let part = |strip: &Strip| strip.header(strip.width).into_iter().nth_back(from_bottom);
        text += &line(&|strip| part(strip).unwrap_or_default(), Some(Ink::Bold));
    }
    text += &line(&|strip| "─".repeat(strip.width), Some(Ink::Faint));
    text.extend((0..rows).map(|row| line(&|strip| strip.cells[row].clone(), None)));
    text
}

/// A single row reads better downwards.
fn list(strips: &[Strip], style: Style) -> String {
    let names = strips.iter().map(|strip| strip.name.width()).max().unwrap_or(0).min(WIDEST_CELL);
    let line = |strip: &Strip| {
        let line = format!("{:names$}{GAP}{}", shortened(&strip.name, names), strip.cells[0]);
        style.line(&shortened(line.trim_end(), style.width), None)
    };
    strips.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{HEADLINE, numbers, sweep, texts};
    use crate::table::Unit;

    fn at(width: usize, shown: &Table) -> String {
        table(shown, Style { width, color: false })
    }

    #[test]
    fn noise_and_details_go_before_headlines() {
        let text = at(80, &sweep());
        assert!(text.contains("0.7000 ± 0.0100") && text.contains("stale_ratio"), "{text}");
        assert!(!text.contains("misses") && !text.contains("evictions"), "{text}");
        assert!(text.ends_with("(3 more columns in the CSV)\n"), "{text}");
        assert!(at(120, &sweep()).contains("misses"));
    }

    #[test]
    fn picked_columns_that_do_not_fit_continue_below() {
        let text = at(50, &Table { picked: true, ..sweep() });
        assert_eq!(text.matches("cache.").count(), 2, "{text}");
        assert!(text.contains("640") && text.contains("64,000"), "{text}");
    }

    #[test]
    fn no_line_is_wider_than_the_terminal() {
        let mut wide = sweep();
        wide.all[0] = texts("case", Role::Case, &[&"日本語".repeat(30), "b", "c", "d"]);
        for width in 10..130 {
            let text = at(width, &wide);
            assert!(text.lines().all(|line| line.width() <= width), "at {width}:\n{text}");
        }
    }

    #[test]
    fn a_long_table_is_cut_and_a_single_row_is_listed() {
        let of = |values| Table::new(vec![numbers("hit_ratio", HEADLINE, Unit::Share, values)]);
        assert!(at(80, &of(&[0.5; 1050])).ends_with("0.5000\n(1,000 more rows in the CSV)\n"));
        assert_eq!(at(80, &of(&[0.5])), "hit_ratio  0.5000\n");
    }
}
