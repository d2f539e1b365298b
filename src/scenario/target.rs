//! What a dotted path names: a setting, a setting of one incident or layer, or a var.

use std::fmt;

use super::settings::{Key, Kind, Numeric};
use super::syntax::Span;
use crate::error::{Error, nearest};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Setting(Key, Item),
    Var(String),
}

/// Which `[[incident]]` or `[[layer]]`. A layer also has every `[cache]` setting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    None,
    /// From 1.
    Number(usize),
    Named(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    Incidents,
    Layers,
}

impl List {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Incidents, Self::Layers].into_iter().find(|list| list.name() == name)
    }

    pub fn name(self) -> &'static str {
        ["incident", "layer"][self as usize]
    }

    /// The list whose items may have this setting.
    pub fn of(key: Key) -> Option<Self> {
        Self::named(if key.section() == "cache" { "layer" } else { key.section() })
    }

    fn keys(self) -> impl Iterator<Item = Key> {
        Key::all().filter(move |&key| Self::of(key) == Some(self))
    }
}

/// The settings that stand at a plain path.
fn plain_keys() -> impl Iterator<Item = Key> {
    Key::all().filter(|key| key.is_per_run() && List::named(key.section()).is_none())
}

impl Target {
    pub fn at(path: &str) -> Option<Self> {
        let (section, rest) = path.split_once('.').unwrap_or(("", path));
        if section == "vars" {
            return Some(Self::Var(rest.to_owned()));
        }
        let Some(list) = List::named(section) else {
            return plain_keys()
                .find(|key| key.path() == path)
                .map(|key| Self::Setting(key, Item::None));
        };
        let (item, name) = rest.rsplit_once('.')?;
        let item = item.parse().map_or_else(|_| Item::Named(item.to_owned()), Item::Number);
        list.keys().find(|key| key.name() == name).map(|key| Self::Setting(key, item))
    }

    pub fn paths() -> Vec<&'static str> {
        plain_keys().map(Key::path).collect()
    }

    /// Whether settings stand under `path`.
    pub fn is_parent(path: &str) -> bool {
        let is_under =
            |known: &str| known.strip_prefix(path).is_some_and(|rest| rest.starts_with('.'));
        let (section, item) = path.split_once('.').unwrap_or((path, ""));
        let is_item =
            List::named(section).is_some() && !item.contains('.') && Key::at(path).is_none();
        path == "vars" || is_item || plain_keys().map(Key::path).any(is_under)
    }

    /// The error for a path that names nothing. `others` are more names that could stand there.
    pub fn unknown(path: &str, span: &Span, others: &[&str]) -> Error {
        let error = span.error(format!("unknown setting `{path}`"));
        if Key::at(path).is_some_and(|key| !key.is_per_run()) {
            return span
                .error(format!("`{path}` belongs to the whole scenario, and cannot be set here"));
        }
        let (parent, name) = path.rsplit_once('.').unwrap_or(("", path));
        match List::named(parent.split('.').next().unwrap_or_default()) {
            Some(_) if !parent.contains('.') => {
                error.help(format!("say which one, as in `{parent}.1.{name}`"))
            }
            Some(list) => error.suggest(name, list.keys().map(Key::name)),
            None => {
                let paths = Self::paths();
                let prefix = format!("{parent}.");
                let siblings: Vec<_> =
                    paths.iter().filter_map(|known| known.strip_prefix(&prefix)).collect();
                if siblings.is_empty() {
                    let sections: Vec<_> = plain_keys().map(Key::section).collect();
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
        let list = |key| List::of(key).map_or("", List::name);
        match self {
            Self::Var(name) => write!(formatter, "vars.{name}"),
            Self::Setting(key, Item::None) => formatter.write_str(key.path()),
            Self::Setting(key, Item::Number(item)) => {
                write!(formatter, "{}.{item}.{}", list(*key), key.name())
            }
            Self::Setting(key, Item::Named(item)) => {
                write!(formatter, "{}.{item}.{}", list(*key), key.name())
            }
        }
    }
}
