use proptest::prelude::*;

use crate::workload::Op;
use crate::workload::trace::Format;
use crate::workload::trace::testing::*;

fn line(time: &str, request: &str, rest: &str) -> String {
    format!("203.0.113.7 - - [10/Oct/2024:{time}] \"{request}\" {rest}\n")
}

fn requesting(requests: &[&str]) -> Replayed {
    let lines = requests.iter().map(|request| line("13:00:00 +0000", request, "200 5"));
    replay(&config(Format::AccessLog), lines.collect::<String>())
}

#[test]
fn methods_read_write_and_delete() {
    let replayed = requesting(&[
        "GET /a?b=1 HTTP/1.1",
        "HEAD /a?b=1 HTTP/2",
        "POST /a HTTP/2.0",
        "PUT http://example.com/a HTTP/1.0",
        "PATCH /a b HTTP/1.1",
        "DELETE /a",
    ]);
    let (read, write) = ((Op::Read, 5), (Op::Write, 0));
    assert_eq!(
        replayed.each(|it| (it.op, it.size)),
        [read, read, write, write, write, (Op::Delete, 0)]
    );
    assert_eq!(replayed.each(|it| it.key), ["/a?b=1", "/a?b=1", "/a", "/a", "/a b", "/a"].map(key));
    assert!(replayed.notes.contains("no size for 3 requests"));
}

#[test]
fn extra_spaces_are_no_part_of_the_key() {
    let replayed = requesting(&["GET  /a HTTP/1.1", "GET /a  HTTP/1.1", "GET /a HTTP/1.1 "]);
    assert_eq!(replayed.each(|it| it.key), [key("/a"); 3]);
}

#[test]
fn other_methods_and_junk_are_counted() {
    let junk = ["-", "", "\\x16\\x03\\x01 \\\"", "GET nothing HTTP/1.1"];
    let replayed = requesting(&[&junk[..], &["OPTIONS * HTTP/1.1", "GET / HTTP/1.1"]].concat());
    assert_eq!(replayed.requests.len(), 1);
    assert!(
        replayed.notes.contains("1 line: other methods")
            && replayed.notes.contains("4 lines: junk")
    );
    let only_junk = line("13:00:00 +0000", "-", "400 0");
    assert_refused(&config(Format::AccessLog), only_junk, &["no requests", "1 line: junk"]);
}

#[test]
fn zones_disorder_and_whole_seconds() {
    let times = ["13:00:00 +0000", "15:00:02 +0200", "07:30:01 -0530", "13:00:03 +0000"];
    let text = times.map(|time| line(time, "GET / HTTP/1.1", "304 -")).concat();
    assert_eq!(replay(&config(Format::AccessLog), text).milliseconds(), [0, 2000, 2500, 3000]);
}

#[test]
fn a_line_that_is_not_whole_is_refused() {
    let (log, whole) =
        (config(Format::AccessLog), line("13:00:00 +0000", "GET / HTTP/1.1", "200 5"));
    for length in 1..whole.len() - 1 {
        assert_refused(&log, format!("{whole}{}", &whole[..length]), &["trace:2:1", "log format"]);
    }
    assert_refused(&log, whole.replace("Oct", "Okt"), &["trace:1:18", "Okt"]);
    assert_refused(&log, whole.replace(" 5", " 5000000000"), &["4 GiB"]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_other_fields_change_nothing(
        client in "(example\\.com:443 )?(::1|10\\.0\\.0\\.1) - (-|[a-z\\[\\] ]{1,40}|\"\")",
        path in "/([a-z?=%\\[\\]]|\\\\\"){0,60}",
        tail in "( \"[ -~]{0,80}\"){0,3}\r?",
    ) {
        let text = format!("{client} [10/Oct/2024:13:00:00 +0000] \"GET {path} HTTP/1.1\" 200 77{tail}\n");
        let replayed = replay(&config(Format::AccessLog), text);
        prop_assert_eq!(replayed.each(|it| (it.key, it.size)), [(key(&path), 77)]);
    }
}
