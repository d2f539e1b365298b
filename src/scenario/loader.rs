//! The ways in: from a scenario's text or its file to a [`Scenario`].

use std::path::{Path, PathBuf};

use super::build::Supplied;
use super::checked::Scenario;
use super::document::Document;
use super::syntax::Source;
use crate::error::Result;
use crate::workload::trace::Stored;

/// Reads scenarios with some settings overridden, or with traces that are not files.
///
/// ```
/// let text = "workload = { kind = 'trace', path = 'keys.txt' }";
/// let scenario = cachelab::Loader::new()
///     .trace("keys.txt", "a\nb\na\n")
///     .set("cache.capacity=2")
///     .parse("replay.toml", text)?;
/// let hits = scenario.run()?.table().column("hits").map(|column| column.cell(0));
/// assert_eq!(hits, Some(cachelab::Cell::Number(1.0)));
/// # Ok::<(), cachelab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader {
    overrides: Vec<String>,
    supplied: Supplied,
}

impl Loader {
    /// A loader that overrides nothing and holds no trace.
    pub fn new() -> Self {
        Self::default()
    }

    /// Overrides a setting or a var, as `--set` does. `assignment` is `KEY=VALUE`, such as
    /// `cache.ttl=5m`.
    pub fn set(mut self, assignment: impl Into<String>) -> Self {
        self.overrides.push(assignment.into());
        self
    }

    /// Supplies the trace that a scenario names with `workload.path = "NAME"`, so that no file is
    /// opened for it. As with a file, the name's extension tells its format and compression.
    pub fn trace(
        mut self,
        name: impl Into<PathBuf>,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Self {
        self.supplied.traces.push((name.into(), Stored::in_memory(bytes)));
        self
    }

    /// Refuses any trace that was not supplied. Use it for other people's scenarios, which could
    /// otherwise name any file that your program can read.
    pub fn only_supplied_traces(mut self) -> Self {
        self.supplied.is_all = true;
        self
    }

    /// Reads a scenario from `text`, and checks it. `path` names it in errors and results. With the
    /// `files` feature, a trace that was not supplied is looked for relative to `path`. It is
    /// opened now, and every run of the scenario replays what it holds now.
    pub fn parse(&self, path: impl AsRef<Path>, text: &str) -> Result<Scenario> {
        self.check(&Document::parse(&Source::new(path.as_ref(), text)?)?)
    }

    /// Reads a scenario file, and checks it.
    #[cfg(feature = "files")]
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Scenario> {
        let source = Source::read(path.as_ref())?;
        self.check(&Document::parse(&source).map_err(|error| source.in_case_of_trace(error))?)
    }

    pub(crate) fn check(&self, document: &Document) -> Result<Scenario> {
        Scenario::read(document, &self.overrides, &self.supplied)
    }
}

impl Scenario {
    /// Reads a scenario from `text`, as [`Loader::parse`] does.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self> {
        Loader::new().parse(path, text)
    }

    /// Reads a scenario file. Each override is `KEY=VALUE`, as for [`Loader::set`].
    #[cfg(feature = "files")]
    pub fn load(path: impl AsRef<Path>, overrides: &[String]) -> Result<Self> {
        overrides.iter().fold(Loader::new(), Loader::set).load(path)
    }
}
