//! The rules of `docs/model.md`, with no thought for speed or memory. It keeps every write, load
//! and count for ever, queues every step, and scans lists to find anything.

mod cache;
mod draws;
mod read;
mod recovery;
mod report;
mod store;
mod write;

use std::collections::{BTreeMap, BTreeSet};

pub use report::Expected;

use crate::settings::{Action, Request, Settings, Time, Trouble, Warmup};
use cache::Cache;
use store::Operation;

/// In a walk-through, the store starts with the keys below this.
pub const KEYS_IN_STORE: u8 = 3;

#[derive(Clone, Copy)]
pub struct Value {
    /// How many writes to its key had been acknowledged, its own included.
    version: usize,
    /// The request that wrote it, unless it was there from the start.
    writer: Option<usize>,
    exists: bool,
}

enum Event {
    NewPeriod,
    Restart,
    Served { operation: Operation, taken: Option<Value> },
    Retry { load: usize },
    FirstAction { write: usize, stores: Option<Value> },
    SecondDelete { write: usize },
    Flush,
    Timeout { load: usize, attempt: u32 },
    LastInstantOfWarmup,
}

impl Event {
    /// The order within one instant.
    fn rank(&self) -> u8 {
        match self {
            Self::NewPeriod => 0,
            Self::Restart => 1,
            Self::Timeout { .. } => 3,
            Self::LastInstantOfWarmup => 4,
            _ => 2,
        }
    }
}

/// Where something is counted: in the window of `time` and, after the warm-up, in the totals.
#[derive(Clone, Copy, Default)]
pub struct Stamp {
    time: Time,
    is_counted: bool,
}

/// What became of one request.
#[derive(Default)]
struct Story {
    stamp: Stamp,
    /// The key's newest acknowledged version when it arrived.
    newest: usize,
    /// The instance of each layer that it passed.
    route: Vec<usize>,
    outcome: &'static str,
    compute: &'static str,
    loads_so_far: usize,
    answer: Option<(String, Value)>,
    stale_age: Option<Time>,
    /// When a read was answered or given up, or a write acknowledged.
    ended: Option<Time>,
}

pub struct Model<'a> {
    settings: &'a Settings,
    requests: &'a [Request],
    is_walk_through: bool,
    now: Time,
    warmup_end: Time,
    end: Time,
    is_counting: bool,
    agenda: Vec<(Time, Event)>,
    draws: draws::Draws,

    cache: Cache,
    layers: Vec<Vec<Cache>>,
    loads: Vec<read::Load>,

    /// When each write to a key was acknowledged.
    histories: BTreeMap<u8, Vec<Time>>,
    stored: BTreeMap<u8, Value>,
    waiting: Vec<Operation>,
    /// Since the queue was last empty: when each job joined it, and how long that made it.
    queueing: Vec<(Time, usize)>,
    falls_behind: bool,
    in_service: usize,
    unflushed: Vec<write::Unflushed>,
    /// The key and version of each write that a restart lost.
    lost: BTreeSet<(u8, usize)>,
    restarts: u32,

    stories: Vec<Story>,
    facts: Vec<(Stamp, String, u64)>,
    /// How many of the facts there were when arrivals ended.
    timely_facts: usize,
}

impl<'a> Model<'a> {
    pub fn run(settings: &'a Settings, requests: &'a [Request], is_walk_through: bool) -> Self {
        let mut model = Self::new(settings, requests, is_walk_through);
        model.plan();
        for (index, request) in requests.iter().enumerate() {
            model.run_until(request.time);
            model.arrive(index);
            model.run_until(request.time);
        }
        model.run_until(model.end);
        model.falls_behind = model.is_queue_growing();
        model.timely_facts = model.facts.len();
        model.flush(model.stamp());
        while let Some(time) = model.agenda.iter().map(|&(time, _)| time).min() {
            model.run_until(time);
        }
        model
    }

    fn new(settings: &'a Settings, requests: &'a [Request], is_walk_through: bool) -> Self {
        let grace = settings.strategy.stale_while_revalidate.max(settings.strategy.stale_if_error);
        let layers = settings.layers.iter().zip(1u64..).map(|(layer, position)| {
            let jitter = |instance| draws::jitter(settings.seed, (position << 32) + instance);
            (0..layer.instances).map(|index| Cache::new(&layer.cache, 0, jitter(index))).collect()
        });
        Self {
            settings,
            requests,
            is_walk_through,
            now: 0,
            warmup_end: settings.warmup.end(requests),
            end: settings.duration.unwrap_or(requests[requests.len() - 1].time),
            is_counting: matches!(settings.warmup, Warmup::None),
            agenda: Vec::new(),
            draws: draws::Draws::new(settings.seed),
            cache: Cache::new(&settings.cache, grace, draws::jitter(settings.seed, 0)),
            layers: layers.collect(),
            loads: Vec::new(),
            histories: BTreeMap::new(),
            stored: BTreeMap::new(),
            waiting: Vec::new(),
            queueing: Vec::new(),
            falls_behind: false,
            in_service: 0,
            unflushed: Vec::new(),
            lost: BTreeSet::new(),
            restarts: 0,
            stories: Vec::new(),
            facts: Vec::new(),
            timely_facts: 0,
        }
    }

    fn plan(&mut self) {
        for incident in &self.settings.incidents {
            if incident.kind == Trouble::CacheRestart {
                self.schedule(incident.at, Event::Restart);
            }
        }
        for start in self.window_starts() {
            self.schedule(start, Event::NewPeriod);
        }
        if !self.is_counting && !self.settings.warmup.splits_an_instant(self.requests) {
            self.schedule(self.warmup_end - 1, Event::LastInstantOfWarmup);
        }
    }

    fn arrive(&mut self, index: usize) {
        if self.settings.warmup.first_counted_read(self.requests) == Some(index) {
            self.is_counting = true;
            self.note_peaks();
        }
        self.stories.push(Story { stamp: self.stamp(), compute: "unbound", ..Story::default() });
        match self.requests[index].action {
            Action::Read => self.read(index),
            Action::Write | Action::Delete => self.write(index),
            Action::Invalidate => self.cache_action(index, None, self.requests[index].must_fail),
        }
        self.stories[index].loads_so_far = self.loads.len();
    }

    fn schedule(&mut self, delay: Time, event: Event) {
        self.agenda.push((self.now + delay, event));
    }

    fn run_until(&mut self, until: Time) {
        // The sort is stable, so equals keep the order in which they were scheduled.
        self.agenda.sort_by_key(|(time, event)| (*time, event.rank()));
        while self.agenda.first().is_some_and(|&(time, _)| time <= until) {
            let (time, event) = self.agenda.remove(0);
            self.move_clock(time);
            self.handle(event);
            self.agenda.sort_by_key(|(time, event)| (*time, event.rank()));
        }
        self.move_clock(until);
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::NewPeriod => self.note_peaks(),
            Event::Restart => self.restart(),
            Event::Served { operation, taken } => self.served(operation, taken),
            Event::Retry { load } => self.send_try(load),
            Event::FirstAction { write, stores } => self.first_action(write, stores),
            Event::SecondDelete { write } => self.cache_action(write, None, false),
            // It carries the writes of the time before it, and is counted with them.
            Event::Flush => {
                self.flush(Stamp { time: self.now - 1, is_counted: self.now > self.warmup_end })
            }
            Event::Timeout { load, attempt } => self.time_out(load, attempt),
            Event::LastInstantOfWarmup => {
                self.is_counting = true;
                self.schedule(1, Event::NewPeriod);
            }
        }
    }

    fn move_clock(&mut self, now: Time) {
        self.now = now;
        for time in self.cache.expire(now).into_iter().filter(|&time| time <= self.end) {
            self.facts.push((
                Stamp { time, is_counted: self.is_counting },
                "expirations".into(),
                1,
            ));
        }
        for cache in self.layers.iter_mut().flatten() {
            cache.expire(now);
        }
    }

    fn troubles(&self) -> Vec<Trouble> {
        let incidents = self.settings.incidents.iter();
        let active = incidents.filter(|one| one.at <= self.now && self.now < one.at + one.lasts);
        active.map(|incident| incident.kind).collect()
    }

    fn cache_is_down(&self) -> bool {
        let troubles = self.troubles();
        troubles.contains(&Trouble::CacheRestart) || troubles.contains(&Trouble::CacheOutage)
    }

    fn cache_fails(&mut self, must_fail: bool) -> bool {
        self.draws.fault() < self.settings.fault_rate || must_fail || self.cache_is_down()
    }

    fn history(&self, key: u8) -> &[Time] {
        self.histories.get(&key).map_or(&[], Vec::as_slice)
    }

    fn stored_value(&self, key: u8) -> Value {
        let exists = !self.is_walk_through || key < KEYS_IN_STORE;
        self.stored.get(&key).copied().unwrap_or(Value { version: 0, writer: None, exists })
    }

    /// Stores a value in the main cache, with the size and TTL that the request names.
    fn put(&mut self, request: usize, value: Value) {
        let Request { key, size, ttl, .. } = self.requests[request];
        let evictions = self.cache.put(key, value, size, ttl, self.now);
        self.count_now("evictions", evictions);
        self.note_peaks();
    }

    fn stamp(&self) -> Stamp {
        Stamp { time: self.now, is_counted: self.is_counting }
    }

    fn count(&mut self, request: usize, name: &str) {
        self.add(request, name, 1);
    }

    fn add(&mut self, request: usize, name: &str, amount: u64) {
        self.facts.push((self.stories[request].stamp, name.to_owned(), amount));
    }

    fn count_now(&mut self, name: &str, amount: u64) {
        self.facts.push((self.stamp(), name.to_owned(), amount));
    }

    fn note_peaks(&mut self) {
        self.count_now("peak_entries", self.cache.entries.len() as u64);
        self.count_now("peak_bytes", self.cache.bytes());
        self.count_now("peak_store_backlog", (self.waiting.len() + self.in_service) as u64);
    }
}
