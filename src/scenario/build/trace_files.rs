//! Finds the trace that a row names, and tells what it holds.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::error::Result;
use crate::scenario::row_settings::Scoped;
use crate::scenario::settings::{Key, Lookup};
use crate::workload::Contents;
use crate::workload::trace::{self, Stored, TraceConfig};

/// The traces that a program has handed over.
#[derive(Clone, Debug, Default)]
pub struct Supplied {
    pub traces: Vec<(PathBuf, Stored)>,
    /// Whether no other may be looked for on disk.
    pub is_all: bool,
}

#[derive(Default)]
pub struct TraceFiles {
    /// What paths in the scenario are relative to.
    folder: PathBuf,
    supplied: Supplied,
    opened: Mutex<OpenedFiles>,
    /// Each trace is looked at once, however many rows replay it.
    known: Mutex<Vec<(TraceConfig, Contents)>>,
}

/// Each file is opened once, so that every row replays the same bytes whatever becomes of it.
#[derive(Default)]
struct OpenedFiles {
    /// By the path as it was typed, and whether an override gave it.
    by_name: HashMap<(String, bool), (PathBuf, Stored)>,
    by_real_path: HashMap<PathBuf, Stored>,
}

impl OpenedFiles {
    fn open(&mut self, path: &Path) -> io::Result<Stored> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if !self.by_real_path.contains_key(&real) {
            self.by_real_path.insert(real.clone(), Stored::on_disk(path)?);
        }
        Ok(self.by_real_path[&real].clone())
    }
}

impl TraceFiles {
    pub fn new(scenario: &Path, supplied: Supplied) -> Self {
        let folder = scenario.parent().unwrap_or(Path::new("")).to_owned();
        Self { folder, supplied, opened: Mutex::default(), known: Mutex::default() }
    }

    pub fn find(&self, top: Scoped) -> Result<(PathBuf, Stored)> {
        let missing = || top.error(Key::WorkloadKind, "a `trace` workload needs `path`");
        let typed = top.trace_path().ok_or_else(missing)?;
        let Supplied { traces, is_all } = &self.supplied;
        // Joining makes `./keys.txt` and `keys.txt` equal.
        let here = Path::new(".");
        if let Some((name, bytes)) =
            traces.iter().rfind(|(name, _)| here.join(name) == here.join(&typed))
        {
            return Ok((name.clone(), bytes.clone()));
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
        found.map_err(|error| error.suggest(&typed, names))
    }

    fn find_on_disk(&self, top: Scoped, typed: &str) -> Result<(PathBuf, Stored)> {
        let is_override = top.assignment(Key::Path).is_some_and(|given| given.is_override());
        let mut opened = self.opened.lock().expect("no holder of the lock panics");
        let name = (typed.to_owned(), is_override);
        if let Some(found) = opened.by_name.get(&name) {
            return Ok(found.clone());
        }
        // A shell completes paths from the current folder.
        let path = if is_override && Path::new(typed).exists() {
            typed.into()
        } else {
            self.folder.join(typed)
        };
        let cause = match opened.open(&path) {
            Ok(stored) => return Ok(opened.by_name.entry(name).or_insert((path, stored)).clone()),
            Err(cause) => cause,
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
