//! A user's text never steers the terminal.

use crate::folder::{Folder, WORKLOAD};

const RAW: &str = "a\x1b[2J\x07\u{9b}\r\u{202e}b";
const IN_TOML: &str = r"a\u001b[2J\u0007\u009b\r\u202eb";

#[track_caller]
fn assert_harmless(folder: &Folder, arguments: &[&str], status: i32) {
    // Without the first, clap would strip escapes from what goes to a pipe.
    let variables = [("CLICOLOR_FORCE", "1"), ("CACHELAB_DECIMAL_COMMA", RAW)];
    let output = folder.command(arguments).envs(variables).env_remove("NO_COLOR").output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{text:?}");
    let is_raw = text.contains("\x1b[2J") || text.contains(['\x07', '\u{9b}', '\r', '\u{202e}']);
    assert!(!is_raw, "{arguments:?}: {text:?}");
}

#[test]
fn in_errors_and_their_help() {
    let case = format!("[[case]]\nname = \"{IN_TOML}\"\n");
    for rest in [
        format!("{case}[[expect]]\ncase = 'other'\nthat = 'hits > 0'"),
        format!("{case}workload.skew = 'unknown'"),
        format!("{case}{case}"),
        format!("# {RAW}"),
    ] {
        let folder = Folder::new();
        assert_harmless(folder.write("a.toml", format!("{WORKLOAD}{rest}")), &["run", "a.toml"], 2);
    }
}

#[test]
fn in_arguments() {
    let folder = Folder::new();
    folder.write("a.toml", WORKLOAD);
    assert_harmless(&folder, &["run", "--help"], 0);
    for arguments in
        [&[RAW][..], &["run", RAW], &["run", "--jobs", RAW], &["run", ".", "--set", RAW]]
    {
        assert_harmless(&folder, arguments, 2);
    }
}

#[cfg(unix)]
#[test]
fn in_the_names_of_files() {
    let folder = Folder::new();
    let (scenario, trace) = (format!("{RAW}.toml"), format!("{RAW}.txt"));
    folder.write(&scenario, WORKLOAD).write(&trace, "a\n").write(&format!("x{scenario}"), "x = 1");
    assert_harmless(&folder, &["check", "."], 0);
    assert_harmless(&folder, &["run", "."], 0);
    assert_harmless(&folder, &["inspect", &trace, "--out", RAW], 0);
    assert_harmless(&folder, &["new", &format!("new{scenario}")], 0);
}
