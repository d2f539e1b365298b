//! Spells out what happened to one step of a walk-through.

use serde::Serialize;

use super::measure::Measurement;
use crate::engine::{Action, MISSING};
use crate::events::{Answerer, Compute, StepRecord};
use crate::scenario::WrittenStep;
use crate::table::{Cell, ReadStatus, StepColumn, StepKind, StepSummary};
use crate::time::to_seconds;
use crate::wording::word;

pub fn summary(written: &WrittenStep, record: &StepRecord) -> StepSummary {
    let kind = match written.action {
        Action::Read { .. } => StepKind::Read,
        Action::Write { .. } => StepKind::Write,
        Action::Invalidate { .. } => StepKind::Invalidate,
        Action::Advance => StepKind::Advance,
    };
    let status = (kind == StepKind::Read).then_some(match record.answer {
        Some((_, MISSING)) => ReadStatus::NotFound,
        Some(_) => ReadStatus::Served,
        None => ReadStatus::Unserved,
    });
    StepSummary { kind, status, found: record.found, is_stale: record.is_stale }
}

pub fn step_cell(
    column: StepColumn,
    index: usize,
    written: &WrittenStep,
    measurement: &Measurement,
    texts: &[Cell],
) -> Cell {
    let (time, record) = measurement.steps[index];
    let StepSummary { kind, status, .. } = summary(written, &record);
    let is_read = kind == StepKind::Read;
    let cell: Option<Cell> = match column {
        StepColumn::Step => Some(((index + 1) as f64).into()),
        StepColumn::Label => Some(written.label.clone()),
        StepColumn::Time => Some(to_seconds(time).into()),
        StepColumn::Action => Some(choice(kind)),
        StepColumn::Key => Some(written.key.clone()),
        StepColumn::Status => status.map(|status| f64::from(status as u16).into()),
        StepColumn::Value if is_read => {
            record.answer.and_then(|(_, text)| texts.get(text as usize).cloned())
        }
        StepColumn::Value => Some(written.value.clone()),
        StepColumn::Outcome => record.found.map(choice),
        StepColumn::Layer => record.answer.map(|(answerer, _)| match answerer {
            Answerer::Layer(position) => measurement.layer_names[position].as_str().into(),
            Answerer::Cache => "cache".into(),
            Answerer::Store => "store".into(),
        }),
        StepColumn::Compute => Some(choice(record.compute)),
        StepColumn::Computations => Some((record.loads as f64).into()),
        StepColumn::Stale => is_read.then_some(Cell::Bool(record.is_stale)),
        StepColumn::Current => is_read.then(|| {
            let is_current = record.answer.is_some() && !record.is_stale;
            choice(if is_current { Compute::Ran } else { Compute::Unbound })
        }),
        StepColumn::Answered => record.ended.map(|time| to_seconds(time).into()),
    };
    cell.unwrap_or_default()
}

fn choice(variant: impl Serialize) -> Cell {
    word(variant).as_str().into()
}
