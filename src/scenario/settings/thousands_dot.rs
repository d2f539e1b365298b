//! Numbers such as `50.000`, whose dot marks the thousands in much of the world.

use crate::error::Error;
use crate::scenario::syntax::Span;
use crate::wording::grouped;

/// Where such a number stands. It is taken for a fraction, unless it becomes a count or a size.
#[derive(Clone, Debug)]
pub struct ThousandsDot {
    digits: String,
    span: Span,
}

impl ThousandsDot {
    /// The first one in `text`, which is a number or a formula that stands at `span`.
    pub fn find(text: &str, span: &Span) -> Option<Self> {
        let is_in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
        text.split(|letter| !is_in_word(letter)).filter(|word| is_doubtful(word)).find_map(|word| {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let place = start..start + word.len();
            let is_percentage = text[place.end..].trim_start().starts_with('%');
            (!is_percentage).then(|| Self { digits: word.into(), span: span.part(text, &place) })
        })
    }

    /// Whether a count that was calculated from it may be wrong. A factor such as `1.125` is a
    /// fraction for sure if it leads to a plausible count.
    pub fn puts_in_doubt(&self, count: f64) -> bool {
        self.digits.ends_with('0') || count < 1000.0 && count.fract() != 0.0
    }

    pub fn refusal(&self) -> Error {
        let Self { digits, span } = self;
        let fraction = digits.trim_end_matches('0').trim_end_matches('.');
        let whole = digits.replace('.', "");
        // With four digits, a comma would only raise the same doubt again.
        let shown = whole.parse().ok().filter(|&count| count > 9999).map_or(whole.clone(), grouped);
        let clear = if fraction == digits { format!("{digits}0") } else { fraction.to_owned() };
        span.error(format!("`{digits}` could be {fraction} or {shown}"))
            .help(format!("write {whole} without the dot, or {clear} if that is meant"))
    }
}

fn is_doubtful(word: &str) -> bool {
    let Some((whole, decimals)) = word.split_once('.') else { return false };
    whole.starts_with(|digit| matches!(digit, '1'..='9'))
        && whole.bytes().chain(decimals.bytes()).all(|byte| byte.is_ascii_digit() || byte == b'_')
        && (decimals == "000" || decimals.len() == 3 && whole.len() <= 3)
}
