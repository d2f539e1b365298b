//! What stands in a trace stays out of files, and its secrets stay off the terminal too.

use std::io::Read;

use cachelab::Loader;

use crate::folder::{Folder, WORKLOAD};

const SECRET: &str = "S3CR3T";
const REDIS: &str = "1700000000.5 [0 ::1:1]";
const VISIT: &str = "::1 - - [10/Oct/2024:13:55:36 +0200]";

/// The text of every file in `out`, in capitals.
fn files(folder: &Folder) -> String {
    let mut text = String::new();
    for path in folder.path("out").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let mut file = std::fs::File::open(path).unwrap();
        if file.read_to_string(&mut text).is_err() {
            let mut workbook = zip::ZipArchive::new(file).unwrap();
            for index in 0..workbook.len() {
                workbook.by_index(index).unwrap().read_to_string(&mut text).unwrap();
            }
        }
    }
    text.to_uppercase()
}

fn replaying(format: &str, trace: &str, settings: &str) -> Folder {
    let folder = Folder::new();
    let text = format!("[workload]\nkind = 'trace'\npath = 't'\nformat = '{format}'\n{settings}");
    folder.write("t", trace).write("a.toml", text).write("b.toml", WORKLOAD);
    folder
}

const RUN: [&str; 4] = ["run", ".", "--format", "csv,html,xlsx"];

#[test]
fn a_faulty_line_is_masked_on_the_terminal_and_absent_from_files() {
    let redis = |rest: &str| ("redis-monitor", format!("{REDIS} {rest}\n"));
    let access = |rest: &str| ("access-log", format!("{VISIT} {rest}\n"));
    let csv = |rows: &str| ("csv", format!("key,value,size\n{rows}\n"));
    for ((format, trace), shown) in [
        (redis(r#""SET" "user7" "S3CR3T"#), r#""SET" "user7" "******"#),
        (redis(r#""hset" "user7" "f" "a \" S3CR3T" x"#), "user7"),
        (redis(r#""AUTH" "S3CR3T" "S3CR3T"#), r#""AUTH" "******" "#),
        (redis(r#""HELLO" "3" "AUTH" "me" "S3CR3T"#), "HELLO"),
        (redis("\"SET\" \"user7\" \"S3CR3T\0\""), "zero byte"),
        (("redis-monitor", "S3CR3T\" \"EX\" \"60\"\n".into()), "t:1:1"),
        (("access-log", redis(r#""SET" "user7" "S3CR3T""#).1), "user7"),
        (access(r#""GET /user7?t=S3CR3T HTTP/1.1" 2 5 "/b?S3CR3T" "curl""#), "****** HTTP/1.1"),
        (access(r#""GET /user7?q="a" b&t=S3CR3T"#), "/user7?*"),
        (access(r#""GET /user7 HTTP/1.1" 2 5 "-" "curl" "sid=S3CR3T""#), "curl"),
        (csv("user7,S3CR3T,big"), "user7,******,big"),
        (csv("user7,a,S3CR3T,5"), "user7,*"),
        (csv("user7,\"S3CR3T,5"), "user7,*"),
        (csv("/user7?a,S3CR3T,b,5"), "/user7?*"),
        (csv("a,b,/user7?t=S3CR3T"), "`/user7?...` is not a number"),
        (("csv", "key,op\na,user7\n".into()), "unknown op `user7`"),
        (("csv", "key,time\na,user7\n".into()), "`user7` is not a number"),
        (("csv", "user7,S3CR3T\n".into()), "user7,******"),
    ] {
        let folder = replaying(format, &trace, "");
        for command in [&RUN[..], &["check", "a.toml"], &["inspect", "t", "--format", format]] {
            let ran = folder.cachelab(command).exits(2).says(&[shown]);
            assert!(!(ran.stdout + &ran.stderr).contains(SECRET), "{}", ran.stderr);
        }
        let files = files(&folder);
        assert!(!files.contains(SECRET) && !files.contains("USER7"), "{trace}");
        assert!(folder.read("out/index.html").contains("--&gt; ./t:"), "{trace}");
    }
}

#[test]
fn notes_and_help_quote_no_data() {
    for (format, trace, settings, status) in [
        ("csv", "hunter,hunter\na,b\n", "columns.key = 1", 0),
        ("csv", "hunter,hunter\na,b\n", "columns.key = 'user'", 2),
        ("csv", "/item,hunter\n/a,b\n", "", 0),
        ("csv", "id,hunter123\na,b\n", "", 0),
        ("redis-monitor", &format!("{REDIS} \"GET\" \"a\"\n{REDIS} \"hunter\"\n"), "", 0),
        ("redis-monitor", &format!("{REDIS} \"hunter\"\n"), "", 2),
    ] {
        let folder = replaying(format, trace, settings);
        folder.cachelab(&RUN).exits(status);
        assert!(!files(&folder).contains("HUNTER"), "{trace}");
    }
}

#[test]
fn a_log_that_is_given_as_a_scenario_is_treated_as_a_trace() {
    let folder = Folder::new();
    folder.write("redis.log", format!("{REDIS} \"AUTH\" \"S3CR3T\"\n")).write("b.toml", WORKLOAD);
    let ran = folder.cachelab(&["run", "redis.log", "b.toml"]).exits(2).says(&["redis.log:1"]);
    assert!(!ran.stderr.contains(SECRET) && !files(&folder).contains(SECRET));
}

#[test]
fn the_library_gives_an_error_with_and_without_the_line() {
    let loader = Loader::new().trace("t.csv", "key,value,op\nçay,şS3CR3T,frob\n");
    let scenario = loader.parse("a.toml", "workload = { kind = 'trace', path = 't.csv' }");
    let error = scenario.unwrap().run().unwrap_err();
    assert!(error.to_string().contains("çay,*******,frob"), "{error}");
    assert!(!format!("{error:?}").contains(SECRET));
    assert_eq!(error.message(), "unknown op");
    let shared = format!("{0} {0:?}", error.shareable());
    assert!(shared.contains("t.csv:2:13") && !shared.contains("çay") && !shared.contains("frob"));
}
