use proptest::prelude::*;

use crate::time::SECOND;
use crate::workload::trace::testing::*;
use crate::workload::trace::{ColumnRef, Format, TraceConfig};
use crate::workload::{Op, Request};

const CLEAN: &str =
    "time,op,key,size,ttl\n0.5,get,7,100,\n1.125,set,çay,2000,60\n3,delete,007,0,0\n";

fn csv() -> TraceConfig {
    config(Format::Csv)
}

fn numbered(header: bool, key: usize, time: Option<usize>) -> TraceConfig {
    let mut config = TraceConfig { header, ..csv() };
    config.columns.key = Some(ColumnRef::Number(key));
    config.columns.time = time.map(ColumnRef::Number);
    config
}

#[track_caller]
fn assert_clean(bytes: impl AsRef<[u8]>) -> String {
    let replayed = replay(&csv(), bytes);
    let request = |time, op, text, size, ttl| Request {
        time,
        key: key(text),
        ttl,
        size,
        op,
        ..Request::default()
    };
    let expected = [
        request(0, Op::Read, "7", 100, 0),
        request(625 * MILLISECOND, Op::Write, "çay", 2000, 60 * SECOND),
        request(2500 * MILLISECOND, Op::Delete, "007", 0, 0),
    ];
    assert_eq!(replayed.requests, expected);
    replayed.notes
}

fn with_times(times: [&str; 3]) -> String {
    let rows = CLEAN.lines().skip(1).zip(times);
    let rows = rows.map(|(row, time)| format!("{time},{}\n", row.split_once(',').unwrap().1));
    format!("time,op,key,size,ttl\n{}", rows.collect::<String>())
}

#[test]
fn a_clean_file_has_no_notes() {
    assert_eq!(assert_clean(CLEAN), "");
}

#[test]
fn byte_order_marks_and_line_endings() {
    let marked = format!("\u{FEFF}{CLEAN}");
    assert_clean(&marked);
    assert_clean(marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_clean(marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    assert_clean(CLEAN.replace('\n', "\r\n"));
    assert_clean(CLEAN.replace('\n', "\r"));
    assert_clean(CLEAN.trim_end());
}

#[test]
fn separators_and_decimal_commas() {
    assert_clean(CLEAN.replace(',', ";").replace('.', ","));
    assert_clean(CLEAN.replace(',', "\t").replace('.', ","));
    assert_clean(CLEAN.replace(',', ";"));
    assert_clean(CLEAN.replace(',', "|"));
    assert_clean(format!("sep=;\n{}", CLEAN.replace(',', ";")));
    assert_clean(with_times(["\"0,5\"", "\"1,125\"", "3"]));
    assert_clean(CLEAN.replace('\n', ",\n"));
    assert_clean(CLEAN.replacen('\n', ",\n", 1));
}

#[test]
fn quotes_and_spaces() {
    assert_clean(CLEAN.replace(',', " , "));
    assert_clean(CLEAN.replace("çay", " \"çay\" ").replace("key", "\"key\""));
    let replayed = replay(&csv(), "key,note\n\"a,\"\"b\",x\n5\" disk,\"two\nlines\"\nc,\"\"\n");
    assert_eq!(replayed.each(|request| request.key), ["a,\"b", "5\" disk", "c"].map(key));
    assert!(replayed.notes.contains("1 row with line breaks"));
}

#[test]
fn a_row_may_have_several_cells_with_line_breaks() {
    let text = "note,key,more\n\"a\"\"\n\n \"\"b,\n\" , \"k\",\"\n\"\nx,l,y\n";
    assert_eq!(replay(&csv(), text).each(|request| request.key), ["k", "l"].map(key));
    let endless = format!("key,note\na,b\nc,\"{}\"\n", "\n".repeat(1000));
    assert_refused(&csv(), endless, &["trace:3:1", "not closed"]);
}

#[test]
fn spellings_of_headers_and_ops() {
    for header in
        ["# TIME, OP, KEY, SİZE, TTL", "Timestamp (s),Command,Cache Key,size_bytes,ttl_sec"]
    {
        assert_clean(CLEAN.replace("time,op,key,size,ttl", header));
    }
    assert_clean(CLEAN.replace("get", "READ").replace("set", "Put").replace("delete", "DEL"));
    let in_milliseconds = with_times(["500", "1125", "3000"]).replace(",60", ",60000");
    assert_clean(in_milliseconds.replace("time", "time_ms").replace("ttl", "ttlMs"));
}

#[test]
fn titles_empty_rows_and_extra_columns() {
    let notes = assert_clean(format!("Cache keys, March\nID,17\n\nExport,,,,\n{CLEAN}"));
    assert_eq!(notes, "Set aside 3 lines: text above the table.");
    assert_clean(CLEAN.replace('\n', "\n\n,,,,\n  \n"));
    assert_eq!(assert_clean(format!("{CLEAN}# the end\n")), "Set aside 1 line: comments.");
    let extra = CLEAN.replace('\n', ",x\n").replace("ttl,x", "ttl,host");
    assert_eq!(assert_clean(extra), "Columns not read: `host`. The key is `key`.");
}

#[test]
fn date_times_and_other_spellings_of_numbers() {
    assert_clean(with_times([
        "2024-01-01T23:59:59.5Z",
        "2024-01-02 03:00:00.125+03:00",
        "2 Jan 2024 00:00:02",
    ]));
    assert_clean(
        with_times(["5e-1", "1.1250", "+3.0"]).replace("2000", "2E+3").replace("100", "100.0"),
    );
    // The second date shows that the day comes first.
    let replayed = replay(&csv(), "time,key\n12/01/2024 23:59:59,a\n13/01/2024 00:00:01,a\n");
    assert_eq!(replayed.milliseconds(), [0, 2000]);
}

#[test]
fn only_the_given_columns_are_read() {
    let mut config = csv();
    config.columns.key = Some(ColumnRef::Name("user name".into()));
    let replayed = replay(&config, "time;key;User_Name\nsoon;a;b\n");
    assert_eq!(replayed.requests, [Request { key: key("b"), ..Request::default() }]);
    assert_refused(&config, "time,user nam\n1,a\n", &["no column `user name`", "`user nam`?"]);
}

#[test]
fn columns_by_number_with_and_without_a_header() {
    for (header, text) in [
        (false, "1,5;a\n2,5;b\n"),
        (false, "# made today\n1.5,a\n2.5,b\n"),
        (true, "A title\nwhen,what\n1.5,a\n2.5,b\n"),
    ] {
        let replayed = replay(&numbered(header, 2, Some(1)), text);
        assert_eq!(replayed.each(|it| (it.time, it.key)), [(0, key("a")), (SECOND, key("b"))]);
    }
    assert_refused(&numbered(true, 2, Some(1)), "1,a\n2,id\n", &["trace:1:1", "header = false"]);
    assert!(replay(&numbered(true, 1, None), "a\nb\n").notes.contains("line 1 for the header"));
    assert_refused(&numbered(false, 3, None), "1,a\n", &["no column 3"]);
    assert_refused(&numbered(false, 1, Some(1)), "1,a\n", &["same column twice"]);
    assert_eq!(replay(&TraceConfig { header: false, ..csv() }, "a\nb\n").requests.len(), 2);
}

#[test]
fn given_ops_replace_the_usual_ones_of_their_list() {
    let mut config = csv();
    config.ops.read = Some(vec!["28".into(), "post".into()]);
    config.ops.write = Some(vec!["2a".into()]);
    let ops = replay(&config, "op,lbn\n28,1\n2A,1\nPOST,1\ndel,1\n").each(|request| request.op);
    assert_eq!(ops, [Op::Read, Op::Write, Op::Read, Op::Delete]);
    assert_refused(&config, "op,key\nget,1\n", &["unknown op `get`"]);
    assert_refused(&config, "key\n1\n", &["no column is read as the op"]);
    config.ops.delete = Some(vec!["2A".into()]);
    assert_refused(&config, "op,key\n28,1\n", &["two lists"]);
}

#[test]
fn what_cannot_be_read_is_refused_with_its_place_and_cause() {
    for (text, place, cause) in [
        ("time,user\n1,a\n", "1:1", "which column holds the key"),
        ("1,a\n2,b\n", "1:1", "header = false"),
        ("id,key\n1,a\n", "1:1", "both `id` and `key` could be the key"),
        ("key,op\na,get\nb,frob\n", "3:3", "unknown op `frob`"),
        ("key,size\na,1\nb\n", "3:1", "1 cell, but the table has 2"),
        ("key,size\na,1\nb,1,5\n", "3:1", "3 cells, but the table has 2"),
        ("key,size\n,1\n", "2:1", "key is empty"),
        ("key,size\n1.23E+15,1\n", "2:1", "spreadsheet"),
        ("key;size\n1,23E+15;1\n", "2:1", "spreadsheet"),
        ("key,size\na,NaN\n", "2:3", "`NaN` is not a number"),
        ("key,size\na,-1\n", "2:3", "negative"),
        ("key,size\na,4294967296\n", "2:3", "4 GiB"),
        ("key,size\na,1.5\n", "2:3", "whole number"),
        ("key,size\na,\"1,234\"\n", "2:1", "thousands"),
        ("key;size\na;1.000\n", "2:3", "thousands"),
        ("key;ttl\na;3.600\n", "2:3", "thousands"),
        ("key\ttime\na\t1,234\n", "2:", "thousands"),
        ("key,ttl\na,1700000000\n", "2:3", "50 years"),
        ("key,time\na,\n", "2:3", "time is empty"),
        ("key,time\na,-5\n", "2:3", "negative"),
        ("key,time\na,inf\n", "2:3", "not a number"),
        ("key,time\na,1.7E+09\n", "2:3", "rounded"),
        ("key,time\na,01/02/2024 10:00\n", "2:3", "day or the month"),
        ("key,time\na,45292.5\nb,45292.5000115741\n", "", "day numbers"),
        ("key,size\na,1\n\"b,2\nc,3\n", "3:1", "not closed"),
        ("key,size\n\"a,1\n\"b\",2\n", "2:1", "not closed"),
        ("key,size\n\"a,1\nb\",2\n", "2:1", "line break"),
    ] {
        assert_refused(&csv(), text, &[cause, format!("trace:{place}").trim_end_matches(':')]);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_messy_spelling_equals_the_clean_one(
        rows in prop::collection::vec((0..5000u64, "[a-z0-9é]([a-z,;|\" ]{0,50}[a-z])?", any::<u32>()), 1..30),
        separator in prop::sample::select(vec![",", ";", "\t", "|"]),
        ending in prop::sample::select(vec!["\n", "\r\n", "\r", "\n\n"]),
        title in prop::sample::select(vec!["", "\u{FEFF}", "Requests, by key\n", "# "]),
        (quote_all, padded, reversed) in any::<(bool, bool, bool)>(),
    ) {
        let line = |mut cells: [String; 3]| {
            if reversed {
                cells.reverse();
            }
            let cells = cells.map(|cell| {
                let is_quoted = quote_all && title != "# " || cell.contains(separator) || cell.contains('"');
                let cell = if is_quoted { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell };
                if padded { format!(" {cell} ") } else { cell }
            });
            cells.join(separator) + ending
        };
        let mut text = title.to_owned() + &line(["Time", "Key", "Size"].map(String::from));
        let (mut elapsed, mut expected) = (0, Vec::new());
        for (step, name, size) in rows {
            let mark = if separator == ";" { ',' } else { '.' };
            let time = format!("{}{mark}{:03}", 1_700_000_000 + (elapsed + 1) / 1000, (elapsed + 1) % 1000);
            expected.push((elapsed * MILLISECOND, key(&name), size));
            text += &line([time, name, size.to_string()]);
            elapsed += step;
        }
        prop_assert_eq!(replay(&csv(), text).each(|it| (it.time, it.key, it.size)), expected);
    }
}
