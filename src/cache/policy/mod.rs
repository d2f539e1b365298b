//! Eviction policies. A policy sees slots and their order; it knows no TTL and counts no hits.

mod any;
mod arc;
mod clock;
mod eviction;
mod fifo;
mod hooks;
mod lfu;
mod lru;
mod optimal;
mod random;
mod redis;
mod redis_lfu;
mod redis_lru;
mod roster;
mod s3_fifo;
mod sieve;
mod sketch;
mod w_tinylfu;

pub use any::{AnyPolicy, WithPolicy};
pub use eviction::Eviction;
pub use hooks::{NextReads, Policy, Setup};
pub use lru::Lru;
