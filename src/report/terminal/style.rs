//! Colour and line width in a terminal.

use unicode_width::UnicodeWidthStr;

use crate::wording::printable;

#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// In columns.
    pub width: usize,
    pub color: bool,
}

/// The values are ANSI graphic rendition codes.
#[derive(Clone, Copy)]
pub enum Ink {
    Bold = 1,
    Faint = 2,
    Red = 31,
    Green = 32,
    Yellow = 33,
}

impl Ink {
    pub fn of_verdict(passed: bool, is_close: bool) -> Self {
        match (passed, is_close) {
            (false, _) => Self::Red,
            (true, true) => Self::Yellow,
            (true, false) => Self::Green,
        }
    }
}

impl Style {
    pub fn line(self, text: &str, ink: Option<Ink>) -> String {
        match ink {
            Some(ink) if self.color => format!("\x1b[{}m{text}\x1b[0m\n", ink as u8),
            _ => format!("{text}\n"),
        }
    }

    /// Fills lines with the words of `text`. A longer word, such as a path, stays whole.
    pub fn paragraph(self, indent: &str, text: &str, ink: Option<Ink>) -> String {
        const LONGEST_LINE: usize = 100;
        let width = self.width.min(LONGEST_LINE).saturating_sub(indent.len());
        let text = printable(text);
        let lines = fill(text.split_inclusive(' ').filter(|&word| word != " "), width);
        lines.iter().map(|line| self.line(&format!("{indent}{}", line.trim_end()), ink)).collect()
    }
}

/// Joins `pieces` into as few lines of `width` columns as they fit in.
pub fn fill<'a>(pieces: impl Iterator<Item = &'a str>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if line.width() + piece.trim_end().width() <= width => line.push_str(piece),
            _ => lines.push(piece.into()),
        }
    }
    lines
}
