//! What the command line asks of scenario files and of flags, besides running them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::assignment::Assignments;
use super::build::{TraceFiles, trace};
use super::checked::Scenario;
use super::document::Document;
use super::loader::Loader;
use super::row_settings::RowSettings;
use super::survey::Effects;
use super::syntax::{Source, texts_in};
use crate::error::Result;
use crate::workload::trace::TraceConfig;

/// A file that may be a scenario. It is read once, whatever is asked of it.
pub struct ScenarioFile {
    document: Result<Document>,
    /// The files that any text in it could name, however faulty it is.
    pub named_files: Vec<PathBuf>,
}

impl ScenarioFile {
    pub fn read(path: &Path) -> Result<Self> {
        let source = Source::read(path)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let texts = texts_in(&source.text).into_iter().filter(|text| text.contains('.'));
        let named_files =
            texts.map(|text| folder.join(text)).filter(|path| path.is_file()).collect();
        let document = Document::parse(&source).map_err(|error| source.in_case_of_trace(error));
        Ok(Self { document, named_files })
    }

    /// Whether it is valid TOML that belongs to some other program.
    pub fn is_foreign(&self) -> bool {
        self.document.as_ref().is_ok_and(Document::is_foreign)
    }

    pub fn check(self, loader: &Loader) -> Result<Scenario> {
        loader.check(&self.document?)
    }
}

/// The title of a scenario, and every text in it.
pub fn skim(text: &str) -> Result<(String, BTreeSet<String>)> {
    let heading = Document::parse(&Source::new(Path::new(""), text)?)?.heading()?;
    Ok((heading.title.unwrap_or_default(), texts_in(text)))
}

/// How to read a trace, given `[workload]` settings as `KEY=VALUE`.
pub fn trace_config(settings: &[String]) -> Result<TraceConfig> {
    let none = Assignments::default();
    let read =
        |text: &str| Ok(Assignments::from_override(&format!("workload.{text}"), 1, &none)?.1);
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
