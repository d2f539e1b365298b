//! A piece of a line: trimmed, taken as a key, or shown in a message.

use xxhash_rust::xxh3::xxh3_64;

use super::number::digits;
use crate::error::{Error, Result};
use crate::wording::printable;
use crate::workload::trace::secrets::in_any_line;

/// Like `trim_ascii`, but quicker where there is nothing to trim.
#[inline(always)]
pub fn trim(text: &[u8]) -> &[u8] {
    match text {
        [b'!'..=u8::MAX, .., b'!'..=u8::MAX] => text,
        _ => text.trim_ascii(),
    }
}

/// The key in a cell that may have been through a spreadsheet.
#[inline(always)]
pub fn cell_key(text: &[u8]) -> Result<u64> {
    if let [.., b'+', _, _] = text {
        refuse_rounded_key(text)?;
    }
    Ok(xxh3_64(text))
}

/// Spreadsheets show whole numbers of 12 digits or more as `1.23E+15`, and save what they show.
#[cold]
fn refuse_rounded_key(text: &[u8]) -> Result<()> {
    if let [b'1'..=b'9', fraction @ .., b'E' | b'e', b'+', tens, ones] = text
        && matches!(fraction, [] | [b'.' | b',', ..])
        && fraction.iter().skip(1).all(u8::is_ascii_digit)
        && digits(&[*tens, *ones]) >= Some(11)
    {
        let cause = "is a long number that a spreadsheet has rounded, so different keys look alike";
        return Err(cell_fault("the key", text, cause)
            .help("use the original file, or import the column as text before saving"));
    }
    Ok(())
}

/// An error whose message has `cell` between `subject` and `cause` on the terminal, but not in files.
pub fn cell_fault(subject: &str, cell: &[u8], cause: &str) -> Error {
    let quoting = format!("{subject} {} {cause}", quoted(cell));
    Error::new(format!("{subject} {cause}").trim_end()).quoting(quoting.trim_end().into())
}

/// A piece of a file in backticks, cut short if it is long or has a query string.
pub fn quoted(text: &[u8]) -> String {
    const LONGEST: usize = 60;
    let start = String::from_utf8_lossy(&text[..text.len().min(LONGEST)]);
    let end = in_any_line(&start).iter().map(|secret| secret.start).min().unwrap_or(start.len());
    let is_cut = end < start.len() || text.len() > LONGEST;
    format!("`{}{}`", printable(&start[..end]), if is_cut { "..." } else { "" })
}
