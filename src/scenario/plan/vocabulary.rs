//! What each name in a table, an expression or a chart stands for.

use std::collections::BTreeSet;

use super::columns::{Content, Planned, planned};
use crate::error::Error;
use crate::metrics::{METRICS, MetricGroup, MetricName};
use crate::scenario::grid::Grid;
use crate::scenario::settings::{Formula, Key, List};
use crate::scenario::survey::{Survey, as_identifier};
use crate::scenario::syntax::Span;
use crate::scenario::target::{ItemName, Target};
use crate::table::{Role, StepColumn, Unit};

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

impl Vocabulary<'_> {
    /// The columns that a table has by default, but for the derived ones.
    pub fn default_names(&self, rows: Rows) -> Vec<String> {
        let Vocabulary { grid, survey, .. } = self;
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
                    && (column != StepColumn::Layer || !survey.item_names(List::Layers).is_empty())
            };
            names.extend(
                StepColumn::ALL
                    .iter()
                    .filter(|column| is_default(column.0))
                    .map(|column| column.1.to_owned()),
            );
        } else {
            let is_default = |group| {
                let is_of_whole_run =
                    matches!(group, MetricGroup::Incidents | MetricGroup::Overload);
                survey.groups.contains(&group) && !(rows == Rows::Windows && is_of_whole_run)
            };
            let listed = METRICS
                .iter()
                .filter(|metric| is_default(metric.group))
                .map(|metric| metric.name.to_owned());
            let mut metrics: Vec<_> = listed.collect();
            let before_cache_hits = metrics.len() - usize::from(is_default(MetricGroup::Layers));
            metrics.splice(
                before_cache_hits..before_cache_hits,
                survey.item_names(List::Layers).iter().map(|name| format!("{name}_hits")),
            );
            names.extend((rows == Rows::Windows).then(|| "time_s".to_owned()));
            names.extend(metrics.iter().cloned());
            // After all the metrics, so that the core keeps its columns.
            let intervals = metrics.iter().map(|name| format!("{name}_ci95"));
            names.extend(
                intervals.filter(|name| survey.has_repeats && self.interval_of(name).is_some()),
            );
        }
        names
    }

    pub fn built_in(&self, name: &str, rows: Rows) -> Option<Planned> {
        let step = StepColumn::ALL.iter().find(|column| rows == Rows::Steps && column.1 == name);
        if let Some(&(column, _, unit, meaning)) = step {
            return Some(planned(name, Role::Step(column), unit, meaning, Content::Step(column)));
        }
        match name {
            "case" => {
                Some(planned(name, Role::Case, Unit::Plain, "the case's name", Content::Case))
            }
            "time_s" if rows == Rows::Windows => Some(planned(
                name,
                Role::Window,
                Unit::Seconds,
                "the start of the window",
                Content::Window,
            )),
            _ => self.metric(name),
        }
    }

    /// The metric whose interval `name` is, if it is one.
    pub fn interval_of<'n>(&self, name: &'n str) -> Option<(&'n str, MetricName)> {
        let of = name.strip_suffix("_ci95")?;
        if let Content::Metric(metric) = self.metric(of)?.content
            && !metric.listed().is_some_and(|metric| metric.is_flag)
        {
            Some((of, metric))
        } else {
            None
        }
    }

    fn metric(&self, name: &str) -> Option<Planned> {
        if let Some(index) = METRICS.iter().position(|metric| metric.name == name) {
            let (metric, content) = (&METRICS[index], Content::Metric(MetricName::Listed(index)));
            return Some(planned(
                name,
                Role::Metric { headline: metric.is_headline },
                metric.unit,
                metric.meaning,
                content,
            ));
        }
        let typed = name.strip_suffix("_hits")?;
        let layer = self
            .survey
            .item_names(List::Layers)
            .iter()
            .find(|layer| *layer == typed || as_identifier(layer) == typed)?;
        let content = Content::Metric(MetricName::LayerHits(layer.clone()));
        Some(planned(
            name,
            Role::Metric { headline: true },
            Unit::Count,
            &format!("hits in the layer {layer}"),
            content,
        ))
    }

    pub fn setting(&self, name: &str) -> Option<Planned> {
        let Vocabulary { grid, survey, vars, .. } = self;
        let target = Target::at(name).unwrap_or_else(|| Target::Var(name.to_owned()));
        let meaning = match &target {
            Target::Var(var) => vars.contains(var.as_str()).then_some("a var of the scenario")?,
            Target::Setting(_, Some((list, ItemName::Named(item))))
                if !survey.item_names(*list).contains(item) =>
            {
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

    pub fn unknown(&self, name: &str, span: &Span, rows: Rows) -> Error {
        let steps = StepColumn::ALL.iter().filter(|_| rows == Rows::Steps).map(|column| column.1);
        let mut known: Vec<&str> =
            steps.chain(METRICS.iter().map(|metric| metric.name)).chain(Target::paths()).collect();
        let defaults = self.default_names(rows);
        known.extend(defaults.iter().map(String::as_str));
        let own = self
            .derived
            .iter()
            .map(|derived| derived.name.as_str())
            .chain(self.vars.iter().copied());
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
