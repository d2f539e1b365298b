//! How much memory Redis takes for a key, beyond the bytes of its value.

use crate::redis_server::{RedisServer, info};

const KEYS: usize = 50_000;
const KEYS_AT_ONCE: usize = 100;

pub fn measure() {
    println!("\n| value, bytes | overhead, bytes | with a TTL |");
    println!("|--:|--:|--:|");
    for size in [32, 100, 1000, 1024, 4096] {
        let [plain, with_ttl] = [&[][..], &["EX", "3600"]].map(|options| overhead(size, options));
        println!("| {size} | {plain:.0} | {with_ttl:.0} |");
    }
}

fn overhead(size: usize, options: &[&str]) -> f64 {
    let server = RedisServer::start();
    let (mut connection, value) = (server.connect(0), "v".repeat(size));
    let keys: Vec<_> = (0..KEYS).map(|number| format!("key:{number:012}")).collect();
    let before: f64 = info(&mut connection, "used_memory");
    for keys in keys.chunks(KEYS_AT_ONCE) {
        let mut pipeline = redis::pipe();
        for key in keys {
            pipeline.cmd("SET").arg(key).arg(&value).arg(options);
        }
        pipeline.exec(&mut connection).unwrap();
    }
    // A hash table that is growing holds its old array too, until look-ups have emptied it.
    for keys in keys.chunks(KEYS_AT_ONCE) {
        redis::cmd("EXISTS").arg(keys).exec(&mut connection).unwrap();
    }
    (info::<f64>(&mut connection, "used_memory") - before) / KEYS as f64 - size as f64
}
