//! Measures a real Redis: `cargo bench --bench redis [-- eviction | memory | monitor]`.
//!
//! Prints the tables of `docs/validation.md` and `docs/redis.md`, and fails if a policy's
//! prediction misses its target. Needs `redis-server`, `redis-cli` and `redis-benchmark`.

mod eviction;
mod memory;
mod monitor_cost;
#[path = "../../tests/servers/process.rs"]
mod process;
#[path = "../../tests/servers/redis_server.rs"]
mod redis_server;
#[path = "../../tests/servers/replay.rs"]
mod replay;
mod traffic;

use std::process::ExitCode;

use redis_server::{RedisServer, info};

const PARTS: [&str; 3] = ["eviction", "memory", "monitor"];

fn main() -> ExitCode {
    let (flags, parts): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    // `cargo test --all-targets` runs this program too, without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return ExitCode::SUCCESS;
    }
    if let Some(unknown) = parts.iter().find(|part| !PARTS.contains(&part.as_str())) {
        eprintln!("there is no part named {unknown}; choose from {}", PARTS.join(", "));
        return ExitCode::from(2);
    }
    let is_wanted = |name: &str| parts.is_empty() || parts.iter().any(|part| part == name);

    print_version();
    let is_on_target = !is_wanted("eviction") || eviction::compare();
    if is_wanted("memory") {
        memory::measure();
    }
    if is_wanted("monitor") {
        monitor_cost::measure();
    }
    if is_on_target { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn print_version() {
    let server = RedisServer::start();
    let [version, allocator] =
        ["redis_version", "mem_allocator"].map(|it| info::<String>(&mut server.connect(0), it));
    println!("Redis {version}, {allocator}");
}
