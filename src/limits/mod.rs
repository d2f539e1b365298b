//! The limits of scenarios and runs. They stand well above real use, and keep memory and the clock
//! in range. Each trace reader keeps its own.

mod headroom;

pub use headroom::Headroom;

pub const SCENARIO_BYTES: u64 = 4 << 20;
pub const EXPRESSION_DEPTH: usize = 100;
pub const EXPRESSION_TOKENS: usize = 2000;
pub const VARS: usize = 1000;
/// In one scenario, repeats included.
pub const RUNS: usize = 100_000;
/// Vars and settings, times rows.
pub const SETTINGS_IN_ALL: usize = 5_000_000;
/// Over all of a scenario's runs.
pub const TIMELINE_ROWS: usize = 2_000_000;
pub const STEP_ROWS: usize = 500_000;
/// In one table. A long timeline has some 30 columns.
pub const CELLS: usize = 80_000_000;
pub const DERIVED_COLUMNS: usize = 200;
pub const INCIDENTS: usize = 100;
pub const LAYERS: usize = 8;
pub const INSTANCES: u64 = 100_000;
pub const RETRIES: u64 = 100;
pub const KEYS: u64 = 1_000_000_000_000;
/// Generated in one run.
pub const REQUESTS: u64 = 1_000_000_000_000;
pub const OPTIMAL_READS: u64 = 1_000_000_000;
/// Keys that take memory in one run's caches.
pub const ENTRIES: u64 = 500_000_000;
/// Operations that wait for a worker of the store.
pub const BACKLOG: usize = 16_000_000;
/// Requests in progress, and apart from them, steps that are scheduled.
pub const IN_FLIGHT: usize = 4_000_000;
/// Flushes in a row that get no write into the store.
pub const REFUSED_FLUSHES: u32 = 10_000_000;
