//! Simulates cache designs in virtual time, and tells what each costs in store load, stale reads
//! and failed requests.
//!
//! A [`Scenario`] is the same TOML that the `cachelab` command takes. Running it gives an
//! [`Outcome`], which holds a [`Table`].
//!
//! ```
//! use cachelab::Scenario;
//!
//! let text = r#"
//!     [workload]
//!     kind = "loop"
//!     keys = 100
//!     reads = 1000
//!
//!     [sweep]
//!     "cache.capacity" = [99, 100]
//! "#;
//! let outcome = Scenario::parse("loop.toml", text)?.run()?;
//! let column = outcome.table().column("hit_ratio").expect("every table has it");
//! let hit_ratios: Vec<_> = column.cells().filter_map(|cell| cell.number()).collect();
//!
//! // One entry short, LRU always evicts the key that is wanted next.
//! assert_eq!(hit_ratios, [0.0, 0.9]);
//! # Ok::<(), cachelab::Error>(())
//! ```

#![warn(missing_docs)]

mod cache;
#[cfg(feature = "cli")]
mod cli;
mod collections;
mod design;
mod engine;
mod error;
mod events;
mod expr;
#[cfg(feature = "cli")]
mod inspect;
mod limits;
mod metrics;
mod random;
mod report;
mod runner;
mod scenario;
mod table;
mod time;
mod wording;
mod workload;

#[cfg(feature = "cli")]
pub use cli::command_line;
pub use error::Error;
pub use scenario::{Loader, Scenario, schema};
pub use table::{Cell, Column, Outcome, Table};
