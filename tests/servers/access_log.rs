//! A replay of what nginx logged, against what was sent to it.

use std::collections::HashSet;
use std::path::Path;
use std::process::Command;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use crate::nginx_server::NginxServer;
use crate::replay::Replay;

const REQUESTS: usize = 3000;
const METHODS: [&str; 12] = [
    "GET", "GET", "GET", "GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE",
    "PROPFIND",
];
/// Each is a key of its own.
const PATHS: [&[u8]; 14] = [
    b"/",
    b"/a",
    b"/A",
    b"/a/",
    b"/a?",
    b"/a?b=1",
    b"/a?b=2&next=http://localhost/a",
    b"/a%20b",
    b"/a\"b",
    b"/a\\",
    b"/a?list[]=1&q=\"]\"",
    b"/caf\xc3\xa9",
    b"/\xff\xfe",
    b"/missing",
];
/// What a client may write before the path, and after it.
const SPELLINGS: [(&str, &str); 5] = [
    (" ", " HTTP/1.1"),
    (" ", " HTTP/1.0"),
    (" http://localhost", " HTTP/1.1"),
    ("  ", " HTTP/1.1"),
    (" ", "  HTTP/1.1 "),
];
const HEADERS: [&str; 4] = [
    "",
    "User-Agent: odd \"agent\" [1] \\\r\nReferer: /b\" 200 7 \"\r\n",
    // The user is `ada lovelace`.
    "Authorization: Basic YWRhIGxvdmVsYWNlOng=\r\n",
    // The user is `a] "GET /b" [c`.
    "Authorization: Basic YV0gIkdFVCAvYiIgW2M6eA==\r\n",
];
const JUNK: [&[u8]; 6] = [
    b"\x16\x03\x01\x02\x00\x01\x00\x01\xfc\x03\x03",
    b"SSH-2.0-client\r\n",
    b"get /a HTTP/1.1\r\n\r\n",
    b"GET\r\n\r\n",
    b"GET * HTTP/1.1\r\n\r\n",
    b"\"] \" 200 1\r\n\r\n",
];

/// What was sent, and how an unlimited cache that deletes on a write would have fared.
#[derive(Debug, Default, PartialEq)]
struct Counts {
    reads: usize,
    hits: usize,
    writes: usize,
    other_methods: usize,
    junk: usize,
}

#[test]
#[ignore = "needs nginx"]
fn a_replay_accounts_for_every_request() {
    let mut server = NginxServer::start();
    let sent = send_requests(&mut server);
    println!("{sent:?}");
    for format in ["common", "combined"] {
        assert_eq!(replay(&server.log(format)), sent, "in the {format} format");
    }
}

fn send_requests(server: &mut NginxServer) -> Counts {
    let (mut rng, mut sent, mut cached) =
        (Pcg64::seed_from_u64(1), Counts::default(), HashSet::new());
    for number in 0..REQUESTS {
        if number % 20 == 0 {
            server.send(JUNK[sent.junk % JUNK.len()]);
            sent.junk += 1;
            continue;
        }
        let (method, path) = (*METHODS.choose(&mut rng).unwrap(), *PATHS.choose(&mut rng).unwrap());
        let (before, after) = SPELLINGS.choose(&mut rng).unwrap();
        let headers = HEADERS.choose(&mut rng).unwrap();
        let start = format!("{method}{before}");
        let end = format!("{after}\r\nHost: localhost\r\nConnection: close\r\n{headers}\r\n");
        server.send(&[start.as_bytes(), path, end.as_bytes()].concat());
        match method {
            "GET" | "HEAD" => {
                sent.reads += 1;
                sent.hits += usize::from(!cached.insert(path));
            }
            "POST" | "PUT" | "PATCH" | "DELETE" => {
                sent.writes += 1;
                cached.remove(path);
            }
            _ => sent.other_methods += 1,
        }
    }
    sent
}

fn replay(log: &Path) -> Counts {
    let replay = Replay::of(log, "workload.format = 'access-log'");
    let [reads, hits, writes] = ["reads", "hits", "writes"].map(|it| replay.metric(it) as usize);
    // Only the command line tells of the lines that were set aside.
    let mut command = Command::new(env!("CARGO_BIN_EXE_cachelab"));
    command.current_dir(log.parent().unwrap()).arg("run").arg(log.with_extension("toml"));
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{text}");
    let set_aside = |why: &str| {
        let before = text.split_once(&format!(" lines: {why}")).map(|(before, _)| before);
        let count = before.and_then(|before| before.rsplit_once("Set aside "));
        let (_, count) = count.unwrap_or_else(|| panic!("no note on {why} in:\n{text}"));
        count.replace(',', "").parse().unwrap()
    };
    let (other_methods, junk) = (set_aside("other methods"), set_aside("junk"));
    Counts { reads, hits, writes, other_methods, junk }
}
