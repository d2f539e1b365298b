//! The settings of random draws: seeds and distributions.

use crate::error::Result;
use crate::random::{Generator, Seed, Spread};
use crate::scenario::row_settings::Scoped;
use crate::scenario::settings::{Key, Lookup, Rng};

/// `key` is the setting that gave `value`.
pub fn seed(top: Scoped, key: Key, value: u64) -> Result<Seed> {
    let (lesson, largest) = (top.rng() == Rng::LessonLcg, Generator::LARGEST_LESSON_SEED);
    if lesson && value > largest {
        return Err(top.error(key, format!("`lesson-lcg` takes seeds up to {largest}")));
    }
    Ok(Seed { value, repeat: 0, lesson })
}

/// A log-normal spread, if either its median or its 99th percentile is given.
pub fn log_normal(scope: Scoped, settings: [(Key, Option<u64>); 2]) -> Result<Option<Spread>> {
    let [(median_key, median), (p99_key, p99)] = settings;
    match (median, p99) {
        (None, None) => Ok(None),
        (Some(median), Some(p99)) if p99 >= median => {
            Ok(Some(Spread::log_normal(median as f64, p99 as f64)))
        }
        (Some(_), Some(_)) => Err(scope.error(p99_key, "`p99` cannot be less than `median`")),
        (Some(_), None) => Err(scope.error(median_key, "`median` needs `p99` beside it")),
        (None, Some(_)) => Err(scope.error(p99_key, "`p99` needs `median` beside it")),
    }
}
