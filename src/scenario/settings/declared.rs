//! Every setting, declared once. Validation, the JSON Schema and the reference come from here.

use std::sync::LazyLock;

use super::kind::{Kind, Raw, Value};
use super::number::{Measure, Numeric};
use crate::cache::Eviction;
use crate::design::IncidentKind;
use crate::limits;
use crate::scenario::syntax::{Node, Source};
use crate::time::{LONGEST, SECOND};
use crate::workload::trace::Format;

pub struct Setting {
    pub path: &'static str,
    pub kind: Kind,
    /// As TOML.
    pub default: Option<&'static str>,
    pub meaning: &'static str,
}

const fn count(least: u64, most: u64) -> Numeric {
    Numeric::new(Measure::Count, least as f64, most as f64)
}

const HUGE: u64 = 10_000_000_000_000_000_000;
/// The largest whole number that every spreadsheet, and f64, keeps exactly.
const SEED: Numeric = count(0, (1 << 53) - 1);
const SHARE: Numeric = Numeric::new(Measure::Share, 0.0, 1.0);
const RATE: Numeric = Numeric::new(Measure::Rate, 0.0, 1e12);
const FACTOR: Numeric = Numeric::new(Measure::Real, 0.0, 1e6);
const DURATION: Numeric = Numeric::new(Measure::Duration, 0.0, (LONGEST / SECOND) as f64);
const SOME_TIME: Numeric = DURATION.at_least(1e-9);
const VALUE_SIZE: Numeric = Numeric::new(Measure::Size, 1.0, u32::MAX as f64);
const TABLES: &[&str] = &["table", "timeline"];

macro_rules! settings {
    ($($key:ident $path:literal: $kind:expr $(, default $default:literal)? => $meaning:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Key {
            $($key,)+
        }

        const ALL: &[Key] = &[$(Key::$key,)+];

        static SETTINGS: &[Setting] = {
            use Kind::{Choice, Column, Flag, Map, Names, Number, Pair, Text};
            &[$(Setting {
                path: $path,
                kind: $kind,
                default: settings!(@default $($default)?),
                meaning: $meaning,
            },)+]
        };
    };
    (@default $default:literal) => { Some($default) };
    (@default) => { None };
}

settings! {
    Title "title": Text => "Shown in the terminal and the report.";
    Description "description": Text => "Shown under the title.";
    Seed "seed": Number(SEED), default "1" => "Seeds every random stream.";
    Rng "rng": Choice(&["pcg", "lesson-lcg"]), default "'pcg'"
        => "The generator of keys and faults. `lesson-lcg` is flawed, and only reproduces the first lesson's tables.";
    Repeats "repeats": Number(count(1, limits::RUNS as u64)), default "1"
        => "Independent repeats. Each metric is then their mean, and `METRIC_ci95` the half-width of its 95% interval.";

    WorkloadKind "workload.kind": Choice(&["zipf", "uniform", "loop", "active-set", "trace"])
        => "Where requests come from. `loop` reads the keys in order, again and again; in an `active-set` each key retires after some reads.";
    Keys "workload.keys": Number(count(1, limits::KEYS)) => "How many keys there are; for `active-set`, how many are active at once.";
    Skew "workload.skew": Number(Numeric::new(Measure::Real, 0.0, f64::MAX)), default "1" => "The exponent of `zipf`. 0 is uniform.";
    ReadsEach "workload.reads_per_key": Number(count(1, limits::REQUESTS)) => "For `active-set`: reads before a key retires.";
    Reads "workload.reads": Number(count(1, limits::REQUESTS)) => "The length of the run in reads, warm-up included. A trace needs no length.";
    Duration "workload.duration": Number(SOME_TIME) => "The length of the run in time, warm-up included; instead of `reads`.";
    ReadRate "workload.read_rate": Number(RATE), default "1000" => "Reads per second. A trace without times arrives evenly at this rate, and has no default.";
    WriteRatio "workload.write_ratio": Number(Numeric::new(Measure::Ratio, 0.0, 1e9)), default "0" => "Writes per read.";
    WriteRate "workload.write_rate": Number(RATE) => "Writes per second; instead of `write_ratio`.";
    WriteKeys "workload.write_keys": Choice(&["same", "uniform"]), default "'same'" => "Whether writes follow the popularity of the reads.";
    WriteOverlap "workload.write_overlap": Number(SHARE), default "1" => "The share of writes that land on keys that get read.";
    Arrivals "workload.arrivals": Choice(&["poisson", "even"]), default "'poisson'"
        => "With `even`, read i arrives at i / `read_rate`, followed at once by the writes that it is owed.";
    ValueSize "workload.value_size": Number(VALUE_SIZE) => "The size of every value, where a trace gives none.";
    ValueSizeMedian "workload.value_size.median": Number(VALUE_SIZE) => "With `p99`: log-normal sizes, fixed for each key.";
    ValueSizeP99 "workload.value_size.p99": Number(VALUE_SIZE) => "The size that 1% of keys exceed.";
    Warmup "workload.warmup": Number(DURATION) => "Requests before this time run, but are not counted.";
    WarmupReads "workload.warmup_reads": Number(count(0, limits::REQUESTS)) => "The warm-up in reads; instead of `warmup`.";
    Path "workload.path": Text => "The trace file, relative to the scenario. It may be `.gz` or `.zst`.";
    TraceFormat "workload.format": Choice(Format::NAMES) => "By default, `.csv` and `.tsv` are `csv`, `.txt` is `keys`, and `.bin` is `oracle-general`.";
    ColumnOfKeys "workload.columns.key": Column => "The CSV column of the key. Once any column is given, only the given ones are read.";
    ColumnOfTimes "workload.columns.time": Column => "The CSV column of the time.";
    ColumnOfOps "workload.columns.op": Column => "The CSV column that tells reads from writes.";
    ColumnOfSizes "workload.columns.size": Column => "The CSV column of the value's size in bytes.";
    ColumnOfTtls "workload.columns.ttl": Column => "The CSV column of the TTL, which applies where `cache.ttl` is not set.";
    Header "workload.header": Flag, default "true" => "Whether the CSV has a header.";
    ReadOps "workload.ops.read": Names => "The words of the op column that mean a read, in place of the usual ones.";
    WriteOps "workload.ops.write": Names => "The words that mean a write.";
    DeleteOps "workload.ops.delete": Names => "The words that mean a delete.";
    TimeUnit "workload.time_unit": Choice(&["s", "ms", "us", "ns"]), default "'s'" => "The unit of numeric times.";
    RefillWindow "workload.refill_window": Number(DURATION), default "'1s'"
        => "For `redis-monitor`: a `SET` this soon after a read that missed is its refill, not a write.";

    Capacity "cache.capacity": Number(count(0, HUGE).or("unlimited")), default "'unlimited'" => "How many entries fit. 0 is no cache.";
    CapacityBytes "cache.capacity_bytes": Number(Numeric::new(Measure::Size, 0.0, HUGE as f64).or("unlimited"))
        => "How many bytes of values fit; instead of `capacity`.";
    Eviction "cache.eviction": Choice(Eviction::NAMES), default "'lru'" => "Which entry goes when the cache is full.";
    Ttl "cache.ttl": Number(SOME_TIME.or("none")), default "'none'" => "An entry is expired at exactly its fill plus this.";
    TtlJitter "cache.ttl_jitter": Number(SHARE), default "0" => "Each TTL is multiplied by a uniform draw from 1 ± this.";
    TtlFrom "cache.ttl_from": Choice(&["fill", "last-read"]), default "'fill'" => "Whether a hit restarts the TTL.";

    ReadStrategy "strategy.read": Choice(&["cache-aside", "read-through"]), default "'cache-aside'"
        => "When the cache fails, `cache-aside` goes to the store and fills nothing; `read-through` leaves the read unserved.";
    WriteStrategy "strategy.write": Choice(&["invalidate", "ignore", "write-through", "write-behind"]), default "'invalidate'"
        => "After the commit, delete the entry, leave it, or store the new value; `write-behind` stores it first and flushes later. A `redis-monitor` log defaults to `write-through`.";
    InvalidationDelay "strategy.invalidation_delay": Number(DURATION), default "0" => "The time from a commit to its cache action.";
    SecondDelete "strategy.second_delete": Number(DURATION.or("none")), default "'none'" => "Delete again, this long after the first delete.";
    Coalesce "strategy.coalesce": Flag, default "false" => "Single flight: a miss joins a load in flight for its key.";
    Leases "strategy.leases": Flag, default "false"
        => "A write's cache action voids the key's loads in flight: they answer their readers, fill nothing and take no new readers.";
    StaleWhileRevalidate "strategy.stale_while_revalidate": Number(DURATION.or("none")), default "'none'"
        => "For this long after expiry a read is a hit, and starts one refresh in the background.";
    StaleIfError "strategy.stale_if_error": Number(DURATION.or("none")), default "'none'"
        => "For this long after expiry the old value is served if the load fails.";
    EarlyRefresh "strategy.early_refresh": Number(FACTOR.or("none")), default "'none'"
        => "XFetch's β: a hit starts a refresh if now − load time · β · ln U reaches the expiry.";
    FlushInterval "strategy.flush_interval": Number(SOME_TIME), default "'1s'"
        => "For `write-behind`: each dirty key is written at every multiple of this, and at the end.";

    ReadLatency "store.read_latency": Number(DURATION), default "0" => "How long a read of the store takes.";
    ReadLatencyMean "store.read_latency.mean": Number(SOME_TIME) => "Exponential read latency with this mean.";
    ReadLatencyMedian "store.read_latency.median": Number(SOME_TIME) => "With `p99`: log-normal read latency.";
    ReadLatencyP99 "store.read_latency.p99": Number(SOME_TIME) => "The latency that 1% of reads exceed.";
    WriteLatency "store.write_latency": Number(DURATION), default "0" => "How long a write to the store takes.";
    WriteLatencyMean "store.write_latency.mean": Number(SOME_TIME) => "Exponential write latency with this mean.";
    WriteLatencyMedian "store.write_latency.median": Number(SOME_TIME) => "With `p99`: log-normal write latency.";
    WriteLatencyP99 "store.write_latency.p99": Number(SOME_TIME) => "The latency that 1% of writes exceed.";
    Workers "store.workers": Number(count(1, HUGE).or("unlimited")), default "'unlimited'" => "Operations served at once. The rest wait in order.";
    Queue "store.queue": Number(count(0, HUGE).or("unlimited")), default "'unlimited'" => "How many operations may wait. One more is refused at once.";
    Timeout "store.timeout": Number(SOME_TIME.or("none")), default "'none'" => "A load is given up this long after it was sent. The store still does the work.";
    LateFill "store.late_fill": Flag, default "false" => "Whether an answer that comes after the timeout fills the cache.";
    Retries "store.retries": Number(count(0, limits::RETRIES)), default "0" => "How often a load is sent again after a timeout or a refusal.";
    RetryBackoff "store.retry_backoff": Number(DURATION), default "0" => "The wait before each retry.";
    StoreData "store.data": Map => "For walk-throughs: the keys and values that the store holds at first.";

    FaultRate "faults.rate": Number(SHARE), default "0" => "The share of cache operations that fail. A failed delete or update is silent.";
    FaultSeed "faults.seed": Number(SEED) => "Takes the place of `seed` for these draws.";

    IncidentKind "incident.kind": Choice(IncidentKind::NAMES) => "What happens.";
    IncidentAt "incident.at": Number(DURATION) => "When it starts, from the start of the run. It may not fall in the warm-up.";
    IncidentLasts "incident.lasts": Number(DURATION) => "How long it lasts. A `cache-restart` defaults to 0.";
    IncidentFactor "incident.factor": Number(FACTOR.at_least(1e-6)) => "Multiplies the latencies in a `store-slowdown`, or both rates in a `traffic-spike`.";

    LayerName "layer.name": Text => "Names the layer's `NAME_hits` column.";
    Instances "layer.instances": Number(count(1, limits::INSTANCES)), default "1" => "How many separate caches the layer has. Each read goes to a random one.";
    Invalidated "layer.invalidated": Flag, default "false" => "Whether a write's cache action deletes the key from every instance.";

    TimelineEvery "timeline.every": Number(SOME_TIME) => "Also write `NAME.timeline.csv`, with a row for each window of this length.";

    CaseName "case.name": Text => "Names the case. Its other keys override any settings but the swept ones.";

    Smallest "search.smallest": Text => "The setting or `vars.NAME` whose smallest good value is wanted.";
    Largest "search.largest": Text => "The one whose largest good value is wanted; instead of `smallest`.";
    Between "search.between": Pair => "The lowest and the highest value to try.";
    SuchThat "search.such_that": Text => "The condition that a good value meets.";

    Columns "table.columns": Names => "The columns to write, in order: any metric, setting, var or derived column.";
    Derived "table.derived": Map => "New columns, each a name and an expression.";
    Baseline "table.baseline": Text => "The case that `baseline.NAME` reads, at the same point of the sweep.";

    That "expect.that": Text => "A condition that must hold on every selected row.";
    ExpectCase "expect.case": Text => "Selects the rows of this case.";
    When "expect.when": Text => "Selects the rows where this condition holds.";
    ExpectOn "expect.on": Choice(TABLES), default "'table'" => "Which table's rows to check.";

    ChartTitle "chart.title": Text => "Shown above the chart.";
    ChartX "chart.x": Text => "The column along the x axis.";
    ChartY "chart.y": Names => "The column or columns to draw.";
    ChartSeries "chart.series": Text => "The column whose values each get a line.";
    ChartOn "chart.on": Choice(TABLES), default "'table'" => "Which table to draw.";

    StepRead "step.read": Text => "Read this key.";
    StepWrite "step.write": Text => "Write `value` to this key, following `strategy.write`.";
    StepValue "step.value": Text => "What a write stores.";
    StepInvalidate "step.invalidate": Text => "Delete this key from the cache.";
    StepAdvance "step.advance": Number(DURATION) => "Move the clock forward by this much.";
    StepAt "step.at": Number(DURATION) => "Move the clock to this time first; never backwards.";
    StepLabel "step.label": Text => "Shown in the step's row.";
    StepFault "step.fault": Flag, default "false" => "Whether the step's cache operation fails.";
    StepExpect "step.expect": Map => "Columns of the step's row, and the values that they must have.";
}

/// Each row is one choice between ways to say the same thing.
const ALTERNATIVES: &[&[&[Key]]] = &[
    &[&[Key::Reads], &[Key::Duration]],
    &[&[Key::WriteRatio], &[Key::WriteRate]],
    &[&[Key::Warmup], &[Key::WarmupReads]],
    &[&[Key::Capacity], &[Key::CapacityBytes]],
    &[&[Key::ValueSize], &[Key::ValueSizeMedian, Key::ValueSizeP99]],
    &[&[Key::ReadLatency], &[Key::ReadLatencyMean], &[Key::ReadLatencyMedian, Key::ReadLatencyP99]],
    &[
        &[Key::WriteLatency],
        &[Key::WriteLatencyMean],
        &[Key::WriteLatencyMedian, Key::WriteLatencyP99],
    ],
];

impl Key {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        ALL.iter().copied()
    }

    pub fn at(path: &str) -> Option<Self> {
        Self::all().find(|key| key.path() == path)
    }

    pub fn setting(self) -> &'static Setting {
        &SETTINGS[self as usize]
    }

    pub fn path(self) -> &'static str {
        self.setting().path
    }

    /// The first part of its path, or "" at the top level.
    pub fn section(self) -> &'static str {
        self.path().split_once('.').map_or("", |(section, _)| section)
    }

    /// Its path without the section.
    pub fn name(self) -> &'static str {
        self.path().split_once('.').map_or(self.path(), |(_, name)| name)
    }

    /// Whether each run has its own, so that a sweep, a case or `--set` can change it.
    pub fn is_per_run(self) -> bool {
        (Self::Seed..=Self::TimelineEvery).contains(&self)
    }

    /// The settings that cannot stand beside this one.
    pub fn rivals(self) -> impl Iterator<Item = Self> {
        let choice = ALTERNATIVES.iter().find(|ways| ways.iter().any(|way| way.contains(&self)));
        let ways = choice.into_iter().flat_map(|ways| ways.iter());
        ways.filter(move |way| !way.contains(&self)).flat_map(|way| way.iter().copied())
    }

    pub fn default(self) -> Option<&'static Value> {
        static DEFAULTS: LazyLock<Vec<Option<Value>>> = LazyLock::new(|| {
            let parse = |key: Key| {
                let source = Source::new("default".as_ref(), key.setting().default?).ok()?;
                let node = Node::value_or_text(source.span(0..source.text.len()));
                match key.setting().kind.parse(&node) {
                    Ok(Raw::Constant(value)) => Some(value),
                    _ => unreachable!("the default of {} is a valid constant", key.path()),
                }
            };
            Key::all().map(parse).collect()
        });
        DEFAULTS[self as usize].as_ref()
    }
}
