//! `[search]`: which setting to look for, and where.

use super::assignment::Assignments;
use super::document::Document;
use super::settings::{Formula, Key, Numeric, Raw, SearchSection};
use super::sweep::single;
use super::syntax::Span;
use super::target::Target;
use super::vars::Vars;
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
    pub fn read(document: &Document, file: &Assignments) -> Result<Option<Self>> {
        let Some(section) = document.section::<SearchSection>()? else { return Ok(None) };
        let (source, SearchSection { smallest, largest, between, such_that }) =
            (&document.source, &section.0);
        let ((Some(setting), None) | (None, Some(setting))) = (smallest, largest) else {
            let error =
                section.span(source).error("a search has exactly one of `smallest` and `largest`");
            return Err(error.help("such as `smallest = \"cache.capacity\"`"));
        };
        let (path, span) = (file.path_of(&setting.0), setting.span(source));
        let target = Target::at(&path).ok_or_else(|| Target::unknown(&path, &span, &[]))?;
        let is_searchable =
            !matches!(target, Target::Setting(Key::Repeats | Key::TimelineEvery, _));
        let numeric = target.kind().numeric().filter(|_| is_searchable);
        let numeric = numeric.ok_or_else(|| {
            span.error(format!("`{target}` is not a quantity that can be searched"))
        })?;
        let numeric = Numeric { word: None, ..numeric };
        let between_span = between.span(source);
        let [low, high] = between.0.as_slice() else {
            return Err(between_span.error("expected two values: `[low, high]`"));
        };
        Ok(Some(Self {
            target,
            span,
            numeric,
            wants_smallest: smallest.is_some(),
            between: [numeric.parse(&low.node(source))?, numeric.parse(&high.node(source))?],
            between_span,
            such_that: Formula::parse(&such_that.node(source))?,
        }))
    }

    /// `levels` are the row's, whose vars the ends may use.
    pub fn assignments(&self, value: f64, levels: &[&Assignments]) -> Result<Assignments> {
        let vars = Vars::new(levels.iter().flat_map(|level| &level.all))?;
        let dot = self.between.iter().find_map(|end| vars.dot_in(end));
        Ok(single(&self.target, Raw::number(value, dot), &self.span, &self.between_span))
    }

    pub fn claim(&self) -> String {
        let end = if self.wants_smallest { "smallest" } else { "largest" };
        format!("the search for the {end} {} such that {}", self.target, self.such_that.text)
    }
}
