//! What each Redis command does to its keys.

use super::fate::Fate;
use super::keyspace::{KeyCondition, Keyspace, Life, SizeChange, StoreCommand};
use super::line::LoggedCommand;
use crate::time::{LONGEST, Nanos, SECOND};
use crate::workload::trace::text::digits;

const MILLISECOND: Nanos = SECOND / 1000;
/// What a counter is taken to occupy, since the log does not show its value.
const COUNTER_SIZE: u64 = 8;

/// Applies the command to `keys`. Of a command with several keys, the greatest fate counts.
#[inline]
pub fn apply(command: &LoggedCommand, keys: &mut Keyspace) -> Fate {
    try_apply(command, keys).unwrap_or(Fate::Invalid)
}

#[inline]
fn try_apply(command: &LoggedCommand, keys: &mut Keyspace) -> Option<Fate> {
    let count = command.count();
    // The first key, if the command has at least this many arguments.
    let key = |arguments: usize| (count > arguments).then(|| command.key(1));
    let each_key = (1..count).map(|index| command.key(index));
    let set = |index: usize, life, condition| StoreCommand {
        size: SizeChange::Exactly(command.size(index)),
        life,
        condition,
        may_refill: true,
    };
    let change = |size| StoreCommand {
        size,
        life: Life::Kept,
        condition: KeyCondition::Always,
        may_refill: false,
    };
    let pairs = |first: usize| {
        (count > first && (count - first).is_multiple_of(2)).then(|| (first..count).step_by(2))
    };
    let mut space = [0; 16];
    Some(match command.capitals(0, &mut space) {
        b"GET" | b"STRLEN" | b"GETRANGE" | b"SUBSTR" | b"HGET" | b"HMGET" | b"HGETALL"
        | b"HKEYS" | b"HVALS" | b"HLEN" | b"HEXISTS" | b"HSTRLEN" => keys.read(key(1)?),
        b"MGET" | b"EXISTS" => each_key.map(|key| keys.read(key)).max()?,
        b"DEL" | b"UNLINK" => each_key.map(|key| keys.delete(key)).max()?,
        b"SET" => {
            let (key, options) = (key(2)?, CommandOptions::parse(command, 3)?);
            let store = set(2, options.life.unwrap_or(Life::Endless), options.condition);
            if options.get { keys.swap(key, store) } else { keys.store(key, store) }
        }
        name @ (b"SETEX" | b"PSETEX") => {
            let unit = if name == b"SETEX" { SECOND } else { MILLISECOND };
            let (key, life) = (key(3)?, life(command, 2, unit, false)?);
            (life != Life::For(0)).then(|| keys.store(key, set(3, life, KeyCondition::Always)))?
        }
        b"SETNX" => keys.store(key(2)?, set(2, Life::Endless, KeyCondition::IfAbsent)),
        b"MSETNX" if pairs(1)?.any(|index| keys.is_alive(command.key(index))) => Fate::NoEffect,
        b"MSET" | b"MSETNX" => {
            let store = |index| set(index + 1, Life::Endless, KeyCondition::Always);
            pairs(1)?.map(|index| keys.store(command.key(index), store(index))).max()?
        }
        b"GETSET" => keys.swap(key(2)?, set(2, Life::Endless, KeyCondition::Always)),
        b"GETDEL" => keys.read(key(1)?).max(keys.delete(command.key(1))),
        b"GETEX" => {
            let (key, options) = (key(1)?, CommandOptions::parse(command, 2)?);
            let fate = keys.read(key);
            options.life.map_or(fate, |life| fate.max(keys.expire(key, life, KeyCondition::Always)))
        }
        b"INCR" | b"DECR" | b"INCRBY" | b"DECRBY" | b"INCRBYFLOAT" | b"HINCRBY"
        | b"HINCRBYFLOAT" => keys.store(key(1)?, change(SizeChange::AtLeast(COUNTER_SIZE))),
        b"APPEND" => keys.store(key(2)?, change(SizeChange::Plus(command.size(2)))),
        b"SETRANGE" => {
            let (key, offset) = (key(3)?, digits(command.word(2))?);
            keys.store(key, change(SizeChange::AtLeast(offset.saturating_add(command.size(3)))))
        }
        b"HSET" | b"HMSET" | b"HSETNX" => {
            let size = pairs(2)?.map(|index| command.size(index) + command.size(index + 1)).sum();
            keys.store(
                command.key(1),
                StoreCommand { may_refill: true, ..change(SizeChange::AtLeast(size)) },
            )
        }
        b"HDEL" => keys.store(
            key(2)?,
            StoreCommand { condition: KeyCondition::IfPresent, ..change(SizeChange::Plus(0)) },
        ),
        name @ (b"EXPIRE" | b"PEXPIRE" | b"EXPIREAT" | b"PEXPIREAT") => {
            let unit = if name.starts_with(b"P") { MILLISECOND } else { SECOND };
            let (key, life) = (key(2)?, life(command, 2, unit, name.ends_with(b"AT"))?);
            keys.expire(key, life, CommandOptions::parse(command, 3)?.condition)
        }
        b"PERSIST" => keys.expire(key(1)?, Life::Endless, KeyCondition::Always),
        b"FLUSHALL" | b"FLUSHDB" | b"SWAPDB" if !keys.is_empty() => Fate::Flush,
        _ => Fate::OtherCommand,
    })
}

/// The options that `SET`, `GETEX` and `EXPIRE` take.
struct CommandOptions {
    life: Option<Life>,
    condition: KeyCondition,
    get: bool,
}

impl CommandOptions {
    #[inline]
    fn parse(command: &LoggedCommand, first: usize) -> Option<Self> {
        let mut options = Self { life: None, condition: KeyCondition::Always, get: false };
        let mut indexes = first..command.count();
        while let Some(index) = indexes.next() {
            match command.capitals(index, &mut [0; 16]) {
                name @ (b"EX" | b"PX" | b"EXAT" | b"PXAT") => {
                    let unit = if name.starts_with(b"P") { MILLISECOND } else { SECOND };
                    let index = indexes.next().filter(|&at| digits(command.word(at)) > Some(0))?;
                    options.life = Some(life(command, index, unit, name.ends_with(b"AT"))?);
                }
                b"KEEPTTL" => options.life = Some(Life::Kept),
                b"PERSIST" => options.life = Some(Life::Endless),
                b"NX" => options.condition = KeyCondition::IfAbsent,
                b"XX" => options.condition = KeyCondition::IfPresent,
                b"GT" => options.condition = KeyCondition::IfLater,
                b"LT" => options.condition = KeyCondition::IfSooner,
                b"GET" => options.get = true,
                _ => return None,
            }
        }
        Some(options)
    }
}

/// Reads a count of `unit`, from now or, if `is_instant`, from 1970. A time in the past gives 0.
fn life(command: &LoggedCommand, index: usize, unit: Nanos, is_instant: bool) -> Option<Life> {
    let count = match command.word(index) {
        [b'-', rest @ ..] => digits(rest).map(|_| 0)?,
        word => digits(word)?,
    };
    let nanos = u128::from(count) * u128::from(unit);
    let nanos = if is_instant { nanos.saturating_sub(command.nanos) } else { nanos };
    Some(Life::For(nanos.min(u128::from(LONGEST)) as Nanos))
}
