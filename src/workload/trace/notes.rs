//! The note that every format gives on lines that make no request.

use crate::wording::counted;

pub fn set_aside(count: u64, why: &str) -> Option<String> {
    (count > 0).then(|| format!("Set aside {}: {why}.", counted(count, "line")))
}
