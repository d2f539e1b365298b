//! The files that a batch writes, the old ones that it clears away, and those that it must leave alone.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::replace::{Staged, discard};
use crate::error::{Error, Result};
use crate::report::csv::{self, CsvDialect};
use crate::report::{html, xlsx};
use crate::runner::output_name;
use crate::table::Outcome;

/// The file names of a scenario's table and of its timeline.
pub fn table_names(scenario: &Path) -> [String; 2] {
    [false, true].map(|timeline| csv::file_name(&output_name(scenario), timeline))
}

pub struct Outputs {
    folder: PathBuf,
    dialect: CsvDialect,
    /// With every link resolved.
    inputs: HashSet<PathBuf>,
}

impl Outputs {
    pub fn new(folder: &Path, dialect: CsvDialect, inputs: &[PathBuf]) -> Self {
        let inputs = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
        Self { folder: folder.to_owned(), dialect, inputs }
    }

    /// The path for `name`, unless an input is there.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        if path.canonicalize().is_ok_and(|real| self.inputs.contains(&real)) {
            let error = Error::new(format!("writing {} would overwrite an input", path.display()));
            return Err(error.help("choose another `--out`, or rename the scenario or the trace"));
        }
        Ok(path)
    }

    /// Those of the scenario's tables that an earlier run left.
    pub fn old_tables(&self, scenario: &Path) -> Vec<String> {
        table_names(scenario).into_iter().filter(|name| self.earlier(name).is_some()).collect()
    }

    /// Replaces neither table until both are written.
    pub fn write_tables(&self, scenario: &Path, outcome: &Outcome) -> Result<Vec<PathBuf>> {
        let tables = [outcome.table()].into_iter().chain(outcome.timeline());
        let mut staged = Vec::new();
        for (table, name) in tables.zip(table_names(scenario)) {
            let path = self.path(&name)?;
            staged.push((Staged::write(&path, |out| csv::write(table, self.dialect, out))?, path));
        }
        staged.into_iter().map(|(file, path)| file.commit().map(|()| path)).collect()
    }

    pub fn write(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<PathBuf> {
        let path = self.path(name)?;
        Staged::write(&path, write)?.commit().map(|()| path)
    }

    /// The path of `name`, if a file is there already.
    pub fn earlier(&self, name: &str) -> Option<PathBuf> {
        self.path(name)
            .ok()
            .filter(|path| path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0))
    }

    /// Keeps a file of an earlier run from passing for this run's. Returns what to tell the user.
    pub fn clear_away(&self, name: &str) -> Result<Option<String>> {
        let Some(path) = self.earlier(name) else { return Ok(None) };
        let old = format!("{}, from an earlier run", path.display());
        // Nothing shows whether a table has been edited, so it is kept under a free name.
        let done = if name.ends_with(".csv") {
            let mut free = path.with_added_extension("old");
            for number in 2.. {
                if free.symlink_metadata().is_err() {
                    break;
                }
                free.set_extension(format!("old{number}"));
            }
            fs::rename(&path, &free).map(|()| format!("renamed {old}, to {}", free.display()))
        } else if is_untouched_report(&path) {
            discard(&path)
                .map(|()| format!("{} {old}", if path.exists() { "emptied" } else { "removed" }))
        } else {
            Ok(format!(
                "{} is not from this run. It may hold your work, so it stays",
                path.display()
            ))
        };
        done.map(Some).map_err(|cause| {
            Error::new(format!("cannot clear away {old}: {cause}"))
                .help("move it away, or choose another folder with --out")
        })
    }
}

fn is_untouched_report(path: &Path) -> bool {
    if path.extension().is_some_and(|extension| extension == "html") {
        fs::read_to_string(path).is_ok_and(|page| html::is_untouched(&page))
    } else {
        File::open(path).is_ok_and(xlsx::is_untouched)
    }
}
