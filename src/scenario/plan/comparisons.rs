//! Checks quoted text in a comparison against what the column can hold. Left alone,
//! `cache.ttl != "1m"` would hold on every row.

use super::columns::{Content, Planned};
use crate::error::Result;
use crate::events::{Compute, Found};
use crate::scenario::grid::Grid;
use crate::scenario::settings::{Kind, Raw, words};
use crate::scenario::syntax::{Data, Node, Span};
use crate::table::{Cell, StepColumn, StepKind, Unit};

/// The cell that `text` means when it is compared with `column`, whose name stands at `span`.
pub fn meaning_of(text: &str, column: &Planned, grid: &Grid, span: &Span) -> Result<Cell> {
    let quoted = span.part_after(text);
    let node = Node { span: quoted.clone(), data: Data::Text(text.to_owned()) };
    let not_a_number = || quoted.error(format!("`{}` is a number, and this is text", column.name));
    let choice = |words| node.choice(words).map(Cell::from);
    match &column.content {
        Content::Case => grid.case_named(&node).map(|_| text.into()),
        Content::Setting(target) if target.has_parts() => Ok(text.into()),
        Content::Setting(target) => match (target.kind(), target.kind().parse(&node)) {
            (Kind::Names | Kind::Map, _) => Ok(text.into()),
            (_, Ok(Raw::Constant(value))) => Ok(value.cell()),
            (_, Ok(Raw::Dotted(number, _))) => Ok(number.into()),
            (_, Ok(Raw::Formula(..))) => Err(not_a_number()),
            (_, Err(error)) => Err(error.about(target)),
        },
        Content::Step(StepColumn::Action) => choice(words::<StepKind>()),
        Content::Step(StepColumn::Outcome) => choice(words::<Found>()),
        Content::Step(StepColumn::Compute | StepColumn::Current) => choice(words::<Compute>()),
        _ if column.unit == Unit::Plain => Ok(text.into()),
        _ => Err(not_a_number().help("write it bare: durations are seconds, and sizes are bytes")),
    }
}

/// Whether the column holds numbers, and so is no condition by itself.
pub fn is_numeric(column: &Planned) -> bool {
    match &column.content {
        Content::Setting(target) => target.kind().numeric().is_some(),
        _ => column.unit != Unit::Plain,
    }
}
