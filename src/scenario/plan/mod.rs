//! What the tables will hold, and what is checked and drawn from them. Every name is resolved
//! here, before anything runs.

mod charts;
mod checks;
mod columns;
mod comparisons;
mod planner;
mod step_columns;
mod vocabulary;

pub use checks::{Check, Test};
pub use columns::{Bound, Content, MetricName, TablePlan};
pub use step_columns::StepColumn;

use super::build::Steps;
use super::document::Document;
use super::grid::Grid;
use super::settings::{Formula, Key, Section, Value};
use super::survey::Survey;
use super::syntax::{Field, Node};
use crate::error::Result;
use crate::limits;
use crate::table::ChartRequest;
use crate::wording::grouped;
use planner::Planner;
use vocabulary::{Derived, Rows, Vocabulary};

pub struct Plan {
    pub table: TablePlan,
    pub timeline: Option<TablePlan>,
    /// The case that `baseline.NAME` reads.
    pub baseline: Option<usize>,
    pub such_that: Option<Bound>,
    pub checks: Vec<Check>,
    pub charts: Vec<ChartRequest>,
}

/// The two tables that an expectation or a chart may be about.
struct Planners<'a> {
    table: Planner<'a>,
    timeline: Option<Planner<'a>>,
}

impl<'a> Planners<'a> {
    /// The planner that the section's `on` picks, and whether it is the timeline's.
    fn pick(&mut self, section: &Section, on: Key) -> Result<(&mut Planner<'a>, bool)> {
        if !section.is(on, &Value::Word("timeline"))? {
            return Ok((&mut self.table, false));
        }
        let span = &section.require(on)?.span;
        let missing = || {
            span.error("this scenario has no timeline")
                .help("add `[timeline]` with `every = \"10s\"`")
        };
        Ok((self.timeline.as_mut().ok_or_else(missing)?, true))
    }
}

impl Plan {
    pub fn read(
        document: &Document,
        grid: &Grid,
        survey: &Survey,
        steps: Option<&Steps>,
    ) -> Result<Self> {
        let section = document.get("table").map(|node| Section::read("table", node)).transpose()?;
        let setting = |key| section.as_ref().and_then(|section| section.get(key));
        let baseline = setting(Key::Baseline).map(|node| grid.case_named(node)).transpose()?;
        let vocabulary = Vocabulary {
            grid,
            survey,
            vars: grid.vars(),
            derived: setting(Key::Derived).map_or(Ok(Vec::new()), read_derived)?,
            has_baseline: baseline.is_some(),
        };

        let mut table =
            Planner::new(&vocabulary, if steps.is_some() { Rows::Steps } else { Rows::Runs })?;
        table.add_derived()?;
        if let Some(columns) = setting(Key::Columns) {
            table.pick(columns)?;
        }
        let such_that = grid
            .search
            .as_ref()
            .map(|search| table.bind_for_search(&search.such_that))
            .transpose()?;
        let mut timeline = (survey.timeline_runs > 0)
            .then(|| Planner::new(&vocabulary, Rows::Windows))
            .transpose()?;
        if let Some(timeline) = &mut timeline {
            timeline.show_metrics_of(&table)?;
        }

        let mut planners = Planners { table, timeline };
        let mut checks = checks::of_steps(steps, &mut planners.table)?;
        for node in document.tables("expect")? {
            checks.push(checks::read(node, grid, &mut planners)?);
        }
        let charts = document
            .tables("chart")?
            .iter()
            .map(|node| charts::read(node, &mut planners))
            .collect::<Result<_>>()?;

        let (table, timeline) = (planners.table.finish(), planners.timeline.map(Planner::finish));
        let widest =
            table.columns.len().max(timeline.as_ref().map_or(0, |plan| plan.columns.len()));
        if widest * grid.rows().max(survey.long_rows as usize) > limits::CELLS {
            let message = format!(
                "a table may have {} cells, and this one would have more",
                grouped(limits::CELLS as u64)
            );
            return Err(section
                .map_or(document.subject(), |table| table.span)
                .error(message)
                .help("make fewer rows or columns"));
        }
        Ok(Self { table, timeline, baseline, such_that, checks, charts })
    }

    pub fn tables(&self) -> impl Iterator<Item = &TablePlan> {
        [&self.table].into_iter().chain(&self.timeline)
    }

    /// Every expression over the tables.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let derived = self.table.columns.iter().filter_map(|column| match &column.content {
            Content::Derived(bound) => Some(bound),
            _ => None,
        });
        let checked = self.checks.iter().flat_map(Check::conditions);
        derived.chain(checked).chain(&self.such_that).map(|bound| &bound.formula)
    }
}

fn read_derived(node: &Node) -> Result<Vec<Derived>> {
    let fields = node.table()?;
    if let Some(extra) = fields.get(limits::DERIVED_COLUMNS) {
        return Err(extra
            .span
            .error(format!("a table may have {} derived columns", limits::DERIVED_COLUMNS)));
    }
    let derived = |field: &Field| {
        Ok(Derived {
            name: field.name.clone(),
            span: field.span.clone(),
            formula: Formula::parse(&field.node)?,
        })
    };
    fields.iter().map(derived).collect()
}
