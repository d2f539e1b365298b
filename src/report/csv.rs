//! CSV that a spreadsheet reads rightly without being told how.

use std::io::{self, Write};

use csv::{Terminator, WriterBuilder};
use serde::ser::{Serialize, SerializeSeq, Serializer};

use crate::table::{Cell, Column, ColumnData, Table, as_whole, write_number};

/// How a CSV file parts its cells and its decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CsvDialect {
    /// `,` between cells and `.` in numbers.
    #[default]
    DecimalPoint,
    /// `;` between cells and `,` in numbers, as spreadsheets in much of Europe expect.
    DecimalComma,
}

impl Table {
    /// The bytes of the CSV file that the command writes for this table.
    pub fn to_csv(&self, dialect: CsvDialect) -> Vec<u8> {
        let mut bytes = Vec::new();
        write(self, dialect, &mut bytes).expect("a vector takes any bytes");
        bytes
    }
}

/// Writes the shown columns.
pub fn write(table: &Table, dialect: CsvDialect, out: &mut dyn Write) -> io::Result<()> {
    // Without a byte order mark, Excel takes the file for the system's legacy encoding.
    if !table.columns().all(is_ascii) {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut writer = WriterBuilder::new()
        .delimiter(if dialect == CsvDialect::DecimalComma { b';' } else { b',' })
        .terminator(Terminator::CRLF)
        .has_headers(false)
        .buffer_capacity(1 << 16)
        .from_writer(out);
    let names = table.columns().map(|column| Cell::from(column.name()));
    writer.serialize(CsvRow(names, dialect)).map_err(into_io_error)?;
    for row in 0..table.row_count() {
        let cells = table.columns().map(|column| column.cell(row));
        writer.serialize(CsvRow(cells, dialect)).map_err(into_io_error)?;
    }
    writer.flush()
}

/// The name of a scenario's table, or of its timeline.
pub fn file_name(scenario: &str, timeline: bool) -> String {
    format!("{scenario}{}.csv", if timeline { ".timeline" } else { "" })
}

struct CsvRow<I>(I, CsvDialect);

impl<I: Iterator<Item = Cell> + Clone> Serialize for CsvRow<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut fields, mut spelled) =
            (serializer.serialize_seq(None)?, String::with_capacity(32));
        for cell in self.0.clone() {
            match cell {
                Cell::Number(number) if let Some(whole) = as_whole(number) => {
                    fields.serialize_element(&whole)
                }
                Cell::Number(number) => {
                    fields.serialize_element(spell(number, self.1, &mut spelled))
                }
                // A spreadsheet would take it for a formula.
                Cell::Text(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r', '\n']) => {
                    fields.serialize_element(&format!("'{text}"))
                }
                plain => fields.serialize_element(&plain),
            }?;
        }
        fields.end()
    }
}

fn spell(number: f64, dialect: CsvDialect, text: &mut String) -> &str {
    // With three decimals, a decimal-comma spreadsheet silently reads 0.729 as 729.
    const FEWEST_DECIMALS: usize = 4;
    text.clear();
    write_number(text, number);
    if let Some(point) = text.bytes().position(|byte| byte == b'.') {
        while text.len() <= point + FEWEST_DECIMALS {
            text.push('0');
        }
        if dialect == CsvDialect::DecimalComma {
            text.replace_range(point..=point, ",");
        }
    }
    text
}

fn is_ascii(column: &Column) -> bool {
    let foreign = |cell: &Cell| matches!(cell, Cell::Text(text) if !text.is_ascii());
    column.name.is_ascii()
        && !matches!(&column.values, ColumnData::Mixed(cells) if cells.iter().any(foreign))
}

/// The crate's own conversion would hide the kind, which tells a full disk from other faults.
fn into_io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{numbers, texts};
    use crate::table::{Role, Unit};

    fn written(table: &Table, dialect: CsvDialect) -> String {
        String::from_utf8(table.to_csv(dialect)).unwrap()
    }

    #[test]
    fn numbers_are_plain_and_fractions_have_four_decimals() {
        let values = [54257.0, 0.729, -2.5, 1.0 / 3.0, 1e-9, 1e15, 2.9999999999999];
        let table = Table::new(vec![numbers("x", Role::Derived, Unit::Plain, &values)]);
        let lines = "x 54257 0.7290 -2.5000 0.333333333333 0.000000001 1000000000000000 3 ";
        assert_eq!(written(&table, CsvDialect::DecimalPoint), lines.replace(' ', "\r\n"));
    }

    #[test]
    fn a_decimal_comma_changes_numbers_and_separators_only() {
        let table = Table::new(vec![
            texts("case", Role::Case, &["v1.5, \"old\"", "a;b"]),
            numbers("cache.ttl", Role::Swept, Unit::Seconds, &[0.25, f64::NAN]),
        ]);
        let points = "case,cache.ttl\r\n\"v1.5, \"\"old\"\"\",0.2500\r\na;b,\r\n";
        let commas = "case;cache.ttl\r\n\"v1.5, \"\"old\"\"\";0,2500\r\n\"a;b\";\r\n";
        assert_eq!(written(&table, CsvDialect::DecimalPoint), points);
        assert_eq!(written(&table, CsvDialect::DecimalComma), commas);
    }

    #[test]
    fn text_never_becomes_a_formula() {
        let values = ["=1+1", "+1", "-1", "@x", "\tx", "\nx", "1-5"];
        let table = Table::new(vec![texts("=name", Role::Case, &values)]);
        let lines = "'=name '=1+1 '+1 '-1 '@x '\tx \"'\nx\" 1-5 ";
        assert_eq!(written(&table, CsvDialect::DecimalPoint), lines.replace(' ', "\r\n"));
    }

    #[test]
    fn only_shown_text_beyond_ascii_brings_a_byte_order_mark() {
        let mut table = Table::new(vec![
            texts("key", Role::Derived, &["post.7"]),
            texts("value", Role::Derived, &["Yeni başlık"]),
            texts("değer", Role::Derived, &["x"]),
        ]);
        for (shown, marked) in [(0, false), (1, true), (2, true)] {
            table.shown = vec![shown];
            assert_eq!(written(&table, CsvDialect::DecimalPoint).starts_with('\u{feff}'), marked);
        }
    }
}
