//! Reads a scenario file, checks all of it, and yields typed runs.

mod assignment;
mod build;
mod document;
mod grid;
mod plan;
mod search;
mod settings;
mod survey;
mod sweep;
mod syntax;
mod target;
#[cfg(test)]
mod tests;
mod values;
mod vars;

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use build::{Requests, Run, WrittenStep};
pub use grid::Point;
pub use plan::{Bound, Check, Content, MetricName, StepColumn, TablePlan, Test};
pub use search::Search;
pub use settings::{Measure, schema};

use crate::error::{Error, Result};
use crate::limits;
use crate::metrics::MetricGroup;
use crate::table::Cell;
use crate::workload::trace::TraceConfig;
use assignment::Assignments;
use build::{Builder, Steps};
use document::Document;
use grid::Grid;
use plan::Plan;
use settings::{Key, Raw};
use survey::Survey;
use syntax::Source;
use values::Values;

/// A scenario that has passed every check that needs no run.
pub struct Scenario {
    pub(crate) source: Arc<Source>,
    pub(crate) title: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) grid: Grid,
    pub(crate) builder: Builder,
    pub(crate) survey: Survey,
    pub(crate) plan: Plan,
}

impl Scenario {
    /// Reads a scenario file. Each override is `KEY=VALUE`, as for `--set`.
    pub fn load(path: impl AsRef<Path>, overrides: &[String]) -> Result<Self> {
        Self::read(Source::read(path.as_ref())?, overrides)
    }

    /// Reads a scenario from `text`. `path` names it in errors, and trace paths are relative to it.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self> {
        Self::read(Source::new(path.as_ref(), text)?, &[])
    }

    fn read(source: Arc<Source>, overrides: &[String]) -> Result<Self> {
        let document = Document::parse(&source)?;
        let mut grid = Grid::read(&document, overrides)?;
        let steps = document.get("step").map(Steps::read).transpose()?;
        let builder = Builder::new(source.path.parent().unwrap_or(Path::new("")).to_owned(), steps);
        let mut survey = Survey::take(&grid, &builder)?;
        // A `--set` may rightly leave a setting or an expectation of a sound file with no use.
        let is_excused =
            LazyCell::new(|| !overrides.is_empty() && Self::read(source.clone(), &[]).is_ok());
        let excuse = |fault: Option<Error>| match fault {
            Some(fault) if !*is_excused => Err(fault),
            _ => Ok(fault.map(|fault| format!("With `--set`, {}.", fault.message()))),
        };
        grid.notes.extend(excuse(survey.idle_setting.take())?);

        let plan = Plan::read(&document, &grid, &survey, builder.steps.as_ref())?;
        let step_times = builder.steps.iter().flat_map(Steps::times).filter_map(Raw::formula);
        grid.check_vars(plan.formulas().chain(step_times))?;
        let (title, description) = (document.text(Key::Title)?, document.text(Key::Description)?);
        let scenario =
            Self { source: source.clone(), title, description, grid, builder, survey, plan };
        let mut checks = scenario.plan.checks.iter();
        excuse(checks.find_map(|check| scenario.check_selection(check).err()))?;
        Ok(scenario)
    }

    /// Whether the file is valid TOML that belongs to some other program.
    pub(crate) fn is_foreign(path: &Path) -> bool {
        Source::read(path)
            .and_then(|source| Document::parse(&source))
            .is_ok_and(|document| document.is_foreign())
    }

    /// Refuses an expectation whose `when` rules out every row on its settings alone.
    fn check_selection(&self, check: &Check) -> Result<()> {
        let Some(when) = check.when.as_ref().filter(|_| self.grid.search.is_none()) else {
            return Ok(());
        };
        let plan =
            self.plan.timeline.as_ref().filter(|_| check.on_timeline).unwrap_or(&self.plan.table);
        for row in self.grid.rows_of(check.case) {
            let verdict = self.grid.with_values(Point { row, searched: None }, |values| {
                let cell = |name: usize| {
                    self.known_cell(&plan.columns[when.columns[name]].content, row, values)
                };
                Ok(when.formula.expr.evaluate(&|name| cell(name).unwrap_or_default()))
            })?;
            if verdict != Cell::Bool(false) {
                return Ok(());
            }
        }
        Err(check.matches_no_row())
    }

    /// The cell of a column that needs no run.
    pub(crate) fn known_cell(
        &self,
        content: &Content,
        row: usize,
        values: &Values,
    ) -> Option<Cell> {
        match content {
            Content::Case => {
                Some(self.grid.case_of(row).map_or(Cell::Empty, |case| case.name.as_str().into()))
            }
            Content::Setting(target) => Some(values.cell(target)),
            _ => None,
        }
    }

    /// The run at `point`, set to record what the tables need.
    pub(crate) fn run_at(&self, point: Point) -> Result<Run> {
        let mut run = self.grid.with_values(point, |values| self.builder.build(values))?;
        let design = &mut run.design;
        design.cache.keeps_history |=
            self.plan.tables().any(|table| table.needs(MetricGroup::MissCauses));
        let layer_names = design.layer_names();
        if let Some((timeline, plan)) =
            design.recorder.timeline.as_mut().zip(self.plan.timeline.as_ref())
        {
            timeline.metrics = plan.metrics().map(|metric| metric.id(&layer_names)).collect();
            let share = limits::TIMELINE_ROWS as u64 / self.survey.timeline_runs;
            // A length that is known has been counted already; Poisson arrivals may overshoot it.
            timeline.most_windows =
                run.expected_end.map_or(share, |end| share.max(2 * (end / timeline.every) + 10));
        }
        Ok(run)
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
    let values = Values::new(&levels.iter().collect::<Vec<_>>(), whole)?;
    let (config, _) = Builder::new(Default::default(), None).trace(values.top())?;
    let mut effects = survey::Effects::default();
    effects.add(&values);
    effects.first_idle(|_| true).map_or(Ok(config), Err)
}
