//! CSV that a spreadsheet reads rightly without being told how.

use std::io::{self, Write};

use csv::{ByteRecord, Terminator, WriterBuilder};

use crate::table::{Cell, Column, Table, Values, write_number};

/// Writes the shown columns. With `decimal_comma`, cells are parted by `;` and decimals by `,`.
pub fn write(table: &Table, decimal_comma: bool, out: &mut dyn Write) -> io::Result<()> {
    // Without a byte order mark, Excel takes the file for the system's legacy encoding.
    if !table.columns().all(is_ascii) {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut writer = WriterBuilder::new()
        .delimiter(if decimal_comma { b';' } else { b',' })
        .terminator(Terminator::CRLF)
        .buffer_capacity(1 << 16)
        .from_writer(out);
    let mut line = Line { record: ByteRecord::new(), field: String::new(), decimal_comma };

    table.columns().for_each(|column| line.push_text(column.name()));
    writer.write_byte_record(&line.record).map_err(into_io_error)?;
    for row in 0..table.row_count() {
        line.record.clear();
        table.columns().for_each(|column| line.push(&column.cell(row)));
        writer.write_byte_record(&line.record).map_err(into_io_error)?;
    }
    writer.flush()
}

/// The name of a scenario's table, or of its timeline.
pub(super) fn file_name(scenario: &str, timeline: bool) -> String {
    format!("{scenario}{}.csv", if timeline { ".timeline" } else { "" })
}

struct Line {
    record: ByteRecord,
    field: String,
    decimal_comma: bool,
}

impl Line {
    fn push(&mut self, cell: &Cell) {
        match cell {
            Cell::Empty => self.record.push_field(b""),
            Cell::Number(number) => self.push_number(*number),
            Cell::Bool(truth) => self.push_text(if *truth { "true" } else { "false" }),
            Cell::Text(text) => self.push_text(text),
        }
    }

    fn push_number(&mut self, number: f64) {
        // With three decimals, a decimal-comma spreadsheet silently reads 0.729 as 729.
        const FEWEST_DECIMALS: usize = 4;
        self.field.clear();
        write_number(&mut self.field, number);
        if let Some(point) = self.field.bytes().position(|byte| byte == b'.') {
            while self.field.len() <= point + FEWEST_DECIMALS {
                self.field.push('0');
            }
            if self.decimal_comma {
                self.field.replace_range(point..=point, ",");
            }
        }
        self.record.push_field(self.field.as_bytes());
    }

    fn push_text(&mut self, text: &str) {
        if text.starts_with(['=', '+', '-', '@', '\t', '\r', '\n']) {
            self.record.push_field(format!("'{text}").as_bytes());
        } else {
            self.record.push_field(text.as_bytes());
        }
    }
}

fn is_ascii(column: &Column) -> bool {
    let foreign = |cell: &Cell| matches!(cell, Cell::Text(text) if !text.is_ascii());
    column.name.is_ascii()
        && !matches!(&column.values, Values::Cells(cells) if cells.iter().any(foreign))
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

    fn written(table: &Table, decimal_comma: bool) -> String {
        let mut bytes = Vec::new();
        write(table, decimal_comma, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn numbers_are_plain_and_fractions_have_four_decimals() {
        let values = [54257.0, 0.729, -2.5, 1.0 / 3.0, 1e-9, 1e15, 2.9999999999999];
        let table = Table::new(vec![numbers("x", Role::Derived, Unit::Plain, &values)]);
        let lines = "x 54257 0.7290 -2.5000 0.333333333333 0.000000001 1000000000000000 3 ";
        assert_eq!(written(&table, false), lines.replace(' ', "\r\n"));
    }

    #[test]
    fn a_decimal_comma_changes_numbers_and_separators_only() {
        let table = Table::new(vec![
            texts("case", Role::Case, &["v1.5, \"old\"", "a;b"]),
            numbers("cache.ttl", Role::Swept, Unit::Seconds, &[0.25, f64::NAN]),
        ]);
        let points = "case,cache.ttl\r\n\"v1.5, \"\"old\"\"\",0.2500\r\na;b,\r\n";
        let commas = "case;cache.ttl\r\n\"v1.5, \"\"old\"\"\";0,2500\r\n\"a;b\";\r\n";
        assert_eq!(written(&table, false), points);
        assert_eq!(written(&table, true), commas);
    }

    #[test]
    fn text_never_becomes_a_formula() {
        let values = ["=1+1", "+1", "-1", "@x", "\tx", "\nx", "1-5"];
        let table = Table::new(vec![texts("=name", Role::Case, &values)]);
        let lines = "'=name '=1+1 '+1 '-1 '@x '\tx \"'\nx\" 1-5 ";
        assert_eq!(written(&table, false), lines.replace(' ', "\r\n"));
    }

    #[test]
    fn only_shown_text_beyond_ascii_brings_a_byte_order_mark() {
        let mut table = Table::new(vec![
            texts("key", Role::Step, &["post.7"]),
            texts("value", Role::Step, &["Yeni başlık"]),
            texts("değer", Role::Step, &["x"]),
        ]);
        for (shown, marked) in [(0, false), (1, true), (2, true)] {
            table.shown = vec![shown];
            assert_eq!(written(&table, false).starts_with('\u{feff}'), marked);
        }
    }
}
