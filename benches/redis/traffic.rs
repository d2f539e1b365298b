//! Cache-aside reads against a Redis that is full, noted down as they are sent.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use rand::SeedableRng;
use rand_distr::{Distribution, Zipf};
use rand_pcg::Pcg64;
use redis::Connection;

use crate::redis_server::{RedisServer, info};

const KEYS: f64 = 100_000.0;
/// Large enough that the server's buffers, which come and go, displace few keys.
const VALUE: [u8; 1000] = [b'v'; 1000];
/// Room for some 5,000 keys.
const ROOM: u64 = 5_700_000;
const READS_PER_KEY_COUNT: u64 = 1000;

#[derive(Clone, Copy)]
pub struct Traffic {
    /// `lru` or `lfu`.
    pub policy: &'static str,
    pub skew: f64,
    /// Reads per second, or as many as one connection can send.
    pub pace: Option<f64>,
    pub warmup: Duration,
    pub counted: Duration,
}

/// What the server did after the warm-up.
pub struct Observed {
    /// Every read, with the time at which it was sent.
    pub trace: PathBuf,
    pub warmup_reads: u64,
    pub reads_per_second: f64,
    pub hit_ratio: f64,
    pub mean_keys: u64,
}

struct Reader {
    connection: Connection,
    keys: Zipf<f64>,
    rng: Pcg64,
    trace: BufWriter<File>,
}

impl Traffic {
    pub fn send(&self, server: &RedisServer) -> Observed {
        let (mut connection, trace) = (server.connect(0), server.file("reads.csv"));
        let limit = info::<u64>(&mut connection, "used_memory") + ROOM;
        configure(&mut connection, "maxmemory-policy", &format!("allkeys-{}", self.policy));
        configure(&mut connection, "maxmemory", &limit.to_string());
        let mut reader = Reader {
            connection,
            keys: Zipf::new(KEYS, self.skew).unwrap(),
            rng: Pcg64::seed_from_u64(1),
            trace: BufWriter::new(File::create(&trace).unwrap()),
        };
        writeln!(reader.trace, "time,key").unwrap();

        let (warmup_reads, _) = reader.read_for(self.warmup, self.pace);
        let evicted: u64 = info(&mut reader.connection, "evicted_keys");
        assert!(evicted > 0, "the machine was too busy to fill Redis during the warm-up");
        redis::cmd("CONFIG").arg("RESETSTAT").exec(&mut reader.connection).unwrap();
        let (reads, mean_keys) = reader.read_for(self.counted, self.pace);
        reader.trace.flush().unwrap();
        Observed {
            trace,
            warmup_reads,
            reads_per_second: reads as f64 / self.counted.as_secs_f64(),
            hit_ratio: info::<f64>(&mut reader.connection, "keyspace_hits") / reads as f64,
            mean_keys,
        }
    }
}

impl Reader {
    /// Returns how many reads there were, and how many keys the server held on average.
    fn read_for(&mut self, length: Duration, pace: Option<f64>) -> (u64, u64) {
        let (start, mut reads, mut key_counts) = (Instant::now(), 0, Vec::<u64>::new());
        while start.elapsed() < length {
            if let Some(pace) = pace {
                let due = Duration::from_secs_f64(reads as f64 / pace);
                std::thread::sleep(due.saturating_sub(start.elapsed()));
            }
            if reads % READS_PER_KEY_COUNT == 0 {
                key_counts.push(redis::cmd("DBSIZE").query(&mut self.connection).unwrap());
            }
            self.read();
            reads += 1;
        }
        (reads, key_counts.iter().sum::<u64>() / key_counts.len() as u64)
    }

    fn read(&mut self) {
        let key = format!("key:{:012}", self.keys.sample(&mut self.rng) as u64);
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap();
        writeln!(self.trace, "{}.{:06},{key}", now.as_secs(), now.subsec_micros()).unwrap();
        let value: Option<Vec<u8>> =
            redis::cmd("GET").arg(&key).query(&mut self.connection).unwrap();
        if value.is_none() {
            redis::cmd("SET").arg(&key).arg(&VALUE[..]).exec(&mut self.connection).unwrap();
        }
    }
}

fn configure(connection: &mut Connection, name: &str, value: &str) {
    redis::cmd("CONFIG").arg("SET").arg(name).arg(value).exec(connection).unwrap();
}
