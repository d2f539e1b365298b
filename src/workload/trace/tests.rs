use std::io::Write;
use std::path::Path;

use proptest::prelude::*;

use super::spread::LOOK_AHEAD;
use super::testing::*;
use super::*;
use crate::time::{LONGEST, SECOND};
use crate::workload::RequestSource;

const MONITOR: &str = "OK\n1700000000.000001 [0 lua] \"GET\" \"a\"\n\
    1700000000.5 [0 [::1]:1] \"SET\" \"a\" \"\\x00\" \"EX\" \"5\"\n1700000001.0 [0 lua] \"HSET\" \"a\" \"b\" \"c\"\n";
const ACCESS_LOG: &str = "::1 - - [10/Oct/2024:13:55:36 +0200] \"GET /a HTTP/1.1\" 200 5\n";
const TABLE: &str = "time,op,key,size,ttl\n1.5,get,\"a\",10,5\n2024-01-02 03:04:05,set,b,1e3,\n";

fn named(name: &str) -> TraceConfig {
    TraceConfig::new(name.into(), Format::of_path(Path::new(name)).unwrap())
}

fn records(rows: &[(u32, u64, u32)]) -> Vec<u8> {
    let record = |&(time, key, size): &(u32, u64, u32)| {
        [&time.to_le_bytes()[..], &key.to_le_bytes(), &size.to_le_bytes(), &[0xFF; 8]].concat()
    };
    rows.iter().flat_map(record).collect()
}

fn timed<T: std::fmt::Display>(times: impl IntoIterator<Item = T>) -> String {
    times.into_iter().fold("time,key\n".to_owned(), |text, time| text + &format!("{time},a\n"))
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn formats_are_known_by_extension() {
    let of = |name| Format::of_path(Path::new(name));
    assert_eq!(of("a.b/C.TSV.gz"), Some(Format::Csv));
    assert_eq!(of("a.oracleGeneral.bin.zst"), Some(Format::OracleGeneral));
    assert_eq!((of("a.txt"), of("a.log"), of("a.gz")), (Some(Format::Keys), None, None));
}

#[test]
fn keys_are_text_however_lines_end() {
    let replayed = replay(&named("a.txt"), "\u{FEFF}7\r\n007\r a b \n\n7");
    assert_eq!(replayed.each(|request| request.key), ["7", "007", "a b", "7"].map(key));
    assert_eq!(replayed.end_time, None);
}

#[test]
fn line_numbers_hold_across_blocks() {
    // Lines of three bytes put a block's end at every place in one.
    let text = "a\r\n".repeat(200_000) + "1.23E+15\r\n";
    assert_refused(&named("a.txt"), text, &["a.txt:200001:1", "spreadsheet"]);
}

#[test]
fn a_line_may_be_long_but_not_endless() {
    let long = "k".repeat(1 << 20);
    assert_eq!(replay(&named("a.txt"), format!("a\n{long}\nb")).requests[1].key, key(&long));
    assert_refused(&named("a.txt"), long.repeat(65), &["longer than 64 MiB"]);
}

#[test]
fn a_trace_without_times_arrives_at_the_read_rate() {
    let paced = |rate| TraceConfig { read_rate: Some(rate), ..named("a.txt") };
    let replayed = replay(&paced(4.0), "a\nb\nc\n");
    assert_eq!(replayed.milliseconds(), [0, 250, 500]);
    assert_eq!(replayed.end_time, Some(750 * MILLISECOND));
    assert_refused(&paced(1e-12), "a\nb\n", &["50 years"]);
}

#[test]
fn oracle_general_keeps_its_keys_and_must_be_whole() {
    let bytes = records(&[(100, u64::MAX, 512), (100, 7, 1), (103, 0, 2)]);
    let replayed = replay(&named("a.bin"), &bytes);
    assert_eq!(replayed.each(|it| (it.key, it.size)), [(u64::MAX, 512), (7, 1), (0, 2)]);
    assert_eq!(replayed.milliseconds(), [0, 500, 3000]);
    assert_refused(&named("a.bin"), &bytes[..70], &["22 of its 24 bytes", "record 3", "a.bin"]);
    assert_refused(&named("a.bin"), records(&[(900, 1, 1), (1, 1, 1)]), &["899 s", "record 2"]);
}

#[track_caller]
fn assert_read_to_an_end_that_it_must_have(name: &str, pack: fn(&str) -> Vec<u8>) {
    let bytes = [pack("a\nb"), pack("b\nc\n")].concat();
    assert_eq!(replay(&named(name), &bytes).each(|it| it.key), ["a", "bb", "c"].map(key));
    assert_refused(&named(name), &bytes[..bytes.len() - 3], &["cut off", name]);
    assert_refused(&named(name), "plain text, not an archive\n", &["cannot unpack"]);
    assert_refused(&named("a.txt"), &bytes, &["archive, not text"]);
}

#[test]
fn gzip_is_unpacked() {
    assert_read_to_an_end_that_it_must_have("a.txt.gz", gzip);
}

#[test]
fn zstd_is_unpacked_or_its_feature_is_named() {
    cfg_select! {
        feature = "zstd" => {
            let zstd = |text: &str| zstd::encode_all(text.as_bytes(), 1).unwrap();
            assert_read_to_an_end_that_it_must_have("a.txt.zst", zstd);
        }
        _ => assert_refused(&named("a.txt.zst"), "", &["feature `zstd`", "a.txt.zst"]),
    }
}

#[test]
fn a_trace_that_is_not_in_memory_needs_a_file() {
    let cause = if cfg!(feature = "files") { "cannot read" } else { "none is read from disk" };
    let text = "workload = { kind = 'trace', path = 'absent.txt' }";
    let message = crate::Scenario::parse("a.toml", text).unwrap_err().message().to_owned();
    assert!(message.contains(cause) && message.contains("absent.txt"), "{message}");
}

#[test]
fn files_of_the_wrong_kind_are_refused_with_the_remedy() {
    assert_refused(&named("a.txt"), MONITOR, &["format = \"redis-monitor\""]);
    assert_refused(&named("a.txt"), ACCESS_LOG, &["format = \"access-log\""]);
    assert_refused(&named("a.txt"), TABLE, &["format = \"csv\""]);
    assert_refused(&named("a.csv"), b"PK\x03\x04\x14\0\0\0", &["xlsx"]);
    assert_refused(&named("a.txt"), b"a\nb\0c\n", &["a.txt:2:2", "not text"]);
    let meant = TraceConfig { format_is_explicit: true, ..named("a.txt") };
    assert_eq!(replay(&meant, ACCESS_LOG).requests.len(), 1);
}

#[test]
fn an_empty_trace_is_refused_in_every_format() {
    for format in crate::scenario::variants() {
        assert_refused(&config(format), "", &["no requests", "trace"]);
    }
    assert_refused(&named("a.csv"), "time,key\n\n", &["no requests"]);
}

#[test]
fn whole_seconds_are_spread_and_fractions_are_exact() {
    let times = |text: &[&str]| replay(&named("a.csv"), timed(text)).each(|request| request.time);
    assert_eq!(
        times(&["7", "7", "7.0", "7", "9"]),
        [0, 25, 50, 75, 200].map(|it| it * SECOND / 100)
    );
    assert_eq!(times(&["7", "7", "8", "8.5"]), [0, 0, SECOND, SECOND * 3 / 2]);
    assert_eq!(times(&["7.5", "7.5", "8.5"]), [0, 0, SECOND]);
    assert_eq!(times(&["1700000000.000000001", "1700000000.000000004"]), [0, 3]);
}

#[test]
fn a_fraction_after_the_look_ahead_ends_the_spreading() {
    let whole = (0..LOOK_AHEAD + 4).map(|index| (index / 2) as f64);
    let last = (LOOK_AHEAD / 2 + 1) as u64;
    let replayed = replay(&named("a.csv"), timed(whole.chain([last as f64 + 0.25])));
    let tail = [last * 1000 - 500, last * 1000, last * 1000, last * 1000 + 250];
    assert!(replayed.milliseconds().ends_with(&tail));
    assert!(replayed.notes.contains("only those were spread"));
}

#[test]
fn disorder_is_accepted_up_to_five_minutes() {
    let replayed = replay(&named("a.csv"), timed([1000.5, 1001.0, 701.0, 1002.0]));
    assert_eq!(replayed.milliseconds(), [0, 500, 500, 1500]);
    assert!(replayed.notes.contains("1 line that stood out of order"));
    assert_refused(&named("a.csv"), timed([1001.0, 700.5]), &["a.csv:3:1", "300.5 s", "sort"]);
}

#[test]
fn times_that_would_overflow_the_clock_are_refused() {
    let text = timed([1_700_000_000_000u64, 1_700_000_000_250]);
    assert_refused(&named("a.csv"), &text, &["a.csv:2:1", "`time_unit`, probably to \"ms\""]);
    let unit = |unit| TraceConfig { time_unit: Some(unit), ..named("a.csv") };
    assert_eq!(replay(&unit(MILLISECOND), &text).milliseconds(), [0, 250]);
    assert_refused(&unit(SECOND), &text, &["too large for its unit"]);
    assert_refused(&named("a.csv"), timed([0, 1_700_000_000]), &["a.csv:3:1", "50 years"]);
}

#[test]
fn one_second_is_not_held_back_unless_its_times_matter() {
    let zeros = |exact_times| {
        let config = TraceConfig { exact_times, ..named("a.bin") };
        Replay::open(&holding(&config, vec![0; 24 * 8_100_000]))
            .unwrap()
            .fill(&mut Vec::new(), 1024)
    };
    assert!(zeros(false).unwrap());
    assert!(zeros(true).unwrap_err().message().contains("8,000,000 requests"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn neither_batch_size_nor_exact_times_changes_the_end(
        quarters in prop::collection::vec(prop_oneof![40 => Just(0), 9 => Just(4), 1 => Just(1)], 1..80),
        wanted in 1..20usize,
    ) {
        let times = quarters.iter().scan(0, |sum, step| { *sum += step; Some(f64::from(*sum) / 4.0) });
        let text = timed(times);
        let exact = replay(&named("a.csv"), &text);
        prop_assert_eq!(&try_replay(&named("a.csv"), text.as_bytes(), wanted).unwrap(), &exact);
        prop_assert_eq!(exact.end_time, exact.requests.last().map(|request| request.time));
        let loose = TraceConfig { exact_times: false, ..named("a.csv") };
        prop_assert_eq!(try_replay(&loose, text.as_bytes(), wanted).unwrap().end_time, exact.end_time);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, ..seeded() })]

    #[test]
    fn a_damaged_trace_is_refused_or_keeps_its_times_in_order(
        sample in 0..5usize,
        header: bool,
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..4usize, "[\"\\\\,;\n\r .:\\[\\]eE+#é-]{0,3}|[0-9]{1,25}"),
            0..5,
        ),
    ) {
        let (format, mut bytes) = [
            (Format::Csv, Vec::from(TABLE.replace("2024-01-02", "1970-01-01"))),
            (Format::Keys, Vec::from("a\n1.2E+10\n")),
            (Format::OracleGeneral, records(&[(1, 2, 3), (4, 5, 6)])),
            (Format::RedisMonitor, Vec::from(MONITOR)),
            (Format::AccessLog, Vec::from(ACCESS_LOG)),
        ][sample].clone();
        for (at, length, text) in edits {
            let start = at.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), text.bytes());
        }
        let config = TraceConfig { header, ..config(format) };
        match try_replay(&config, &bytes, 2) {
            Ok(replayed) => {
                let times = replayed.each(|request| request.time);
                prop_assert!(times.is_sorted() && times.last() <= Some(&LONGEST));
            }
            Err(error) => prop_assert!(error.to_string().contains("--> trace")),
        }
    }
}
