//! `[search]`: which setting to look for, and where.

use super::assignment::Assignments;
use super::settings::{Formula, Key, Numeric, Raw, Section};
use super::sweep::single;
use super::syntax::{Node, Span};
use super::target::Target;
use crate::error::Result;

pub struct Search {
    pub target: Target,
    pub span: Span,
    pub numeric: Numeric,
    pub wants_smallest: bool,
    /// The ends may use vars, and so differ from row to row.
    pub between: [Raw; 2],
    pub between_span: Span,
    pub such_that: Formula,
}

impl Search {
    pub fn read(node: &Node, file: &Assignments) -> Result<Self> {
        let section = Section::read("search", node)?;
        let (wants_smallest, setting) =
            match (section.get(Key::Smallest), section.get(Key::Largest)) {
                (Some(setting), None) => (true, setting),
                (None, Some(setting)) => (false, setting),
                _ => {
                    let error =
                        section.span.error("a search has exactly one of `smallest` and `largest`");
                    return Err(error.help("such as `smallest = \"cache.capacity\"`"));
                }
            };
        let path = file.path_of(setting.text()?);
        let target = Target::at(&path).ok_or_else(|| Target::unknown(&path, &setting.span, &[]))?;
        let is_searchable =
            !matches!(target, Target::Setting(Key::Repeats | Key::TimelineEvery, _));
        let numeric = target.kind().numeric().filter(|_| is_searchable);
        let numeric = numeric.ok_or_else(|| {
            setting.span.error(format!("`{target}` is not a quantity that can be searched"))
        })?;
        let numeric = Numeric { word: None, ..numeric };
        let between = section.require(Key::Between)?;
        let [low, high] = between.one_or_many() else {
            return Err(between.span.error("expected two values: `[low, high]`"));
        };
        Ok(Self {
            target,
            span: setting.span.clone(),
            numeric,
            wants_smallest,
            between: [numeric.parse(low)?, numeric.parse(high)?],
            between_span: between.span.clone(),
            such_that: Formula::parse(section.require(Key::SuchThat)?)?,
        })
    }

    pub fn assignments(&self, value: f64) -> Assignments {
        single(&self.target, value, &self.span, &self.between_span)
    }

    pub fn claim(&self) -> String {
        let end = if self.wants_smallest { "smallest" } else { "largest" };
        format!("the search for the {end} {} such that {}", self.target, self.such_that.text)
    }
}
