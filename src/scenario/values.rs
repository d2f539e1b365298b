//! The value of every setting for one run, after cases, sweeps and overrides.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::assignment::{Assignment, Assignments};
use super::settings::{Key, Kind, Value};
use super::syntax::Span;
use super::target::{Item, List, Target};
use super::vars::Vars;
use crate::error::{Error, Result};
use crate::table::Cell;
use crate::time::{Nanos, from_seconds};

pub struct Values<'a> {
    /// By key, and the number of its incident or layer, or 0.
    given: BTreeMap<(Key, usize), (Value, &'a Assignment)>,
    lists: [&'a [Span]; 2],
    pub vars: Vars<'a>,
    /// Where to point when something is missing.
    whole: &'a Span,
    /// Settings that change nothing in this run, and why.
    idle: RefCell<Vec<(&'a Assignment, String)>>,
}

impl<'a> Values<'a> {
    /// Each level overrides those before it.
    pub fn new(levels: &[&'a Assignments], whole: &'a Span) -> Result<Self> {
        let vars = Vars::new(levels.iter().flat_map(|level| &level.all))?;
        let mut values =
            Self { given: BTreeMap::new(), lists: [&[]; 2], vars, whole, idle: RefCell::default() };
        for level in levels {
            for (list, items) in &level.lists {
                values.given.retain(|&(key, item), _| item == 0 || List::of(key) != Some(*list));
                values.lists[*list as usize] = items;
            }
            level.all.iter().try_for_each(|assignment| values.assign(assignment))?;
        }
        Ok(values)
    }

    fn assign(&mut self, assignment: &'a Assignment) -> Result<()> {
        let Target::Setting(key, item) = &assignment.target else { return Ok(()) };
        let Some(item) = self.number_of(*key, item) else {
            let list = List::of(*key).map_or("", List::name);
            self.idle.get_mut().push((assignment, format!("there is no such `[[{list}]]`")));
            return Ok(());
        };
        let value =
            self.vars.evaluate(&assignment.raw).map_err(|error| error.about(&assignment.target))?;
        for rival in key.rivals() {
            self.given.remove(&(rival, item));
        }
        self.given.insert((*key, item), (value, assignment));
        Ok(())
    }

    fn number_of(&self, key: Key, item: &Item) -> Option<usize> {
        let mut items = List::of(key).into_iter().flat_map(|list| self.items(list));
        let found = match item {
            Item::None => return Some(0),
            Item::Number(number) => items.find(|view| view.item == *number),
            Item::Named(name) => items.find(|view| {
                key.section() != "incident" && view.text(Key::LayerName) == Some(name)
            }),
        };
        found.map(|view| view.item)
    }

    /// The settings outside any list.
    pub fn top(&self) -> View<'_, 'a> {
        View { values: self, item: 0, span: self.whole }
    }

    pub fn items(&self, list: List) -> impl Iterator<Item = View<'_, 'a>> {
        self.lists[list as usize].iter().zip(1..).map(|(span, item)| View {
            values: self,
            item,
            span,
        })
    }

    /// What a table shows for a setting or a var.
    pub fn cell(&self, target: &Target) -> Cell {
        let (key, item) = match target {
            Target::Var(name) => return self.vars.get(name).map_or(Cell::Empty, Cell::from),
            Target::Setting(key, item) => (*key, self.number_of(*key, item)),
        };
        let Some(view) = item.map(|item| View { item, ..self.top() }) else { return Cell::Empty };
        let mut parts = Vec::new();
        for rival in key.rivals() {
            match (
                view.given(rival),
                rival.path().strip_prefix(key.path()).and_then(|rest| rest.strip_prefix('.')),
            ) {
                (Some(value), Some(part)) => parts.push(format!("{part} {}", value.cell())),
                (Some(_), None) => return Cell::Empty,
                (None, _) => {}
            }
        }
        if parts.is_empty() {
            view.get(key).map_or(Cell::Empty, Value::cell)
        } else {
            parts.join(", ").as_str().into()
        }
    }

    /// Each assignment in force, with the reason if it changes nothing in this run.
    pub fn effects(&self) -> Vec<(&'a Assignment, Option<String>)> {
        let idle = self.idle.take();
        let is_idle = |assignment| idle.iter().any(|(other, _)| std::ptr::eq(*other, assignment));
        let active =
            self.given.values().map(|given| given.1).filter(|&assignment| !is_idle(assignment));
        let mut effects: Vec<_> = active.map(|assignment| (assignment, None)).collect();
        effects.extend(
            idle.into_iter()
                .filter(|(_, reason)| !reason.is_empty())
                .map(|(assignment, reason)| (assignment, Some(reason))),
        );
        effects
    }
}

/// The settings of one incident or layer, or those outside any.
#[derive(Clone, Copy)]
pub struct View<'v, 'a> {
    values: &'v Values<'a>,
    item: usize,
    span: &'a Span,
}

impl<'v, 'a> View<'v, 'a> {
    pub fn assignment(self, key: Key) -> Option<&'a Assignment> {
        self.values.given.get(&(key, self.item)).map(|given| given.1)
    }

    /// The value, if the scenario sets it.
    pub fn given(self, key: Key) -> Option<&'v Value> {
        self.values.given.get(&(key, self.item)).map(|given| &given.0)
    }

    pub fn get(self, key: Key) -> Option<&'v Value> {
        self.given(key).or_else(|| match key {
            Key::ReadRate if self.is(Key::WorkloadKind, "trace") => None,
            // That is what the server did.
            Key::WriteStrategy if self.is(Key::TraceFormat, "redis-monitor") => {
                Some(&Value::Word("write-through"))
            }
            _ => key.default(),
        })
    }

    /// `None` for a word such as `none`.
    pub fn number(self, key: Key) -> Option<f64> {
        self.get(key)?.number()
    }

    pub fn count(self, key: Key) -> Option<u64> {
        self.number(key).map(|number| number as u64)
    }

    pub fn duration(self, key: Key) -> Option<Nanos> {
        self.number(key).map(from_seconds)
    }

    pub fn flag(self, key: Key) -> bool {
        self.get(key) == Some(&Value::Flag(true))
    }

    pub fn text(self, key: Key) -> Option<&'v str> {
        match self.get(key)? {
            Value::Word(word) => Some(word),
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn is(self, key: Key, word: &str) -> bool {
        self.text(key) == Some(word)
    }

    /// The element of `meanings` that stands where the chosen word does among the setting's.
    pub fn choice<T: Copy>(self, key: Key, meanings: &[T]) -> Option<T> {
        let Kind::Choice(words) = key.setting().kind else { return None };
        words.iter().position(|word| self.is(key, word)).map(|index| meanings[index])
    }

    /// An error at the setting's value, or else at its table.
    pub fn error(self, key: Key, message: impl Into<String>) -> Error {
        self.assignment(key).map_or(self.span, |assignment| &assignment.value_span).error(message)
    }

    pub fn missing(self, key: Key) -> Error {
        self.span.error(format!("`{}` is missing", key.path())).help(key.setting().meaning)
    }

    /// Notes that these settings do not apply to this run.
    pub fn rule_out(self, keys: &[Key], reason: &str) {
        let given = keys.iter().filter_map(|&key| self.assignment(key));
        self.values
            .idle
            .borrow_mut()
            .extend(given.map(|assignment| (assignment, reason.to_owned())));
    }

    /// Notes that these settings have no effect unless `is_met`. Turned off, they are harmless.
    pub fn needs(self, keys: &[Key], is_met: bool, reason: &str) {
        for &key in keys.iter().filter(|&&key| !is_met && self.given(key).is_some()) {
            let is_off = self.given(key) == key.default() || self.number(key) == Some(0.0);
            self.rule_out(&[key], if is_off { "" } else { reason });
        }
    }
}
