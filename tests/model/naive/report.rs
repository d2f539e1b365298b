//! Works out each cell of a table from the model's record, once the run is over.

use cachelab::Cell;

use super::{Model, Stamp, Story};
use crate::settings::{Action, Time, seconds};

/// What the model counts as it runs. A name that it never counts would sum to 0 unnoticed.
const COUNTED: &str = "reads writes hits misses unserved store_reads store_writes invalidations \
    lost_invalidations evictions expirations touches miss_bytes joined_reads timeouts \
    store_refusals failed_writes lost_writes cache_hits misses_cold misses_expired \
    misses_evicted misses_invalidated misses_fault";

#[derive(Debug)]
pub enum Expected {
    /// Not finite where the cell must be empty.
    Number(f64),
    /// The engine may be up to 0.4% above it.
    Percentile(f64),
    Flag(bool),
}

impl Expected {
    pub fn matches(&self, cell: &Cell) -> bool {
        let (exact, excess) = match *self {
            Self::Number(number) => (number, 1e-11),
            Self::Percentile(number) => (number, 0.004),
            Self::Flag(flag) => return *cell == Cell::Bool(flag),
        };
        match cell.number() {
            Some(number) => exact * (1.0 - 1e-11) <= number && number <= exact * (1.0 + excess),
            None => !exact.is_finite(),
        }
    }
}

impl Model<'_> {
    pub fn window_starts(&self) -> Vec<Time> {
        let last_arrival = self.requests[self.requests.len() - 1].time;
        let starts = self.settings.window.map(|every| (0..).step_by(every as usize));
        let starts = starts.into_iter().flatten();
        starts.take_while(|&start| start < self.end || start <= last_arrival).collect()
    }

    pub fn total(&self, name: &str) -> Expected {
        let counted =
            |name| self.metric(name, &|stamp| stamp.is_counted, self.end - self.warmup_end, false);
        let endless_reads = self.falls_behind && self.settings.store.timeout.is_none();
        let endless_writes = self.falls_behind
            && matches!(counted("write_latency_mean_s"), Expected::Number(wait) if wait > 0.0);
        match name {
            "overloaded" => Expected::Flag(endless_reads || endless_writes),
            "write_latency_mean_s" if endless_writes => Expected::Number(f64::NAN),
            _ if name.starts_with("read_latency") && endless_reads => Expected::Number(f64::NAN),
            "recovery_s" => Expected::Number(self.recovery().unwrap_or(f64::NAN)),
            _ => counted(name),
        }
    }

    pub fn in_window(&self, name: &str, window: usize) -> Expected {
        let starts = self.window_starts();
        let (start, next) = (starts[window], starts.get(window + 1).copied());
        if name == "time_s" {
            return Expected::Number(seconds(start));
        }
        if ["overloaded", "recovery_s"].contains(&name) {
            return Expected::Number(f64::NAN);
        }
        let is_inside = |stamp: Stamp| (start..next.unwrap_or(Time::MAX)).contains(&stamp.time);
        self.metric(name, &is_inside, next.unwrap_or(self.end) - start, true)
    }

    fn metric(
        &self,
        name: &str,
        is_inside: &dyn Fn(Stamp) -> bool,
        duration: Time,
        is_window: bool,
    ) -> Expected {
        let among = |name: &str, facts: &[(Stamp, String, u64)]| -> Vec<u64> {
            let facts = facts.iter().filter(|fact| is_inside(fact.0) && fact.1 == name);
            facts.map(|fact| fact.2).collect()
        };
        let (timely, late) = self.facts.split_at(self.timely_facts);
        let amounts = |name: &str| {
            among(name, if is_window && name.contains("store_") { timely } else { &self.facts })
        };
        let sum = |name: &str| amounts(name).iter().sum::<u64>() as f64;
        let sent_in_time = |name: &str| among(name, timely).len() as f64;
        let stories = || self.stories.iter().filter(|story| is_inside(story.stamp));
        let wait = |story: &Story| story.ended.map(|time| time - story.stamp.time);
        let served = || stories().filter(|story| story.answer.is_some());
        let read_waits = || served().filter_map(wait).collect::<Vec<_>>();
        let ages = || stories().filter_map(|story| story.stale_age).collect::<Vec<_>>();
        let duration = seconds(duration);

        Expected::Number(match name {
            "hit_ratio" => sum("hits") / sum("reads"),
            "served_ratio" => served().count() as f64 / sum("reads"),
            "stale_ratio" => ages().len() as f64 / sum("reads"),
            "stale_reads" => ages().len() as f64,
            "store_reads_per_s" => sent_in_time("store_reads") / duration,
            "store_writes_per_s" => sent_in_time("store_writes") / duration,
            "store_ops_per_s" => {
                (sent_in_time("store_reads") + sent_in_time("store_writes")) / duration
            }
            "duration_s" => duration,
            // Its values have no sizes.
            "miss_bytes" | "peak_bytes" if self.is_walk_through => f64::NAN,
            "byte_hit_ratio" => sum("hit_bytes") / sum("read_bytes"),
            "stale_age_max_s" => percentile(ages(), 100).unwrap_or(0.0),
            "stale_age_p99_s" => {
                return Expected::Percentile(percentile(ages(), 99).unwrap_or(0.0));
            }
            "read_latency_mean_s" => mean(&read_waits()),
            "read_latency_p50_s" | "read_latency_p99_s" => {
                let percent = if name.contains("p50") { 50 } else { 99 };
                let mut waits = read_waits();
                waits.resize(sum("reads") as usize, Time::MAX);
                let wait = percentile(waits, percent).filter(|&wait| wait < seconds(Time::MAX));
                return Expected::Percentile(wait.unwrap_or(f64::NAN));
            }
            "write_latency_mean_s" => {
                let writes = stories().filter(|story| story.outcome.is_empty());
                mean(&writes.filter_map(wait).collect::<Vec<_>>())
            }
            "touches" if is_window => sum(name) - among("store_reads", late).len() as f64,
            "peak_entries" | "peak_bytes" | "peak_store_backlog" => {
                amounts(name).into_iter().max().unwrap_or(0) as f64
            }
            _ if COUNTED.split_whitespace().any(|counted| counted == name) => sum(name),
            _ if name.starts_with("layer") && name.ends_with("_hits") => sum(name),
            _ => panic!("the naive model does not know `{name}`: teach it the new column"),
        })
    }

    /// A walk-through's cell, or `None` if `name` is a metric.
    pub fn step_cell(&self, name: &str, step: usize) -> Option<Cell> {
        let (request, story) = (&self.requests[step], &self.stories[step]);
        let is_read = request.action == Action::Read;
        let answer = story.answer.as_ref();
        let is_stale = story.stale_age.is_some();
        let text = |writer: Option<usize>| match writer {
            Some(writer) => Cell::from(format!("v{writer}").as_str()),
            None => Cell::from("first"),
        };
        let cell = match name {
            "step" => Some(Cell::from(step as f64 + 1.0)),
            "label" => None,
            "time_s" => Some(seconds(request.time).into()),
            "action" => Some(request.action.name().into()),
            "key" => Some(format!("k{}", request.key).as_str().into()),
            "status" => is_read.then(|| match answer {
                Some((_, value)) if value.exists => 200.0.into(),
                Some(_) => 404.0.into(),
                None => 503.0.into(),
            }),
            "value" if request.action == Action::Write => Some(text(Some(step))),
            "value" => {
                answer.filter(|(_, value)| value.exists).map(|(_, value)| text(value.writer))
            }
            "outcome" => is_read.then(|| story.outcome.into()),
            "layer" => answer.map(|(answerer, _)| answerer.as_str().into()),
            "compute" => Some(story.compute.into()),
            "computations" => Some((story.loads_so_far as f64).into()),
            "stale" => is_read.then_some(Cell::Bool(is_stale)),
            "current" => is_read
                .then(|| if answer.is_some() && !is_stale { "ran" } else { "unbound" }.into()),
            "answered_s" => story.ended.filter(|_| is_read).map(|time| seconds(time).into()),
            _ => return None,
        };
        Some(cell.unwrap_or_default())
    }
}

fn mean(times: &[Time]) -> f64 {
    seconds(times.iter().sum()) / times.len() as f64
}

fn percentile(mut times: Vec<Time>, percent: usize) -> Option<f64> {
    times.sort_unstable();
    let rank = (times.len() * percent).div_ceil(100);
    Some(seconds(times[rank.checked_sub(1)?]))
}
