//! Tells the files that cachelab wrote from the user's own, which it must leave alone.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use crate::error::{Error, Result};
use crate::metrics::METRICS;
use crate::report::{html, xlsx};
use crate::table::{StepColumn, Table};

/// Allows `path` to be replaced if it is absent, empty or ours.
pub fn refuse_users_file(path: &Path, successor: Option<&Table>) -> Result<()> {
    if path.metadata().is_ok_and(|old| old.len() > 0) && !is_ours(path, successor) {
        let cause = "cachelab did not write the file that is there, or it has been edited";
        return Err(Error::new(format!("cannot write `{}`: {cause}", path.display()))
            .help("move it away, or choose another folder with --out"));
    }
    Ok(())
}

/// `successor` is the table that is to take the place of a CSV file.
pub fn is_ours(path: &Path, successor: Option<&Table>) -> bool {
    let verdict = || match path.extension().and_then(|extension| extension.to_str()) {
        Some("html") => fs::read_to_string(path).map(|page| html::is_untouched(&page)),
        Some("xlsx") => File::open(path).map(xlsx::is_untouched),
        _ => is_table(path, successor),
    };
    path.is_file() && verdict().unwrap_or(false)
}

/// CSV has no room for a mark, so this goes by the names in the header. Most must be familiar,
/// unless the line ends as ours do and has a name such as `hit_ratio`, which other tables seldom have.
fn is_table(path: &Path, successor: Option<&Table>) -> io::Result<bool> {
    const LONGEST_HEADER: u64 = 1 << 20;
    let mut header = String::new();
    BufReader::new(File::open(path)?.take(LONGEST_HEADER)).read_line(&mut header)?;
    let names = header.trim_start_matches('\u{feff}').trim_end().split([',', ';']);
    let has_steps = names.clone().any(|name| name == "step");
    let is_familiar = |name: &&str| {
        ["case", "time_s"].contains(name)
            || METRICS.iter().any(|metric| metric.name == name.trim_end_matches("_ci95"))
            || has_steps && StepColumn::ALL.iter().any(|column| column.1 == *name)
            || successor.is_some_and(|table| table.column(name).is_some())
    };
    let familiar: Vec<_> = names.clone().filter(is_familiar).collect();
    let is_distinctive = |name: &&str| name.contains(['_', '.']) && *name != "time_s";
    Ok(2 * familiar.len() > names.count()
        || header.ends_with("\r\n") && familiar.iter().any(is_distinctive))
}
