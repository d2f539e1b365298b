//! Scenarios as people really type and save them.

use crate::folder::{Folder, WORKLOAD, refused, table_of};

const CLEAN: &str = "[workload]\nkind = 'zipf'\nkeys = 1000\nreads = 20000\nvalue_size = 1000\n\
    [cache]\nttl = 1.5\ncapacity_bytes = 64000\neviction = 's3-fifo'\n\
    [strategy]\nread = 'cache-aside'\n[faults]\nrate = 0.1\n";

#[test]
fn other_spellings_give_the_same_table() {
    let expected = table_of(CLEAN, &[]);
    for (clean, typed) in [
        ("1.5", "'1.5 s'"),
        ("1.5", "'1s 500ms'"),
        ("1.5", "' 1500 MS '"),
        ("1.5", "'3 / 2'"),
        ("64000", "'64 kB'"),
        ("20000", "2e4"),
        ("20000", "'20_000'"),
        ("'cache-aside'", "'Cache-Aside'"),
        ("'s3-fifo'", "'S3_FIFO'"),
        ("0.1", "'10%'"),
        ("0.1", "'10 %'"),
        ("\n", "\r\n"),
        ("[workload]", "\u{feff}[workload]"),
    ] {
        assert_eq!(table_of(CLEAN.replace(clean, typed), &[]), expected, "{typed}");
    }
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(table_of(utf16, &[]), expected);
}

#[test]
fn what_is_ambiguous_or_broken_names_its_cause() {
    for (line, cause) in [
        ("skew = 0,5", "decimal comma"),
        ("skew = '0,5'", "decimal comma"),
        ("warmup_reads = 1,000", "thousands comma"),
        ("warmup_reads = 1.000", "could be 1 or 1000"),
        ("sweep.seed = [1,000]", "thousands comma"),
        ("arrivals = “even”", "curly quotes"),
        ("skew\u{a0}= 1", "no-break"),
        ("warmup = 1s", "in quotes"),
        ("arrivals = even", "in quotes"),
        ("skew: 1", "name = value"),
        ("path = \"C:\\Users\\ayşe\\a.csv\"", "backslash"),
    ] {
        refused(format!("{WORKLOAD}{line}"), &["a.toml:5:", cause]);
    }
    refused(
        format!("{WORKLOAD}[sweep]\nworkload.skew = [0,5, 0,9]"),
        &["a.toml:6:18", "one number or two"],
    );
    for path in ["\"C:\\traces\\new.csv\"", "'traces\\a.csv'"] {
        refused(format!("[workload]\nkind = 'trace'\npath = {path}"), &["a.toml:3:8", "backslash"]);
    }
    refused(b"\ntitle = 'ba\xfel\xfdk'", &["a.toml:2:12", "UTF-8"]);
}

#[test]
fn paths_may_have_spaces_and_turkish_letters() {
    let folder = Folder::new();
    folder.write("Yeni klasör/iz kayıtları/şğİ.txt", "a\nb\na\n");
    folder.write(
        "Yeni klasör/önbellek ı.toml",
        "[workload]\nkind = 'trace'\npath = 'iz kayıtları/şğİ.txt'",
    );
    folder.cachelab(&["run", "Yeni klasör", "--out", "çıktı dosyaları"]).exits(0);
    assert_eq!(folder.column("çıktı dosyaları/önbellek ı.csv", "hits"), ["1"]);
}
