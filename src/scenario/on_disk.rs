//! What the command line asks of scenario files and of flags, besides running them.

use std::path::{Path, PathBuf};

use super::assignment::Assignments;
use super::build::{TraceFiles, trace};
use super::checked::Scenario;
use super::document::Document;
use super::row_settings::RowSettings;
use super::survey::Effects;
use super::syntax::Source;
use crate::error::Result;
use crate::workload::trace::TraceConfig;

impl Scenario {
    /// Whether the file is valid TOML that belongs to some other program.
    pub(crate) fn is_foreign(path: &Path) -> bool {
        Source::read(path)
            .and_then(|source| Document::parse(&source))
            .is_ok_and(|document| document.is_foreign())
    }
}

/// The files that any quoted text in the scenario at `path` could name, however faulty it is.
pub fn files_named_in(path: &Path) -> Vec<PathBuf> {
    let (Ok(source), Some(folder)) = (Source::read(path), path.parent()) else { return Vec::new() };
    let quoted = source.text.lines().flat_map(|line| line.split(['"', '\'']).skip(1));
    quoted
        .filter(|text| text.contains('.'))
        .map(|text| folder.join(text))
        .filter(|path| path.is_file())
        .collect()
}

/// How to read a trace, given `[workload]` settings as `KEY=VALUE`.
pub fn trace_config(settings: &[String]) -> Result<TraceConfig> {
    let none = Assignments::default();
    let read = |text: &str| Ok(Assignments::from_override(&format!("workload.{text}"), &none)?.1);
    let levels = ["kind=trace"]
        .into_iter()
        .chain(settings.iter().map(String::as_str))
        .map(read)
        .collect::<Result<Vec<_>>>()?;
    let whole = &levels[0].all[0].key_span;
    let settings = RowSettings::new(&levels.iter().collect::<Vec<_>>(), whole)?;
    let (config, _) = trace::config(settings.top(), &TraceFiles::default())?;
    let mut effects = Effects::default();
    effects.add(&settings);
    effects.first_idle(true).map_or(Ok(config), Err)
}
