//! Guesses which name a mistyped one was meant to be.

pub fn nearest<'a>(typed: &str, names: &[&'a str]) -> Option<&'a str> {
    const LONGEST_NAME: usize = 100;
    let typed = typed.chars().take(LONGEST_NAME).collect::<String>().to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        // The right name in the wrong section is a common slip.
        let same_last_part = name.rsplit('.').next() == typed.rsplit('.').next();
        let spelling = strsim::normalized_damerau_levenshtein(&typed, &name);
        let begins_alike =
            typed.len() >= 3 && (name.starts_with(&typed) || typed.starts_with(&name));
        spelling + if same_last_part || begins_alike { 0.4 } else { 0.0 }
    };
    let scored = names.iter().rev().map(|&name| (likeness(name), name));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 >= 0.5).map(|best| best.1)
}
