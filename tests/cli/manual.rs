//! The manual's examples run, and print what it says they print.

use std::fs;

use crate::folder::{Folder, PROJECT};

/// A `toml` block that opens with `# NAME.toml` is saved under that name. The `cachelab` lines of
/// an `sh` block are run. Each line of a `text` block must be in what they last printed.
fn follow(page: &str) -> usize {
    let folder = Folder::new();
    let text = fs::read_to_string(format!("{PROJECT}/{page}")).unwrap();
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut printed: Vec<String> = Vec::new();
    let mut commands = 0;
    for (language, body) in
        text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        let file = body
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("# "))
            .filter(|name| name.ends_with(".toml"));
        match (language, file) {
            ("toml", Some(name)) => {
                folder.write(name, body).cachelab(&["check", name]).exits(0);
            }
            ("sh", _) => {
                printed.clear();
                for line in body
                    .lines()
                    .filter_map(|line| line.split('#').next()?.strip_prefix("cachelab "))
                {
                    let ran =
                        folder.cachelab(&line.split_whitespace().collect::<Vec<_>>()).exits(0);
                    printed.extend(ran.stdout.lines().map(words));
                    commands += 1;
                }
            }
            ("text", _) => {
                for line in body.lines().map(words) {
                    assert!(
                        printed.contains(&line),
                        "{page} shows `{line}`, but it printed:\n{}",
                        printed.join("\n")
                    );
                }
            }
            _ => {}
        }
    }
    commands
}

#[test]
fn the_tutorial_works() {
    assert!(follow("docs/tutorial.md") >= 6);
}

#[test]
fn the_readme_and_the_guide_work() {
    assert!(follow("README.md") >= 1);
    assert!(follow("docs/scenarios.md") >= 1);
}
