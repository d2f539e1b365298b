//! What a scenario file may say: each setting's name, type, range and default.

mod choices;
mod formula;
mod from_node;
mod kind;
mod lists;
mod number;
mod per_run;
mod probe;
mod schema;
mod sections;
mod setting;
mod thousands_dot;
mod value;

pub use choices::{On, Rng, Start, TtlFrom, WorkloadKind, WriteKeys};
pub use formula::Formula;
pub use from_node::read;
pub use kind::Kind;
pub use lists::List;
pub use number::{Measure, Numeric, Raw};
pub use per_run::{Key, Lookup};
pub use probe::words;
#[cfg(test)]
pub use schema::is_repeated;
pub use schema::schema;
pub use sections::{
    CaseSection, ChartSection, ExpectSection, Heading, SearchSection, Section, StepSection,
    TableSection, all_settings,
};
pub use thousands_dot::ThousandsDot;
pub use value::SettingValue;
