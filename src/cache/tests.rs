//! Every policy under random reads, writes, deletes, expiry and sizes.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::scope::Full;
use super::slots::Queue;
use super::*;
use crate::scenario::variants;

type AnyCache = Cache<AnyPolicy, Full>;

#[derive(Clone, Copy, Debug)]
enum Operation {
    Read,
    Store { size: u32 },
    Delete,
    Wait(Nanos),
    Restart,
}

fn actions(keys: u64) -> impl Strategy<Value = Vec<(u64, Operation)>> {
    let action = prop_oneof![
        40 => Just(Operation::Read),
        45 => (0..14u32).prop_map(|size| Operation::Store { size }),
        8 => Just(Operation::Delete),
        6 => (0..4u64).prop_map(|seconds| Operation::Wait(seconds * crate::time::SECOND)),
        1 => Just(Operation::Restart),
    ];
    prop::collection::vec((0..keys, action), 0..400)
}

fn configs() -> impl Strategy<Value = CacheConfig> {
    let policies: Vec<_> = variants().into_iter().filter(|&one| one != Eviction::Optimal).collect();
    let capacity = prop_oneof![
        4 => (0..25u64).prop_map(Capacity::Entries),
        4 => (0..150u64).prop_map(Capacity::Bytes),
        1 => Just(Capacity::Unlimited),
    ];
    let ttl = prop_oneof![
        Just(Ttl::None),
        (1..20u64).prop_map(|ttl| Ttl::Fixed(ttl * crate::time::SECOND))
    ];
    (prop::sample::select(policies), capacity, ttl).prop_map(|(eviction, capacity, ttl)| {
        CacheConfig { eviction, capacity, ttl, ..CacheConfig::PLAIN }
    })
}

fn item(key: u64, size: u32, text: u32) -> Item {
    Item { key, size, ttl: 0, value: Value::current(text), load_time: 0 }
}

impl AnyCache {
    /// Checks that the lists, the index and the totals agree, and that nothing is over its share.
    fn validate(&self) {
        let (mut len, mut bytes, mut used, mut ghosts) = (0, 0, 0, 0);
        for queue in
            [Queue::First, Queue::Second, Queue::Third, Queue::FirstGhosts, Queue::SecondGhosts]
        {
            let (mut older, mut weight) = (queue.anchor(), 0);
            while let slot = self.slots[older].newer
                && slot != queue.anchor()
            {
                let node = self.slots[slot];
                assert_eq!((node.older, node.queue), (older, queue));
                assert_eq!(self.slots.find(node.key), Some(slot));
                weight += u64::from(node.weight);
                if queue.holds_values() {
                    (len, bytes) = (len + 1, bytes + u64::from(node.size));
                }
                older = slot;
            }
            assert_eq!(
                (self.slots[queue.anchor()].older, self.slots.weight(queue)),
                (older, weight)
            );
            *(if queue.holds_values() { &mut used } else { &mut ghosts }) += weight;
        }
        assert_eq!((self.len.into(), self.bytes, self.keys().count() as u64), (len, bytes, len));
        assert!(used <= self.setup.capacity);
        assert_eq!(self.room as u64, self.setup.capacity - used);
        assert!(ghosts <= if self.size_mask == 0 { 2 } else { 17 } * self.setup.capacity);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), cases: 1200, ..Default::default() })]

    #[test]
    fn a_cache_holds_what_was_stored_and_evicts_only_for_room(config in configs(), actions in actions(40)) {
        let mut cache = AnyCache::new(config, Seed::default(), 0, None);
        let by_bytes = matches!(config.capacity, Capacity::Bytes(_));
        // Each key's text, weight and expiry.
        let mut held: HashMap<u64, (u32, u64, Nanos)> = HashMap::new();
        let mut now = 0;
        for ((key, action), text) in actions.into_iter().zip(0..) {
            match action {
                Operation::Read => {
                    let found = cache.find(key, now).map(|slot| cache.read(slot, now).text);
                    prop_assert_eq!(found, held.get(&key).map(|entry| entry.0));
                }
                Operation::Store { size } => {
                    let weight = if by_bytes { u64::from(size.max(1)) } else { 1 };
                    let expires = if let Ttl::Fixed(ttl) = config.ttl { now + ttl } else { NEVER };
                    let was_held = held.remove(&key).is_some();
                    let fits = weight <= config.capacity.limit();
                    held.extend(fits.then_some((key, (text, weight, expires))));
                    let wanted: u64 = held.values().map(|entry| entry.1).sum();
                    let before = held.len();
                    cache.store(&item(key, size, text), now);
                    held.retain(|&key, _| cache.find(key, now).is_some());
                    prop_assert_eq!(held.len() < before, wanted > config.capacity.limit());
                    prop_assert!(held.contains_key(&key) || !fits || was_held, "a new key is never its own victim");
                    let evictions = before - held.len() + usize::from(was_held && !fits);
                    prop_assert_eq!(cache.take_activity().evictions, evictions as u64);
                }
                Operation::Delete => prop_assert_eq!(cache.delete(key, now), held.remove(&key).is_some()),
                Operation::Wait(time) => {
                    now += time;
                    cache.expire(now);
                    held.retain(|_, entry| entry.2 > now);
                }
                Operation::Restart => {
                    cache.clear(now);
                    held.clear();
                }
            }
            cache.validate();
            prop_assert_eq!(u64::from(cache.len), held.len() as u64);
        }
    }

    #[test]
    fn lfu_evicts_the_least_used_and_then_the_least_recent(actions in actions(12)) {
        let config = CacheConfig { eviction: Eviction::Lfu, capacity: Capacity::Entries(6), ..CacheConfig::PLAIN };
        let mut cache = AnyCache::new(config, Seed::default(), 0, None);
        let mut uses: HashMap<u64, (u64, usize)> = HashMap::new();
        for (order, (key, action)) in actions.into_iter().enumerate() {
            if let Operation::Delete = action {
                prop_assert_eq!(cache.delete(key, 0), uses.remove(&key).is_some());
                continue;
            }
            if uses.len() == 6 && !uses.contains_key(&key) {
                let least = uses.values().min().copied();
                uses.retain(|_, used| Some(*used) != least);
            }
            uses.insert(key, (uses.get(&key).map_or(1, |used| used.0 + 1), order));
            cache.store(&item(key, 1, 0), 0);
            prop_assert!(cache.keys().all(|key| uses.contains_key(&key)));
        }
    }
}

#[test]
fn no_policy_gives_up_at_a_small_capacity() {
    for eviction in variants().into_iter().filter(|&eviction| eviction != Eviction::Optimal) {
        for entries in 1..120 {
            let config = CacheConfig {
                eviction,
                capacity: Capacity::Entries(entries),
                ..CacheConfig::PLAIN
            };
            let mut cache = AnyCache::new(config, Seed::default(), 0, None);
            (0..entries).for_each(|key| cache.store(&item(key, 1, 0), 0));
            assert!(
                (0..entries).all(|key| cache.find(key, 0).is_some()),
                "{eviction:?} at {entries}"
            );
        }
    }
}

#[test]
fn the_index_finds_keys_that_overflow_their_bucket() {
    let crowded: Vec<u64> =
        (0..).filter(|&key| crate::collections::mix(key) >> 54 == 0).take(200).collect();
    let config = CacheConfig { capacity: Capacity::Entries(50), ..CacheConfig::PLAIN };
    let mut cache = AnyCache::new(config, Seed::default(), 0, None);
    for (index, &key) in crowded.iter().enumerate() {
        cache.store(&item(key, 1, 0), 0);
        cache.validate();
        assert!(
            crowded[..index.saturating_sub(49)].iter().all(|&gone| cache.find(gone, 0).is_none())
        );
    }
}
