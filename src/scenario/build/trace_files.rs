//! Finds the trace that a row names, and tells what it holds.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::error::Result;
use crate::scenario::row_settings::Scoped;
use crate::scenario::settings::{Key, Lookup};
use crate::workload::Contents;
use crate::workload::trace::{self, InMemory, TraceConfig};

#[derive(Default)]
pub struct TraceFiles {
    /// What paths in the scenario are relative to.
    folder: PathBuf,
    in_memory: Vec<(PathBuf, InMemory)>,
    /// Each trace is looked at once, however many rows replay it.
    known: Mutex<Vec<(TraceConfig, Contents)>>,
}

impl TraceFiles {
    pub fn new(scenario: &Path, in_memory: Vec<(PathBuf, InMemory)>) -> Self {
        let folder = scenario.parent().unwrap_or(Path::new("")).to_owned();
        Self { folder, in_memory, known: Mutex::default() }
    }

    pub fn find(&self, top: Scoped) -> Result<(PathBuf, Option<InMemory>)> {
        let missing = || top.error(Key::WorkloadKind, "a `trace` workload needs `path`");
        let typed = top.trace_path().ok_or_else(missing)?;
        match self.in_memory.iter().rfind(|(name, _)| name == Path::new(&typed)) {
            Some((name, bytes)) => Ok((name.clone(), Some(bytes.clone()))),
            None => self.find_on_disk(top, &typed).map(|path| (path, None)),
        }
    }

    #[cfg(feature = "files")]
    fn find_on_disk(&self, top: Scoped, typed: &str) -> Result<PathBuf> {
        // A shell completes paths from the current folder.
        let is_override = top.assignment(Key::Path).is_some_and(|given| given.is_override());
        let path = if is_override && Path::new(typed).exists() {
            typed.into()
        } else {
            self.folder.join(typed)
        };
        let cause = match path.metadata() {
            Ok(found) if found.is_file() => return Ok(path),
            Ok(_) => "it is not a regular file".to_owned(),
            Err(error) => error.to_string(),
        };
        let error = top.error(
            Key::Path,
            format!("cannot read the trace {:?}: {cause}", path.display().to_string()),
        );
        Err(error.help(if typed.contains(|c: char| c == '\\' || c.is_control()) {
            "a backslash in \"…\" starts an escape, and separates folders only on Windows: write the path with forward slashes"
        } else {
            "paths are relative to the scenario file"
        }))
    }

    #[cfg(not(feature = "files"))]
    fn find_on_disk(&self, top: Scoped, typed: &str) -> Result<PathBuf> {
        let path = self.folder.join(typed).display().to_string();
        let message = format!("cannot read the trace {path:?}: this build reads no files");
        let help = format!(
            "hand its bytes to `Loader::trace` under the name {typed:?}, or turn on the Cargo feature `files`"
        );
        Err(top.error(Key::Path, message).help(help))
    }

    pub fn contents(&self, config: &TraceConfig) -> Result<Contents> {
        let mut known = self.known.lock().expect("no holder of the lock panics");
        if let Some(&(_, contents)) = known.iter().find(|(other, _)| other == config) {
            return Ok(contents);
        }
        let contents = trace::contents(config)?;
        known.push((config.clone(), contents));
        Ok(contents)
    }
}
