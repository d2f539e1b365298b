//! The parts of a trace's line that an error must not show. The line is faulty and may be of another
//! format than was named, so these rules parse little, and hide too much rather than too little.

use std::ops::Range;

use super::redis_monitor;

/// Bytes of a line.
pub type Secrets = Vec<Range<usize>>;

/// What is secret in a line of any format.
pub fn in_any_line(line: &str) -> Secrets {
    let mut secrets = parameters(line);
    if redis_monitor::resembles(line) {
        secrets.extend(redis_monitor::secrets(line));
    }
    secrets
}

/// Query strings, cookies and credentials, each to the end of its field in an access log. A field
/// may hold spaces and stray quotes.
pub fn parameters(text: &str) -> Secrets {
    let bytes = text.as_bytes();
    let opens = |at: usize| {
        let marks = ["?", "=", "Bearer ", "Basic "];
        marks.iter().any(|mark| bytes[..at].ends_with(mark.as_bytes()))
    };
    let closes = |&at: &usize| {
        let rest = &bytes[at..];
        let is_last_quote = matches!(rest, [b'"'] | [b'"', b' ', b'"' | b'-' | b'0'..=b'9', ..]);
        rest.starts_with(b" HTTP/") || is_last_quote && bytes[at - 1] != b'\\'
    };
    let (mut secrets, mut end) = (Vec::new(), 0);
    while let Some(start) = (end + 1..bytes.len()).find(|&at| opens(at)) {
        end = (start..bytes.len()).find(closes).unwrap_or(bytes.len());
        secrets.push(start..end);
    }
    secrets
}
