//! `redis-lru` and `redis-lfu` against the server's own eviction, at the same number of keys.

use std::path::Path;
use std::time::Duration;

use crate::redis_server::RedisServer;
use crate::replay::Replay;
use crate::traffic::Traffic;

/// In points of hit ratio.
const TARGET: f64 = 1.5;

struct Row {
    line: String,
    is_on_target: bool,
}

/// Prints a table, and returns whether every row is on target.
pub fn compare() -> bool {
    println!(
        "\n| policy | skew | reads/s | keys | Redis | predicted | error | from MONITOR | exact LRU |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    // Paced runs are light, so they go side by side. They last over a minute, for LFU to decay.
    let paced = std::thread::scope(|scope| {
        let runs = cells(Some(1000.0), 15, 65).map(|traffic| scope.spawn(move || row(traffic)));
        runs.map(|run| run.join().unwrap())
    });
    let mut missed = 0;
    for row in paced.into_iter().chain(cells(None, 4, 12).into_iter().map(row)) {
        println!("{}", row.line);
        missed += usize::from(!row.is_on_target);
    }
    if missed > 0 {
        eprintln!("\nRows that are more than {TARGET} points out: {missed}");
    }
    missed == 0
}

fn cells(pace: Option<f64>, warmup_seconds: u64, counted_seconds: u64) -> [Traffic; 4] {
    let [warmup, counted] = [warmup_seconds, counted_seconds].map(Duration::from_secs);
    [("lru", 0.8), ("lru", 1.0), ("lfu", 0.8), ("lfu", 1.0)].map(|(policy, skew)| Traffic {
        policy,
        skew,
        pace,
        warmup,
        counted,
    })
}

fn row(traffic: Traffic) -> Row {
    let server = RedisServer::start();
    let (observed, log) = if traffic.pace.is_some() {
        let (observed, log) = server.monitor(|| traffic.send(&server));
        (observed, Some(log))
    } else {
        // MONITOR would take the edge off full speed.
        (traffic.send(&server), None)
    };
    let (policy, keys) = (format!("redis-{}", traffic.policy), observed.mean_keys);
    let predict = |trace: &Path, format: &str, eviction: &str| {
        let settings = format!(
            "workload.format = '{format}'\nworkload.warmup_reads = {}\n\
             cache.capacity = {keys}\ncache.eviction = '{eviction}'",
            observed.warmup_reads
        );
        Replay::of(trace, &settings).metric("hit_ratio")
    };
    let points_out = |predicted: f64| 100.0 * (predicted - observed.hit_ratio);
    let [predicted, exact] = [&policy, "lru"].map(|it| predict(&observed.trace, "csv", it));
    let error = points_out(predicted);
    let log_error = log.map(|log| points_out(predict(&log, "redis-monitor", &policy)));
    let cells = [
        format!("`{policy}`"),
        format!("{:.1}", traffic.skew),
        format!("{:.0}", observed.reads_per_second),
        keys.to_string(),
        format!("{:.4}", observed.hit_ratio),
        format!("{predicted:.4}"),
        format!("{error:+.2}"),
        log_error.map_or(String::new(), |error| format!("{error:+.2}")),
        format!("{exact:.4}"),
    ];
    let is_on_target = log_error.into_iter().chain([error]).all(|error| error.abs() <= TARGET);
    Row { line: format!("| {} |", cells.join(" | ")), is_on_target }
}
