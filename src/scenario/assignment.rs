//! Turns tables of settings into a flat list of assignments.

use std::path::Path;

use super::settings::{Kind, List, Raw};
use super::syntax::{Data, Field, Node, Source, Span};
use super::target::Target;
use crate::error::Result;
use crate::limits;

/// What messages call the text of an override.
const OVERRIDE_SOURCE: &str = "command line";

#[derive(Clone, Debug)]
pub struct Assignment {
    pub target: Target,
    pub raw: Raw,
    pub key_span: Span,
    pub value_span: Span,
}

impl Assignment {
    pub fn is_override(&self) -> bool {
        self.key_span.source.path == Path::new(OVERRIDE_SOURCE)
    }
}

/// What one part of a scenario sets: the file's own tables, a case, a sweep point or a `--set`.
#[derive(Clone, Debug, Default)]
pub struct Assignments {
    pub all: Vec<Assignment>,
    /// Lists that it gives whole, with the place of each item.
    pub lists: Vec<(List, Vec<Span>)>,
}

impl Assignments {
    /// `others` are the names that could also stand at the top, for suggestions.
    pub fn read<'a>(fields: impl IntoIterator<Item = &'a Field>, others: &[&str]) -> Result<Self> {
        let mut assignments = Self::default();
        for field in fields {
            assignments.add(&field.name, &field.span, &field.node, others)?;
        }
        Ok(assignments)
    }

    pub fn add(&mut self, path: &str, key_span: &Span, node: &Node, others: &[&str]) -> Result<()> {
        let target = Target::at(path);
        let is_map = target.as_ref().is_some_and(|target| matches!(target.kind(), Kind::Map));
        match (&node.data, target, List::named(path)) {
            (Data::List(items), _, Some(list)) => self.add_list(list, items),
            (Data::Table(fields), _, Some(_))
                if !fields.iter().all(|field| field.node.table().is_ok()) =>
            {
                node.tables(path).map(drop)
            }
            (Data::Table(fields), target, _) if !is_map && Target::is_parent(path) => {
                if target.is_some() && fields.is_empty() {
                    return Err(node.expected("a value, or a table that is not empty"));
                }
                self.add_fields(path, fields)
            }
            (_, Some(target), _) => self.assign(target, key_span, node),
            _ if Target::is_parent(path) => Err(node
                .expected("a table of settings")
                .help(format!("`{path}` is a section, such as `[{path}]`"))),
            _ => Err(Target::unknown(path, key_span, others)),
        }
    }

    fn add_fields(&mut self, path: &str, fields: &[Field]) -> Result<()> {
        fields.iter().try_for_each(|field| {
            self.add(&format!("{path}.{}", field.name), &field.span, &field.node, &[])
        })
    }

    fn add_list(&mut self, list: List, items: &[Node]) -> Result<()> {
        let most = list.rules().most;
        if let Some(extra) = items.get(most) {
            return Err(extra
                .span
                .error(format!("a scenario may have {most} `[[{}]]` tables", list.name())));
        }
        self.lists.push((list, items.iter().map(|item| item.span.clone()).collect()));
        items.iter().zip(1..).try_for_each(|(item, number)| {
            self.add_fields(&format!("{}.{number}", list.name()), item.table()?)
        })
    }

    fn assign(&mut self, target: Target, key_span: &Span, node: &Node) -> Result<()> {
        if let Some(earlier) = self.all.iter().find(|earlier| earlier.target.clashes_with(&target))
        {
            let message = match &earlier.target {
                same if *same == target => format!("`{target}` is set twice"),
                rival => format!("`{target}` and `{rival}` cannot both be set"),
            };
            return Err(key_span.error(message).help("keep one of them"));
        }
        if let Target::Var(name) = &target {
            let is_name = name.starts_with(|c: char| !c.is_numeric())
                && name.chars().all(|c| c.is_alphanumeric() || c == '_');
            if !is_name {
                return Err(key_span
                    .error(format!("`{name}` cannot name a var"))
                    .help("use letters, digits and `_`, and start with a letter"));
            }
            if self.vars().count() == limits::VARS {
                return Err(key_span.error(format!("a scenario may have {} vars", limits::VARS)));
            }
        }
        let raw = target.kind().parse(node).map_err(|error| error.about(&target))?;
        self.all.push(Assignment {
            target,
            raw,
            key_span: key_span.clone(),
            value_span: node.span.clone(),
        });
        Ok(())
    }

    pub fn vars(&self) -> impl Iterator<Item = &str> {
        self.all.iter().filter_map(|assignment| assignment.target.var())
    }

    /// The first assignment that would undo `target`.
    pub fn clash_with(&self, target: &Target) -> Option<&Assignment> {
        self.all.iter().find(|assignment| assignment.target.clashes_with(target))
    }

    /// Reads the `number`th `--set KEY=VALUE`, and returns its path too. A var may go by its bare name.
    pub fn from_override(text: &str, number: usize, file: &Self) -> Result<(String, Self)> {
        let source = Source::from_line(Path::new(OVERRIDE_SOURCE), number, text)?;
        let Some((key, value)) = source.text.split_once('=') else {
            return Err(source.span(0..text.len()).error("expected KEY=VALUE"));
        };
        let value_start = source.text.len() - value.trim_start().len();
        let node = Node::value_or_text(source.span(value_start..value_start + value.trim().len()));
        let path = file.path_of(key.trim());
        let mut assignments = Self::default();
        assignments.add(
            &path,
            &source.span(0..key.len()),
            &node,
            &file.vars().collect::<Vec<_>>(),
        )?;
        Ok((path, assignments))
    }

    /// The full path of `name`, which may be the bare name of one of these vars.
    pub fn path_of(&self, name: &str) -> String {
        let is_var = Target::at(name).is_none() && self.vars().any(|var| var == name);
        if is_var { format!("vars.{name}") } else { name.to_owned() }
    }
}
