//! Works out the vars, in whatever order they depend on one another.

use std::collections::{BTreeMap, BTreeSet};

use super::assignment::Assignment;
use super::settings::{Formula, Raw, SettingValue, ThousandsDot};
use super::target::Target;
use crate::error::{Error, Result};
use crate::table::Cell;

#[derive(Default)]
pub struct Vars<'a> {
    values: BTreeMap<&'a str, f64>,
    /// For each var that is made from a number such as `50.000`, that number.
    dots: BTreeMap<&'a str, ThousandsDot>,
}

fn bare(name: &str) -> &str {
    name.strip_prefix("vars.").unwrap_or(name)
}

impl<'a> Vars<'a> {
    /// A later assignment to a var replaces an earlier one.
    pub fn new(assignments: impl Iterator<Item = &'a Assignment>) -> Result<Self> {
        let definitions: BTreeMap<&str, &Raw> = assignments
            .filter_map(|assignment| Some((assignment.target.var()?, &assignment.raw)))
            .collect();
        let mut vars = Self::default();
        // A stack of our own, since a long chain of vars would overflow the real one.
        let mut waiting: Vec<&str> = Vec::new();
        let mut begun = BTreeSet::new();
        for &first in definitions.keys() {
            waiting.extend((!vars.values.contains_key(first)).then_some(first));
            while let Some(&name) = waiting.last() {
                begun.insert(name);
                let raw = definitions[name];
                let needed = raw.formula().and_then(|formula| {
                    let position = formula.names().position(|used| vars.get(used).is_none())?;
                    Some((formula, position, bare(&formula.expr.names()[position].text)))
                });
                match needed {
                    None => {
                        let number = vars.evaluate(raw)?.number();
                        vars.values.extend(number.map(|number| (name, number)));
                        vars.dots.extend(vars.dot_in(raw).map(|dot| (name, dot)));
                        waiting.pop();
                    }
                    Some((formula, position, used)) if !definitions.contains_key(used) => {
                        return Err(unknown_var(
                            formula,
                            position,
                            None,
                            definitions.keys().copied(),
                        ));
                    }
                    Some((formula, position, used)) if begun.contains(used) => {
                        let cycle: Vec<_> =
                            waiting.iter().copied().skip_while(|&name| name != used).collect();
                        let message =
                            format!("the vars form a cycle: {} → {used}", cycle.join(" → "));
                        return Err(formula.span_of(position).error(message));
                    }
                    Some((_, _, used)) => waiting.push(used),
                }
            }
        }
        Ok(vars)
    }

    pub fn get(&self, name: &str) -> Option<f64> {
        self.values.get(bare(name)).copied()
    }

    /// A number such as `50.000` that the value is made from, directly or through vars.
    pub fn dot_in(&self, raw: &Raw) -> Option<ThousandsDot> {
        match raw {
            Raw::Constant(_) => None,
            Raw::Dotted(_, dot) => Some(dot.clone()),
            Raw::Formula(formula, _) => ThousandsDot::find(&formula.text, &formula.span)
                .or_else(|| formula.names().find_map(|name| self.dots.get(bare(name)).cloned())),
        }
    }

    pub fn evaluate(&self, raw: &Raw) -> Result<SettingValue> {
        let (formula, numeric) = match raw {
            Raw::Constant(value) => return Ok(value.clone()),
            Raw::Dotted(number, _) => return Ok(SettingValue::Number(*number)),
            Raw::Formula(formula, numeric) => (formula, numeric),
        };
        if let Some(position) = formula.names().position(|name| self.get(name).is_none()) {
            return Err(unknown_var(formula, position, numeric.word, self.values.keys().copied()));
        }
        let value_of = |name: usize| {
            self.get(&formula.expr.names()[name].text).map_or(Cell::Empty, Cell::from)
        };
        let undefined = || {
            formula
                .span
                .error(format!("`{}` is not a number", formula.text))
                .help("look for a division by zero")
        };
        let number = formula.expr.evaluate(&value_of).number().ok_or_else(undefined)?;
        if numeric.is_whole()
            && let Some(dot) = self.dot_in(raw).filter(|dot| dot.puts_in_doubt(number))
        {
            return Err(dot.refusal());
        }
        numeric.check(number, &formula.span).map(SettingValue::Number)
    }

    /// For a value that cannot be a word.
    pub fn number(&self, raw: &Raw) -> Result<f64> {
        Ok(self.evaluate(raw)?.number().expect("parsed as a number, with no word allowed"))
    }
}

fn unknown_var<'a>(
    formula: &Formula,
    position: usize,
    word: Option<&'a str>,
    vars: impl Iterator<Item = &'a str>,
) -> Error {
    let name = &formula.expr.names()[position].text;
    let error = formula
        .span_of(position)
        .error(format!("expected a number or a var, and `{name}` is not in `[vars]`"));
    if Target::at(name).is_some_and(|target| matches!(target, Target::Setting(..))) {
        return error.help("a setting cannot use another; give both the same var");
    }
    error.suggest(name, word.into_iter().chain(vars))
}
