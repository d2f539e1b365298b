//! The value of every setting for one row, after cases, sweeps and overrides.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::assignment::{Assignment, Assignments};
use super::settings::{Key, List, Lookup, SettingValue};
use super::syntax::Span;
use super::target::{ItemName, Target};
use super::vars::Vars;
use crate::error::{Error, Result};
use crate::table::Cell;

/// An item of a list by its number, or `None` for the top level.
type Owner = Option<(List, usize)>;

pub struct RowSettings<'a> {
    given: BTreeMap<(Key, Owner), (SettingValue, &'a Assignment)>,
    /// Where each item stands.
    lists: BTreeMap<List, &'a [Span]>,
    pub vars: Vars<'a>,
    /// Where to point when something is missing.
    whole: &'a Span,
    /// Settings that change nothing in this run, and why.
    idle: RefCell<Vec<(&'a Assignment, String)>>,
}

impl<'a> RowSettings<'a> {
    /// Each level overrides those before it.
    pub fn new(levels: &[&'a Assignments], whole: &'a Span) -> Result<Self> {
        let vars = Vars::new(levels.iter().flat_map(|level| &level.all))?;
        let (given, lists, idle) = Default::default();
        let mut settings = Self { given, lists, vars, whole, idle };
        for level in levels {
            for (list, items) in &level.lists {
                settings.given.retain(|(_, owner), _| owner.is_none_or(|(its, _)| its != *list));
                settings.lists.insert(*list, items);
            }
            level.all.iter().try_for_each(|assignment| settings.assign(assignment))?;
        }
        Ok(settings)
    }

    fn assign(&mut self, assignment: &'a Assignment) -> Result<()> {
        let Target::Setting(key, item) = &assignment.target else { return Ok(()) };
        let Some(Scoped { owner, .. }) = self.scope(item) else {
            let reason = |(list, _): &(List, _)| format!("there is no such `[[{}]]`", list.name());
            self.idle.get_mut().extend(item.as_ref().map(|item| (assignment, reason(item))));
            return Ok(());
        };
        let value =
            self.vars.evaluate(&assignment.raw).map_err(|error| error.about(&assignment.target))?;
        for rival in key.rivals() {
            self.given.remove(&(rival, owner));
        }
        self.given.insert((*key, owner), (value, assignment));
        Ok(())
    }

    /// `None` if this row has no such item.
    fn scope(&self, item: &Option<(List, ItemName)>) -> Option<Scoped<'_, 'a>> {
        match item {
            None => Some(self.top()),
            Some((list, ItemName::Number(number))) => self.items(*list).nth(number.checked_sub(1)?),
            Some((list, ItemName::Named(name))) => {
                let (key, name) =
                    (list.rules().named_by?, SettingValue::Text(name.as_str().into()));
                self.items(*list).find(|item| item.given(key) == Some(&name))
            }
        }
    }

    /// The settings outside any list.
    pub fn top(&self) -> Scoped<'_, 'a> {
        Scoped { row: self, owner: None, span: self.whole }
    }

    pub fn items(&self, list: List) -> impl Iterator<Item = Scoped<'_, 'a>> {
        let spans = self.lists.get(&list).copied().unwrap_or_default();
        let item = move |(span, number)| Scoped { row: self, owner: Some((list, number)), span };
        spans.iter().zip(1..).map(item)
    }

    /// What a table shows for a setting or a var.
    pub fn cell(&self, target: &Target) -> Cell {
        let (key, scope) = match target {
            Target::Var(name) => return self.vars.get(name).map_or(Cell::Empty, Cell::from),
            Target::Setting(key, item) => (*key, self.scope(item)),
        };
        let Some(scope) = scope else { return Cell::Empty };
        let mut parts = Vec::new();
        for rival in key.rivals() {
            let part =
                rival.path().strip_prefix(key.path()).and_then(|rest| rest.strip_prefix('.'));
            match (scope.given(rival), part) {
                (Some(value), Some(part)) => parts.push(format!("{part} {}", value.cell())),
                (Some(_), None) => return Cell::Empty,
                (None, _) => {}
            }
        }
        if parts.is_empty() {
            scope.value(key).map_or(Cell::Empty, SettingValue::cell)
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

/// The settings of one item of a list, or those outside any. [`Lookup`] reads them.
#[derive(Clone, Copy)]
pub struct Scoped<'r, 'a> {
    row: &'r RowSettings<'a>,
    owner: Owner,
    span: &'a Span,
}

impl Lookup for Scoped<'_, '_> {
    fn given(&self, key: Key) -> Option<&SettingValue> {
        self.find(key).map(|(value, _)| value)
    }
}

impl<'r, 'a> Scoped<'r, 'a> {
    fn find(self, key: Key) -> Option<&'r (SettingValue, &'a Assignment)> {
        let own = |key| self.row.given.get(&(key, self.owner));
        let inherits = || {
            self.owner.is_some_and(|(list, _)| list.rules().refines_top)
                && key.rivals().all(|rival| own(rival).is_none())
        };
        own(key).or_else(|| inherits().then(|| self.row.given.get(&(key, None)))?)
    }

    pub fn assignment(self, key: Key) -> Option<&'a Assignment> {
        self.find(key).map(|&(_, assignment)| assignment)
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
        self.row.idle.borrow_mut().extend(given.map(|assignment| (assignment, reason.to_owned())));
    }

    /// Notes that these settings have no effect unless `is_met`. Turned off, they are harmless.
    pub fn needs(self, keys: &[Key], is_met: bool, reason: &str) {
        for &key in keys.iter().filter(|_| !is_met) {
            let off = [key.setting().default_value(), Some(&SettingValue::Number(0.0))];
            self.rule_out(&[key], if off.contains(&self.given(key)) { "" } else { reason });
        }
    }
}
