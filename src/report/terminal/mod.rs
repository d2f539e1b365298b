//! Results as text for a terminal. Every function returns whole lines, and prints nothing.

mod grid;
mod style;

use std::path::{Path, PathBuf};

pub use self::grid::table;
use self::style::Ink;
pub use self::style::Style;
use super::entry::{BatchEntry, expectations, findings, has_close_call, tally};
use super::readable::paragraphs;
use crate::table::{Outcome, Verdict};
use crate::wording::{counted, printable};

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
    let close_passes =
        outcome.verdicts.iter().filter(|it| it.failed_rows == 0 && it.close_rows > 0);
    text.extend(close_passes.map(|close| verdict(close, style)));
    if let Some(line) = expectations(outcome) {
        let ink = Ink::of_verdict(outcome.passed(), has_close_call(outcome));
        text += &style.paragraph("", &line, Some(ink));
    }
    text
}

/// Each failed expectation with its place, rows and values; empty if none failed.
pub fn failures(outcome: &Outcome, style: Style) -> String {
    let failed = outcome.verdicts.iter().filter(|verdict| verdict.failed_rows > 0);
    failed.map(|failed| verdict(failed, style) + "\n").collect()
}

fn verdict(verdict: &Verdict, style: Style) -> String {
    let (fate, ink) = match (verdict.failed_rows, verdict.is_too_close_to_call()) {
        (0, _) => ("held, but too close to call", Ink::Yellow),
        (_, true) => ("failed, but too close to call", Ink::Red),
        (_, false) => ("failed", Ink::Red),
    };
    // Unwrapped, so that the claim and its place can be searched for and clicked on.
    let mut text = style.line(&printable(&format!("{fate}: {}", verdict.claim)), Some(ink));
    text += &style.line(&printable(&format!(" --> {}", verdict.position)), None);
    for finding in findings(verdict) {
        text += &style.line(&printable(&format!("  {finding}")), None);
    }
    text
}

/// The end of a batch: what went wrong or was close, which tables are old, and which files were written.
pub fn summary(entries: &[BatchEntry], written: &[PathBuf], style: Style) -> String {
    let ink = Ink::of_verdict(
        entries.iter().all(BatchEntry::passed),
        entries.iter().any(BatchEntry::has_close_call),
    );
    let mut text = style.paragraph("", &tally(entries), Some(ink));
    for entry in entries.iter().filter(|entry| !entry.passed() || entry.has_close_call()) {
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
    use crate::table::{Role, Table};

    const PLAIN: Style = Style { width: 80, color: false };

    fn with_a_failure(text: &str) -> Outcome {
        let held = Verdict { checked_rows: 4, ..Verdict::default() };
        let failed = Verdict {
            claim: text.into(),
            position: crate::Position { file: "ttl.toml".into(), line: 9, columns: 8..13 },
            checked_rows: 4,
            failed_rows: 3,
            failures: vec![format!("row 1: {text}")],
            ..Verdict::default()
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
        let entries = [BatchEntry::Ran(with_a_failure("x")), fixtures::failed("typo")];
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
