//! What a scenario file may say: each setting's name, type, range and default.

mod declared;
mod formula;
mod kind;
mod number;
mod schema;
mod section;

pub use declared::Key;
pub use formula::Formula;
pub use kind::{Kind, Raw, Value};
pub use number::{Measure, Numeric};
pub use schema::schema;
pub use section::Section;
