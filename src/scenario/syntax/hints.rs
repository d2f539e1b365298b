//! Names the likely cause of a TOML syntax error, in the user's terms.

/// `line` is the line of the error, and `at` is where in it the error starts.
pub fn likely_cause(line: &str, at: usize) -> Option<&'static str> {
    let code = line.split('#').next().unwrap_or(line);
    let value = code.split_once('=').map(|(_, value)| value.trim());
    let has_number_comma = |value: &str| {
        let is_grouped = |bytes: &[u8]| {
            bytes[0].is_ascii_digit() && bytes[1] == b',' && bytes[2].is_ascii_digit()
        };
        !value.contains(['"', '\''])
            && (!value.starts_with('[')
                || line.get(at..).is_some_and(|fault| fault.starts_with('0')))
            && value.as_bytes().windows(3).any(is_grouped)
    };
    let fault = line.get(at..).unwrap_or_default();
    if code.contains(['“', '”', '‘', '’', '„']) {
        Some("curly quotes come from a word processor; type plain \" quotes")
    } else if code.contains(['\u{a0}', '\u{202f}', '\u{200b}']) {
        Some("this line has a no-break or invisible space, perhaps from a web page; type it again")
    } else if value.is_some_and(has_number_comma) {
        Some(
            "a decimal comma or a thousands comma is no part of a number: write 0.5 for a half, and 1_000 for a thousand",
        )
    } else if value.is_some_and(|value| value.starts_with('"') && value.contains('\\')) {
        Some(
            "a backslash in \"…\" starts an escape: write a Windows path with forward slashes, or in 'single quotes'",
        )
    } else if value.is_none() && code.contains(':') {
        Some("a setting is written `name = value`")
    } else if value.is_some_and(|value| matches!(value, "True" | "False" | "TRUE" | "FALSE")) {
        Some("write `true` or `false` in lower case")
    } else if value.is_some_and(|value| !value.contains(['"', '\'']) && !value.is_empty())
        && line.find('=').is_some_and(|equals| at > equals)
        && !fault.is_empty()
    {
        Some("a word, a duration, a size, a percentage or arithmetic goes in quotes, as in \"60s\"")
    } else {
        None
    }
}
