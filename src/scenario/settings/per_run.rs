//! Every setting that a run has of its own, so that a sweep, a case or `--set` can change it.
//!
//! A row gives its [`Key`], the method of [`Lookup`] that reads it, its path and default, its type,
//! its range if it is a number, and its meaning.

use std::sync::LazyLock;

use super::choices::{Rng, Start, TimeUnit, TtlFrom, WorkloadKind, WriteKeys};
use super::kind::Kind::{Column, Map, Number};
use super::number::{Measure, Numeric};
use super::probe::kind_of;
use super::setting::{Setting, first};
use super::value::SettingValue;
use crate::cache::Eviction;
use crate::design::{IncidentKind, ReadStrategy, WriteStrategy};
use crate::limits;
use crate::time::Nanos;
use crate::workload::Arrivals;
use crate::workload::trace::{ColumnRef, Format};

const fn count(least: u64, most: u64) -> Numeric {
    Numeric::new(Measure::Count, least as f64, most as f64)
}

const HUGE: u64 = 10_000_000_000_000_000_000;
/// The largest whole number that every spreadsheet, and f64, keeps exactly.
const SEED: Numeric = count(0, (1 << 53) - 1);
const SHARE: Numeric = Numeric::new(Measure::Share, 0.0, 1.0);
const RATE: Numeric = Numeric::new(Measure::Rate, 0.0, 1e12);
const FACTOR: Numeric = Numeric::new(Measure::Real, 0.0, 1e6);
const DURATION: Numeric = Numeric::DURATION;
const SOME_TIME: Numeric = DURATION.at_least(1e-9);
const VALUE_SIZE: Numeric = Numeric::new(Measure::Size, 1.0, u32::MAX as f64);

macro_rules! settings {
    ($($key:ident $method:ident $path:literal $(= $default:literal)?: $type:ty $(, $kind:expr)?
        => $meaning:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Key {
            $($key,)+
        }

        const ALL: &[Key] = &[$(Key::$key,)+];
        const PATHS: &[&str] = &[$($path,)+];

        static SETTINGS: LazyLock<Vec<Setting>> = LazyLock::new(|| vec![$(Setting::new(
            $path,
            first!($($kind,)? kind_of::<$type>()),
            first!($(Some($default),)? None),
            $meaning,
        ),)+]);

        /// Reads settings as their types. One that no code reads is reported as dead code.
        pub trait Lookup {
            /// The value, if the scenario sets it.
            fn given(&self, key: Key) -> Option<&SettingValue>;

            fn value(&self, key: Key) -> Option<&SettingValue> {
                self.given(key).or_else(|| default(self, key))
            }

            $(fn $method(&self) -> $type {
                Key::$key.setting().typed(self.value(Key::$key))
            })+
        }
    };
}

settings! {
    Seed seed "seed" = "1": u64, Number(SEED)
        => "Seeds every random stream.";
    Rng rng "rng" = "'pcg'": Rng
        => "The generator of keys and faults. `lesson-lcg` is flawed, and only reproduces the first lesson's tables.";
    Repeats repeats "repeats" = "1": u64, Number(count(1, limits::RUNS as u64))
        => "Independent repeats. Each metric is then their mean, and `METRIC_ci95` the half-width of its 95% interval.";

    WorkloadKind workload_kind "workload.kind": Option<WorkloadKind>
        => "Where requests come from. `loop` reads the keys in order, again and again; in an `active-set` each key retires after some reads.";
    Keys keys "workload.keys": Option<u64>, Number(count(1, limits::KEYS))
        => "How many keys there are; for `active-set`, how many are active at once.";
    Skew skew "workload.skew" = "1": f64, Number(Numeric::new(Measure::Real, 0.0, f64::MAX))
        => "The exponent of `zipf`. 0 is uniform.";
    ReadsEach reads_each "workload.reads_per_key": Option<u64>, Number(count(1, limits::REQUESTS))
        => "For `active-set`: reads before a key retires.";
    Reads reads "workload.reads": Option<u64>, Number(count(1, limits::REQUESTS))
        => "The length of the run in reads, warm-up included. A trace needs no length.";
    Duration duration "workload.duration": Option<Nanos>, Number(SOME_TIME)
        => "The length of the run in time, warm-up included; instead of `reads`.";
    ReadRate read_rate "workload.read_rate" = "1000": Option<f64>, Number(RATE)
        => "Reads per second. A trace without times arrives evenly at this rate, and has no default.";
    WriteRatio write_ratio "workload.write_ratio" = "0": f64, Number(Numeric::new(Measure::Ratio, 0.0, 1e9))
        => "Writes per read.";
    WriteRate write_rate "workload.write_rate": Option<f64>, Number(RATE)
        => "Writes per second; instead of `write_ratio`.";
    WriteKeys write_keys "workload.write_keys" = "'same'": WriteKeys
        => "Whether writes follow the popularity of the reads.";
    WriteOverlap write_overlap "workload.write_overlap" = "1": f64, Number(SHARE)
        => "The share of writes that land on keys that get read.";
    Arrivals arrivals "workload.arrivals" = "'poisson'": Arrivals
        => "With `even`, read i arrives at i / `read_rate`, followed at once by the writes that it is owed.";
    ValueSize value_size "workload.value_size": Option<f64>, Number(VALUE_SIZE)
        => "The size of every value, where a trace gives none.";
    ValueSizeMedian value_size_median "workload.value_size.median": Option<u64>, Number(VALUE_SIZE)
        => "With `p99`: log-normal sizes, fixed for each key.";
    ValueSizeP99 value_size_p99 "workload.value_size.p99": Option<u64>, Number(VALUE_SIZE)
        => "The size that 1% of keys exceed.";
    Start start "workload.start": Option<Start>
        => "`warm`: at time 0 every cache is as it would be after running for a very long time. `cold`: all are empty. `zipf` and `uniform` start warm, unless `rng` is `lesson-lcg`; the other kinds start cold.";
    Warmup warmup "workload.warmup": Option<Nanos>, Number(DURATION)
        => "Requests before this time run, but are not counted.";
    WarmupReads warmup_reads "workload.warmup_reads": Option<u64>, Number(count(0, limits::REQUESTS))
        => "The warm-up in reads; instead of `warmup`.";
    Path trace_path "workload.path": Option<String>
        => "The trace file, relative to the scenario. It may be `.gz` or `.zst`.";
    TraceFormat trace_format "workload.format": Option<Format>
        => "By default, `.csv` and `.tsv` are `csv`, `.txt` is `keys`, and `.bin` is `oracle-general`.";
    ColumnOfKeys column_of_keys "workload.columns.key": Option<ColumnRef>, Column
        => "The CSV column of the key. Once any column is given, only the given ones are read.";
    ColumnOfTimes column_of_times "workload.columns.time": Option<ColumnRef>, Column
        => "The CSV column of the time.";
    ColumnOfOps column_of_ops "workload.columns.op": Option<ColumnRef>, Column
        => "The CSV column that tells reads from writes.";
    ColumnOfSizes column_of_sizes "workload.columns.size": Option<ColumnRef>, Column
        => "The CSV column of the value's size in bytes.";
    ColumnOfTtls column_of_ttls "workload.columns.ttl": Option<ColumnRef>, Column
        => "The CSV column of the TTL, which applies where `cache.ttl` is not set.";
    Header header "workload.header" = "true": bool
        => "Whether the CSV has a header.";
    ReadOps read_ops "workload.ops.read": Option<Vec<String>>
        => "The words of the op column that mean a read, in place of the usual ones.";
    WriteOps write_ops "workload.ops.write": Option<Vec<String>>
        => "The words that mean a write.";
    DeleteOps delete_ops "workload.ops.delete": Option<Vec<String>>
        => "The words that mean a delete.";
    TimeUnit time_unit "workload.time_unit" = "'s'": TimeUnit
        => "The unit of numeric times.";
    RefillWindow refill_window "workload.refill_window" = "'1s'": Nanos, Number(DURATION)
        => "For `redis-monitor`: a `SET` this soon after a read that missed is its refill, not a write.";

    Capacity capacity "cache.capacity" = "'unlimited'": Option<u64>, Number(count(0, HUGE).or("unlimited"))
        => "How many entries fit. 0 is no cache.";
    CapacityBytes capacity_bytes "cache.capacity_bytes": Option<u64>, Number(Numeric::new(Measure::Size, 0.0, HUGE as f64).or("unlimited"))
        => "How many bytes of values fit; instead of `capacity`.";
    Eviction eviction "cache.eviction" = "'lru'": Eviction
        => "Which entry goes when the cache is full.";
    Ttl ttl "cache.ttl" = "'none'": Option<Nanos>, Number(SOME_TIME.or("none"))
        => "An entry is expired at exactly its fill plus this.";
    TtlJitter ttl_jitter "cache.ttl_jitter" = "0": f64, Number(SHARE)
        => "Each TTL is multiplied by a uniform draw from 1 ± this.";
    TtlFrom ttl_from "cache.ttl_from" = "'fill'": TtlFrom
        => "Whether a hit restarts the TTL.";

    ReadStrategy read_strategy "strategy.read" = "'cache-aside'": ReadStrategy
        => "When the cache fails, `cache-aside` goes to the store and fills nothing; `read-through` leaves the read unserved.";
    WriteStrategy write_strategy "strategy.write" = "'invalidate'": WriteStrategy
        => "After the commit, delete the entry, leave it, or store the new value; `write-behind` stores it first and flushes later. A `redis-monitor` log defaults to `write-through`.";
    InvalidationDelay invalidation_delay "strategy.invalidation_delay" = "0": Nanos, Number(DURATION)
        => "The time from a commit to its cache action.";
    SecondDelete second_delete "strategy.second_delete" = "'none'": Option<Nanos>, Number(DURATION.or("none"))
        => "Delete again, this long after the first delete.";
    Coalesce coalesce "strategy.coalesce" = "false": bool
        => "Single flight: a miss joins a load in flight for its key.";
    Leases leases "strategy.leases" = "false": bool
        => "A write's cache action voids the key's loads in flight: they answer their readers, fill nothing and take no new readers.";
    StaleWhileRevalidate stale_while_revalidate "strategy.stale_while_revalidate" = "'none'": Option<Nanos>, Number(DURATION.or("none"))
        => "For this long after expiry a read is a hit, and starts one refresh in the background.";
    StaleIfError stale_if_error "strategy.stale_if_error" = "'none'": Option<Nanos>, Number(DURATION.or("none"))
        => "For this long after expiry the old value is served if the load fails.";
    EarlyRefresh early_refresh "strategy.early_refresh" = "'none'": Option<f64>, Number(FACTOR.or("none"))
        => "XFetch's β: a hit starts a refresh if now − load time · β · ln U reaches the expiry.";
    FlushInterval flush_interval "strategy.flush_interval" = "'1s'": Nanos, Number(SOME_TIME)
        => "For `write-behind`: each dirty key is written at every multiple of this, and at the end.";

    ReadLatency read_latency "store.read_latency" = "0": Nanos, Number(DURATION)
        => "How long a read of the store takes.";
    ReadLatencyMean read_latency_mean "store.read_latency.mean": Option<Nanos>, Number(SOME_TIME)
        => "Exponential read latency with this mean.";
    ReadLatencyMedian read_latency_median "store.read_latency.median": Option<Nanos>, Number(SOME_TIME)
        => "With `p99`: log-normal read latency.";
    ReadLatencyP99 read_latency_p99 "store.read_latency.p99": Option<Nanos>, Number(SOME_TIME)
        => "The latency that 1% of reads exceed.";
    WriteLatency write_latency "store.write_latency" = "0": Nanos, Number(DURATION)
        => "How long a write to the store takes.";
    WriteLatencyMean write_latency_mean "store.write_latency.mean": Option<Nanos>, Number(SOME_TIME)
        => "Exponential write latency with this mean.";
    WriteLatencyMedian write_latency_median "store.write_latency.median": Option<Nanos>, Number(SOME_TIME)
        => "With `p99`: log-normal write latency.";
    WriteLatencyP99 write_latency_p99 "store.write_latency.p99": Option<Nanos>, Number(SOME_TIME)
        => "The latency that 1% of writes exceed.";
    Workers workers "store.workers" = "'unlimited'": Option<u64>, Number(count(1, HUGE).or("unlimited"))
        => "Operations served at once. The rest wait in order.";
    Queue queue "store.queue" = "'unlimited'": Option<u64>, Number(count(0, HUGE).or("unlimited"))
        => "How many operations may wait. One more is refused at once.";
    Timeout timeout "store.timeout" = "'none'": Option<Nanos>, Number(SOME_TIME.or("none"))
        => "A load is given up this long after it was sent. The store still does the work.";
    LateFill late_fill "store.late_fill" = "false": bool
        => "Whether an answer that comes after the timeout fills the cache.";
    Retries retries "store.retries" = "0": u8, Number(count(0, limits::RETRIES))
        => "How often a load is sent again after a timeout or a refusal.";
    RetryBackoff retry_backoff "store.retry_backoff" = "0": Nanos, Number(DURATION)
        => "The wait before each retry.";
    StoreData store_data "store.data": Option<Vec<(String, String)>>, Map
        => "For walk-throughs: the keys and values that the store holds at first.";

    FaultRate fault_rate "faults.rate" = "0": f64, Number(SHARE)
        => "The share of cache operations that fail. A failed delete or update is silent.";
    FaultSeed fault_seed "faults.seed": Option<u64>, Number(SEED)
        => "Takes the place of `seed` for these draws.";

    IncidentKind incident_kind "incident.kind": Option<IncidentKind>
        => "What happens.";
    IncidentAt incident_at "incident.at": Option<Nanos>, Number(DURATION)
        => "When it starts, from the start of the run. It may not fall in the warm-up.";
    IncidentLasts incident_lasts "incident.lasts": Option<Nanos>, Number(DURATION)
        => "How long it lasts. A `cache-restart` defaults to 0.";
    IncidentFactor incident_factor "incident.factor": Option<f64>, Number(FACTOR.at_least(1e-6))
        => "Multiplies the latencies in a `store-slowdown`, or both rates in a `traffic-spike`.";

    LayerName layer_name "layer.name": Option<String>
        => "Names the layer's `NAME_hits` column.";
    Instances instances "layer.instances" = "1": u64, Number(count(1, limits::INSTANCES))
        => "How many separate caches the layer has. Each read goes to a random one.";
    Invalidated invalidated "layer.invalidated" = "false": bool
        => "Whether a write's cache action deletes the key from every instance.";

    TimelineEvery timeline_every "timeline.every": Option<Nanos>, Number(SOME_TIME)
        => "Also write `NAME.timeline.csv`, with a row for each window of this length.";
}

/// Two defaults depend on other settings.
fn default(settings: &(impl Lookup + ?Sized), key: Key) -> Option<&'static SettingValue> {
    match key {
        Key::ReadRate if settings.workload_kind() == Some(WorkloadKind::Trace) => None,
        // That is what the server did.
        Key::WriteStrategy if settings.trace_format() == Some(Format::RedisMonitor) => {
            Some(&SettingValue::Word("write-through"))
        }
        _ => key.setting().default_value(),
    }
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
        PATHS[self as usize]
    }

    /// The settings that cannot stand beside this one.
    pub fn rivals(self) -> impl Iterator<Item = Self> {
        let choice = ALTERNATIVES.iter().find(|ways| ways.iter().any(|way| way.contains(&self)));
        let ways = choice.into_iter().flat_map(|ways| ways.iter());
        ways.filter(move |way| !way.contains(&self)).flat_map(|way| way.iter().copied())
    }
}
