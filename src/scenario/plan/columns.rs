//! The columns of one table, and where each gets its cells.

use std::collections::BTreeSet;

use crate::expr::Estimate;
use crate::metrics::{METRICS, MetricGroup, MetricName};
use crate::scenario::settings::Formula;
use crate::scenario::target::Target;
use crate::table::{Cell, Column, Role, StepColumn, Unit};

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

/// An expression, and the column of each of its names.
#[derive(Clone)]
pub struct Bound {
    pub formula: Formula,
    pub columns: Vec<usize>,
}

impl Bound {
    pub fn evaluate(&self, columns: &[Column], row: usize) -> Cell {
        self.formula.expr.evaluate(&|name| columns[self.columns[name]].cell(row))
    }

    /// `columns` comes from [`TablePlan::estimates`].
    pub fn estimate(&self, columns: &[Estimate]) -> Estimate {
        self.formula.expr.estimate(&|name| columns[self.columns[name]].clone())
    }
}

impl TablePlan {
    /// The columns that `bound` reads, directly or through derived ones, in their order.
    pub fn inputs_of(&self, bound: &Bound, through_baseline: bool) -> Vec<usize> {
        let (mut inputs, mut pending) = (BTreeSet::new(), bound.columns.clone());
        while let Some(index) = pending.pop() {
            match &self.columns[index].content {
                _ if !inputs.insert(index) => {}
                Content::Derived(bound) => pending.extend(&bound.columns),
                Content::Baseline(source) if through_baseline => pending.push(*source),
                _ => {}
            }
        }
        inputs.into_iter().collect()
    }

    /// An estimate for each column, empty but for the `inputs`. `given` makes those that are not
    /// derived, and may look at the earlier ones.
    pub fn estimates(
        &self,
        inputs: &[usize],
        given: impl Fn(usize, &[Estimate]) -> Estimate,
    ) -> Vec<Estimate> {
        let mut estimates = vec![Estimate::Exact(Cell::Empty); self.columns.len()];
        for &index in inputs {
            estimates[index] = match &self.columns[index].content {
                Content::Derived(bound) => bound.estimate(&estimates),
                _ => given(index, &estimates),
            };
        }
        estimates
    }

    /// The column at `index` or, if that only repeats another in the baseline case, the other.
    pub fn source_of(&self, index: usize) -> &Planned {
        match self.columns[index].content {
            Content::Baseline(source) => &self.columns[source],
            _ => &self.columns[index],
        }
    }

    /// An earlier column that holds the same measurement under another name.
    pub fn twin_before(&self, index: usize) -> Option<usize> {
        self.columns[..index].iter().position(|other| {
            match (&other.content, &self.columns[index].content) {
                (Content::Metric(one), Content::Metric(other))
                | (Content::Interval(one), Content::Interval(other)) => one == other,
                _ => false,
            }
        })
    }

    /// The metrics that it needs of each run.
    pub fn metrics(&self) -> impl Iterator<Item = &MetricName> {
        self.columns.iter().filter_map(|column| match &column.content {
            Content::Metric(metric) => Some(metric),
            _ => None,
        })
    }

    pub fn needs(&self, group: MetricGroup) -> bool {
        self.metrics().any(
            |metric| matches!(metric, MetricName::Listed(index) if METRICS[*index].group == group),
        )
    }
}

pub fn planned(name: &str, role: Role, unit: Unit, meaning: &str, content: Content) -> Planned {
    Planned { name: name.to_owned(), role, unit, meaning: meaning.to_owned(), content }
}
