//! What one `MONITOR` client costs the server. CPU time, unlike throughput, leaves out the time
//! for which other programs hold the cores.

use std::process::Stdio;

use crate::redis_server::{RedisServer, info};

const COMMANDS: u32 = 50_000;
const ROUNDS: usize = 5;

pub fn measure() {
    println!(
        "\n| command | value, bytes | pipeline | CPU, µs | with MONITOR | ratio | log, bytes |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (command, size, depth) in
        [("GET", 100, 1), ("GET", 100, 16), ("SET", 100, 1), ("SET", 1000, 1)]
    {
        let server = RedisServer::start();
        cpu_microseconds(&server, "SET", size, 16);
        let run = || cpu_microseconds(&server, command, size, depth);
        // In turn, so that a busy spell falls on both alike.
        let rounds = [(); ROUNDS].map(|()| (run(), server.monitor(run)));
        let plain = median(rounds.each_ref().map(|(plain, _)| *plain));
        let monitored = median(rounds.each_ref().map(|(_, (monitored, _))| *monitored));
        let (_, (_, log)) = &rounds[ROUNDS - 1];
        let line_size = log.metadata().unwrap().len() / u64::from(COMMANDS);
        let ratio = monitored / plain;
        println!(
            "| `{command}` | {size} | {depth} | {plain:.1} | {monitored:.1} | {ratio:.1} | {line_size} |"
        );
    }
}

/// The server's user and system time for each command.
fn cpu_microseconds(server: &RedisServer, command: &str, size: usize, depth: usize) -> f64 {
    let mut connection = server.connect(0);
    let mut seconds = || -> f64 {
        ["used_cpu_user", "used_cpu_sys"].map(|it| info::<f64>(&mut connection, it)).iter().sum()
    };
    let options = format!("-t {command} -d {size} -P {depth} -n {COMMANDS} -c 20 -r 1000 -q");
    let before = seconds();
    let mut load = server.tool("redis-benchmark");
    let status = load.args(options.split(' ')).stdout(Stdio::null()).status().unwrap();
    assert!(status.success(), "redis-benchmark ended with {status}");
    (seconds() - before) * 1e6 / f64::from(COMMANDS)
}

fn median(mut values: [f64; ROUNDS]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[ROUNDS / 2]
}
