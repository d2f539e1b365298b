//! Results as text for a terminal. Every function returns whole lines, and prints nothing.

mod grid;

use std::path::{Path, PathBuf};

use unicode_width::UnicodeWidthStr;

pub use self::grid::table;
use super::Entry;
use super::entry::{expectations, failed_rows, tally};
use super::readable::{paragraphs, printable};
use crate::table::Outcome;
use crate::wording::counted;

#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// In columns.
    pub width: usize,
    pub color: bool,
}

/// The values are ANSI graphic rendition codes.
#[derive(Clone, Copy)]
enum Ink {
    Bold = 1,
    Faint = 2,
    Red = 31,
    Green = 32,
    Yellow = 33,
}

impl Ink {
    fn of_verdict(passed: bool) -> Self {
        if passed { Self::Green } else { Self::Red }
    }
}

impl Style {
    fn line(self, text: &str, ink: Option<Ink>) -> String {
        match ink {
            Some(ink) if self.color => format!("\x1b[{}m{text}\x1b[0m\n", ink as u8),
            _ => format!("{text}\n"),
        }
    }

    /// Fills lines with the words of `text`. A longer word, such as a path, stays whole.
    fn paragraph(self, indent: &str, text: &str, ink: Option<Ink>) -> String {
        const LONGEST_LINE: usize = 100;
        let width = self.width.min(LONGEST_LINE).saturating_sub(indent.len());
        let text = printable(text);
        let lines = fill(text.split_inclusive(' ').filter(|&word| word != " "), width);
        lines.iter().map(|line| self.line(&format!("{indent}{}", line.trim_end()), ink)).collect()
    }
}

/// Joins `pieces` into as few lines of `width` columns as they fit in.
fn fill<'a>(pieces: impl Iterator<Item = &'a str>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if line.width() + piece.trim_end().width() <= width => line.push_str(piece),
            _ => lines.push(piece.into()),
        }
    }
    lines
}

/// A scenario's title, description, table and notes, and how its expectations fared.
pub fn outcome(outcome: &Outcome, style: Style) -> String {
    let heading = match &outcome.title {
        Some(title) => format!("{}: {title}", outcome.name),
        None => outcome.name.clone(),
    };
    let mut text = style.paragraph("", &heading, Some(Ink::Bold));
    for paragraph in paragraphs(outcome.description.as_deref().unwrap_or("")) {
        text += &style.paragraph("", &paragraph, None);
    }
    text += "\n";
    text += &table(&outcome.table, style);
    for note in &outcome.notes {
        text += &style.paragraph("", &format!("note: {note}"), Some(Ink::Yellow));
    }
    if let Some(line) = expectations(outcome) {
        text += &style.paragraph("", &line, Some(Ink::of_verdict(outcome.passed())));
    }
    text
}

/// Each failed expectation with its place, rows and values; empty if none failed.
pub fn failures(outcome: &Outcome, style: Style) -> String {
    let mut text = String::new();
    for verdict in outcome.verdicts.iter().filter(|verdict| verdict.failed_rows > 0) {
        // Unwrapped, so that the claim and its place can be searched for and clicked on.
        text += &style.line(&printable(&format!("failed: {}", verdict.claim)), Some(Ink::Red));
        text += &style.line(&printable(&format!(" --> {}", verdict.place)), None);
        for failure in failed_rows(verdict) {
            text += &style.line(&printable(&format!("  {failure}")), None);
        }
        text += "\n";
    }
    text
}

/// The end of a batch: what went wrong, which tables are old, and which files were written.
pub fn summary(entries: &[Entry], written: &[PathBuf], style: Style) -> String {
    let ink = Ink::of_verdict(entries.iter().all(Entry::passed));
    let mut text = style.paragraph("", &tally(entries), Some(ink));
    for entry in entries.iter().filter(|entry| !entry.passed()) {
        let old = entry.old_tables_warning().map(|old| format!("; {old}")).unwrap_or_default();
        text += &style.paragraph("  ", &format!("{}: {}{old}", entry.name(), entry.status()), None);
    }
    if !written.is_empty() {
        text += &style.paragraph("", &format!("Wrote {}", file_list(written)), None);
    }
    text
}

/// Many tables are counted rather than listed, so that the report's path stands out.
fn file_list(written: &[PathBuf]) -> String {
    const LISTED: usize = 4;
    let spell = |path: &PathBuf| path.display().to_string();
    let (tables, others): (Vec<_>, Vec<_>) =
        written.iter().partition(|path| path.extension().is_some_and(|ending| ending == "csv"));
    if tables.len() <= LISTED {
        return written.iter().map(spell).collect::<Vec<_>>().join(", ");
    }
    let folder = tables[0].parent().unwrap_or(Path::new("."));
    let tables = format!("{} in {}", counted(tables.len(), "CSV file"), folder.display());
    others.into_iter().map(spell).chain([tables]).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{self, texts};
    use crate::table::{Role, Table, Verdict};

    const PLAIN: Style = Style { width: 80, color: false };

    fn with_a_failure(text: &str) -> Outcome {
        let held = Verdict { checked_rows: 4, ..Verdict::default() };
        let failed = Verdict {
            claim: text.into(),
            place: "ttl.toml:9:8".into(),
            checked_rows: 4,
            failed_rows: 3,
            failures: vec![format!("row 1: {text}")],
        };
        let table = Table::new(vec![texts(text, Role::Case, &[text, text])]);
        Outcome { verdicts: vec![held, failed], ..fixtures::outcome("ttl", table) }
    }

    #[test]
    fn a_failure_shows_its_claim_place_and_rows() {
        let expected = "failed: x < 1\n --> ttl.toml:9:8\n  row 1: x < 1\n  and 2 more rows\n\n";
        assert_eq!(failures(&with_a_failure("x < 1"), PLAIN), expected);
        assert_eq!(failures(&fixtures::outcome("ttl", fixtures::sweep()), PLAIN), "");
    }

    #[test]
    fn the_summary_names_old_tables_and_written_files() {
        let entries = [Entry::Ran(with_a_failure("x")), fixtures::failed("typo")];
        let written = ["out/ttl.csv".into(), "out/index.html".into()];
        let expected = "\
2 scenarios: 1 failed, 1 could not run (4 runs, 800,000 requests)
  ttl: 1 of 2 expectations failed
  typo: could not run; typo.csv is old, from an earlier run
Wrote out/ttl.csv, out/index.html
";
        assert_eq!(summary(&entries, &written, PLAIN), expected);
    }

    #[test]
    fn control_characters_never_reach_the_terminal() {
        let bad = "a\x1b[2J\x07\u{9b}\r\u{202e}b";
        let mut ran = with_a_failure(bad);
        (ran.title, ran.description) = (Some(bad.into()), Some(bad.into()));
        ran.notes.push(bad.into());
        let text = outcome(&ran, PLAIN)
            + &failures(&ran, PLAIN)
            + &summary(&[fixtures::failed(bad)], &[bad.into()], PLAIN);
        assert!(!text.contains(['\x1b', '\x07', '\u{9b}', '\r', '\u{202e}']), "{text:?}");
    }
}
