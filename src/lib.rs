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
//!
//! | to | use |
//! |---|---|
//! | override a setting, or replay a trace from memory | [`Loader`] |
//! | learn how much work a scenario is, before running it | [`Scenario::size`] |
//! | show progress, or cancel | [`Scenario::run_with_progress`] |
//! | see what held, and what was assumed | [`Outcome::verdicts`], [`Outcome::notes`] |
//! | label or format a column | [`Column::unit`], [`Column::meaning`] |
//! | get a CSV file or a report as bytes | [`Table::to_csv`], [`Outcome::to_html`] |
//! | underline a mistake in an editor | [`Error::position`], [`Error::advice`] |
//! | show an error to others, with no text from a trace in it | [`Error::shareable`] |
//!
//! # Cargo features
//!
//! With `default-features = false`, the library is pure Rust and touches no file, thread or clock.
//! The results are the same with any features.
//!
//! | feature | adds |
//! |---|---|
//! | `files` | `Scenario::load`, `Loader::load`, and traces from disk |
//! | `threads` | runs in parallel, on `rayon` |
//! | `zstd` | `.zst` traces; it needs a C compiler |
//! | `huge-pages` | a hint to Linux that speeds up very large tables |
//! | `cli` | all of the above, and the `cachelab` command; it is the default |

#![warn(missing_docs)]
// Some helpers serve only the command. The default build still finds what nothing uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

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
mod warm;
mod wording;
mod workload;

#[cfg(feature = "cli")]
pub use cli::command_line;
pub use error::{Error, Position};
pub use report::csv::CsvDialect;
pub use runner::Size;
pub use scenario::{Loader, Scenario, schema};
pub use table::{Cell, Column, Outcome, Table, Unit, Verdict};
