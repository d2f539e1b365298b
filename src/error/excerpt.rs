//! The line that an error shows.

use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Excerpt {
    pub text: String,
    /// What stands in a trace must not reach a file.
    pub is_from_trace: bool,
}

impl Excerpt {
    /// Puts a star for each character in the `hidden` bytes, so that columns keep their numbers.
    pub fn mask(&mut self, hidden: &[Range<usize>]) {
        let mut is_hidden = vec![false; self.text.len()];
        hidden.iter().for_each(|bytes| is_hidden[bytes.clone()].fill(true));
        let shown = self.text.char_indices().map(|(at, it)| if is_hidden[at] { '*' } else { it });
        (self.text, self.is_from_trace) = (shown.collect(), true);
    }
}
