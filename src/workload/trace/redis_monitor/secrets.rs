//! What an error hides of a `MONITOR` line: all that follows the command and its first key.

use super::names::{begins_with_key, is_command};
use crate::workload::trace::secrets::Secrets;

/// Whether a command stands in quotes where `MONITOR` puts one.
pub fn resembles(line: &str) -> bool {
    line.split("] \"").skip(1).filter_map(|rest| rest.split_once('"')).any(|it| is_command(it.0))
}

pub fn secrets(line: &str) -> Secrets {
    let after = |word: &str| word.as_ptr().addr() - line.as_ptr().addr() + word.len();
    // The line may begin in the middle of a value, so the search ends at the first quote.
    let first_quote = line.find('"').unwrap_or(line.len());
    let mut words = line.split([' ', '"']).filter(|word| !word.is_empty());
    let is_early = |word: &&str| after(word) - word.len() <= first_quote + 1;
    let shown = match words.by_ref().take_while(is_early).find(|word| is_command(word)) {
        Some(command) => {
            let end = after(words.next().filter(|_| begins_with_key(command)).unwrap_or(command));
            end + usize::from(line[end..].starts_with('"'))
        }
        None if first_quote == line.len() || line[..first_quote].ends_with("] ") => first_quote,
        None => 0,
    };
    // Quotes at the ends of words stay, so that a missing one can be seen.
    let inside = |word: &str| after(word) - word.len()..after(word);
    line[shown..].split("\" \"").map(|word| inside(word.trim_matches([' ', '"']))).collect()
}
