//! A workbook: a sheet of contents, then a sheet for each table.

mod names;
mod sheets;

use std::fs::File;
use std::io::{self, Seek, Write};

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook, XlsxError};

use self::names::SheetNames;
use self::sheets::{CONTENTS, Part, write_contents, write_part};
use super::entry::BatchEntry;

/// Excel's limit, less the header.
const ROWS_PER_SHEET: usize = 1_048_575;

/// Writes every table of the batch. One that is too long for a sheet continues on the next.
pub fn write(entries: &[BatchEntry], out: &mut dyn Write) -> io::Result<()> {
    // Streaming keeps a long timeline out of memory, but needs a writer that it can own.
    let mut spool = tempfile::tempfile()?;
    stream(entries, spool.try_clone()?).map_err(|error| match error {
        XlsxError::IoError(cause) => cause,
        other => io::Error::other(other),
    })?;
    spool.rewind()?;
    io::copy(&mut spool, out).map(drop)
}

/// Whether this is a workbook just as cachelab wrote it. Saving it anew changes its date.
pub fn is_untouched(file: File) -> bool {
    let Ok(mut archive) = zip::ZipArchive::new(file) else { return false };
    let mut has = |part: &str, text: &str| {
        let xml = archive.by_name(part).ok().and_then(|part| io::read_to_string(part).ok());
        xml.is_some_and(|xml| xml.contains(text))
    };
    has("docProps/core.xml", ">2000-01-01T00:00:00Z</dcterms:modified>")
        && has("xl/workbook.xml", &format!("<sheets><sheet name=\"{CONTENTS}\""))
}

fn stream(entries: &[BatchEntry], file: File) -> Result<(), XlsxError> {
    let mut workbook = Workbook::new();
    // A fixed date, so that the same results give the same bytes.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
    workbook.save_to_writer_start(io::BufWriter::new(file))?;

    let mut names = SheetNames::beside(CONTENTS);
    let parts: Vec<_> = entries.iter().map(|entry| parts(entry, &mut names)).collect();
    write_contents(workbook.add_worksheet_with_low_memory_streaming()?, entries, &parts)?;
    for part in parts.iter().flatten() {
        write_part(workbook.add_worksheet_with_low_memory_streaming()?, part)?;
    }
    workbook.save_to_writer_finish()
}

fn parts<'a>(entry: &'a BatchEntry, names: &mut SheetNames) -> Vec<Part<'a>> {
    let Some(outcome) = entry.outcome() else { return Vec::new() };
    let timeline = outcome.timeline().map(|timeline| (timeline, " timeline"));
    let mut parts = Vec::new();
    for (table, suffix) in [(outcome.table(), "")].into_iter().chain(timeline) {
        for start in (0..table.row_count().max(1)).step_by(ROWS_PER_SHEET) {
            let rows = start..table.row_count().min(start + ROWS_PER_SHEET);
            parts.push(Part { sheet: names.claim(&outcome.name, suffix), table, rows });
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{HEADLINE, failed, numbers, outcome, sweep, texts};
    use crate::table::{Outcome, Role, Table, Unit, Verdict};

    #[test]
    fn a_table_past_the_row_limit_continues_on_another_sheet() {
        let long = numbers("hits", HEADLINE, Unit::Count, &vec![1.0; 2_000_000]);
        let timeline = Some(Table::new(vec![long]));
        let entry = BatchEntry::Ran(Outcome { timeline, ..outcome("spike", sweep()) });
        let parts = parts(&entry, &mut SheetNames::beside(CONTENTS));
        let found: Vec<_> = parts.iter().map(|part| (&*part.sheet, part.rows.clone())).collect();
        let expected = [
            ("spike", 0..4),
            ("spike timeline", 0..1_048_575),
            ("spike timeline (2)", 1_048_575..2_000_000),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn the_contents_name_a_close_call_and_its_remedy() {
        let mut verdict = Verdict { claim: "x < 1".into(), checked_rows: 1, ..Verdict::default() };
        verdict.record_close_call(|| "row 1: x = 0.9 ± 0.2".into());
        let close = Outcome { verdicts: vec![verdict], ..outcome("close", sweep()) };
        let expected = "1 expectation held (1 pass is too close to call); x < 1: row 1: x = 0.9 ± 0.2. \
            To settle a close call, use more repeats or a longer run.";
        assert_eq!(sheets::result(&BatchEntry::Ran(close)), expected);
    }

    #[test]
    fn awkward_names_and_text_give_a_workbook_and_always_the_same_one() {
        let long = "😀".repeat(20_000);
        let table = Table::new(vec![texts("value", Role::Derived, &[&long, "\0\x1b", ""])]);
        let ran = |name| BatchEntry::Ran(outcome(name, table.clone()));
        let entries = [ran("it's [a]"), ran("contents"), ran("'"), ran("#1 %20"), failed("typo")];
        let bytes = || {
            let mut bytes = Vec::new();
            write(&entries, &mut bytes).unwrap();
            bytes
        };
        let first = bytes();
        // Long enough for a timestamp to differ.
        std::thread::sleep(std::time::Duration::from_millis(1050));
        assert!(first.starts_with(b"PK") && first == bytes());
    }
}
