//! Spells settings and requests as a scenario file, and runs it through the public API.

use std::fmt::Write as _;

use cachelab::{Loader, Outcome, Table};

use crate::naive::KEYS_IN_STORE;
use crate::settings::{
    Action, CacheSettings, Capacity, Latency, Request, Settings, Time, Trouble, Warmup, Write,
    seconds,
};

/// The columns that a trace has beside its times, keys and sizes.
#[derive(Clone, Copy, Debug)]
pub struct TraceColumns {
    pub op: bool,
    pub ttl: bool,
}

pub fn number(table: &Table, name: &str, row: usize) -> f64 {
    let column = table.column(name).unwrap_or_else(|| panic!("no column {name}"));
    column.cell(row).number().unwrap_or_else(|| panic!("{name} is empty"))
}

pub fn walk_through(settings: &Settings, steps: &[Request], columns: &[&str]) -> Outcome {
    let mut text = design(settings, columns);
    for key in 0..KEYS_IN_STORE {
        writeln!(text, "store.data.k{key} = 'first'").unwrap();
    }
    text += "step = [\n";
    for (index, &Request { time, action, key, must_fail, .. }) in steps.iter().enumerate() {
        let (at, name) = (seconds(time), action.name());
        let value =
            if action == Action::Write { format!(", value = 'v{index}'") } else { "".into() };
        writeln!(text, "{{ at = {at}, {name} = 'k{key}', fault = {must_fail}{value} }},").unwrap();
    }
    run(Loader::new(), &(text + "]\n"))
}

pub fn replay(
    settings: &Settings,
    requests: &[Request],
    has: TraceColumns,
    columns: &[&str],
) -> Outcome {
    let line = |time: &str, key: &str, size: &str, op: &str, ttl: &str| {
        let cells =
            [Some(time), Some(key), Some(size), has.op.then_some(op), has.ttl.then_some(ttl)];
        cells.into_iter().flatten().collect::<Vec<_>>().join(",") + "\n"
    };
    // One more request, which the duration must cut off.
    let beyond = settings.duration.map(|time| Request { time, ..requests[0] });
    let mut trace = line("time", "key", "size", "op", "ttl");
    for request in requests.iter().chain(&beyond) {
        // Whole seconds would be spread.
        let time = (seconds(request.time) + 0.125).to_string();
        let ttl = request.ttl.map(|ttl| seconds(ttl).to_string()).unwrap_or_default();
        let (key, size) = (format!("k{}", request.key), request.size.to_string());
        trace += &line(&time, &key, &size, request.action.name(), &ttl);
    }
    // A capacity that no value fits is refused, and must act as 0 does.
    let is_played = |request: &&Request| settings.duration.is_none_or(|end| request.time < end);
    let smallest = requests.iter().filter(is_played).map(|request| request.size).min();
    let mut settings = settings.clone();
    let layers = settings.layers.iter_mut().map(|layer| &mut layer.cache);
    for cache in layers.chain([&mut settings.cache]) {
        if matches!(cache.capacity, Capacity::Bytes(bytes) if Some(bytes) < smallest) {
            cache.capacity = Capacity::Bytes(0);
        }
    }
    let text =
        design(&settings, columns) + "workload.kind = 'trace'\nworkload.path = 'trace.csv'\n";
    run(Loader::new().trace("trace.csv", trace), &text)
}

/// `workload` holds the lines that choose the generator.
pub fn generated(settings: &Settings, workload: &str, columns: &[&str]) -> Outcome {
    let text = design(settings, columns).replace("lesson-lcg", "pcg") + workload;
    run(Loader::new(), &text)
}

fn run(loader: Loader, text: &str) -> Outcome {
    let outcome = loader.parse("model.toml", text).and_then(|scenario| scenario.run());
    outcome.unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The settings of one table, leaving out those that are off.
#[derive(Default)]
struct Lines(Vec<String>);

impl Lines {
    fn set(&mut self, name: &str, value: Option<impl ToString>) {
        self.0.extend(value.map(|value| format!("{name} = {}", value.to_string())));
    }

    fn flag(&mut self, name: &str, is_on: bool) {
        self.set(name, is_on.then_some(true));
    }

    fn number(&mut self, name: &str, number: f64) {
        self.set(name, (number > 0.0).then_some(number));
    }

    fn time(&mut self, name: &str, time: Time) {
        self.number(name, seconds(time));
    }

    fn text(&mut self, name: &str, text: &str) {
        self.set(name, Some(format!("'{text}'")));
    }

    fn inline(self) -> String {
        format!("{{ {} }}", self.0.join(", "))
    }

    fn list(&mut self, name: &str, items: impl Iterator<Item = Self>) {
        let items: Vec<_> = items.map(Self::inline).collect();
        self.set(name, (!items.is_empty()).then(|| format!("[{}]", items.join(", "))));
    }
}

fn design(settings: &Settings, columns: &[&str]) -> String {
    let mut lines = Lines::default();
    lines.text("rng", "lesson-lcg");
    lines.set("seed", Some(settings.seed));
    lines.set("cache", Some(cache(&settings.cache).inline()));
    lines.set("strategy", Some(strategy(settings).inline()));
    store(settings, &mut lines);
    lines.number("faults.rate", settings.fault_rate);
    lines.set("timeline.every", settings.window.map(seconds));
    lines.set("workload.duration", settings.duration.map(seconds));
    match settings.warmup {
        Warmup::None => {}
        Warmup::Until(time) => lines.time("workload.warmup", time),
        Warmup::Reads(reads) => lines.number("workload.warmup_reads", reads as f64),
    }

    let layers = settings.layers.iter().enumerate().map(|(position, layer)| {
        let mut lines = cache(&layer.cache);
        lines.text("name", &format!("layer{position}"));
        lines.set("instances", Some(layer.instances));
        lines.flag("invalidated", layer.invalidated);
        lines
    });
    lines.list("layer", layers);
    let incidents = settings.incidents.iter().map(|incident| {
        let (kind, factor) = match incident.kind {
            Trouble::CacheRestart => ("cache-restart", None),
            Trouble::CacheOutage => ("cache-outage", None),
            Trouble::StoreOutage => ("store-outage", None),
            Trouble::StoreSlowdown { factor } => ("store-slowdown", Some(factor)),
            Trouble::TrafficSpike { factor } => ("traffic-spike", Some(factor)),
        };
        let mut lines = Lines::default();
        lines.text("kind", kind);
        lines.set("at", Some(seconds(incident.at)));
        lines.set("lasts", Some(seconds(incident.lasts)));
        lines.set("factor", factor);
        lines
    });
    lines.list("incident", incidents);

    let names = columns.iter().map(|&name| name.to_owned());
    let layer_hits = (0..settings.layers.len()).map(|position| format!("layer{position}_hits"));
    lines.set("table.columns", Some(format!("{:?}", names.chain(layer_hits).collect::<Vec<_>>())));
    lines.0.join("\n") + "\n"
}

fn cache(cache: &CacheSettings) -> Lines {
    let mut lines = Lines::default();
    match cache.capacity {
        Capacity::Unlimited => {}
        Capacity::Entries(entries) => lines.set("capacity", Some(entries)),
        Capacity::Bytes(bytes) => lines.set("capacity_bytes", Some(bytes)),
    }
    lines.text("eviction", cache.eviction);
    lines.set("ttl", cache.ttl.map(seconds));
    lines.number("ttl_jitter", cache.jitter);
    lines.set("ttl_from", cache.from_last_read.then_some("'last-read'"));
    lines
}

fn strategy(Settings { strategy, .. }: &Settings) -> Lines {
    let mut lines = Lines::default();
    lines.text("read", if strategy.read_through { "read-through" } else { "cache-aside" });
    match strategy.write {
        Write::Invalidate => lines.text("write", "invalidate"),
        Write::Ignore => lines.text("write", "ignore"),
        Write::Through => lines.text("write", "write-through"),
        Write::Behind { flush_interval } => {
            lines.text("write", "write-behind");
            lines.time("flush_interval", flush_interval);
        }
    }
    lines.time("invalidation_delay", strategy.invalidation_delay);
    lines.time("second_delete", strategy.second_delete);
    lines.flag("coalesce", strategy.coalesce);
    lines.flag("leases", strategy.leases);
    lines.time("stale_while_revalidate", strategy.stale_while_revalidate);
    lines.time("stale_if_error", strategy.stale_if_error);
    lines.number("early_refresh", strategy.early_refresh);
    lines
}

fn store(Settings { store, .. }: &Settings, lines: &mut Lines) {
    for (name, latency) in [("read", store.read_latency), ("write", store.write_latency)] {
        match latency {
            Latency::Fixed(time) => lines.time(&format!("store.{name}_latency"), time),
            Latency::Exponential { mean } => {
                lines.time(&format!("store.{name}_latency.mean"), mean)
            }
        }
    }
    lines.set("store.workers", store.workers);
    lines.set("store.queue", store.queue);
    lines.set("store.timeout", store.timeout.map(seconds));
    lines.flag("store.late_fill", store.late_fill);
    lines.number("store.retries", f64::from(store.retries));
    lines.time("store.retry_backoff", store.retry_backoff);
}
