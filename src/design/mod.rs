//! The design that one run tries: what a scenario builds, and the engine plays.

mod features;
mod parts;

pub use features::{Feature, Reach};
pub use parts::{
    Design, Incident, IncidentKind, LayerConfig, ReadStrategy, StoreConfig, Strategy, WriteStrategy,
};
