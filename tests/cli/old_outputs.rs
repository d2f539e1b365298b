//! No earlier result passes for a current one, and no file of the user's is lost.

use std::fs;

use crate::folder::{Folder, WORKLOAD};

const ALL: [&str; 2] = ["--format", "csv,html,xlsx"];

fn after_a_run() -> Folder {
    let folder = Folder::new();
    folder.run(format!("{WORKLOAD}[timeline]\nevery = 1"), &ALL).exits(0);
    folder
}

fn sheets(folder: &Folder) -> usize {
    let workbook = zip::ZipArchive::new(fs::File::open(folder.path("out/results.xlsx")).unwrap());
    let mut workbook = workbook.unwrap();
    let contents = workbook.by_name("xl/workbook.xml").unwrap();
    std::io::read_to_string(contents).unwrap().matches("<sheet ").count()
}

#[test]
fn when_every_scenario_fails_the_reports_say_so() {
    for name in ["a.toml", "other.toml"] {
        let folder = after_a_run();
        assert_eq!(sheets(&folder), 3);
        folder.write(name, "oops").cachelab(&["run", name, ALL[0], ALL[1]]).exits(2);
        let page = folder.read("out/index.html");
        assert!(page.contains("could not run") && !page.contains("hit_ratio"));
        assert_eq!(sheets(&folder), 1);
    }
}

#[test]
fn a_mistyped_path_costs_no_report() {
    let folder = after_a_run();
    folder.cachelab(&["run", "b.toml"]).exits(2);
    assert!(folder.read("out/index.html").contains("hit_ratio"));
    assert_eq!(sheets(&folder), 3);
}

#[test]
fn a_failed_scenario_names_its_old_tables_even_when_quiet() {
    let ran = after_a_run().run("oops", &["--quiet", "--format", "csv"]);
    ran.exits(2).says(&["a.csv and a.timeline.csv are old"]);
}

#[test]
fn a_report_that_is_left_out_is_removed_and_a_table_is_marked() {
    let folder = after_a_run();
    folder.run(WORKLOAD, &["--format", "html"]).exits(0).says(&["removed", "results.xlsx"]);
    assert!(folder.read("out/index.html").contains("a.csv is not from"));
    folder.run(WORKLOAD, &["--format", "csv"]).exits(0);
    assert!(!folder.path("out/results.xlsx").exists() && !folder.path("out/index.html").exists());
}

#[test]
fn a_timeline_that_is_no_longer_made_gets_a_free_name() {
    let folder = after_a_run();
    let timeline = folder.read("out/a.timeline.csv");
    folder.write("out/a.timeline.csv.old", "mine").run(WORKLOAD, &[]).exits(0).says(&["renamed"]);
    assert!(!folder.path("out/a.timeline.csv").exists());
    assert_eq!(folder.read("out/a.timeline.csv.old"), "mine");
    assert_eq!(folder.read("out/a.timeline.csv.old2"), timeline);

    folder.write("a.timeline.toml", WORKLOAD);
    folder.cachelab(&["run", "a.timeline.toml", "a.toml", "--jobs", "1"]).exits(0);
    assert!(folder.path("out/a.timeline.csv").exists());
}

#[test]
fn a_report_of_the_users_is_not_removed() {
    let edited = after_a_run().read("out/index.html").replace("<main>", "<main>My remark");
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().set_name("Contents").unwrap();
    for (name, mine) in [
        ("out/index.html", b"<p>My site</p>".to_vec()),
        ("out/index.html", edited.into_bytes()),
        ("out/results.xlsx", workbook.save_to_buffer().unwrap()),
    ] {
        let folder = Folder::new();
        let ran = folder.write(name, &mine).run(WORKLOAD, &["--format", "csv"]);
        ran.exits(0).says(&["is not from this run"]);
        assert!(fs::read(folder.path(name)).unwrap() == mine, "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_outlives_the_report_behind_it() {
    let folder = after_a_run();
    fs::rename(folder.path("out/index.html"), folder.path("shared.html")).unwrap();
    std::os::unix::fs::symlink("../shared.html", folder.path("out/index.html")).unwrap();
    folder.run(WORKLOAD, &["--format", "csv"]).exits(0);
    assert_eq!(folder.read("shared.html"), "");
    folder.run(WORKLOAD, &[]).exits(0);
    assert!(folder.path("out/index.html").is_symlink() && !folder.read("shared.html").is_empty());
}
