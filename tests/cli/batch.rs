//! Batches: one bad scenario stops no other, and nothing is lost.

use crate::folder::{Folder, WORKLOAD};

#[test]
fn a_bad_scenario_keeps_its_old_table_and_stops_no_other() {
    let folder = Folder::new();
    folder.write("scenarios/bad.toml", "[workload]\nkind = 'zip'").write("out/bad.csv", "earlier");
    folder.write("scenarios/deep/good.toml", format!("{WORKLOAD}[[expect]]\nthat = 'reads == 0'"));
    folder.cachelab(&["run"]).exits(2).says(&["bad.csv is old"]);
    assert_eq!(folder.read("out/bad.csv"), "earlier");
    assert!(folder.read("out/index.html").contains("bad.csv is old"));
    assert_eq!(folder.column("out/good.csv", "reads"), ["2000"]);
}

#[test]
fn a_trace_that_breaks_late_leaves_the_old_table() {
    let folder = Folder::new();
    folder
        .write("t.csv", format!("key,op\n{}b,frob\n", "a,get\n".repeat(100_000)))
        .write("out/a.csv", "earlier");
    folder
        .run("[workload]\nkind = 'trace'\npath = 't.csv'", &[])
        .exits(2)
        .says(&["t.csv:100002", "frob"]);
    assert_eq!(folder.read("out/a.csv"), "earlier");
}

#[test]
fn two_scenarios_may_not_write_one_file() {
    let folder = Folder::new();
    folder.write("x/a.toml", WORKLOAD).write("y/A.toml", WORKLOAD);
    folder
        .write("x/b.toml", format!("{WORKLOAD}[timeline]\nevery = 1"))
        .write("y/b.timeline.toml", WORKLOAD);
    folder
        .cachelab(&["run", "x", "y"])
        .exits(2)
        .says(&["would both write A.csv", "would both write b.timeline.csv"]);
    assert!(!folder.path("out").exists());
    folder.cachelab(&["run", "x", "x/a.toml"]).exits(0).says(&["2 scenarios"]);
}

#[test]
fn no_output_overwrites_a_trace() {
    const TRACE: &str = "key\na\n";
    let replay = "[workload]\nkind = 'trace'\npath = 'a.csv'\n";
    let folder = Folder::new();
    folder
        .write("a.csv", TRACE)
        .run(replay, &["--out", "."])
        .exits(2)
        .says(&["would overwrite an input"]);
    // Nor that of another scenario, even one that cannot run.
    folder.write("a.toml", WORKLOAD).write("b.toml", format!("{replay}oops"));
    folder.cachelab(&["run", ".", "--out", "."]).exits(2).says(&["would overwrite an input"]);
    assert_eq!(folder.read("a.csv"), TRACE);
}

#[test]
fn a_faulty_scenario_guards_its_trace_however_it_spells_the_path() {
    const TRACE: &str = "key\na\n";
    for faulty in [
        "[workload]\npath = \"it\\u0027s.csv\"\noops",
        "[workload]\nkind = 'trace\npath = \"it's.csv\"",
        "oops = = 1\n[sweep]\n'workload.path' = [\n\"\"\"\nit's.csv\"\"\"]",
        "[workload]\npath: \"it's.csv\"",
        "[workload\nkind = 'trace', path = \"it's.csv",
        "[workload]\npath = 'b.csv'\npath = \"it's.csv\"",
        "title = \"\"\"x\n[workload]\npath = \"it's.csv\"",
    ] {
        let folder = Folder::new();
        folder.write("it's.csv", TRACE).write("it's.toml", WORKLOAD).write("b.toml", faulty);
        folder.cachelab(&["run", ".", "--out", "."]).exits(2).says(&["would overwrite an input"]);
        assert_eq!(folder.read("it's.csv"), TRACE);
    }
}

#[test]
fn other_toml_files_are_skipped_with_a_note() {
    let folder = Folder::new();
    folder.write("a.toml", WORKLOAD).write("Cargo.toml", "[package]\nname = 'x'\n[workspace]");
    folder
        .cachelab(&["run", "."])
        .exits(0)
        .says(&["skipped ./Cargo.toml", "not a cachelab scenario"]);
    folder.cachelab(&["run", "Cargo.toml"]).exits(2).says(&["not a cachelab scenario"]);
    folder
        .write("slip.toml", "[worklaod]\nkind = 'zipf'")
        .cachelab(&["run", "."])
        .exits(2)
        .says(&["`workload`?"]);
}

#[cfg(unix)]
#[test]
fn link_loops_and_unreadable_files_stop_nothing_else() {
    use std::os::unix::fs::symlink;
    let folder = Folder::new();
    folder.write("scenarios/a.toml", WORKLOAD);
    symlink(".", folder.path("scenarios/again")).unwrap();
    folder.cachelab(&["run"]).exits(0).says(&["loops back", "1 scenario"]);
    symlink("nowhere", folder.path("scenarios/gone.toml")).unwrap();
    folder.cachelab(&["run"]).exits(2).says(&["gone.toml", "cannot read", "1 passed"]);
}

#[test]
fn a_closed_pipe_still_gets_the_files_written() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder
        .write("a.toml", WORKLOAD)
        .command(&["run", "a.toml"])
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
    assert!(folder.path("out/a.csv").exists() && folder.path("out/index.html").exists());
}

/// The system kills a process whose file passes `ulimit -f`, so the kill always falls in a write.
#[cfg(unix)]
#[test]
fn a_kill_while_writing_leaves_the_old_files() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;
    const SIGXFSZ: i32 = 25;
    const OLD_FILES: [&str; 4] =
        ["out/a.csv", "out/a.timeline.csv", "out/index.html", "out/results.xlsx"];

    // Four blocks hold the table, which must then wait for its timeline.
    for format in ["csv", "html", "xlsx"] {
        let folder = Folder::new();
        folder.write("a.toml", format!("{WORKLOAD}[timeline]\nevery = '10ms'"));
        for name in OLD_FILES {
            folder.write(name, "earlier");
        }
        let output = Command::new("sh")
            .args(["-c", "ulimit -c 0 && ulimit -f 4 && exec \"$@\"", "sh"])
            .args([env!("CARGO_BIN_EXE_cachelab"), "run", "a.toml", "--format", format])
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        assert_eq!(output.status.signal(), Some(SIGXFSZ), "{format}: {output:?}");
        for name in OLD_FILES {
            assert!(std::fs::read(folder.path(name)).unwrap() == b"earlier", "{name} has changed");
        }
    }
}

#[test]
fn an_output_that_cannot_be_replaced_is_an_error() {
    let folder = Folder::new();
    folder.write("out/a.csv/kept", "x").run(WORKLOAD, &[]).exits(2).says(&["a.csv"]);
    assert_eq!(folder.read("out/a.csv/kept"), "x");
}
