//! A scenario that is ready to run.

use std::cell::LazyCell;
use std::fmt;
use std::sync::Arc;

use super::build::{Builder, Run, Steps, Supplied, TraceFiles, Wanted};
use super::document::Document;
use super::grid::{Grid, Point};
use super::plan::{Check, Content, Plan};
use super::row_settings::RowSettings;
use super::settings::{Heading, Raw};
use super::survey::Survey;
use super::syntax::Source;
use crate::error::{Error, Result};
use crate::limits;
use crate::metrics::MetricGroup;
use crate::table::Cell;

/// A scenario that has passed every check that needs no run.
pub struct Scenario {
    pub(crate) source: Arc<Source>,
    pub(crate) title: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) grid: Grid,
    pub(crate) builder: Builder,
    pub(crate) survey: Survey,
    pub(crate) plan: Plan,
    wanted: Wanted,
}

impl fmt::Debug for Scenario {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Scenario").field("path", &self.source.path).finish_non_exhaustive()
    }
}

impl Scenario {
    pub(super) fn read(
        document: &Document,
        overrides: &[String],
        traces: &Supplied,
    ) -> Result<Self> {
        let source = document.source.clone();
        let mut grid = Grid::read(document, overrides)?;
        let builder = Builder {
            steps: Steps::read(document)?,
            traces: TraceFiles::new(&source.path, traces.clone()),
        };
        let mut survey = Survey::take(&grid, &builder)?;
        // A `--set` may rightly leave a setting or an expectation of a sound file with no use.
        let is_excused =
            LazyCell::new(|| !overrides.is_empty() && Self::read(document, &[], traces).is_ok());
        let excuse = |fault: Option<Error>| match fault {
            Some(fault) if !*is_excused => Err(fault),
            _ => Ok(fault.map(|fault| format!("With `--set`, {}.", fault.message()))),
        };
        grid.notes.extend(excuse(survey.idle_setting.take())?);

        let plan = Plan::read(document, &grid, &survey, builder.steps.as_ref())?;
        let step_times = builder.steps.iter().flat_map(Steps::times).filter_map(Raw::formula);
        grid.check_vars(plan.formulas().chain(step_times))?;
        let Heading { title, description } = document.heading()?;
        let [title, description] = [title, description].map(|text| Some(text?.trim().to_owned()));
        let wanted = Wanted {
            miss_causes: plan.tables().any(|table| table.needs(MetricGroup::MissCauses)),
            timeline_metrics: plan
                .timeline
                .iter()
                .flat_map(|plan| plan.metrics())
                .cloned()
                .collect(),
            windows_per_run: limits::TIMELINE_ROWS as u64 / survey.timeline_runs.max(1),
        };
        let scenario = Self { source, title, description, grid, builder, survey, plan, wanted };
        let mut checks = scenario.plan.checks.iter();
        excuse(checks.find_map(|check| scenario.check_selection(check).err()))?;
        Ok(scenario)
    }

    /// Refuses an expectation whose `when` rules out every row on its settings alone.
    fn check_selection(&self, check: &Check) -> Result<()> {
        let Some(when) = check.when.as_ref().filter(|_| self.grid.search.is_none()) else {
            return Ok(());
        };
        let plan = self.plan.table_of(check);
        for row in self.grid.rows_of(check.case) {
            let verdict = self.grid.with_settings(Point { row, searched: None }, |settings| {
                let cell = |name: usize| {
                    self.known_cell(&plan.columns[when.columns[name]].content, row, settings)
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
        settings: &RowSettings,
    ) -> Option<Cell> {
        match content {
            Content::Case => {
                Some(self.grid.case_of(row).map_or(Cell::Empty, |case| case.name.as_str().into()))
            }
            Content::Setting(target) => Some(settings.cell(target)),
            _ => None,
        }
    }

    /// The run at `point`, set to record what the tables need.
    pub(crate) fn run_at(&self, point: Point) -> Result<Run> {
        self.grid.with_settings(point, |settings| self.builder.build(settings, &self.wanted))
    }
}
