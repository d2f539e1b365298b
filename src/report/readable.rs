//! Numbers and text as people read them, where the CSV has them as programs do.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::table::{Cell, Unit};

/// A number with `decimals` decimals, and commas between thousands.
pub fn fixed(number: f64, decimals: usize) -> String {
    if number.abs() >= 1e15 {
        return format!("{number:.3e}");
    }
    let mut text = format!("{:.decimals$}", number.abs());
    let whole_digits = text.find('.').unwrap_or(text.len());
    for place in (1..whole_digits).rev().filter(|place| (whole_digits - place) % 3 == 0) {
        text.insert(place, ',');
    }
    if number < 0.0 && text.contains(|digit| matches!(digit, '1'..='9')) {
        text.insert(0, '-');
    }
    text
}

/// A number to `digits` significant digits, without trailing zeros. Its whole part stays in full.
pub fn significant(number: f64, digits: i32) -> String {
    if number != 0.0 && number.abs() < 1e-9 {
        return format!("{number:.1e}");
    }
    let text = fixed(number, decimals_for(number, digits));
    let padded = text.contains('.') && !text.contains('e');
    if padded { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// How many decimals show `digits` significant digits of `number`.
pub fn decimals_for(number: f64, digits: i32) -> usize {
    if number == 0.0 {
        0
    } else {
        (digits - 1 - libm::log10(number.abs()).floor() as i32).max(0) as usize
    }
}

/// A setting's value, much as a scenario file would spell it.
pub fn setting(cell: &Cell, unit: Unit) -> String {
    match (cell, unit) {
        (Cell::Number(seconds), Unit::Seconds) => duration(*seconds, 6),
        (Cell::Number(bytes), Unit::Bytes) => size(*bytes, 4),
        (Cell::Number(number), _) => significant(*number, 6),
        _ => cell.to_string(),
    }
}

/// Minutes and longer units are used only where they are whole.
pub fn duration(seconds: f64, digits: i32) -> String {
    let long = [(86_400.0, "d"), (3600.0, "h"), (60.0, "m")];
    let (scale, unit) = match seconds.abs() {
        0.0 => return "0".into(),
        ..1e-3 => (1e-6, "µs"),
        ..1.0 => (1e-3, "ms"),
        _ => long.into_iter().find(|unit| seconds % unit.0 == 0.0).unwrap_or((1.0, "s")),
    };
    format!("{}{unit}", significant(seconds / scale, digits))
}

/// Binary units are used only where they are whole and decimal ones are not.
pub fn size(bytes: f64, digits: i32) -> String {
    let binary = [(40, "TiB"), (30, "GiB"), (20, "MiB"), (10, "KiB")]
        .map(|(bits, unit)| ((1u64 << bits) as f64, unit))
        .into_iter()
        .find(|unit| bytes % unit.0 == 0.0 && bytes / unit.0 < 1024.0 && bytes % 1000.0 != 0.0);
    let decimal = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    let decimal = decimal.into_iter().find(|unit| bytes.abs() >= unit.0);
    let (scale, unit) = binary.or(decimal).unwrap_or((1.0, "B"));
    format!("{}{unit}", significant(bytes / scale, digits))
}

/// The paragraphs of a description, each on one line. A blank line or a list item starts one.
pub fn paragraphs(text: &str) -> Vec<String> {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let continues = |above: &&str, line: &&str| {
        !above.is_empty() && !line.is_empty() && !line.starts_with("- ")
    };
    lines.chunk_by(continues).map(|lines| lines.join(" ")).filter(|text| !text.is_empty()).collect()
}

/// The text, cut with an ellipsis if it takes more than `width` columns.
pub fn shortened(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    let mut used = 1;
    let fits = |letter: &char| {
        used += letter.width().unwrap_or(0);
        used <= width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_never_negative_zero() {
        assert_eq!(fixed(-1_234_567.891, 2), "-1,234,567.89");
        assert_eq!(fixed(999.96, 1), "1,000.0");
        assert_eq!(fixed(-0.0001, 2), "0.00");
        assert_eq!(significant(7.0 / 30.0, 4), "0.2333");
        assert_eq!(significant(120_000.0, 3), "120,000");
    }

    #[test]
    fn settings_read_as_they_were_typed() {
        let spell = |number, unit| setting(&Cell::Number(number), unit);
        let durations = [0.25, 90.0, 300.0, 7200.0].map(|seconds| spell(seconds, Unit::Seconds));
        assert_eq!(durations, ["250ms", "90s", "5m", "2h"]);
        let sizes = [512.0, 64e6, 67_108_864.0, 1_234_567.0].map(|bytes| spell(bytes, Unit::Bytes));
        assert_eq!(sizes, ["512B", "64MB", "64MiB", "1.235MB"]);
    }

    #[test]
    fn wide_letters_count_twice_when_text_is_shortened() {
        assert_eq!(shortened("Yeni başlık", 11), "Yeni başlık");
        assert_eq!(shortened("日本語です", 6), "日本…");
    }
}
