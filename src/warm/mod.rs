//! Starts a run as it would be after a very long time, at a cost in proportion to its entries.
//!
//! 1. `steady` works out how likely each key is to be in each cache, and how old it is there.
//! 2. `placing` draws such a state, and puts it into the engine's caches.
//! 3. Where a cache is full, the engine plays a `rehearsal`, which leaves the entries that its own
//!    policy would keep. `ageing` then corrects the ages of the oldest.
//! 4. Where needed, the engine plays a `lead_in` of the workload itself, which leaves loads,
//!    flushes and invalidations in flight.

mod ageing;
mod arrivals;
mod chance;
mod copies;
mod crowding;
mod lead_in;
mod lifetime;
mod lineage;
mod placing;
mod rehearsal;
mod risks;
mod start;
mod steady;
mod store_limits;
mod tier;

pub use risks::StaleRisk;
pub use start::Warming;
