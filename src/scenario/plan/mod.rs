//! What the tables will hold, and what is checked and drawn from them. Every name is resolved
//! here, before anything runs.

mod charts;
mod checks;
mod columns;
mod comparisons;
mod planner;
mod vocabulary;

use std::sync::Arc;

use indexmap::IndexMap;

pub use checks::{Check, Test};
pub use columns::{Bound, Content, TablePlan};

use super::build::Steps;
use super::document::Document;
use super::grid::Grid;
use super::settings::{Formula, TableSection};
use super::survey::Survey;
use super::syntax::{Placed, Source};
use crate::error::Result;
use crate::limits;
use crate::table::ChartRequest;
use crate::wording::grouped;
use planner::{Planner, Planners};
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

impl Plan {
    pub fn read(
        document: &Document,
        grid: &Grid,
        survey: &Survey,
        steps: Option<&Steps>,
    ) -> Result<Self> {
        let (source, section) = (&document.source, document.section::<TableSection>()?);
        let none = TableSection { columns: None, derived: None, baseline: None };
        let TableSection { columns, derived, baseline } =
            section.as_ref().map_or(&none, |it| &it.0);
        let baseline =
            baseline.as_ref().map(|name| grid.case_named(&name.node(source))).transpose()?;
        let vocabulary = Vocabulary {
            grid,
            survey,
            vars: grid.vars(),
            derived: derived.as_ref().map_or(Ok(Vec::new()), |all| read_derived(all, source))?,
            has_baseline: baseline.is_some(),
        };

        let mut table =
            Planner::new(&vocabulary, if steps.is_some() { Rows::Steps } else { Rows::Runs })?;
        table.add_derived()?;
        if let Some(columns) = columns {
            table.pick(columns, source)?;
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
        for section in document.sections()? {
            checks.push(checks::read(&section.0, source, grid, &mut planners)?);
        }
        let sections = document.sections()?;
        let charts = sections.iter().map(|section| charts::read(&section.0, source, &mut planners));
        let charts = charts.collect::<Result<_>>()?;

        let (table, timeline) = (planners.table.finish(), planners.timeline.map(Planner::finish));
        let widest =
            table.columns.len().max(timeline.as_ref().map_or(0, |plan| plan.columns.len()));
        if widest * grid.rows().max(survey.long_rows as usize) > limits::CELLS {
            let message = format!(
                "a table may have {} cells, and this one would have more",
                grouped(limits::CELLS as u64)
            );
            return Err(section
                .map_or(document.subject(), |table| table.span(source))
                .error(message)
                .help("make fewer rows or columns"));
        }
        Ok(Self { table, timeline, baseline, such_that, checks, charts })
    }

    pub fn tables(&self) -> impl Iterator<Item = &TablePlan> {
        [&self.table].into_iter().chain(&self.timeline)
    }

    /// The names of the columns that an expectation or the search reads.
    pub fn checked_columns(&self) -> Vec<String> {
        let checked = self.checks.iter().flat_map(|check| {
            let table = self.table_of(check);
            check.conditions().map(move |condition| (table, condition))
        });
        let searched = self.such_that.iter().map(|condition| (&self.table, condition));
        let conditions = checked.chain(searched);
        conditions
            .flat_map(|(table, bound)| {
                bound.columns.iter().map(|&at| table.source_of(at).name.clone())
            })
            .collect()
    }

    pub fn table_of(&self, check: &Check) -> &TablePlan {
        self.table_on(check.on_timeline)
    }

    pub fn table_on(&self, is_timeline: bool) -> &TablePlan {
        self.timeline.as_ref().filter(|_| is_timeline).unwrap_or(&self.table)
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

fn read_derived(
    all: &IndexMap<Placed<String>, Placed<String>>,
    source: &Arc<Source>,
) -> Result<Vec<Derived>> {
    if let Some((extra, _)) = all.get_index(limits::DERIVED_COLUMNS) {
        let message = format!("a table may have {} derived columns", limits::DERIVED_COLUMNS);
        return Err(extra.span(source).error(message));
    }
    let derived = |(name, formula): (&Placed<String>, &Placed<String>)| {
        let formula = Formula::parse(&formula.node(source))?;
        Ok(Derived { name: name.0.clone(), span: name.span(source), formula })
    };
    all.iter().map(derived).collect()
}
