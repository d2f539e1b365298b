use proptest::prelude::*;

use super::keyspace::FLEETING;
use crate::time::SECOND;
use crate::workload::Op::{self, Delete, Read, Write};
use crate::workload::trace::testing::*;
use crate::workload::trace::{Format, TraceConfig};

/// Each step is a time in milliseconds, then a command; each comes from another client.
fn log(steps: &str) -> String {
    let line = |(port, step): (usize, &str)| {
        let (time, command) = step.trim().split_once(' ').unwrap();
        let micros = time.parse::<u64>().unwrap() * 1000 + 1;
        let (seconds, words) = (1_700_000_000 + micros / 1_000_000, command.replace(' ', "\" \""));
        format!("{seconds}.{:06} [0 10.0.0.1:{port}] \"{words}\"\n", micros % 1_000_000)
    };
    format!("OK\n{}", steps.split(';').enumerate().map(line).collect::<String>())
}

fn monitored(steps: &str) -> Replayed {
    replay(&config(Format::RedisMonitor), log(steps))
}

/// Asserts each request's op, size and TTL in whole seconds.
#[track_caller]
fn assert_requests(steps: &str, expected: &[(Op, u32, u64)]) {
    assert_eq!(monitored(steps).each(|it| (it.op, it.size, it.ttl / SECOND)), expected);
}

#[test]
fn a_refill_gives_its_size_and_ttl_to_its_read_and_to_later_ones() {
    let steps = "0 GET a; 1 GET b; 5 SET a xyz EX 60; 9000 GET a";
    assert_requests(steps, &[(Read, 3, 60), (Read, 0, 0), (Read, 3, 60)]);
    assert_eq!(monitored(steps).notes, "Set aside 1 line: refills after a miss.");
}

#[test]
fn a_set_is_a_write_if_it_is_late_or_second_or_the_key_is_alive() {
    assert_requests("0 GET a; 1000 SET a x", &[(Read, 1, 0)]);
    assert_requests("0 GET a; 1001 SET a x", &[(Read, 0, 0), (Write, 1, 0)]);
    assert_requests("0 GET a; 1 SET a x; 2 SET a yy", &[(Read, 1, 0), (Write, 2, 0)]);
    assert_requests(
        "0 SET a x; 1 GET a; 2 SET a yy",
        &[(Write, 1, 0), (Read, 1, 0), (Write, 2, 0)],
    );
    let patient = TraceConfig { refill_window: 5 * SECOND, ..config(Format::RedisMonitor) };
    assert_eq!(replay(&patient, log("0 GET a; 4000 SET a x")).requests.len(), 1);
}

#[test]
fn a_key_that_expired_or_was_deleted_is_refilled() {
    assert_requests("0 SETEX a 2 x; 2000 GET a; 2001 SETEX a 9 yy", &[(Write, 1, 2), (Read, 2, 9)]);
    let steps = "0 SET a x; 1 UNLINK a; 2 GET a; 3 SET a yy";
    assert_requests(steps, &[(Write, 1, 0), (Delete, 0, 0), (Read, 2, 0)]);
}

#[test]
fn a_miss_that_nobody_refills_leaves_nothing_behind() {
    assert_eq!(monitored("0 SET a x; 1 DEL a; 2 GET a").requests[2].ttl, FLEETING);
}

#[test]
fn reads_during_a_load_miss_as_they_did_on_the_server() {
    let ttls = monitored("0 DEL a; 1 GET a; 2 GET a; 3 SET a x EX 5").each(|request| request.ttl);
    assert_eq!(ttls, [0, FLEETING, 5 * SECOND]);
}

#[test]
fn a_command_may_have_many_keys_but_not_endlessly_many() {
    assert_eq!(monitored(&format!("0 MGET{}", " a".repeat(50_000))).requests.len(), 50_000);
    let text = log(&format!("0 MGET{}", " a".repeat(1_000_000)));
    assert_refused(&config(Format::RedisMonitor), text, &["trace:2:1", "2,000,000 quotes"]);
}

#[test]
fn a_key_from_before_the_log_lives_until_the_read_that_missed() {
    let steps = "0 GET a; 4000 GET a; 7000 GET a; 7001 SET a xy EX 60";
    assert_requests(steps, &[(Read, 2, 7), (Read, 2, 3), (Read, 2, 60)]);
}

#[test]
fn every_way_to_give_a_ttl() {
    for command in [
        "SET a x ex 30",
        "SET a x NX PX 30000",
        "SET a x EXAT 1700000031",
        "SET a x PXAT 1700000030500",
        "PSETEX a 30000 x",
        "SETNX a x; 2 EXPIRE a 30",
        "MULTI; 1 SET a x; 1 PEXPIRE a 30000 NX; 1 EXEC",
        "HSET a  x; 2 expire a 30",
    ] {
        assert_requests(&format!("1 {command}"), &[(Write, 1, 30)]);
        assert_requests(&format!("0 GET a; 1 {command}"), &[(Read, 1, 30)]);
    }
}

#[test]
fn changes_keep_what_is_left_of_the_ttl() {
    let steps =
        "0 SET a xx EX 60; 10000 SET a y KEEPTTL; 20000 APPEND a zz; 30000 INCR a; 31000 SET a x";
    let expected = [(Write, 2, 60), (Write, 1, 50), (Write, 3, 40), (Write, 8, 30), (Write, 1, 0)];
    assert_requests(steps, &expected);
    assert_requests("0 GET a; 1 INCRBY a 2", &[(Read, 0, 0), (Write, 8, 0)]);
}

#[test]
fn commands_with_several_keys_or_several_effects() {
    assert_requests("0 MGET a b; 1 MSET b x c yy", &[(Read, 0, 0), (Read, 1, 0), (Write, 2, 0)]);
    assert_requests("0 DEL a b", &[(Delete, 0, 0), (Delete, 0, 0)]);
    assert_requests("0 GETDEL a", &[(Read, 0, 0), (Delete, 0, 0)]);
    assert_requests("0 GETSET a x", &[(Read, 0, 0), (Write, 1, 0)]);
    assert_requests("0 SET a x GET", &[(Read, 0, 0), (Write, 1, 0)]);
    assert_requests("0 SET a x; 5000 EXPIRE a -1", &[(Write, 1, 0), (Delete, 0, 0)]);
    assert_requests("0 HGETALL a; 1 HMSET a f xy g z; 2 HDEL a g", &[(Read, 5, 0), (Write, 5, 0)]);
    assert_requests(
        "0 SET a x; 5000 GETEX a EX 9; 6000 GET a",
        &[(Write, 1, 0), (Read, 1, 0), (Read, 1, 9)],
    );
}

#[test]
fn lines_that_give_no_request_are_counted_by_cause() {
    let replayed = monitored(
        "0 PING; 1 ping; 2 SELECT 1; 1000 SET a x; 1001 SETNX a y; 1002 DEL b; 1003 SET b x XX; \
         1004 SET a x EX 0; 1005 GET; 5000 EXPIRE a 5; 5001 FLUSHALL",
    );
    assert_eq!(replayed.milliseconds(), [0, 2]);
    for note in [
        "3 lines: other commands, such as PING, SELECT.",
        "2 lines: commands that changed nothing",
        "2 lines: commands with arguments that are invalid",
        "1 line: later changes of a TTL",
        "1 line: FLUSHALL",
    ] {
        assert!(replayed.notes.contains(note), "{note} is not in {}", replayed.notes);
    }
    assert_refused(&config(Format::RedisMonitor), log("0 PING"), &["no requests", "PING"]);
}

#[test]
fn the_database_is_part_of_the_key() {
    let text = "1.1 [0 lua] \"GET\" \"a\"\n1.2 [1 lua] \"GET\" \"a\"\n1.3 [0 lua] \"GET\" \"a\"\n";
    let keys = replay(&config(Format::RedisMonitor), text).each(|request| request.key);
    assert!(keys[0] != keys[1] && keys[0] == keys[2]);
}

#[test]
fn a_line_that_is_not_whole_is_refused() {
    let whole = log("0 GET a; 1 SET a x\\\"y");
    for cut in [2, 3, 4, 5, 6, 25, 40] {
        assert_refused(&config(Format::RedisMonitor), &whole[..whole.len() - cut], &["trace:3:1"]);
    }
}

#[test]
fn a_refill_reaches_its_read_across_batches() {
    let steps = format!("0 GET a; {} 900 SET a xyz", "1 GET b;".repeat(10_000));
    assert_eq!(monitored(&steps).requests[0].size, 3);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn clients_letter_case_and_escapes_change_nothing(
        client in "127\\.0\\.0\\.1:6000|\\[::1\\]:6000|unix:/run/my redis\\.sock|lua",
        command in "[sS][eE][tT]",
        value in prop::collection::vec(any::<u8>(), 0..100),
        ending in "\r?\n?",
    ) {
        let escaped = value.escape_ascii().to_string().replace("\\'", "'");
        let text = format!("1700000000.000001 [0 {client}] \"{command}\" \"a\" \"{escaped}\"{ending}");
        let replayed = replay(&config(Format::RedisMonitor), text);
        let expected = [(Write, key("a"), value.len() as u32)];
        prop_assert_eq!(replayed.each(|it| (it.op, it.key, it.size)), expected);
    }
}
