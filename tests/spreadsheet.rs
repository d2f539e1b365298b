//! Opens the CSV files and the workbook in LibreOffice, which must be on the PATH as `soffice`.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

const TEXTS: [&str; 4] = ["Yeni başlık", "007", "1-5", "=1+1"];

/// LibreOffice's CSV options: separator, quote, encoding, first line, column types, language.
const ENGLISH: &str = "44,34,76,1,,1033";
const TURKISH: &str = "59,34,76,1,,1055";
const TURKISH_WITH_COMMAS: &str = "44,34,76,1,,1055";

/// A cell as LibreOffice holds it.
#[derive(Debug, PartialEq)]
enum Held {
    Number(f64),
    Text(String),
    /// Such as the date that `1-5` becomes in a Turkish import of a CSV file.
    Other,
}

type Sheet = Vec<Vec<Held>>;

/// Runs a measurement, `numbers`, and a walk-through, `texts`, into a new folder.
fn results(options: &[&str]) -> TempDir {
    let numbers = r#"
        workload = { kind = "zipf", keys = 1000, reads = 20_000 }
        sweep."cache.capacity" = [10, 1000]
        table.derived = { short = "0.729", negative = "0 - 1234.5", tiny = "1e-9", huge = "1e14" }
    "#;
    let steps = TEXTS.map(|text| format!("[[step]]\nwrite = 'post.7'\nvalue = '{text}'\n"));
    let texts = format!("table.columns = ['step', 'value']\n{}", steps.concat());
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("numbers.toml"), numbers).unwrap();
    fs::write(folder.path().join("texts.toml"), texts).unwrap();
    succeed(
        Command::new(env!("CARGO_BIN_EXE_cachelab"))
            .current_dir(&folder)
            .env_remove("CACHELAB_DECIMAL_COMMA")
            .args(["run", "numbers.toml", "texts.toml", "--out", "."])
            .args(options),
    );
    folder
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Opens `files` and returns the sheets `numbers` and `texts`, by way of an export that quotes
/// text and leaves numbers bare and unrounded.
fn open(folder: &Path, files: &[&str], csv_options: Option<&str>) -> [Sheet; 2] {
    const EXPORT: &str =
        "tsv:Text - txt - csv (StarCalc):9,34,76,1,,1033,true,true,false,false,false,-1";
    let exported = tempfile::tempdir().unwrap();
    succeed(
        Command::new("soffice")
            .current_dir(folder)
            .env("LC_ALL", "C.UTF-8")
            // A profile of its own lets it run beside another LibreOffice.
            .arg(format!("-env:UserInstallation=file://{}/profile", folder.display()))
            .args(csv_options.map(|options| format!("--infilter=CSV:{options}")))
            .args(["--headless", "--convert-to", EXPORT, "--outdir"])
            .arg(exported.path())
            .args(files),
    );
    let held = |cell: &str| match cell.strip_prefix('"') {
        Some(text) => Held::Text(text.trim_end_matches('"').into()),
        None => cell.parse().map_or(Held::Other, Held::Number),
    };
    ["numbers", "texts"].map(|sheet| {
        let mut paths = fs::read_dir(&exported).unwrap().map(|entry| entry.unwrap().path());
        let path = paths.find(|path| path.to_string_lossy().ends_with(&format!("-{sheet}.tsv")));
        let text = fs::read_to_string(path.expect("the sheet was exported")).unwrap();
        text.lines().map(|line| line.split('\t').map(held).collect()).collect()
    })
}

fn open_csv(options: &[&str], csv_options: &str) -> [Sheet; 2] {
    open(results(options).path(), &["numbers.csv", "texts.csv"], Some(csv_options))
}

/// Gives `check` each number of the plain CSV file, with the cell that it became in `sheet`.
fn compare(sheet: &Sheet, check: impl Fn(f64, &Held) -> bool) {
    let csv = fs::read_to_string(results(&[]).path().join("numbers.csv")).unwrap();
    assert_eq!((sheet.len(), csv.lines().count()), (3, 3));
    for (row, line) in sheet.iter().zip(csv.lines()).skip(1) {
        assert_eq!(row.len(), line.split(',').count());
        for (held, written) in row.iter().zip(line.split(',')) {
            assert!(check(written.parse().unwrap(), held), "{written} became {held:?}");
        }
    }
}

fn is_that_number(written: f64, held: &Held) -> bool {
    matches!(held, Held::Number(number) if (number - written).abs() <= written.abs() * 1e-11)
}

fn assert_csv_is_intact([numbers, texts]: [Sheet; 2]) {
    compare(&numbers, is_that_number);
    assert_eq!(texts[0][0], Held::Text("step".into()), "the byte order mark is not text");
    assert_eq!(texts[1][1], Held::Text("Yeni başlık".into()));
    assert!(matches!(&texts[4][1], Held::Text(text) if text.ends_with("=1+1")), "{texts:?}");
}

#[test]
#[ignore = "needs LibreOffice"]
fn the_csv_imports_in_english() {
    assert_csv_is_intact(open_csv(&[], ENGLISH));
}

#[test]
#[ignore = "needs LibreOffice"]
fn the_decimal_comma_csv_imports_in_turkish() {
    assert_csv_is_intact(open_csv(&["--decimal-comma"], TURKISH));
}

#[test]
#[ignore = "needs LibreOffice"]
fn the_plain_csv_in_turkish_gives_text_rather_than_a_wrong_number() {
    let [numbers, _] = open_csv(&[], TURKISH_WITH_COMMAS);
    compare(&numbers, |written, held| {
        is_that_number(written, held) || matches!(held, Held::Text(_))
    });
}

#[test]
#[ignore = "needs LibreOffice"]
fn the_workbook_keeps_numbers_as_numbers_and_text_as_text() {
    let [numbers, texts] = open(results(&["--format", "xlsx"]).path(), &["results.xlsx"], None);
    compare(&numbers, is_that_number);
    let values: Vec<&Held> = texts[1..].iter().map(|row| &row[1]).collect();
    assert_eq!(values, TEXTS.map(|text| Held::Text(text.into())).each_ref());
}
