//! Short traces, worked out from each paper's rules and the choices in `docs/policies.md`.
//!
//! Each letter reads one key: in lower case it must miss, and in upper case hit. A comment gives
//! the state after its line, with every queue's oldest entry first.

use crate::{numbers, replay};

/// The reads again, each in the case that `policy` gives it.
fn play(policy: &str, capacity: u32, reads: &str) -> String {
    let keys = reads.to_lowercase();
    let rows = keys.chars().enumerate().map(|(second, key)| format!("{second}.5,{key}\n"));
    let scenario = format!(
        "workload = {{ kind = 'trace', path = 'reads.csv' }}
         cache = {{ eviction = '{policy}', capacity = {capacity} }}
         timeline.every = 1"
    );
    let outcome = replay("reads.csv", &format!("time,key\n{}", String::from_iter(rows)), &scenario);
    let spell = |(key, hits): (char, f64)| if hits > 0.0 { key.to_ascii_uppercase() } else { key };
    keys.chars().zip(numbers(outcome.timeline().unwrap(), "hits")).map(spell).collect()
}

#[track_caller]
fn assert_plays(policy: &str, capacity: u32, lines: &[&str]) {
    let reads = lines.concat();
    assert_eq!(play(policy, capacity, &reads), reads);
    for simpler in ["lru", "fifo"] {
        assert_ne!(play(simpler, capacity, &reads), reads, "{simpler} does the same");
    }
}

/// `*` marks a visited entry, and `^` the hand.
#[test]
fn sieve_leaves_survivors_behind_its_hand() {
    let lines = [
        "abcA", // a* b c
        "d",    // a ^c d     the hand clears a, and evicts b
        "ef",   // a ^e f     it goes on from where it rests; CLOCK would have evicted a
        "AEF",  // a* ^e* f*
        "g",    // a ^f g     it clears e and f, wraps, clears a, and evicts e
        "Fe",   // a f e      it clears f and evicts g, which has no newer neighbour
        "g",    // ^f e g     so it starts again at the oldest
        "FEa",
    ];
    assert_plays("sieve", 3, &lines);
}

/// The paper's lists T1 and T2, their ghosts B1 and B2, and p, the target for T1.
#[test]
fn arc_moves_its_target_when_a_ghost_returns() {
    let lines = [
        //         T1   T2   B1  B2   p
        "abcda", // cda  -    -   -    0  a full T1 leaves no ghost, so a is new again
        "CD",    // a    cd   -   -    0
        "efg",   // g    cd   ef  -    0  T1 and B1 hold 3 at most, so a is forgotten
        "CD",    // g    cd   ef  -    0  the scan has spared T2
        "e",     // g    de   f   c    1  T1 is not over p, so T2 gives way
        "c",     // -    dec  fg  -    0
        "h",     // h    ec   fg  d    0
        "f",     // h    cf   g   de   1
        "g",     // h    fg   -   dec  3  p rises by |B2| / |B1| = 2
        "d",     // h    gd   -   ecf  2
        "f",     // -    gdf  h   ec   1  T1 is at p, and gives way to a ghost of B2
        "Gi",    // i    fg   h   cd   1  all four hold 6 at most, so e is forgotten
        "e",     // ie   g    h   df   1  so e is new, and leaves p alone
        "IGf",
    ];
    assert_plays("arc", 3, &lines);
}

/// Small's share is 1 and main's 9. Until the first eviction, main takes what small has no room
/// for. A digit counts an entry's hits.
#[test]
fn s3_fifo_keeps_only_what_is_read_again() {
    let lines = [
        //              small  main                   ghosts
        "abcdefghij", // a      bcdefghij              -
        "AABBC",      // a2     b2 c1 defghij          -
        "k",          // k      efghija b1 c           -     a moves up; b and c pay a hit; d goes
        "Klmn",       // n      efghija b1 c           klm   one hit does not save k
        "k",          // -      efghija b1 c k         lmn   a ghost returns to main
        "d",          // d      fghija b1 c k          lmn   main is over its share; d had no ghost
        "o",          // o      fghija b1 c k          lmnd
        "FGHIJAK",    // o      f1 g1 ... a1 b1 c k1   lmnd
        "d",          // -      f1 g1 ... a1 b1 c k1 d lmno
        "e",          // e      k1 dfghijab            lmno  b's second hit saves it again; c goes
        "Bc",
    ];
    assert_plays("s3-fifo", 10, &lines);
}

#[test]
fn s3_fifo_remembers_nine_tenths_of_its_capacity() {
    let lines = [
        //              small  main        ghosts
        "abcdefghij", // a      bcdefghij   -
        "klmnopqrst", // t      bcdefghij   klmnopqrs  a was the tenth ghost
        "a",          // a      bcdefghij   lmnopqrst  so it is new
        "l",          // -      bcdefghijl  mnopqrsta  and the ninth returns to main
        "uv",         // v      cdefghijl   nopqrstau
        "LCDEFGHIJab",
    ];
    assert_plays("s3-fifo", 10, &lines);
}

/// The window holds 1, and main 5, of which 4 may be protected. A digit counts a key's reads.
#[test]
fn w_tinylfu_admits_only_a_more_popular_key() {
    let lines = [
        //          window  probation  protected
        "abcdef", // f1      abcde      -
        "ABCD",   // f1      e1         abcd
        "g",      // g1      e1         abcd  f only ties with e, and goes
        "f",      // f2      e1         abcd  but its count stays
        "h",      // h1      f2         abcd  so now it beats e
        "ij",     // j1      f2         abcd  a scan gets no further than the window
        "F",      // j1      a2         bcdf  protected overflows into probation
        "JJe",    // e2      j3         bcdf  j beats a
        "Ea",     // a3      j3         bcdf  e3 would beat b2, but it meets j
        "BCDFJe",
    ];
    assert_plays("w-tinylfu", 6, &lines);
}

/// The window holds 1, and main 19, of which 15 may be protected. The sketch is halved after 200
/// counts, without which no newcomer would win.
#[test]
fn w_tinylfu_lets_old_popularity_fade() {
    let lines = [
        "abcdefghijklmnopqrst",
        &"ABCDEFGHIJKLMNOPQRS".repeat(10), // abcd are on probation, and their 11 reads count 5
        "uUUUUUUU",                        // t goes, and u counts 8
        "vVVVVVVwWWWWWWxXXXXXXyYYYYYY",    // u, v, w and x beat a, b, c and d
        "z",                               // y counts 7, and loses to u, since e is protected
        "EUXyd",
    ];
    assert_plays("w-tinylfu", 20, &lines);
}
