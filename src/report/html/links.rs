//! Links to files and sections by their names.

use maud::{Markup, html};

pub fn file_link(name: &str) -> Markup {
    html! { a href=(percent_encoded(name)) { (name) } }
}

/// Encodes `:` too, so that no file name is taken for a scheme such as `javascript:`.
pub fn percent_encoded(name: &str) -> String {
    let encode = |byte: u8| match byte {
        b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    name.bytes().map(encode).collect()
}
