//! Counts and choices as people read them.

use std::fmt;

use serde::Serialize;

/// `1234567` as `1,234,567`.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// `1 line` or `2,000 lines`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A variant of an enum as a scenario spells it, such as `cache-restart`.
pub fn word(variant: impl Serialize) -> String {
    fmt::from_fn(|formatter| variant.serialize(formatter)).to_string()
}
