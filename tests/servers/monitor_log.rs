//! A replay of what `redis-cli MONITOR` recorded, against the server's own counters.

use std::path::Path;

use crate::application;
use crate::redis_server::{RedisServer, info};
use crate::replay::Replay;

/// In points of hit ratio.
const TARGET: f64 = 0.5;

#[test]
#[ignore = "needs redis-server and redis-cli"]
fn a_replay_predicts_the_hit_ratio_of_the_server() {
    let server = RedisServer::start();
    let (writes, log) = server.monitor(|| application::run(&server, 1));
    let (real, predicted) = (Counters::take(&server), replay(&log, ""));
    let (error, replayed_writes) = (real.points_out(&predicted), predicted.metric("writes"));
    println!("empty at the start: {real:?}, error {error:+.3}");
    println!("  {writes} writes and deletes, {replayed_writes} in the replay");
    assert_eq!(predicted.metric("reads"), real.reads);
    assert!(error.abs() <= TARGET);

    // The traffic is a fair test only if a replay that mishandles it misses the target.
    for mistake in ["cache.ttl = '1h'", "strategy.write = 'invalidate'"] {
        let error = real.points_out(&replay(&log, mistake));
        println!("  with {mistake}, error {error:+.3}");
        assert!(error.abs() > TARGET);
    }
}

#[test]
#[ignore = "needs redis-server and redis-cli"]
fn a_warm_up_makes_up_for_keys_from_before_the_capture() {
    let server = RedisServer::start();
    let phase = |seed| {
        application::run(&server, seed);
        Counters::take(&server)
    };
    phase(1);
    let ([warmup, real], log) = server.monitor(|| [phase(2), phase(3)]);
    let predicted = replay(&log, &format!("workload.warmup_reads = {}", warmup.reads));
    let error = real.points_out(&predicted);
    println!("in use at the start: {real:?}, error {error:+.3}");
    assert_eq!(predicted.metric("reads"), real.reads);
    assert!(error.abs() <= TARGET);
}

fn replay(log: &Path, settings: &str) -> Replay {
    Replay::of(log, &format!("workload.format = 'redis-monitor'\n{settings}"))
}

#[derive(Debug)]
struct Counters {
    reads: f64,
    hit_ratio: f64,
}

impl Counters {
    /// Reads the server's counters, and sets them back to zero.
    fn take(server: &RedisServer) -> Self {
        let mut connection = server.connect(0);
        let [hits, misses] =
            ["keyspace_hits", "keyspace_misses"].map(|field| info::<f64>(&mut connection, field));
        redis::cmd("CONFIG").arg("RESETSTAT").exec(&mut connection).unwrap();
        Self { reads: hits + misses, hit_ratio: hits / (hits + misses) }
    }

    fn points_out(&self, replay: &Replay) -> f64 {
        100.0 * (replay.metric("hit_ratio") - self.hit_ratio)
    }
}
