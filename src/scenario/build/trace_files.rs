//! Finds the trace that a row names, and tells what it holds.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::error::Result;
use crate::scenario::row_settings::Scoped;
use crate::scenario::settings::{Key, Lookup};
use crate::workload::Contents;
use crate::workload::trace::{self, InMemory, TraceConfig};

/// The traces that a program has handed over.
#[derive(Clone, Debug, Default)]
pub struct Supplied {
    pub traces: Vec<(PathBuf, InMemory)>,
    /// Whether no other may be looked for on disk.
    pub is_all: bool,
}

#[derive(Default)]
pub struct TraceFiles {
    /// What paths in the scenario are relative to.
    folder: PathBuf,
    supplied: Supplied,
    /// Each trace is looked at once, however many rows replay it.
    known: Mutex<Vec<(TraceConfig, Contents)>>,
}

impl TraceFiles {
    pub fn new(scenario: &Path, supplied: Supplied) -> Self {
        let folder = scenario.parent().unwrap_or(Path::new("")).to_owned();
        Self { folder, supplied, known: Mutex::default() }
    }

    pub fn find(&self, top: Scoped) -> Result<(PathBuf, Option<InMemory>)> {
        let missing = || top.error(Key::WorkloadKind, "a `trace` workload needs `path`");
        let typed = top.trace_path().ok_or_else(missing)?;
        let Supplied { traces, is_all } = &self.supplied;
        // Joining makes `./keys.txt` and `keys.txt` equal.
        let here = Path::new(".");
        if let Some((name, bytes)) =
            traces.iter().rfind(|(name, _)| here.join(name) == here.join(&typed))
        {
            return Ok((name.clone(), Some(bytes.clone())));
        }
        let found = if cfg!(feature = "files") && !is_all {
            self.find_on_disk(top, &typed)
        } else {
            let message =
                format!("no trace named {typed:?} was supplied, and none is read from disk");
            Err(top
                .error(Key::Path, message)
                .help("hand its bytes to `Loader::trace` under that name"))
        };
        let names = traces.iter().map(|(name, _)| name.to_string_lossy());
        Ok((found.map_err(|error| error.suggest(&typed, names))?, None))
    }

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
