//! What an error hides of a row: the cells that are not read, which may hold stored values.

use std::ops::Range;

use super::columns::{Positions, looks_like_name};
use super::dialect::{SEPARATORS, is_value};
use crate::workload::trace::secrets::{Secrets, parameters};

pub fn in_row(line: &str, separator: u8, positions: Positions, width: usize) -> Secrets {
    let cells = cells(line, &[separator]);
    let is_regular = cells.len() == width;
    let mut secrets = Vec::new();
    for (index, cell) in cells.into_iter().enumerate() {
        let is_read = positions.all().any(|read| read == index);
        let from = if is_read {
            parameters(&line[cell.clone()]).first().map(|it| it.start)
        } else {
            Some(0)
        };
        // In a row of another width, the secret itself may hold separators.
        let end = if is_regular { cell.end } else { line.len() };
        secrets.extend(from.map(|from| cell.start + from..end));
    }
    secrets
}

/// For a line that may be the header or a row, before the columns are known.
pub fn in_first_lines(line: &str) -> Secrets {
    let text = |cell: &Range<usize>| line[cell.clone()].trim_matches([' ', '"']).as_bytes();
    let cells = cells(line, &SEPARATORS);
    // A line with a number in it is no header, so its words are no names.
    let is_row = cells.iter().any(|cell| is_value(text(cell)));
    let is_secret =
        |cell: &Range<usize>| (is_row || !looks_like_name(text(cell))) && !is_value(text(cell));
    cells.iter().filter(|cell| is_secret(cell)).cloned().collect()
}

/// Unlike the reader's own splitting, this takes any line, and keeps each cell's place.
fn cells(line: &str, separators: &[u8]) -> Vec<Range<usize>> {
    let (mut cells, mut start, mut in_quotes) = (Vec::new(), 0, false);
    for (at, byte) in line.bytes().enumerate() {
        in_quotes ^= byte == b'"';
        if !in_quotes && byte.is_ascii() && separators.contains(&byte) {
            cells.push(std::mem::replace(&mut start, at + 1)..at);
        }
    }
    cells.push(start..line.len());
    cells
}
