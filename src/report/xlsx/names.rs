//! Sheet names that Excel accepts: short, free of a few signs, and distinct in any letter case.

use std::collections::HashSet;

const LONGEST: usize = 31;

pub struct SheetNames {
    /// In lower case.
    taken: HashSet<String>,
}

impl SheetNames {
    pub fn beside(first: &str) -> Self {
        // Excel keeps "History" for itself.
        Self { taken: [first.to_lowercase(), "history".into()].into() }
    }

    /// As much of `name` as fits before `suffix`, with a number if that is taken.
    pub fn claim(&mut self, name: &str, suffix: &str) -> String {
        let forbidden = |letter: char| letter.is_control() || r"*?:[]\/'".contains(letter);
        let name = if name.is_empty() { "_".into() } else { name.replace(forbidden, "_") };
        let numbered = |number: usize| {
            let ending = if number == 1 { suffix.into() } else { format!("{suffix} ({number})") };
            format!("{}{ending}", prefix(&name, LONGEST - ending.len()))
        };
        let is_new = |sheet: &String| self.taken.insert(sheet.to_lowercase());
        (1..).map(numbered).find(is_new).expect("some number is free")
    }
}

/// The start of `text`, up to a length in UTF-16 units, which Excel's limits count.
pub fn prefix(text: &str, units: usize) -> &str {
    let mut used = 0;
    let past_limit = |letter: char| {
        used += letter.len_utf16();
        used > units
    };
    &text[..text.find(past_limit).unwrap_or(text.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_clashing_and_forbidden_names_are_mended() {
        let mut names = SheetNames::beside("Contents");
        for (name, suffix, sheet) in [
            ("a-very-long-name-for-a-scenario-1", "", "a-very-long-name-for-a-scenario"),
            ("A-very-long-name-for-a-scenario-2", "", "A-very-long-name-for-a-scen (2)"),
            ("a-very-long-name-for-a-scenario-1", " timeline", "a-very-long-name-for-a timeline"),
            ("'why?' [1]", "", "_why__ _1_"),
            ("CONTENTS", "", "CONTENTS (2)"),
            ("history", "", "history (2)"),
            (&"😀".repeat(20), "", &"😀".repeat(15)),
        ] {
            assert_eq!(names.claim(name, suffix), sheet);
        }
    }
}
