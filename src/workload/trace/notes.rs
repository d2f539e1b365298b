//! The wording of counts in notes.

/// `1234567` as `1,234,567`.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// `1 line` or `2,000 lines`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// The note on `count` lines that gave no request, if there were any.
pub fn set_aside(count: u64, why: &str) -> Option<String> {
    (count > 0).then(|| format!("Set aside {}: {why}.", counted(count, "line")))
}
