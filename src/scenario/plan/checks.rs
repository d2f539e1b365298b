//! `[[expect]]`, and the `expect` of a step.

use super::planner::Planner;
use super::{Bound, Planners};
use crate::error::Result;
use crate::scenario::build::Steps;
use crate::scenario::grid::Grid;
use crate::scenario::settings::{Formula, Key, Numeric, Raw, Section};
use crate::scenario::syntax::{Data, Field, Node, Span};
use crate::table::{Cell, Unit};

pub struct Check {
    pub claim: String,
    pub span: Span,
    pub on_timeline: bool,
    pub case: Option<usize>,
    pub when: Option<Bound>,
    pub test: Test,
}

pub enum Test {
    Holds(Bound),
    /// In the row of this step, the column is spelled like this.
    StepHas {
        step: usize,
        column: usize,
        spelling: String,
    },
}

impl Check {
    pub fn conditions(&self) -> impl Iterator<Item = &Bound> {
        let that = if let Test::Holds(that) = &self.test { Some(that) } else { None };
        self.when.iter().chain(that)
    }

    pub fn matches_no_row(&self) -> crate::error::Error {
        let span = self.when.as_ref().map_or(&self.span, |when| &when.formula.span);
        span.error("an expectation matches no row")
            .help("in expressions, durations are seconds and sizes are bytes")
    }
}

pub fn read(node: &Node, grid: &Grid, planners: &mut Planners) -> Result<Check> {
    let section = Section::read("expect", node)?;
    let (planner, on_timeline) = planners.pick(&section, Key::ExpectOn)?;
    let that = planner.bind_condition(&Formula::parse(section.require(Key::That)?)?)?;
    let when = section
        .get(Key::When)
        .map(|node| planner.bind_condition(&Formula::parse(node)?))
        .transpose()?;
    let case = section.get(Key::ExpectCase).map(|node| grid.case_named(node)).transpose()?;

    let mut claim = that.formula.text.clone();
    claim.extend(case.map(|case| format!(" in case \"{}\"", grid.cases[case].name)));
    claim.extend(when.as_ref().map(|when| format!(" when {}", when.formula.text)));
    claim.extend(on_timeline.then_some(" (timeline)"));
    Ok(Check {
        claim,
        span: that.formula.span.clone(),
        on_timeline,
        case,
        when,
        test: Test::Holds(that),
    })
}

pub fn of_steps(steps: Option<&Steps>, planner: &mut Planner) -> Result<Vec<Check>> {
    let mut checks = Vec::new();
    for (step, written) in steps.iter().flat_map(|steps| steps.0.iter().enumerate()) {
        for Field { name, span, node } in
            written.expect.as_ref().map_or(Ok(&[][..]), Node::table)?
        {
            let column = planner.require(name, span)?;
            let unit = planner.plan.columns[column].unit;
            let is_text = ["label", "key", "value"].contains(&name.as_str());
            let spelling = match (&node.data, unit) {
                (Data::Number(number), _) if !is_text => Cell::from(*number).to_string(),
                (Data::Text(text), Unit::Seconds) if !text.is_empty() => {
                    match Numeric::VAR.parse(node)? {
                        Raw::Constant(value) => value.cell().to_string(),
                        Raw::Formula(..) => return Err(node.expected("a duration")),
                    }
                }
                _ => node.text()?.to_owned(),
            };
            let claim = format!("step {}: {name} = {spelling}", step + 1);
            let test = Test::StepHas { step, column, spelling };
            checks.push(Check {
                claim,
                span: span.clone(),
                on_timeline: false,
                case: None,
                when: None,
                test,
            });
        }
    }
    Ok(checks)
}
