//! Finds the scenario files that a command is about, and loads them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::args::Selection;
use super::console::Console;
use super::outputs::table_names;
use crate::error::{Error, Result};
use crate::runner::output_name;
use crate::scenario::{Loader, Scenario, ScenarioFile};
use crate::workload::trace::Format;

const DEFAULT_FOLDER: &str = "scenarios";

type FoundFile = (PathBuf, Result<ScenarioFile>);

pub struct Member {
    pub path: PathBuf,
    pub scenario: Result<Scenario>,
    /// A scenario with a fault cannot list its traces, and `--set` may hide one.
    named_files: Vec<PathBuf>,
}

/// The scenarios in the order given, and by name within a folder.
pub fn load(selection: &Selection, console: &Console) -> Result<Vec<Member>> {
    let default = [PathBuf::from(DEFAULT_FOLDER)];
    let paths = match selection.paths.as_slice() {
        [] if default[0].exists() => &default,
        [] => {
            return Err(nothing_to_run(
                "no scenario was named, and there is no `scenarios` folder here",
            ));
        }
        paths => paths,
    };
    let mut found = Vec::new();
    for path in paths {
        if path.is_dir() {
            search(path, &mut found, console)
        } else {
            found.push((path.clone(), refuse_trace(path).and_then(|()| ScenarioFile::read(path))))
        }
    }
    // One file may be named twice, or be reached through a link.
    let mut seen = HashSet::new();
    found.retain(|(path, _)| {
        path.canonicalize().map_or(true, |real| seen.insert((real, output_name(path))))
    });
    if found.is_empty() {
        let folders: Vec<_> = paths.iter().map(|path| format!("`{}`", path.display())).collect();
        return Err(nothing_to_run(&format!("there is no scenario in {}", folders.join(" or "))));
    }

    let loader = selection.set.iter().fold(Loader::new(), Loader::set);
    let load = |(path, file): FoundFile| Member {
        path,
        named_files: file.iter().flat_map(|file| file.named_files.clone()).collect(),
        scenario: file.and_then(|file| file.check(&loader)),
    };
    let mut members: Vec<Member> = found.into_par_iter().map(load).collect();
    refuse_clashes(&mut members);
    Ok(members)
}

/// The scenario files and their traces.
pub fn inputs_of(members: &[Member]) -> Vec<PathBuf> {
    let mut inputs = Vec::new();
    for Member { path, scenario, named_files } in members {
        inputs.push(path.clone());
        inputs.extend(scenario.iter().flat_map(|scenario| &scenario.survey.traces).cloned());
        inputs.extend_from_slice(named_files);
    }
    inputs
}

fn refuse_trace(path: &Path) -> Result<()> {
    if Format::of_path(path).is_none() {
        return Ok(());
    }
    let help =
        "`cachelab inspect FILE` describes a trace, and prints a `[workload]` that replays it";
    Err(Error::new("by its name this is a trace, not a scenario").in_file(path).help(help))
}

fn nothing_to_run(cause: &str) -> Error {
    Error::new(cause).help("to begin: `cachelab new my.toml`, then `cachelab run my.toml`")
}

fn search(folder: &Path, found: &mut Vec<FoundFile>, console: &Console) {
    let is_scenario = |path: &Path| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    }) {
        match entry {
            Ok(entry) if !entry.file_type().is_file() || !is_scenario(entry.path()) => {}
            Ok(entry) => match ScenarioFile::read(entry.path()) {
                Ok(file) if file.is_foreign() => console.note(&format!(
                    "skipped {}: it is TOML, but not a cachelab scenario",
                    entry.path().display()
                )),
                file => found.push((entry.into_path(), file)),
            },
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                match error.io_error() {
                    None => console.note(&format!(
                        "skipped {}: this link loops back to a folder above it",
                        path.display()
                    )),
                    Some(cause) if path.is_symlink() && !is_scenario(&path) => {
                        console.note(&format!("skipped the link {}: {cause}", path.display()));
                    }
                    Some(cause) => found.push((
                        path.clone(),
                        Err(Error::new(format!("cannot read it: {cause}")).in_file(&path)),
                    )),
                }
            }
        }
    }
}

/// Names that differ only in case clash too, since they do on Windows and macOS.
fn refuse_clashes(members: &mut [Member]) {
    let mut writers: HashMap<String, usize> = HashMap::new();
    let mut clashes = Vec::new();
    for (index, member) in members.iter().enumerate().filter(|(_, member)| member.path.is_file()) {
        let has_timeline =
            member.scenario.as_ref().is_ok_and(|scenario| scenario.plan.timeline.is_some());
        for name in table_names(&member.path).into_iter().take(1 + usize::from(has_timeline)) {
            if let Some(other) = writers.insert(name.to_lowercase(), index) {
                clashes.extend([(index, other, name.clone()), (other, index, name)]);
            }
        }
    }
    for (index, other, name) in clashes {
        let error = Error::new(format!(
            "this and {} would both write {name}",
            members[other].path.display()
        ));
        let member = &mut members[index];
        if member.scenario.is_ok() {
            member.scenario = Err(error
                .in_file(&member.path)
                .help("rename one, or run each with its own `--out`"));
        }
    }
}
