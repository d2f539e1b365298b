//! Spells out what happened to one step of a walk-through.

use super::measure::Measurement;
use crate::engine::{Action, MISSING};
use crate::events::Answerer;
use crate::scenario::{StepColumn, WrittenStep};
use crate::table::Cell;
use crate::time::to_seconds;

pub fn step_cell(
    column: StepColumn,
    index: usize,
    written: &WrittenStep,
    measurement: &Measurement,
    text: &dyn Fn(u32) -> Cell,
) -> Cell {
    let (time, record) = measurement.steps[index];
    let is_read = matches!(written.action, Action::Read { .. });
    let word = |index: usize| Cell::from(column.words()[index]);
    let cell: Option<Cell> = match column {
        StepColumn::Step => Some(((index + 1) as f64).into()),
        StepColumn::Label => Some(written.label.clone()),
        StepColumn::Time => Some(to_seconds(time).into()),
        StepColumn::Action => Some(word(match written.action {
            Action::Read { .. } => 0,
            Action::Write { .. } => 1,
            Action::Invalidate { .. } => 2,
            Action::Advance => 3,
        })),
        StepColumn::Key => Some(written.key.clone()),
        StepColumn::Status => is_read.then(|| match record.answer {
            Some((_, MISSING)) => 404.0.into(),
            Some(_) => 200.0.into(),
            None => 503.0.into(),
        }),
        StepColumn::Value if is_read => record.answer.map(|(_, number)| text(number)),
        StepColumn::Value => Some(written.value.clone()),
        StepColumn::Outcome => record.found.map(|found| word(found as usize)),
        StepColumn::Layer => record.answer.map(|(answerer, _)| match answerer {
            Answerer::Layer(position) => measurement.layer_names[position].as_str().into(),
            Answerer::Cache => "cache".into(),
            Answerer::Store => "store".into(),
        }),
        StepColumn::Compute => Some(word(record.compute as usize)),
        StepColumn::Computations => Some((record.loads as f64).into()),
        StepColumn::Stale => is_read.then_some(Cell::Bool(record.is_stale)),
        StepColumn::Current => is_read.then(|| {
            if record.answer.is_some() && !record.is_stale { "ran" } else { "unbound" }.into()
        }),
        StepColumn::Answered => record.ended.map(|time| to_seconds(time).into()),
    };
    cell.unwrap_or_default()
}
