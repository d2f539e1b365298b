//! The tables that belong to the whole scenario. Each is a struct that serde reads.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::choices::On;
use super::kind::Kind::{Number, Pair};
use super::number::Numeric;
use super::per_run::Key;
use super::probe::kind_of;
use super::setting::{Setting, first};
use crate::scenario::syntax::{Field, Placed, Scalar};

pub trait Section: DeserializeOwned {
    /// "" at the top level.
    const NAME: &str;

    fn settings() -> &'static [Setting];

    fn has(field: &Field) -> bool {
        Self::settings().iter().any(|setting| setting.name() == field.name)
    }
}

/// A field is declared as a setting of a run is. One with a default is read by a method of its name.
macro_rules! sections {
    ($($section:ident $name:literal {
        $($field:ident $(= $default:literal)?: $type:ty $(, $kind:expr)? => $meaning:literal;)+
    })+) => {$(
        #[derive(Deserialize)]
        #[serde(rename = $name, deny_unknown_fields)]
        pub struct $section {
            $(pub $field: sections!(@stored $type $(, $default)?),)+
        }

        impl $section {
            $(sections!(@method $field, $type $(, $default)?);)+
        }

        impl Section for $section {
            const NAME: &str = $name;

            fn settings() -> &'static [Setting] {
                static SETTINGS: LazyLock<Vec<Setting>> = LazyLock::new(|| vec![$(Setting::new(
                    concat!($name, ".", stringify!($field)).trim_start_matches('.'),
                    first!($($kind,)? kind_of::<$type>()),
                    first!($(Some($default),)? None),
                    $meaning,
                ),)+]);
                &SETTINGS
            }
        }
    )+};
    (@stored $type:ty) => { $type };
    (@stored $type:ty, $default:literal) => { Option<Placed<$type>> };
    (@method $field:ident, $type:ty) => {};
    (@method $field:ident, $type:ty, $default:literal) => {
        pub fn $field(&self) -> $type {
            self.$field.as_ref().map_or_else(|| default::<Self, _>(stringify!($field)), |given| given.0)
        }
    };
}

fn default<S: Section, T: DeserializeOwned>(name: &str) -> T {
    let setting = S::settings().iter().find(|setting| setting.name() == name);
    setting.map(|setting| setting.typed(setting.default_value())).expect("it is declared")
}

sections! {
    Heading "" {
        title: Option<String>
            => "Shown in the terminal and the report.";
        description: Option<String>
            => "Shown under the title.";
    }

    CaseSection "case" {
        name: String
            => "Names the case. Its other keys override any settings but the swept ones.";
    }

    SearchSection "search" {
        smallest: Option<Placed<String>>
            => "The setting or `vars.NAME` whose smallest good value is wanted.";
        largest: Option<Placed<String>>
            => "The one whose largest good value is wanted; instead of `smallest`.";
        between: Placed<Vec<Placed<Scalar>>>, Pair
            => "The lowest and the highest value to try.";
        such_that: Placed<String>
            => "The condition that a good value meets.";
    }

    TableSection "table" {
        columns: Option<Placed<Vec<Placed<String>>>>
            => "The columns to write, in order: any metric, setting, var or derived column.";
        derived: Option<IndexMap<Placed<String>, Placed<String>>>
            => "New columns, each a name and an expression.";
        baseline: Option<Placed<String>>
            => "The case that `baseline.NAME` reads, at the same point of the sweep.";
    }

    ExpectSection "expect" {
        that: Placed<String>
            => "A condition that must hold on every selected row.";
        case: Option<Placed<String>>
            => "Selects the rows of this case.";
        when: Option<Placed<String>>
            => "Selects the rows where this condition holds.";
        on = "'table'": On
            => "Which table's rows to check.";
    }

    ChartSection "chart" {
        title: Option<String>
            => "Shown above the chart.";
        x: Option<Placed<String>>
            => "The column along the x axis.";
        y: Placed<Vec<Placed<String>>>
            => "The column or columns to draw.";
        series: Option<Placed<String>>
            => "The column whose values each get a line.";
        on = "'table'": On
            => "Which table to draw.";
    }

    StepSection "step" {
        read: Option<Placed<String>>
            => "Read this key.";
        write: Option<Placed<String>>
            => "Write `value` to this key, following `strategy.write`.";
        value: Option<Placed<String>>
            => "What a write stores.";
        invalidate: Option<Placed<String>>
            => "Delete this key from the cache.";
        advance: Option<Placed<Scalar>>, Number(Numeric::DURATION)
            => "Move the clock forward by this much.";
        at: Option<Placed<Scalar>>, Number(Numeric::DURATION)
            => "Move the clock to this time first; never backwards.";
        label: Option<String>
            => "Shown in the step's row.";
        fault = "false": bool
            => "Whether the step's cache operation fails.";
        expect: Option<IndexMap<Placed<String>, Placed<Scalar>>>
            => "Columns of the step's row, and the values that they must have.";
    }
}

/// Every setting that a file may have, in the order of the reference.
pub fn all_settings() -> impl Iterator<Item = &'static Setting> {
    let sections = [
        CaseSection::settings(),
        SearchSection::settings(),
        TableSection::settings(),
        ExpectSection::settings(),
        ChartSection::settings(),
        StepSection::settings(),
    ];
    let per_run = Key::all().map(Key::setting);
    Heading::settings().iter().chain(per_run).chain(sections.into_iter().flatten())
}
