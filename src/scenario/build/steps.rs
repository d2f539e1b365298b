//! `[[step]]`: the script of a walk-through.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::design::{Traffic, check_cache_actions, design};
use super::incidents;
use super::run::{Requests, Run, Wanted};
use crate::engine::{Action, Script, Step};
use crate::error::Result;
use crate::scenario::document::Document;
use crate::scenario::row_settings::RowSettings;
use crate::scenario::settings::{Key, Lookup, Numeric, Raw, Section, StepSection};
use crate::scenario::syntax::{Field, Placed, Scalar, Source, Span};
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
    pub expect: Vec<Field>,
    at: Option<(Raw, Span)>,
    advance: Option<Raw>,
    must_fail: bool,
}

fn key_number(key: &str) -> u64 {
    xxh3_64(key.as_bytes())
}

impl WrittenStep {
    fn read(section: &Placed<StepSection>, number: u32, source: &Arc<Source>) -> Result<Self> {
        let StepSection { read, write, value, invalidate, advance, at, label, fault, expect } =
            &section.0;
        let keyed = |key: &Option<Placed<String>>, action: &dyn Fn(u64) -> Action| {
            key.as_ref()
                .map(|key| (action(key_number(&key.0)), key.0.as_str().into(), key.span(source)))
        };
        let actions = [
            keyed(read, &|key| Action::Read { key }),
            keyed(write, &|key| Action::Write { key, text: number }),
            keyed(invalidate, &|key| Action::Invalidate { key }),
            advance.as_ref().map(|advance| (Action::Advance, Cell::Empty, advance.span(source))),
        ];
        let mut given = actions.into_iter().flatten();
        let (action, key, span) = match (given.next(), given.next_back()) {
            (Some(only), None) => only,
            (_, last) => {
                let span = last.map_or(section.span(source), |(.., span)| span);
                let message =
                    "a step has exactly one of `read`, `write`, `invalidate` and `advance`";
                return Err(span.error(message));
            }
        };
        match (write, value) {
            (Some(_), None) => {
                let error = section.span(source).error("`step.value` is missing");
                return Err(error.help("a `write` needs the value that it stores"));
            }
            (None, Some(value)) => {
                let error = value.span(source).error("only a `write` has a `value`");
                return Err(
                    error.help("to check what a read returns, write `expect = { value = … }`")
                );
            }
            _ => {}
        }
        if let Some(fault) = fault.as_ref().filter(|fault| fault.0 && action == Action::Advance) {
            return Err(fault
                .span(source)
                .error("`advance` has no cache operation that could fail"));
        }
        let time = |time: &Placed<Scalar>| Numeric::DURATION.parse(&time.node(source));
        let expectation = |(name, value): (&Placed<String>, &Placed<Scalar>)| Field {
            name: name.0.clone(),
            span: name.span(source),
            node: value.node(source),
        };
        Ok(Self {
            span,
            label: label.as_deref().map_or(Cell::Empty, Cell::from),
            key,
            value: value.as_ref().map_or(Cell::Empty, |value| value.0.as_str().into()),
            action,
            expect: expect.iter().flatten().map(expectation).collect(),
            at: at.as_ref().map(|at| time(at).map(|raw| (raw, at.span(source)))).transpose()?,
            advance: advance.as_ref().map(time).transpose()?,
            must_fail: section.0.fault(),
        })
    }
}

impl Steps {
    pub fn read(document: &Document) -> Result<Option<Self>> {
        let Some(node) = document.get(StepSection::NAME) else { return Ok(None) };
        let sections = document.sections()?;
        if sections.is_empty() {
            return Err(node.span.error("a walk-through needs at least one step"));
        }
        let step = |(section, number)| WrittenStep::read(section, number, &document.source);
        Ok(Some(Self(sections.iter().zip(0..).map(step).collect::<Result<_>>()?)))
    }

    pub fn times(&self) -> impl Iterator<Item = &Raw> {
        self.0.iter().flat_map(|step| step.at.iter().map(|(at, _)| at).chain(&step.advance))
    }

    /// Every text, by its number.
    pub fn texts(&self, settings: &RowSettings) -> Vec<Cell> {
        let stored = settings.top().store_data().into_iter().flatten();
        let written = self.0.iter().map(|step| step.value.clone());
        written.chain(stored.map(|(_, text)| text.as_str().into())).collect()
    }

    pub(super) fn run(&self, settings: &RowSettings) -> Result<Run> {
        let top = settings.top();
        let measuring: Vec<_> = Key::all()
            .filter(|key| matches!(key.setting().section(), "workload" | "timeline"))
            .collect();
        top.rule_out(&measuring, "this scenario is a walk-through of steps");
        top.needs(&[Key::Repeats], false, "a walk-through tells one story");

        let contents = Contents { times: true, writes: true, ..Contents::default() };
        let traffic =
            Traffic { contents, incidents: incidents::incidents(settings)?, ..Traffic::default() };
        // Each step tells whether the entry that it missed had expired.
        let design = design(settings, traffic, &Wanted { miss_causes: true, ..Wanted::default() })?;
        incidents::check(settings, &design, None, None)?;
        if !self.0.iter().any(|step| matches!(step.action, Action::Invalidate { .. })) {
            check_cache_actions(settings, &design);
        }

        let steps = self.timed_steps(settings)?;
        let keys = top.store_data().into_iter().flatten().map(|(key, _)| key_number(&key));
        let data = keys.zip(steps.len() as u32..).collect();
        Ok(Run {
            design,
            starts_warm: false,
            repeats: 1,
            expected_requests: Some(steps.len() as f64),
            expected_end: None,
            requests: Requests::Script(Script { data, steps }),
        })
    }

    fn timed_steps(&self, settings: &RowSettings) -> Result<Vec<Step>> {
        let mut time = 0;
        let timed = |step: &WrittenStep| {
            if let Some((at, span)) = &step.at {
                let at = from_seconds(settings.vars.number(at)?);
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
                time += from_seconds(settings.vars.number(advance)?);
            }
            if time > LONGEST {
                return Err(step.span.error(format!("the clock would pass {LONGEST_YEARS} years")));
            }
            Ok(Step { time, action: step.action, must_fail: step.must_fail })
        };
        self.0.iter().map(timed).collect()
    }
}
