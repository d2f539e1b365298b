//! The strings of a TOML document, found without parsing it.

use std::collections::BTreeSet;

use toml_parser::Source;

/// Every string, even in a document with syntax errors.
pub fn texts_in(document: &str) -> BTreeSet<String> {
    // A `"""` that is never closed would hide all that follows, so each line is also taken alone.
    let sources = [document].into_iter().chain(document.lines()).map(Source::new);
    let texts = sources.flat_map(|source| {
        let strings = source.lex().filter(|token| token.kind().encoding().is_some());
        strings.filter_map(move |token| source.get(token)).map(|raw| {
            let mut text = String::new();
            _ = raw.decode_scalar(&mut text, &mut ());
            text
        })
    });
    texts.collect()
}
