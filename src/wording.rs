//! Counts, choices and names as people read them.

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

/// The text on one line, with nothing in it that could steer a terminal or reorder its neighbours.
pub fn printable(text: &str) -> String {
    let replace = |letter: char| match letter {
        '\t' | '\n' | '\r' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(replace).collect()
}
