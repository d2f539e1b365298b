//! A search's condition, and what its parts say about the values that have not been tried.

use std::cmp::Ordering;

use crate::expr::{Estimate, Expr, Uncertain};
use crate::scenario::{Bound, Content, TablePlan};
use crate::table::{Cell, Role};

/// Its methods take the cells of a trial's row, one for each column of the table.
pub struct Condition<'a> {
    plan: &'a TablePlan,
    pub whole: &'a Bound,
    inputs: Vec<usize>,
    pub limits: Vec<Limit<'a>>,
}

/// One of the conditions that must all hold.
pub struct Limit<'a> {
    pub text: &'a str,
    expr: Expr,
    columns: &'a [usize],
}

impl Limit<'_> {
    pub fn holds(&self, cells: &[Cell]) -> bool {
        self.expr.evaluate(&|name| cells[self.columns[name]].clone()) == Cell::Bool(true)
    }
}

impl<'a> Condition<'a> {
    pub fn new(plan: &'a TablePlan, whole: &'a Bound) -> Self {
        let (mut limits, mut bounds, mut opened) = (Vec::new(), vec![whole], Vec::new());
        while let Some(Bound { formula, columns }) = bounds.pop() {
            for (expr, span) in formula.expr.limits(formula.text.len()) {
                let column = expr.lone_name().map(|name| columns[name]);
                match column.map(|column| &plan.columns[column].content) {
                    Some(Content::Derived(_)) if opened.contains(&column) => {}
                    Some(Content::Derived(inner)) => {
                        opened.push(column);
                        bounds.push(inner);
                    }
                    _ => limits.push(Limit { text: &formula.text[span], expr, columns }),
                }
            }
        }
        Self { plan, whole, inputs: plan.inputs_of(whole, false), limits }
    }

    /// Whether it may hold between two trials at which it fails: some part of it turns there, and
    /// values between those of the two would satisfy it.
    pub fn may_hold_between(&self, one: &[Cell], other: &[Cell]) -> bool {
        let mut directions = self.directions(one).into_iter().zip(self.directions(other));
        directions.any(|pair| matches!(pair, (Some(one), Some(other)) if one != other))
            && self.may_hold(|column| Estimate::between(&one[column], &other[column]))
    }

    /// How far a trial is from satisfying it: the logarithm of the least factor by which its
    /// results would have to be off. It is infinite if no factor would do.
    pub fn shortfall(&self, cells: &[Cell]) -> f64 {
        let may_hold_within = |slack: f64| {
            self.may_hold(|column| match (self.plan.columns[column].role, &cells[column]) {
                (Role::Metric { .. } | Role::Searched, Cell::Number(value)) => {
                    Uncertain::between(value / libm::exp(slack), value * libm::exp(slack)).into()
                }
                (_, cell) => Estimate::Exact(cell.clone()),
            })
        };
        let (mut too_little, mut enough) = (0.0, 50.0);
        if !may_hold_within(enough) {
            return f64::INFINITY;
        }
        for _ in 0..32 {
            let slack = f64::midpoint(too_little, enough);
            *(if may_hold_within(slack) { &mut enough } else { &mut too_little }) = slack;
        }
        enough
    }

    fn may_hold(&self, estimate: impl Fn(usize) -> Estimate) -> bool {
        let estimates = self.plan.estimates(&self.inputs, |column, _| estimate(column));
        self.whole.estimate(&estimates).may_hold()
    }

    fn directions(&self, cells: &[Cell]) -> Vec<Option<Ordering>> {
        let derived = self.inputs.iter().filter_map(|&at| match &self.plan.columns[at].content {
            Content::Derived(bound) => Some(bound),
            _ => None,
        });
        let of_bound = |bound: &Bound| {
            bound.formula.expr.directions(&|name| cells[bound.columns[name]].clone())
        };
        derived.chain([self.whole]).flat_map(of_bound).collect()
    }
}
