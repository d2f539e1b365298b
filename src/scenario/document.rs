//! The top level of a scenario file.

use std::sync::Arc;

use super::assignment::Assignments;
use super::settings::{self, Heading, List, Section, all_settings};
use super::syntax::{Data, Field, Node, Placed, Source, Span};
use crate::error::{Result, nearest};

/// The tables at the top level that hold no settings of a run.
const SCENARIO_WIDE: [&str; 7] = ["sweep", "case", "search", "table", "expect", "chart", "step"];

pub struct Document {
    pub source: Arc<Source>,
    heading: Vec<Field>,
    fields: Vec<Field>,
}

impl Document {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        let (heading, fields) = Node::document(source)?.into_iter().partition(Heading::has);
        Ok(Self { source: source.clone(), heading, fields })
    }

    /// Whether this is some other program's file. A misspelt scenario is not.
    pub fn is_foreign(&self) -> bool {
        let is_ours = |Field { name, .. }: &Field| {
            all_settings().any(|setting| setting.section() == name)
                || ["vars", "sweep", "seed"].contains(&name.as_str())
                || nearest(name, &["workload"])
                    .is_some_and(|near| strsim::levenshtein(near, &name.to_lowercase()) <= 2)
        };
        !self.fields.is_empty() && !self.fields.iter().any(is_ours)
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.fields.iter().find(|field| field.name == name).map(|field| &field.node)
    }

    pub fn heading(&self) -> Result<Heading> {
        settings::read(&Node { span: self.subject(), data: Data::Table(self.heading.clone()) })
    }

    /// The table `[name]`, if there is one.
    pub fn section<T: Section>(&self) -> Result<Option<Placed<T>>> {
        self.get(T::NAME).map(settings::read).transpose()
    }

    /// The tables of `[[name]]`.
    pub fn sections<T: Section>(&self) -> Result<Vec<Placed<T>>> {
        self.tables(T::NAME)?.iter().map(settings::read).collect()
    }

    pub fn tables(&self, name: &str) -> Result<&[Node]> {
        self.get(name).map_or(Ok(&[]), |node| node.tables(name))
    }

    /// Where the workload begins, or else the file.
    pub fn subject(&self) -> Span {
        self.get("workload").map_or(self.source.span(0..0), |node| node.span.clone())
    }

    pub fn assignments(&self) -> Result<Assignments> {
        if self.is_foreign() {
            let error = self.fields[0].span.error("this TOML file is not a cachelab scenario");
            return Err(error.help(
                "a scenario has a `[workload]` or `[[step]]`s; `cachelab new FILE` writes one",
            ));
        }
        let settings =
            self.fields.iter().filter(|field| !SCENARIO_WIDE.contains(&field.name.as_str()));
        let others: Vec<_> = (Heading::settings().iter().map(|setting| setting.path))
            .chain(SCENARIO_WIDE)
            .chain(["vars"])
            .chain(List::ALL.iter().map(|list| list.name()))
            .collect();
        let assignments = Assignments::read(settings, &others)?;
        let has_rows = self.get("case").or(self.get("sweep")).is_some();
        match (self.get("workload"), self.get("step")) {
            (Some(workload), Some(_)) => Err(workload
                .span
                .error("a scenario has either a `[workload]` or `[[step]]`s, not both")),
            (None, None) if !has_rows => Err(self
                .subject()
                .error("a scenario needs a `[workload]` or `[[step]]`s")
                .help("`cachelab new FILE` writes a starter")),
            _ => Ok(assignments),
        }
    }
}
