//! The cells of each sheet. Text is always written as text, so none of it becomes a formula.

use std::ops::Range;

use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Note, Url, Worksheet, XlsxError};
use unicode_width::UnicodeWidthStr;

use super::names::prefix;
use crate::report::entry::{BatchEntry, findings};
use crate::report::readable::fixed;
use crate::report::view::{decimals, is_axis, is_input};
use crate::table::{Cell, Column, Table};

pub const CONTENTS: &str = "Contents";
/// Spreadsheets are slow to open very many notes.
const ANNOTATED_ROWS: u32 = 1000;
const LONGEST_TEXT: usize = 32_767;

/// The rows of a table that go on one sheet.
pub struct Part<'a> {
    pub sheet: String,
    pub table: &'a Table,
    pub rows: Range<usize>,
}

/// A row for each sheet, and one for each scenario that has none. `parts` go with `entries`.
pub fn write_contents(
    sheet: &mut Worksheet,
    entries: &[BatchEntry],
    parts: &[Vec<Part>],
) -> Result<(), XlsxError> {
    let columns = [("sheet", 33), ("scenario", 33), ("title", 64), ("rows", 32), ("result", 64)];
    sheet.set_name(CONTENTS)?.set_freeze_panes(1, 0)?;
    for (index, (_, width)) in (0..).zip(columns) {
        sheet.set_column_width(index, width)?;
    }
    sheet.write_row_with_format(0, 0, columns.map(|column| column.0), &header_format())?;

    let mut row = 0;
    for (entry, parts) in entries.iter().zip(parts) {
        for part in parts.iter().map(Some).chain(parts.is_empty().then_some(None)) {
            row += 1;
            if let Some(Part { sheet: name, table, rows }) = part {
                sheet.write_url(
                    row,
                    0,
                    Url::new(format!("internal:'{name}'!A1")).set_text(name),
                )?;
                let extent = format!("{} to {} of {}", rows.start + 1, rows.end, table.row_count());
                sheet.write_string(row, 3, extent)?;
            }
            write_text(sheet, row, 1, entry.name())?;
            write_text(sheet, row, 2, entry.title())?;
            write_text(sheet, row, 4, &result(entry))?;
        }
    }
    Ok(())
}

/// How the scenario fared, with its close calls in full.
pub(super) fn result(entry: &BatchEntry) -> String {
    let mut result = vec![entry.status()];
    result.extend(entry.old_tables_warning());
    let verdicts = entry.outcome().into_iter().flat_map(|outcome| &outcome.verdicts);
    for verdict in verdicts.filter(|verdict| verdict.close_rows > 0) {
        result.push(format!("{}: {}", verdict.claim, findings(verdict).join(". ")));
    }
    if let BatchEntry::Failed { error, .. } = entry {
        result.extend(error.position().map(|position| position.to_string()));
        result.push(error.message().into());
    }
    result.join("; ")
}

pub fn write_part(sheet: &mut Worksheet, part: &Part) -> Result<(), XlsxError> {
    let columns = || (0..).zip(part.table.columns());
    let labels = part.table.columns().take_while(|column| is_axis(column)).count();
    sheet.set_name(&part.sheet)?.set_freeze_panes(1, labels.min(3) as u16)?;
    for (index, column) in columns() {
        sheet.set_column_width(index, width(column))?;
        sheet.set_column_format(index, &number_format(column))?;
    }
    for (index, column) in columns() {
        let numeric = column.cells().any(|cell| cell.number().is_some());
        let format =
            header_format().set_align(if numeric { FormatAlign::Right } else { FormatAlign::Left });
        sheet.write_string_with_format(0, index, prefix(column.name(), LONGEST_TEXT), &format)?;
    }
    for (line, row) in (1..).zip(part.rows.clone()) {
        for (index, column) in columns() {
            match column.cell(row) {
                // Text in its place would be drawn as 0.
                Cell::Empty => {
                    if let Some(reason) = column.why_empty(row).filter(|_| line <= ANNOTATED_ROWS) {
                        sheet.insert_note(
                            line,
                            index,
                            &Note::new(reason).add_author_prefix(false),
                        )?;
                    }
                }
                Cell::Number(number) => _ = sheet.write_number(line, index, number)?,
                Cell::Bool(truth) => _ = sheet.write_boolean(line, index, truth)?,
                Cell::Text(text) => write_text(sheet, line, index, &text)?,
            }
        }
    }
    Ok(())
}

fn write_text(sheet: &mut Worksheet, row: u32, column: u16, text: &str) -> Result<(), XlsxError> {
    const CUT: &str = " [cut: too long for a cell]";
    if prefix(text, LONGEST_TEXT).len() == text.len() {
        sheet.write_string(row, column, text)?;
    } else {
        sheet.write_string(
            row,
            column,
            format!("{}{CUT}", prefix(text, LONGEST_TEXT - CUT.len())),
        )?;
    }
    Ok(())
}

fn header_format() -> Format {
    Format::new().set_bold().set_border_bottom(FormatBorder::Thin)
}

/// It only rounds what is displayed: the cell keeps every digit.
fn number_format(column: &Column) -> Format {
    let numeric = column.cells().any(|cell| cell.number().is_some());
    let whole = || column.cells().filter_map(|cell| cell.number()).all(|x| x.fract() == 0.0);
    match decimals(column, usize::MAX) {
        _ if !numeric || is_input(column) && !whole() => Format::new(),
        0 => Format::new().set_num_format("#,##0"),
        decimals => Format::new().set_num_format(format!("#,##0.{}", "0".repeat(decimals))),
    }
}

/// In letters. A number that is too wide for its column is displayed as `###`.
fn width(column: &Column) -> u32 {
    let (mut largest, mut text) = (0.0f64, column.name().width());
    for cell in column.cells() {
        match cell {
            Cell::Number(number) => largest = largest.max(number.abs()),
            Cell::Text(cell) => text = text.max(cell.width()),
            _ => {}
        }
    }
    let number = fixed(-largest, decimals(column, usize::MAX)).len();
    text.max(number).clamp(8, 50) as u32 + 2
}
