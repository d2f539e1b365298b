//! `new`, `check`, `inspect`, `schema`, `completions`, and the choice of formats.

use std::process::Command;

use crate::folder::{Folder, PROJECT, WORKLOAD};
use crate::shipped::shipped_names;

#[test]
fn an_empty_folder_says_how_to_begin_and_the_starter_runs() {
    let folder = Folder::new();
    folder.cachelab(&["run"]).exits(2).says(&["cachelab new"]);
    folder.cachelab(&["new", "my.toml"]).exits(0).says(&["cachelab run my.toml"]);
    folder.cachelab(&["run", "my.toml"]).exits(0).says(&["hit_ratio"]);
    folder
        .write("mine.toml", "keep")
        .cachelab(&["new", "mine.toml"])
        .exits(2)
        .says(&["never overwrites"]);
    assert_eq!(folder.read("mine.toml"), "keep");
}

#[test]
fn every_shipped_scenario_is_a_template() {
    let folder = Folder::new();
    let listing = folder.cachelab(&["new", "x.toml", "--template", "nonesuch"]).exits(2).stderr;
    for name in shipped_names() {
        assert!(listing.contains(&name), "{name}");
        folder.cachelab(&["new", &format!("scenarios/{name}.toml"), "--template", &name]).exits(0);
    }
    folder.cachelab(&["check"]).exits(0);
}

#[test]
fn check_counts_runs_and_requests_and_writes_nothing() {
    let folder = Folder::new();
    folder.write(
        "a.toml",
        format!("repeats = 2\n{WORKLOAD}write_ratio = 0.5\n[sweep]\ncache.ttl = [1, 2, 3]"),
    );
    folder
        .write("t.txt", "a\nb\na\n")
        .write("b.toml", "[workload]\nkind = 'trace'\npath = 't.txt'");
    folder
        .cachelab(&["check", "."])
        .exits(0)
        .says(&["a.toml: ok, 6 runs, 18,000 requests", "b.toml: ok, 1 run, 3 requests"]);
    assert!(!folder.path("out").exists());
}

#[test]
fn inspect_takes_trace_settings_and_prints_a_workload_that_runs() {
    let folder = Folder::new();
    folder.write("my log.dat", "1000;view;a\n1500;view;b\n2000;save;a\n2500;view;a\n");
    folder.cachelab(&["inspect", "my log.dat"]).exits(2).says(&["--format"]);
    let flags = [
        "--format",
        "csv",
        "--no-header",
        "--columns",
        "time=1,op=2,key=3",
        "--ops",
        "read=view,write=save",
        "--time-unit",
        "ms",
    ];
    let printed = folder
        .cachelab(&[&["inspect", "my log.dat", "--out", "out"], &flags[..]].concat())
        .exits(0)
        .stdout;
    assert_eq!(folder.column("out/my log.lru.csv", "hits"), ["0", "1"]);
    assert!(folder.read("out/my log.lru.html").contains("<svg"));
    let block = printed.split("\n\n").find(|part| part.contains("kind = \"trace\"")).unwrap();
    folder.run(block, &[]).exits(0);
    assert_eq!(
        [folder.column("out/a.csv", "writes"), folder.column("out/a.csv", "duration_s")],
        [["1"], ["1.5000"]]
    );
}

#[test]
fn format_picks_the_files_and_the_environment_picks_the_decimal_comma() {
    let folder = Folder::new();
    folder.run(format!("{WORKLOAD}start = 'cold'"), &["--format", "xlsx"]).exits(0);
    assert_eq!(
        folder
            .path("out")
            .read_dir()
            .unwrap()
            .map(|file| file.unwrap().file_name())
            .collect::<Vec<_>>(),
        ["results.xlsx"]
    );
    assert!(
        folder
            .command(&["run", "a.toml"])
            .env("CACHELAB_DECIMAL_COMMA", "1")
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(folder.read("out/a.csv").contains(";0,95"));
}

#[test]
fn completions_know_the_flags() {
    Folder::new()
        .cachelab(&["completions", "bash"])
        .exits(0)
        .says(&["--decimal-comma", "--template"]);
}

#[test]
#[ignore = "needs Debian's python3-jsonschema"]
fn an_independent_validator_takes_the_shipped_scenarios_and_no_misspelling() {
    const VALIDATE: &str = "import json, sys, tomllib, jsonschema\n\
        jsonschema.validate(tomllib.load(open(sys.argv[2], 'rb')), json.load(open(sys.argv[1])))";
    let folder = Folder::new();
    folder.write("schema.json", folder.cachelab(&["schema"]).exits(0).stdout);
    let complaint = |path: std::path::PathBuf| {
        let output = Command::new("/usr/bin/python3")
            .args(["-c", VALIDATE])
            .arg(folder.path("schema.json"))
            .arg(path)
            .output()
            .unwrap();
        (!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned())
    };
    folder.cachelab(&["new", "starter.toml"]).exits(0);
    assert_eq!(complaint(folder.path("starter.toml")), None);
    for name in shipped_names() {
        assert_eq!(complaint(format!("{PROJECT}/scenarios/{name}.toml").into()), None, "{name}");
    }
    for slip in [
        "skwe = 1",
        "arrivals = 'evn'",
        "[sweep]\n'cache.tll' = [1]",
        "[[case]]\nname = 'a'\ncache.tll = 1",
        "[[layer]]\ntll = 1",
    ] {
        folder.write("slip.toml", format!("{WORKLOAD}{slip}"));
        assert!(
            complaint(folder.path("slip.toml"))
                .is_some_and(|text| text.contains("ValidationError")),
            "{slip}"
        );
    }
}
