//! Reads and their loads.

use super::store::Operation;
use super::{Event, Model, Value};
use crate::settings::Time;

#[derive(Default)]
pub struct Load {
    key: u8,
    /// The read that started it, and is charged for it.
    starter: usize,
    readers: Vec<usize>,
    /// Whether any of its readers reached the cache.
    fills: bool,
    is_refresh: bool,
    is_void: bool,
    tries: u32,
    /// The number of the try whose answer is awaited.
    awaited: Option<u32>,
    is_over: bool,
}

impl Model<'_> {
    pub fn read(&mut self, read: usize) {
        let (key, now) = (self.requests[read].key, self.now);
        self.count(read, "reads");
        self.add(read, "read_bytes", self.requests[read].size);
        self.stories[read].newest = self.history(key).len();

        for layer in 0..self.layers.len() {
            let instance = self.draws.route(read, layer, self.layers[layer].len());
            let cache = &mut self.layers[layer][instance];
            if let Some(entry) = cache.get(key) {
                cache.hit(key, now);
                self.count(read, &format!("layer{layer}_hits"));
                return self.hit(read, entry.value, &format!("layer{layer}"));
            }
            self.stories[read].route.push(instance);
        }

        self.count(read, "touches");
        if self.cache_fails(self.requests[read].must_fail) {
            self.stories[read].outcome = "fault";
            if self.settings.strategy.read_through {
                return self.give_up(read);
            }
            return self.miss(read, "misses_fault", false);
        }

        let window = self.settings.strategy.stale_while_revalidate;
        let entry = self.cache.get(key);
        if let Some(entry) = entry.filter(|entry| entry.expiry.is_none_or(|at| now < at + window)) {
            self.cache.hit(key, now);
            self.count(read, "cache_hits");
            self.hit(read, entry.value, "cache");
            if entry.expiry.is_some_and(|at| at <= now) && self.load_in_flight(key).is_none() {
                self.stories[read].compute = "deferred";
                self.start_load(read, Vec::new(), true);
            }
        } else if let Some(value) =
            self.unflushed_value(key).filter(|&value| !self.is_delete(value))
        {
            self.count(read, "cache_hits");
            self.hit(read, value, "cache");
        } else {
            let cause = self.cache.cause_of_miss(key);
            self.stories[read].outcome = if cause == "misses_expired" { "expired" } else { "miss" };
            self.miss(read, cause, true);
        }
    }

    fn hit(&mut self, read: usize, value: Value, answerer: &str) {
        self.count(read, "hits");
        self.add(read, "hit_bytes", self.requests[read].size);
        self.stories[read].outcome = "hit";
        self.stories[read].compute = "skipped";
        self.answer(read, value, answerer, true);
    }

    fn miss(&mut self, read: usize, cause: &str, fills: bool) {
        self.count(read, "misses");
        self.count(read, cause);
        self.add(read, "miss_bytes", self.requests[read].size);
        match self.load_in_flight(self.requests[read].key) {
            Some(load) if self.settings.strategy.coalesce => {
                self.count(read, "joined_reads");
                self.stories[read].compute = "skipped";
                self.loads[load].readers.push(read);
                self.loads[load].fills |= fills;
            }
            _ => {
                self.stories[read].compute = "ran";
                self.start_load(read, vec![read], fills);
            }
        }
    }

    /// Without `coalesce`, only refreshes know of one another.
    fn load_in_flight(&self, key: u8) -> Option<usize> {
        let is_known = |load: &Load| self.settings.strategy.coalesce || load.is_refresh;
        let is_open = |load: &Load| load.key == key && !load.is_over && !load.is_void;
        self.loads.iter().position(|load| is_known(load) && is_open(load))
    }

    pub fn void_loads(&mut self, key: u8) {
        for load in self.loads.iter_mut().filter(|load| load.key == key) {
            load.is_void = true;
        }
    }

    fn start_load(&mut self, starter: usize, readers: Vec<usize>, fills: bool) {
        let (key, is_refresh) = (self.requests[starter].key, readers.is_empty());
        self.loads.push(Load { key, starter, readers, fills, is_refresh, ..Load::default() });
        self.send_try(self.loads.len() - 1);
    }

    pub fn send_try(&mut self, load: usize) {
        let Load { key, starter, tries: attempt, .. } = self.loads[load];
        self.loads[load].tries += 1;
        self.loads[load].awaited = Some(attempt);
        self.count(starter, "store_reads");
        self.count(starter, "touches");
        if !self.submit(Operation::Read { load, attempt, key }) {
            self.count(starter, "store_refusals");
            self.try_failed(load);
        } else if let Some(timeout) = self.settings.store.timeout {
            self.schedule(timeout, Event::Timeout { load, attempt });
        }
    }

    pub fn time_out(&mut self, load: usize, attempt: u32) {
        if self.loads[load].awaited == Some(attempt) {
            self.count(self.loads[load].starter, "timeouts");
            self.try_failed(load);
        }
    }

    fn try_failed(&mut self, load: usize) {
        self.loads[load].awaited = None;
        if self.loads[load].tries <= self.settings.store.retries {
            return self.schedule(self.settings.store.retry_backoff, Event::Retry { load });
        }
        self.loads[load].is_over = true;
        for read in self.loads[load].readers.clone() {
            match self.fallback(load) {
                Some(value) => self.answer(read, value, "cache", false),
                None => self.give_up(read),
            }
        }
    }

    fn fallback(&self, load: usize) -> Option<Value> {
        let window = self.settings.strategy.stale_if_error;
        let is_reachable = self.loads[load].fills && !self.cache_is_down();
        let entry = self.cache.get(self.loads[load].key).filter(|_| window > 0 && is_reachable)?;
        entry.expiry.is_none_or(|expiry| self.now < expiry + window).then_some(entry.value)
    }

    pub fn store_answered(&mut self, load: usize, attempt: u32, value: Value) {
        let Load { key, starter, fills, is_void, awaited, .. } = self.loads[load];
        let is_in_time = awaited == Some(attempt);
        if fills && (is_in_time || self.settings.store.late_fill) && value.exists {
            self.count(starter, "touches");
            if !is_void && !self.cache_is_down() && self.unflushed_value(key).is_none() {
                self.put(starter, value);
            }
        }
        if is_in_time {
            (self.loads[load].awaited, self.loads[load].is_over) = (None, true);
            for read in self.loads[load].readers.clone() {
                self.answer(read, value, "store", !is_void);
            }
        }
    }

    fn answer(&mut self, read: usize, value: Value, answerer: &str, fills_layers: bool) {
        let request = self.requests[read];
        let is_stale = value.version < self.stories[read].newest;
        let age: Option<Time> =
            is_stale.then(|| request.time - self.history(request.key)[value.version]);
        let story = &mut self.stories[read];
        assert!(story.ended.replace(self.now).is_none(), "a read ends once");
        (story.answer, story.stale_age) = (Some((answerer.to_owned(), value)), age);
        if fills_layers && value.exists {
            for (layer, instance) in story.route.clone().into_iter().enumerate() {
                self.layers[layer][instance].put(request.key, value, request.size, None, self.now);
            }
        }
    }

    fn give_up(&mut self, read: usize) {
        assert!(self.stories[read].ended.replace(self.now).is_none(), "a read ends once");
        self.count(read, "unserved");
    }
}
