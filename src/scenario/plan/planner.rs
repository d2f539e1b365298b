//! Gathers the columns of one table. A name that an expression needs and the user did not ask to
//! see becomes a hidden column.

use std::sync::Arc;

use super::columns::{Bound, Content, Planned, TablePlan, planned};
use super::comparisons::{is_numeric, meaning_of};
use super::vocabulary::{Derived, Rows, Vocabulary};
use crate::error::Result;
use crate::metrics::{METRICS, MetricGroup};
use crate::scenario::settings::{Formula, On};
use crate::scenario::syntax::{Placed, Source, Span};
use crate::scenario::target::Target;
use crate::table::{Role, Unit};

pub struct Planner<'a> {
    vocabulary: &'a Vocabulary<'a>,
    rows: Rows,
    pub plan: TablePlan,
    /// The derived columns being resolved, to catch a cycle.
    resolving: Vec<&'a str>,
}

impl<'a> Planner<'a> {
    pub fn new(vocabulary: &'a Vocabulary<'a>, rows: Rows) -> Result<Self> {
        let plan = TablePlan { columns: Vec::new(), shown: Vec::new(), picked: false };
        let mut planner = Self { vocabulary, rows, plan, resolving: Vec::new() };
        let names = vocabulary.default_names(rows);
        names.iter().try_for_each(|name| planner.show(name, &vocabulary.grid.whole))?;
        Ok(planner)
    }

    pub fn finish(self) -> TablePlan {
        self.plan
    }

    fn show(&mut self, name: &str, span: &Span) -> Result<()> {
        let index = self.require(name, span)?;
        if !self.plan.shown.contains(&index) {
            self.plan.shown.push(index);
        }
        Ok(())
    }

    pub fn add_derived(&mut self) -> Result<()> {
        for Derived { name, span, .. } in &self.vocabulary.derived {
            if self.vocabulary.built_in(name, self.rows).is_some()
                || self.vocabulary.interval_of(name).is_some()
                || Target::at(name).is_some()
            {
                return Err(span
                    .error(format!("`{name}` is a built-in name"))
                    .help("give the derived column another"));
            }
            self.show(name, span)?;
        }
        Ok(())
    }

    /// Shows the columns of `table.columns` instead, and those of any `--set`.
    pub fn pick(&mut self, list: &Placed<Vec<Placed<String>>>, source: &Arc<Source>) -> Result<()> {
        let by_default = std::mem::take(&mut self.plan.shown);
        for name in &list.0 {
            let index = self.require(&name.0, &name.span(source))?;
            if self.plan.shown.contains(&index) {
                return Err(name.span(source).error("this column is listed twice"));
            }
            self.plan.shown.push(index);
        }
        if self.plan.shown.is_empty() {
            return Err(list.span(source).error("a table needs at least one column"));
        }
        for set in &self.vocabulary.grid.overrides {
            if by_default.iter().any(|&index| self.plan.columns[index].name == set.path) {
                self.show(&set.path, &list.span(source))?;
            }
        }
        self.plan.picked = true;
        Ok(())
    }

    /// Also shows the metrics on request that `table` shows.
    pub fn show_metrics_of(&mut self, table: &Self) -> Result<()> {
        let causes = METRICS
            .iter()
            .filter(|metric| metric.group == MetricGroup::MissCauses)
            .map(|metric| metric.name);
        let mut shown = causes.filter(|name| {
            table.plan.shown.iter().any(|&index| table.plan.columns[index].name == *name)
        });
        shown.try_for_each(|name| self.show(name, &self.vocabulary.grid.whole))
    }

    pub fn bind(&mut self, formula: &Formula) -> Result<Bound> {
        let columns = formula
            .names()
            .enumerate()
            .map(|(index, name)| self.require(name, &formula.span_of(index)));
        let columns: Vec<usize> = columns.collect::<Result<_>>()?;
        let mut bound = formula.clone();
        bound.expr.interpret_texts(&|name, text| {
            let column = &self.plan.columns[columns[name]];
            meaning_of(text, column, self.vocabulary.grid, &formula.span_of(name))
        })?;
        Ok(Bound { columns, formula: bound })
    }

    pub fn bind_condition(&mut self, formula: &Formula) -> Result<Bound> {
        let bound = self.bind(formula)?;
        let is_number = |name: usize| is_numeric(&self.plan.columns[bound.columns[name]]);
        if !formula.expr.can_be_condition() || formula.expr.lone_name().is_some_and(is_number) {
            let error = formula.span.error("expected a condition, found a value");
            return Err(error.help("compare it with something, as in `hit_ratio > 0.9`"));
        }
        Ok(bound)
    }

    pub fn bind_for_search(&mut self, formula: &Formula) -> Result<Bound> {
        if self.rows == Rows::Steps {
            return Err(formula.span.error("a search needs a `[workload]`, not steps"));
        }
        let bound = self.bind_condition(formula)?;
        let mut reads_baseline: Vec<bool> = Vec::new();
        for column in &self.plan.columns {
            reads_baseline.push(match &column.content {
                Content::Derived(bound) => bound.columns.iter().any(|&index| reads_baseline[index]),
                content => matches!(content, Content::Baseline(_)),
            });
        }
        if bound.columns.iter().any(|&index| reads_baseline[index]) {
            return Err(formula
                .span
                .error("a search cannot read the baseline, which is being searched too"));
        }
        Ok(bound)
    }

    /// The index of the column `name`, which stands at `span`.
    pub fn require(&mut self, name: &str, span: &Span) -> Result<usize> {
        if let Some(index) = self.plan.columns.iter().position(|column| column.name == name) {
            return Ok(index);
        }
        let derived = self.vocabulary.derived.iter().find(|derived| derived.name == name);
        let column = if let Some(column) = self.vocabulary.built_in(name, self.rows) {
            column
        } else if let Some((metric_name, metric)) = self.vocabulary.interval_of(name) {
            let of = self.require(metric_name, span)?;
            let meaning = format!("half the width of the 95% interval of {metric_name}");
            let unit = self.plan.columns[of].unit;
            planned(name, Role::Interval { of }, unit, &meaning, Content::Interval(metric))
        } else if let Some(derived) = derived {
            self.derived(derived, span)?
        } else if let Some(inner) =
            name.strip_prefix("baseline.").filter(|inner| !inner.starts_with("baseline."))
        {
            if !self.vocabulary.has_baseline {
                return Err(span
                    .error(format!("`{name}` needs a baseline"))
                    .help("set `table.baseline` to a case's name"));
            }
            let index = self.require(inner, span)?;
            let meaning = format!("{inner} in the baseline case");
            planned(
                name,
                Role::Derived,
                self.plan.columns[index].unit,
                &meaning,
                Content::Baseline(index),
            )
        } else {
            self.vocabulary
                .setting(name)
                .ok_or_else(|| self.vocabulary.unknown(name, span, self.rows))?
        };
        self.plan.columns.push(column);
        Ok(self.plan.columns.len() - 1)
    }

    fn derived(
        &mut self,
        Derived { name, formula, .. }: &'a Derived,
        span: &Span,
    ) -> Result<Planned> {
        if self.resolving.contains(&name.as_str()) {
            return Err(span.error(format!(
                "the derived columns form a cycle: {} → {name}",
                self.resolving.join(" → ")
            )));
        }
        self.resolving.push(name);
        let bound = self.bind(formula)?;
        self.resolving.pop();
        Ok(planned(name, Role::Derived, Unit::Plain, &formula.text, Content::Derived(bound)))
    }
}

/// The two tables that an expectation or a chart may be about.
pub struct Planners<'a> {
    pub table: Planner<'a>,
    pub timeline: Option<Planner<'a>>,
}

impl<'a> Planners<'a> {
    /// `written` is where the section says `on`, if it does.
    pub fn pick(&mut self, on: On, written: Option<Span>) -> Result<&mut Planner<'a>> {
        match (on, &mut self.timeline) {
            (On::Table, _) => Ok(&mut self.table),
            (On::Timeline, Some(timeline)) => Ok(timeline),
            (On::Timeline, None) => {
                let span = written.as_ref().unwrap_or(&self.table.vocabulary.grid.whole);
                let error = span.error("this scenario has no timeline");
                Err(error.help("add `[timeline]` with `every = \"10s\"`"))
            }
        }
    }
}
