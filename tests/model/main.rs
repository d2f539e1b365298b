//! Holds the engine to a deliberately naive model, and to invariants, under random settings.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` try more cases, or others.

mod columns;
mod equality;
mod generate;
mod invariants;
mod naive;
mod scenario;
mod settings;

use proptest::test_runner::{Config, RngSeed};

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
