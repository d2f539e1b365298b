//! The files that a batch writes, and the inputs that it must leave alone.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::replace::{Staged, replace_file};
use crate::error::{Error, Result};
use crate::report::csv::{self, CsvDialect};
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
        table_names(scenario)
            .into_iter()
            .filter(|name| self.path(name).is_ok_and(|path| path.is_file()))
            .collect()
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
        replace_file(&path, write).map(|()| path)
    }
}
