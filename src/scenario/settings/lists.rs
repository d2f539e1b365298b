//! The lists whose items have settings of their own, such as `[[layer]]`. Sweeps, cases, `--set`,
//! search and the schema all go by these rules, and do not know one list from another.

use super::per_run::Key;
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    Incidents,
    Layers,
    /// It has the rules that no real list has.
    #[cfg(test)]
    Trials,
}

pub struct ListRules {
    /// The settings whose paths start with it belong to its items alone.
    pub name: &'static str,
    pub most: usize,
    /// The setting by which an item can be named in a path, in place of its number.
    pub named_by: Option<Key>,
    /// An item also has each setting whose path starts with one of these.
    borrowed: &'static [&'static str],
    /// Whether an item refines the top level: it writes those settings by their whole paths, and
    /// inherits the ones that it leaves out. If not, it writes them without their section.
    pub refines_top: bool,
}

impl List {
    pub const ALL: &[Self] = &[
        Self::Incidents,
        Self::Layers,
        #[cfg(test)]
        Self::Trials,
    ];

    pub fn rules(self) -> ListRules {
        let rules = |name, most, named_by, borrowed| ListRules {
            name,
            most,
            named_by,
            borrowed,
            refines_top: false,
        };
        match self {
            Self::Incidents => rules("incident", limits::INCIDENTS, None, &[]),
            Self::Layers => rules("layer", limits::LAYERS, Some(Key::LayerName), &["cache."]),
            #[cfg(test)]
            Self::Trials => {
                ListRules { refines_top: true, ..rules("trial", 9, None, &["cache.", "store."]) }
            }
        }
    }

    pub fn name(self) -> &'static str {
        self.rules().name
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|list| list.name() == name)
    }

    /// How an item writes this setting, if it has it.
    pub fn spelling(self, key: Key) -> Option<&'static str> {
        let (rules, setting) = (self.rules(), key.setting());
        let is_borrowed = rules.borrowed.iter().any(|start| setting.path.starts_with(start));
        if is_borrowed && rules.refines_top {
            return Some(setting.path);
        }
        (is_borrowed || setting.section() == rules.name).then(|| setting.name())
    }

    /// The settings of an item, each as it writes them.
    pub fn keys(self) -> impl Iterator<Item = (Key, &'static str)> {
        Key::all().filter_map(move |key| Some((key, self.spelling(key)?)))
    }
}

impl Key {
    /// The settings that stand outside any list.
    pub fn at_top() -> impl Iterator<Item = Self> + Clone {
        Self::all().filter(|key| List::named(key.setting().section()).is_none())
    }
}
