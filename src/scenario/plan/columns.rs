//! Resolves names to the columns of one table. A name that an expression needs and the user did
//! not ask to see becomes a hidden column.

use std::collections::BTreeSet;

use super::StepColumn;
use crate::error::{Error, Result};
use crate::metrics::{Group, METRICS, MetricId};
use crate::scenario::grid::Grid;
use crate::scenario::settings::{Formula, Key};
use crate::scenario::survey::Survey;
use crate::scenario::syntax::{Node, Span};
use crate::scenario::target::{Item, Target};
use crate::table::{Cell, Column, Role, Unit};

/// A column stands after those that it is computed from.
pub struct TablePlan {
    pub columns: Vec<Planned>,
    pub shown: Vec<usize>,
    pub picked: bool,
}

pub struct Planned {
    pub name: String,
    pub role: Role,
    pub unit: Unit,
    pub meaning: String,
    pub content: Content,
}

pub enum Content {
    Case,
    Setting(Target),
    Window,
    Step(StepColumn),
    Metric(MetricName),
    Interval(MetricName),
    /// Another column, read in the baseline case.
    Baseline(usize),
    Derived(Bound),
}

#[derive(Clone, PartialEq)]
pub enum MetricName {
    Listed(usize),
    /// By name, since cases may have different layers.
    LayerHits(String),
}

/// An expression, and the column of each of its names.
#[derive(Clone)]
pub struct Bound {
    pub formula: Formula,
    pub columns: Vec<usize>,
}

impl MetricName {
    pub fn id(&self, layer_names: &[String]) -> Option<MetricId> {
        match self {
            Self::Listed(index) => Some(MetricId::Listed(*index)),
            Self::LayerHits(name) => {
                layer_names.iter().position(|known| known == name).map(MetricId::LayerHits)
            }
        }
    }
}

impl Bound {
    pub fn evaluate(&self, columns: &[Column], row: usize) -> Cell {
        self.formula.expr.evaluate(&|name| columns[self.columns[name]].cell(row))
    }
}

impl TablePlan {
    /// The metrics that it needs of each run.
    pub fn metrics(&self) -> impl Iterator<Item = &MetricName> {
        self.columns.iter().filter_map(|column| match &column.content {
            Content::Metric(metric) => Some(metric),
            _ => None,
        })
    }

    pub fn needs(&self, group: Group) -> bool {
        self.metrics().any(
            |metric| matches!(metric, MetricName::Listed(index) if METRICS[*index].group == group),
        )
    }
}

pub struct Derived {
    pub name: String,
    pub span: Span,
    pub formula: Formula,
}

/// The names that a scenario brings.
pub struct Vocabulary<'a> {
    pub grid: &'a Grid,
    pub survey: &'a Survey,
    pub vars: BTreeSet<&'a str>,
    pub derived: Vec<Derived>,
    pub has_baseline: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rows {
    Runs,
    Steps,
    Windows,
}

pub struct Planner<'a> {
    vocabulary: &'a Vocabulary<'a>,
    rows: Rows,
    pub plan: TablePlan,
    /// The derived columns being resolved, to catch a cycle.
    resolving: Vec<&'a str>,
}

impl<'a> Planner<'a> {
    /// Starts with the columns that the table has by default, but for the derived ones.
    pub fn new(vocabulary: &'a Vocabulary<'a>, rows: Rows) -> Result<Self> {
        let Vocabulary { grid, survey, .. } = vocabulary;
        let mut names: Vec<String> = grid.cases.iter().take(1).map(|_| "case".to_owned()).collect();
        names.extend(grid.axes.iter().map(|axis| axis.target.to_string()));
        names.extend(grid.search.iter().map(|search| search.target.to_string()));
        names.extend(
            grid.overrides
                .iter()
                .filter(|set| Target::at(&set.path).is_some())
                .map(|set| set.path.clone()),
        );
        if rows == Rows::Steps {
            let is_default = |column| {
                column != StepColumn::Current
                    && (column != StepColumn::Layer || !survey.layer_names.is_empty())
            };
            names.extend(
                StepColumn::ALL
                    .iter()
                    .filter(|column| is_default(column.0))
                    .map(|column| column.1.to_owned()),
            );
        } else {
            let is_default = |group| {
                survey.groups.contains(&group) && (rows, group) != (Rows::Windows, Group::Incidents)
            };
            let listed = METRICS
                .iter()
                .filter(|metric| is_default(metric.group))
                .map(|metric| metric.name.to_owned());
            let mut metrics: Vec<_> = listed.collect();
            let before_cache_hits = metrics.len() - usize::from(is_default(Group::Layers));
            metrics.splice(
                before_cache_hits..before_cache_hits,
                survey.layer_names.iter().map(|name| format!("{name}_hits")),
            );
            names.extend((rows == Rows::Windows).then(|| "time_s".to_owned()));
            names.extend(metrics.iter().cloned());
            // After all the metrics, so that the core keeps its columns.
            names.extend(
                metrics.iter().filter(|_| survey.has_repeats).map(|name| format!("{name}_ci95")),
            );
        }
        let plan = TablePlan { columns: Vec::new(), shown: Vec::new(), picked: false };
        let mut planner = Self { vocabulary, rows, plan, resolving: Vec::new() };
        names.iter().try_for_each(|name| planner.show(name, &grid.whole))?;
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
            if self.built_in(name).is_some() || Target::at(name).is_some() {
                return Err(span
                    .error(format!("`{name}` is a built-in name"))
                    .help("give the derived column another"));
            }
            self.show(name, span)?;
        }
        Ok(())
    }

    /// Shows the columns of `table.columns` instead, and those of any `--set`.
    pub fn pick(&mut self, list: &Node) -> Result<()> {
        let by_default = std::mem::take(&mut self.plan.shown);
        for node in list.one_or_many() {
            let index = self.require(node.text()?, &node.span)?;
            if self.plan.shown.contains(&index) {
                return Err(node.span.error("this column is listed twice"));
            }
            self.plan.shown.push(index);
        }
        if self.plan.shown.is_empty() {
            return Err(list.span.error("a table needs at least one column"));
        }
        for set in &self.vocabulary.grid.overrides {
            if by_default.iter().any(|&index| self.plan.columns[index].name == set.path) {
                self.show(&set.path, &list.span)?;
            }
        }
        self.plan.picked = true;
        Ok(())
    }

    /// Also shows the metrics on request that `table` shows.
    pub fn show_metrics_of(&mut self, table: &Self) -> Result<()> {
        let causes = METRICS
            .iter()
            .filter(|metric| metric.group == Group::MissCauses)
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
        Ok(Bound { columns: columns.collect::<Result<_>>()?, formula: formula.clone() })
    }

    pub fn bind_for_search(&mut self, formula: &Formula) -> Result<Bound> {
        if self.rows == Rows::Steps {
            return Err(formula.span.error("a search needs a `[workload]`, not steps"));
        }
        let bound = self.bind(formula)?;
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
        let column = if let Some(column) = self.built_in(name) {
            if let Content::Interval(_) = column.content {
                self.require(name.trim_end_matches("_ci95"), span)?;
            }
            column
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
            self.setting(name).ok_or_else(|| self.unknown(name, span))?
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

    fn built_in(&self, name: &str) -> Option<Planned> {
        let step =
            StepColumn::ALL.iter().find(|column| self.rows == Rows::Steps && column.1 == name);
        if let Some(&(column, _, unit, meaning)) = step {
            return Some(planned(name, Role::Step, unit, meaning, Content::Step(column)));
        }
        match name {
            "case" => {
                Some(planned(name, Role::Case, Unit::Plain, "the case's name", Content::Case))
            }
            "time_s" if self.rows == Rows::Windows => Some(planned(
                name,
                Role::Window,
                Unit::Seconds,
                "the start of the window",
                Content::Window,
            )),
            _ => self.metric(name).or_else(|| {
                let of = name.strip_suffix("_ci95")?;
                let Planned { unit, content: Content::Metric(metric), .. } = self.metric(of)?
                else {
                    return None;
                };
                let meaning = format!("half the width of the 95% interval of {of}");
                Some(planned(name, Role::Interval, unit, &meaning, Content::Interval(metric)))
            }),
        }
    }

    fn metric(&self, name: &str) -> Option<Planned> {
        if let Some(index) = METRICS.iter().position(|metric| metric.name == name) {
            let (metric, content) = (&METRICS[index], Content::Metric(MetricName::Listed(index)));
            return Some(planned(
                name,
                Role::Metric { headline: metric.is_headline() },
                metric.unit,
                metric.meaning,
                content,
            ));
        }
        // An expression would read the hyphen of `in-process_hits` as a minus.
        let typed = name.strip_suffix("_hits")?;
        let layer = self
            .vocabulary
            .survey
            .layer_names
            .iter()
            .find(|layer| *layer == typed || layer.replace(['-', ' '], "_") == typed)?;
        let content = Content::Metric(MetricName::LayerHits(layer.clone()));
        Some(planned(
            name,
            Role::Metric { headline: false },
            Unit::Count,
            &format!("hits in the layer {layer}"),
            content,
        ))
    }

    fn setting(&self, name: &str) -> Option<Planned> {
        let Vocabulary { grid, survey, vars, .. } = self.vocabulary;
        let target = Target::at(name).unwrap_or_else(|| Target::Var(name.to_owned()));
        let meaning = match &target {
            Target::Var(var) => vars.contains(var.as_str()).then_some("a var of the scenario")?,
            Target::Setting(_, Item::Named(layer)) if !survey.layer_names.contains(layer) => {
                return None;
            }
            Target::Setting(key, _) => key.setting().meaning,
        };
        let is_named = |other: &Target| other.to_string() == name;
        let role = if grid.axes.iter().any(|axis| is_named(&axis.target)) {
            Role::Swept
        } else if grid.search.iter().any(|search| is_named(&search.target)) {
            Role::Searched
        } else {
            Role::Setting
        };
        let is_seed = matches!(target, Target::Setting(Key::Seed | Key::FaultSeed, _));
        let unit = if is_seed { Unit::Plain } else { target.kind().unit() };
        Some(planned(name, role, unit, meaning, Content::Setting(target)))
    }

    fn unknown(&self, name: &str, span: &Span) -> Error {
        let steps =
            StepColumn::ALL.iter().filter(|_| self.rows == Rows::Steps).map(|column| column.1);
        let mut known: Vec<&str> =
            steps.chain(METRICS.iter().map(|metric| metric.name)).chain(Target::paths()).collect();
        known.extend(self.plan.columns.iter().map(|column| column.name.as_str()));
        let own = self
            .vocabulary
            .derived
            .iter()
            .map(|derived| derived.name.as_str())
            .chain(self.vocabulary.vars.iter().copied());
        let error = span.error(format!(
            "expected a metric, a setting, a var or a derived column, and `{name}` is none"
        ));
        if name == "time_s" {
            error.help("for the timeline's rows, add `on = \"timeline\"`")
        } else {
            error.suggest(name, known.into_iter().chain(own))
        }
    }
}

fn planned(name: &str, role: Role, unit: Unit, meaning: &str, content: Content) -> Planned {
    Planned { name: name.to_owned(), role, unit, meaning: meaning.to_owned(), content }
}
