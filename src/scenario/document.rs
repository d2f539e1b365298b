//! The top level of a scenario file.

use std::sync::Arc;

use super::assignment::Assignments;
use super::settings::Key;
use super::syntax::{Field, Node, Source, Span};
use crate::error::{Result, nearest};

/// What stands at the top level and is not a setting of each run.
const SCENARIO_WIDE: [&str; 9] =
    ["title", "description", "sweep", "case", "search", "table", "expect", "chart", "step"];

pub struct Document {
    fields: Vec<Field>,
    start: Span,
}

impl Document {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        Ok(Self { fields: Node::document(source)?, start: source.span(0..0) })
    }

    /// Whether this is some other program's file. A misspelt scenario is not.
    pub fn is_foreign(&self) -> bool {
        let sections: Vec<_> =
            Key::all().map(Key::section).chain(["vars", "sweep", "seed"]).collect();
        let is_ours = |name: &str| {
            sections.contains(&name)
                || nearest(name, &["workload"])
                    .is_some_and(|near| strsim::levenshtein(near, &name.to_lowercase()) <= 2)
        };
        let mut names = self
            .fields
            .iter()
            .map(|field| field.name.as_str())
            .filter(|name| !SCENARIO_WIDE[..2].contains(name))
            .peekable();
        names.peek().is_some() && !names.any(is_ours)
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.fields.iter().find(|field| field.name == name).map(|field| &field.node)
    }

    pub fn text(&self, key: Key) -> Result<Option<String>> {
        self.get(key.path()).map(|node| Ok(node.text()?.trim().to_owned())).transpose()
    }

    /// The tables of `[[name]]`.
    pub fn tables(&self, name: &str) -> Result<&[Node]> {
        self.get(name).map_or(Ok(&[]), |node| node.tables(name))
    }

    /// Where the workload begins, or else the file.
    pub fn subject(&self) -> &Span {
        self.get("workload").map_or(&self.start, |node| &node.span)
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
        let others: Vec<_> =
            SCENARIO_WIDE.into_iter().chain(["vars", "incident", "layer"]).collect();
        let assignments = Assignments::read(settings, &others)?;
        let has_rows = self.get("case").or(self.get("sweep")).is_some();
        match (self.get("workload"), self.get("step")) {
            (Some(workload), Some(_)) => Err(workload
                .span
                .error("a scenario has either a `[workload]` or `[[step]]`s, not both")),
            (None, None) if !has_rows => Err(self
                .start
                .error("a scenario needs a `[workload]` or `[[step]]`s")
                .help("`cachelab new FILE` writes a starter")),
            _ => Ok(assignments),
        }
    }
}
