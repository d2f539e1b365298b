//! `[[step]]`: the script of a walk-through.

use xxhash_rust::xxh3::xxh3_64;

use super::design::{check_cache_actions, design};
use super::{Requests, Run, incidents};
use crate::engine::{Action, Script, Step};
use crate::error::Result;
use crate::scenario::settings::{Key, Raw, Section, Value};
use crate::scenario::syntax::{Node, Span};
use crate::scenario::values::Values;
use crate::table::Cell;
use crate::time::{LONGEST, LONGEST_YEARS, from_seconds, to_seconds};
use crate::workload::Contents;

/// A write's text is numbered by its step. The texts of `store.data` follow those.
pub struct Steps(pub Vec<WrittenStep>);

pub struct WrittenStep {
    pub span: Span,
    pub label: Cell,
    pub key: Cell,
    pub value: Cell,
    pub action: Action,
    pub expect: Option<Node>,
    at: Option<(Raw, Span)>,
    advance: Option<Raw>,
    must_fail: bool,
}

fn key_number(key: &str) -> u64 {
    xxh3_64(key.as_bytes())
}

impl WrittenStep {
    fn read(node: &Node, number: u32) -> Result<Self> {
        let section = Section::read("step", node)?;
        let actions = [Key::StepRead, Key::StepWrite, Key::StepInvalidate, Key::StepAdvance];
        let given: Vec<_> =
            actions.into_iter().filter_map(|key| Some((key, section.get(key)?))).collect();
        let &[(action_key, action_node)] = given.as_slice() else {
            let span = given.last().map_or(section.span, |(_, node)| &node.span);
            return Err(
                span.error("a step has exactly one of `read`, `write`, `invalidate` and `advance`")
            );
        };
        let key = key_number(action_node.text()?);
        let action = match action_key {
            Key::StepRead => Action::Read { key },
            Key::StepWrite => {
                section.require(Key::StepValue).map(|_| Action::Write { key, text: number })?
            }
            Key::StepInvalidate => Action::Invalidate { key },
            _ => Action::Advance,
        };
        if let Some(value) = section.get(Key::StepValue).filter(|_| action_key != Key::StepWrite) {
            return Err(value
                .span
                .error("only a `write` has a `value`")
                .help("to check what a read returns, write `expect = { value = … }`"));
        }
        let must_fail = section.is(Key::StepFault, &Value::Flag(true))?;
        if must_fail && action == Action::Advance {
            return Err(section
                .require(Key::StepFault)?
                .span
                .error("`advance` has no cache operation that could fail"));
        }
        let cell = |key| Ok(section.text(key)?.map_or(Cell::Empty, Cell::from));
        Ok(Self {
            span: action_node.span.clone(),
            label: cell(Key::StepLabel)?,
            key: if action == Action::Advance { Cell::Empty } else { cell(action_key)? },
            value: cell(Key::StepValue)?,
            action,
            expect: section.get(Key::StepExpect).cloned(),
            at: section
                .raw(Key::StepAt)?
                .zip(section.get(Key::StepAt).map(|node| node.span.clone())),
            advance: section.raw(Key::StepAdvance)?,
            must_fail,
        })
    }
}

impl Steps {
    pub fn read(node: &Node) -> Result<Self> {
        let tables = node.tables("step")?;
        if tables.is_empty() {
            return Err(node.span.error("a walk-through needs at least one step"));
        }
        tables
            .iter()
            .zip(0..)
            .map(|(table, number)| WrittenStep::read(table, number))
            .collect::<Result<_>>()
            .map(Self)
    }

    pub fn times(&self) -> impl Iterator<Item = &Raw> {
        self.0.iter().flat_map(|step| step.at.iter().map(|(at, _)| at).chain(&step.advance))
    }

    /// The text with this number.
    pub fn text(&self, number: u32, values: &Values) -> Cell {
        match (number as usize).checked_sub(self.0.len()) {
            None => self.0[number as usize].value.clone(),
            Some(index) => {
                data(values).get(index).map_or(Cell::Empty, |(_, text)| text.as_str().into())
            }
        }
    }

    pub(super) fn build(&self, values: &Values) -> Result<Run> {
        let top = values.top();
        let measuring: Vec<_> =
            Key::all().filter(|key| matches!(key.section(), "workload" | "timeline")).collect();
        top.rule_out(&measuring, "this scenario is a walk-through of steps");
        top.needs(&[Key::Repeats], false, "a walk-through tells one story");

        let contents = Contents { times: true, writes: true, ..Contents::default() };
        let mut design = design(values, contents, incidents::incidents(values)?)?;
        design.cache.keeps_history = true;
        design.recorder.timeline = None;
        incidents::check(values, &design, None, None)?;
        if !self.0.iter().any(|step| matches!(step.action, Action::Invalidate { .. })) {
            check_cache_actions(values, &design);
        }

        let steps = self.timed_steps(values)?;
        let data =
            data(values).iter().map(|(key, _)| key_number(key)).zip(steps.len() as u32..).collect();
        Ok(Run {
            design,
            repeats: 1,
            expected_requests: Some(steps.len() as f64),
            expected_end: None,
            requests: Requests::Script(Script { data, steps }),
        })
    }

    fn timed_steps(&self, values: &Values) -> Result<Vec<Step>> {
        let mut time = 0;
        let timed = |step: &WrittenStep| {
            if let Some((at, span)) = &step.at {
                let at = from_seconds(values.vars.number(at)?);
                if at < time {
                    let message = format!(
                        "the clock cannot go backwards, from {} s to {} s",
                        to_seconds(time),
                        to_seconds(at)
                    );
                    return Err(span.error(message).help(
                        "`at` counts from the start; `advance` counts from the step before",
                    ));
                }
                time = at;
            }
            if let Some(advance) = &step.advance {
                time += from_seconds(values.vars.number(advance)?);
            }
            if time > LONGEST {
                return Err(step.span.error(format!("the clock would pass {LONGEST_YEARS} years")));
            }
            Ok(Step { time, action: step.action, must_fail: step.must_fail })
        };
        self.0.iter().map(timed).collect()
    }
}

fn data<'v>(values: &'v Values) -> &'v [(String, String)] {
    if let Some(Value::Map(entries)) = values.top().get(Key::StoreData) { entries } else { &[] }
}
