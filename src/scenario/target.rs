//! What a dotted path names: a setting, a setting of one item of a list, or a var.

use std::fmt;

use super::settings::{Key, Kind, List, Numeric, all_settings};
use super::syntax::Span;
use crate::error::{Error, nearest};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Setting(Key, Option<(List, ItemName)>),
    Var(String),
}

/// Which item of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ItemName {
    /// From 1.
    Number(usize),
    Named(String),
}

fn is_under(path: &str, parent: &str) -> bool {
    path.strip_prefix(parent).is_some_and(|rest| rest.starts_with('.'))
}

impl Target {
    pub fn at(path: &str) -> Option<Self> {
        let (section, rest) = path.split_once('.').unwrap_or(("", path));
        if section == "vars" {
            return Some(Self::Var(rest.to_owned()));
        }
        let Some(list) = List::named(section) else {
            return Key::at(path).map(|key| Self::Setting(key, None));
        };
        // An item's name may have dots too, so the longest setting that fits decides.
        let with_item = |(key, name)| Some((key, rest.strip_suffix(name)?.strip_suffix('.')?));
        let (key, item) = list.keys().filter_map(with_item).min_by_key(|(_, item)| item.len())?;
        let item = item.parse().map_or_else(|_| ItemName::Named(item.to_owned()), ItemName::Number);
        Some(Self::Setting(key, Some((list, item))))
    }

    pub fn paths() -> Vec<&'static str> {
        Key::at_top().map(Key::path).collect()
    }

    /// Whether settings stand under `path`.
    pub fn is_parent(path: &str) -> bool {
        let (section, rest) = path.split_once('.').unwrap_or((path, ""));
        match (List::named(section), rest.split_once('.')) {
            (Some(list), Some((_, inner))) => list.keys().any(|(_, name)| is_under(name, inner)),
            (Some(_), None) => Key::at(path).is_none(),
            (None, _) => path == "vars" || Key::all().any(|key| is_under(key.path(), path)),
        }
    }

    /// The error for a path that names nothing. `others` are more names that could stand there.
    pub fn unknown(path: &str, span: &Span, others: &[&str]) -> Error {
        let error = span.error(format!("unknown setting `{path}`"));
        if Key::at(path).is_none() && all_settings().any(|setting| setting.path == path) {
            return span
                .error(format!("`{path}` belongs to the whole scenario, and cannot be set here"));
        }
        let (parent, name) = path.rsplit_once('.').unwrap_or(("", path));
        match List::named(parent.split('.').next().unwrap_or_default()) {
            Some(_) if !parent.contains('.') => {
                error.help(format!("say which one, as in `{parent}.1.{name}`"))
            }
            Some(list) => error.suggest(name, list.keys().map(|(_, name)| name)),
            None => {
                let paths = Self::paths();
                let prefix = format!("{parent}.");
                let siblings: Vec<_> =
                    paths.iter().filter_map(|known| known.strip_prefix(&prefix)).collect();
                if siblings.is_empty() {
                    let sections: Vec<_> =
                        Key::at_top().map(|key| key.setting().section()).collect();
                    return error.suggest_near(path, &[others, &sections, &paths].concat());
                }
                // A shared section would make any two of its paths look alike, so compare names.
                let namesakes = paths.iter().filter(|known| known.rsplit('.').next() == Some(name));
                let elsewhere = namesakes.min_by_key(|known| known.len());
                let sibling = || nearest(name, &siblings).map(|name| format!("{prefix}{name}"));
                match elsewhere.map(|known| known.to_string()).or_else(sibling) {
                    Some(found) if found == name => {
                        error.help(format!("`{name}` goes at the top, before any section"))
                    }
                    Some(found) => error.help(format!("did you mean `{found}`?")),
                    None => error.suggest(name, siblings),
                }
            }
        }
    }

    pub fn var(&self) -> Option<&str> {
        if let Self::Var(name) = self { Some(name) } else { None }
    }

    /// Whether it may also be given as a table, such as `{ median, p99 }`.
    pub fn has_parts(&self) -> bool {
        self.var().is_none() && Self::is_parent(&self.to_string())
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Setting(key, _) => key.setting().kind,
            Self::Var(_) => Kind::Number(Numeric::VAR),
        }
    }

    /// Whether setting one of the two undoes the other.
    pub fn clashes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Setting(key, item), Self::Setting(other_key, other_item)) => {
                item == other_item
                    && (key == other_key || key.rivals().any(|rival| rival == *other_key))
            }
            _ => self == other,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Var(name) => write!(formatter, "vars.{name}"),
            Self::Setting(key, None) => formatter.write_str(key.path()),
            Self::Setting(key, Some((list, item))) => {
                let item: &dyn fmt::Display = match item {
                    ItemName::Number(number) => number,
                    ItemName::Named(name) => name,
                };
                write!(
                    formatter,
                    "{}.{item}.{}",
                    list.name(),
                    list.spelling(*key).unwrap_or_default()
                )
            }
        }
    }
}
