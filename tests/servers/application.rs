//! A small cache-aside application: threads that share a pool of connections to each database.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, Zipf};
use rand_pcg::Pcg64;
use redis::{Connection, cmd};

use crate::redis_server::RedisServer;

const THREADS: usize = 4;
const DATABASES: usize = 2;
const REQUESTS_PER_THREAD: usize = 15_000;
const ITEMS: f64 = 2000.0;
/// The pauses alone add up to 3 s, so that keys expire however fast the machine is.
const PAUSE: Duration = Duration::from_micros(200);
/// It looks like more arguments, and like another line of the log.
const VALUE: &[u8] = b"{\"name\": \"caf\xc3\xa9\"}\" \"EX\" \"9\"\r\n1.0 [0 lua] \"DEL\" \\";

/// First in, first out, so that a refill goes out on another connection than its read.
struct Pool(Mutex<VecDeque<Connection>>);

impl Pool {
    fn lend<T>(&self, work: impl FnOnce(&mut Connection) -> redis::RedisResult<T>) -> T {
        let mut connection = self.0.lock().unwrap().pop_front().expect("one for each thread");
        let result = work(&mut connection).unwrap();
        self.0.lock().unwrap().push_back(connection);
        result
    }
}

/// Returns how many writes and deletes it made, which leaves out refills.
pub fn run(server: &RedisServer, seed: usize) -> usize {
    let pools: [Pool; DATABASES] = std::array::from_fn(|database| {
        Pool(Mutex::new((0..THREADS).map(|_| server.connect(database)).collect()))
    });
    let serve = |thread: usize| {
        let mut rng = Pcg64::seed_from_u64((seed * THREADS + thread) as u64);
        let writes = (0..REQUESTS_PER_THREAD).filter(|_| {
            std::thread::sleep(PAUSE);
            request(&pools[rng.random_range(0..DATABASES)], &mut rng) == Kind::Write
        });
        writes.count()
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..THREADS).map(|index| scope.spawn(move || serve(index))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    })
}

#[derive(PartialEq)]
enum Kind {
    Read,
    Write,
}

fn request(pool: &Pool, rng: &mut Pcg64) -> Kind {
    let item = Zipf::new(ITEMS, 0.9).unwrap().sample(rng) as u32;
    let roll = rng.random_range(0..100);
    match roll {
        0..55 => read_page(pool, item),
        55..65 => read_pages(pool, [item, item + 1, item + 2]),
        65..78 => read_profile(pool, item, &["HGETALL"]),
        78..90 => read_profile(pool, item, &["hget", "name"]),
        90..94 => store_page(pool, item),
        94..96 => store_profile(pool, item),
        96..99 => pool.lend(|redis| cmd("DEL").arg(page_key(item)).exec(redis)),
        _ => pool.lend(|redis| cmd("unlink").arg(profile_key(item)).exec(redis)),
    }
    if roll < 90 { Kind::Read } else { Kind::Write }
}

/// Neighbours differ only in bytes that the log has to escape.
fn page_key(item: u32) -> Vec<u8> {
    let endings: [&[u8]; 7] = [b"", b" ", b"\"", b"\\", b"\n", b"\\n", b"\0\xff"];
    [format!("page:{}", item / 7).as_bytes(), endings[item as usize % 7]].concat()
}

fn profile_key(item: u32) -> String {
    format!("profil\u{e9}:{item}")
}

fn read_page(pool: &Pool, item: u32) {
    let value: Option<Vec<u8>> = pool.lend(|redis| cmd("get").arg(page_key(item)).query(redis));
    if value.is_none() {
        store_page(pool, item);
    }
}

fn read_pages(pool: &Pool, items: [u32; 3]) {
    let keys = items.map(page_key);
    let values: Vec<Option<Vec<u8>>> = pool.lend(|redis| cmd("MGET").arg(&keys).query(redis));
    for (item, _) in items.into_iter().zip(values).filter(|(_, value)| value.is_none()) {
        store_page(pool, item);
    }
}

fn store_page(pool: &Pool, item: u32) {
    let key = page_key(item);
    pool.lend(|redis| match item % 4 {
        0 => cmd("SET").arg(key).arg(VALUE).exec(redis),
        1 => cmd("SET").arg(key).arg(VALUE).arg("px").arg(250).exec(redis),
        2 => cmd("SET").arg(key).arg(VALUE).arg("EX").arg(2).exec(redis),
        _ => cmd("SETEX").arg(key).arg(1).arg(VALUE).exec(redis),
    })
}

/// `words` is a command with the arguments that follow the key.
fn read_profile(pool: &Pool, item: u32, words: &[&str]) {
    let key = profile_key(item);
    let found: Vec<Vec<u8>> =
        pool.lend(|redis| cmd(words[0]).arg(key).arg(&words[1..]).query(redis));
    if found.is_empty() {
        store_profile(pool, item);
    }
}

fn store_profile(pool: &Pool, item: u32) {
    let (key, mut transaction) = (profile_key(item), redis::pipe());
    transaction.atomic().cmd("HSET").arg(&key).arg("name").arg(VALUE).arg("visits").arg(item);
    transaction.cmd("PEXPIRE").arg(&key).arg(700);
    pool.lend(|redis| transaction.exec(redis))
}
