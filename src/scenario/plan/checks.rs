//! `[[expect]]`, and the `expect` of a step.

use std::sync::Arc;

use super::columns::Bound;
use super::planner::{Planner, Planners};
use crate::error::Result;
use crate::scenario::build::Steps;
use crate::scenario::grid::Grid;
use crate::scenario::settings::{ExpectSection, Formula, Numeric, On, Raw};
use crate::scenario::syntax::{Data, Field, Placed, Source, Span};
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

pub fn read(
    section: &ExpectSection,
    source: &Arc<Source>,
    grid: &Grid,
    planners: &mut Planners,
) -> Result<Check> {
    let ExpectSection { that, case, when, on } = section;
    let on_timeline = section.on() == On::Timeline;
    let planner = planners.pick(section.on(), on.as_ref().map(|on| on.span(source)))?;
    let mut condition =
        |text: &Placed<String>| planner.bind_condition(&Formula::parse(&text.node(source))?);
    let (that, when) = (condition(that)?, when.as_ref().map(condition).transpose()?);
    let case = case.as_ref().map(|name| grid.case_named(&name.node(source))).transpose()?;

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
        for Field { name, span, node } in &written.expect {
            let column = planner.require(name, span)?;
            let unit = planner.plan.columns[column].unit;
            let is_text = ["label", "key", "value"].contains(&name.as_str());
            let spelling = match (&node.data, unit) {
                (Data::Number(number), _) if !is_text => Cell::from(*number).to_string(),
                (Data::Text(text), Unit::Seconds) if !text.is_empty() => {
                    match Numeric::VAR.parse(node)? {
                        Raw::Constant(value) => value.cell().to_string(),
                        _ => return Err(node.expected("a duration")),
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
