//! Every metric, declared once: the columns, their order and their descriptions come from here.

use super::counts::Tally;
use crate::limits;
use crate::table::Unit;
use crate::time::{LONGEST, SECOND, to_seconds};

/// Stands for a value that depends only on how long the run lasts.
pub const GROWS_WITHOUT_LIMIT: f64 = f64::NEG_INFINITY;

pub struct Metric {
    pub name: &'static str,
    pub unit: Unit,
    pub group: MetricGroup,
    pub meaning: &'static str,
    /// Whether this is one of the few that most readers look at first.
    pub is_headline: bool,
    /// Whether it is true or false, and not a number.
    pub is_flag: bool,
    /// What people are shown where it is infinite.
    if_infinite: Option<&'static str>,
    /// NaN or infinite where it is undefined.
    value: fn(&Tally) -> f64,
}

/// The core is in every table. Any other group is there when the scenario uses its feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MetricGroup {
    Core,
    Writes,
    Sizes,
    Latency,
    Overlap,
    Overload,
    WriteBehind,
    Incidents,
    Layers,
    /// Only on request, since they need memory for every key.
    MissCauses,
}

impl Metric {
    const fn headline(self) -> Self {
        Self { is_headline: true, ..self }
    }

    const fn flag(self) -> Self {
        Self { is_flag: true, ..self }
    }

    const fn if_infinite(self, word: &'static str) -> Self {
        Self { if_infinite: Some(word), ..self }
    }

    /// What people are shown in the place of `value`, whose cell is empty.
    pub fn why_empty(&self, value: f64) -> Option<&'static str> {
        match value {
            GROWS_WITHOUT_LIMIT => Some("grows without limit"),
            f64::INFINITY => self.if_infinite,
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MetricId {
    /// An index into [`METRICS`].
    Listed(usize),
    /// `NAME_hits` of the layer at this position.
    LayerHits(usize),
}

/// A metric as a table names it.
#[derive(Clone, PartialEq)]
pub enum MetricName {
    Listed(usize),
    /// By name, since cases may have different layers.
    LayerHits(String),
}

impl MetricName {
    pub fn listed(&self) -> Option<&'static Metric> {
        if let Self::Listed(index) = self { METRICS.get(*index) } else { None }
    }

    pub fn id(&self, layer_names: &[String]) -> Option<MetricId> {
        match self {
            Self::Listed(index) => Some(MetricId::Listed(*index)),
            Self::LayerHits(name) => {
                layer_names.iter().position(|known| known == name).map(MetricId::LayerHits)
            }
        }
    }
}

impl MetricId {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..METRICS.len()).map(Self::Listed).chain((0..limits::LAYERS).map(Self::LayerHits))
    }

    /// Its place in [`Self::all`].
    pub fn position(self) -> usize {
        match self {
            Self::Listed(index) => index,
            Self::LayerHits(layer) => METRICS.len() + layer,
        }
    }

    pub(super) fn of(self, tally: &Tally) -> f64 {
        match self {
            Self::Listed(index) => (METRICS[index].value)(tally),
            Self::LayerHits(layer) => tally.counts.layer_hits[layer] as f64,
        }
    }
}

macro_rules! metric {
    ($group:ident, $name:ident, $meaning:literal) => {
        metric!($group, $name, $meaning, Count, |tally| tally.counts.$name as f64)
    };
    ($group:ident, $name:ident, $meaning:literal, $unit:ident, $value:expr) => {
        Metric {
            name: stringify!($name),
            unit: Unit::$unit,
            group: MetricGroup::$group,
            meaning: $meaning,
            is_headline: false,
            is_flag: false,
            if_infinite: None,
            value: $value,
        }
    };
}

/// Spreadsheet formulas depend on the order of the core, so new metrics go after it.
#[rustfmt::skip]
pub const METRICS: &[Metric] = &[
    metric!(Core, reads, "read requests"),
    metric!(Core, writes, "write requests, deletes included"),
    metric!(Core, hits, "reads answered by the cache or a layer"),
    metric!(Core, misses, "reads that turned to the store, or joined a load"),
    metric!(Core, unserved, "reads that got no value"),
    metric!(Core, hit_ratio, "hits as a share of reads",
        Share, |tally| share(tally, tally.counts.hits)).headline(),
    metric!(Core, served_ratio, "reads that got a value, as a share of reads",
        Share, |tally| share(tally, tally.counts.served)).headline(),
    metric!(Core, stale_ratio, "stale reads as a share of reads",
        Share, |tally| share(tally, tally.counts.stale_reads)).headline(),
    metric!(Core, stale_reads, "reads given a value older than a write acknowledged before they arrived"),
    metric!(Core, store_reads, "reads sent to the store, retries and refreshes included"),
    metric!(Core, store_writes, "writes sent to the store, refused ones included"),
    metric!(Core, store_reads_per_s, "store reads per second",
        PerSecond, store_read_rate).headline(),
    metric!(Core, store_writes_per_s, "store writes per second",
        PerSecond, store_write_rate).headline(),
    metric!(Core, store_ops_per_s, "store reads and writes per second",
        PerSecond, |tally| store_read_rate(tally) + store_write_rate(tally)),
    metric!(Core, duration_s, "time from the end of the warm-up to the end of arrivals",
        Seconds, |tally| tally.seconds),
    metric!(Core, invalidations, "deletes that removed an entry"),
    metric!(Core, lost_invalidations, "cache actions of writes that failed"),
    metric!(Core, evictions, "entries removed to make room"),
    metric!(Core, expirations, "entries removed because their time was up"),
    metric!(Core, peak_entries, "the most entries held at once"),
    metric!(Core, touches, "calls that the application makes to the cache or the store"),

    metric!(Writes, stale_age_max_s, "the longest that a served value had been out of date",
        Seconds, |tally| stale_age(tally, 100)),
    metric!(Writes, stale_age_p99_s, "99th percentile of that age, among stale reads",
        Seconds, |tally| stale_age(tally, 99)),

    metric!(Sizes, miss_bytes, "bytes asked for by reads that missed",
        Bytes, |tally| sized(tally, tally.counts.miss_bytes as f64)),
    metric!(Sizes, byte_hit_ratio, "bytes of hits as a share of the bytes of all reads",
        Share, byte_hit_ratio).headline(),
    metric!(Sizes, peak_bytes, "the most bytes held at once",
        Bytes, |tally| sized(tally, tally.counts.peak_bytes as f64)),

    metric!(Latency, read_latency_mean_s, "mean wait of served reads; a hit waits for nothing",
        Seconds, |tally| mean_seconds(tally.counts.read_latency.sum(), tally.counts.served)),
    metric!(Latency, read_latency_p50_s, "median wait of reads, where unserved ones rank last",
        Seconds, |tally| read_latency(tally, 50)).if_infinite("unserved"),
    metric!(Latency, read_latency_p99_s, "99th percentile of that wait; empty if over 1% of reads are unserved",
        Seconds, |tally| read_latency(tally, 99)).if_infinite("unserved").headline(),
    metric!(Latency, write_latency_mean_s, "mean wait of acknowledged writes",
        Seconds, write_latency),

    metric!(Overlap, joined_reads, "misses that joined a load in flight"),
    metric!(Overlap, timeouts, "tries of a load that timed out"),
    metric!(Overlap, store_refusals, "operations that the store refused"),
    metric!(Overlap, failed_writes, "writes that the store refused, and that changed nothing"),
    metric!(Overlap, peak_store_backlog, "the most operations waiting or in service at once"),

    metric!(Overload, overloaded, "whether the store's queue was still growing at the end, with nothing to bound the wait; the waits are then empty",
        Plain, |tally| tally.falls_behind.map_or(f64::NAN, f64::from)).flag().headline(),
    metric!(WriteBehind, lost_writes, "acknowledged writes newer than the store's value when a restart wiped them").headline(),

    metric!(Incidents, recovery_s, "time from the end of the last incident until reads are served as often and as quickly as before; empty if never",
        Seconds, |tally| tally.recovery_seconds).if_infinite("never").headline(),

    metric!(Layers, cache_hits, "hits in the cache behind the layers",
        Count, |tally| (tally.counts.hits - tally.counts.layer_hits.iter().sum::<u64>()) as f64).headline(),

    metric!(MissCauses, misses_cold, "misses of a key not stored since a cold start or a restart"),
    metric!(MissCauses, misses_expired, "misses of a key whose entry had expired"),
    metric!(MissCauses, misses_evicted, "misses of a key that was evicted, or did not fit"),
    metric!(MissCauses, misses_invalidated, "misses of a key whose entry a write had deleted"),
    metric!(MissCauses, misses_fault, "misses because the cache failed or was unreachable"),
];

fn share(tally: &Tally, count: u64) -> f64 {
    count as f64 / tally.counts.reads as f64
}

fn store_read_rate(Tally { counts, seconds, .. }: &Tally) -> f64 {
    (counts.store_reads - counts.late_store_reads) as f64 / seconds
}

fn store_write_rate(Tally { counts, seconds, flushed_seconds, .. }: &Tally) -> f64 {
    (counts.store_writes - counts.flushed_writes) as f64 / seconds
        + (counts.flushed_writes - counts.late_store_writes) as f64 / flushed_seconds
}

fn sized(tally: &Tally, value: f64) -> f64 {
    if tally.has_sizes { value } else { f64::NAN }
}

fn byte_hit_ratio(Tally { counts, .. }: &Tally) -> f64 {
    counts.hit_bytes as f64 / (counts.hit_bytes + counts.miss_bytes + counts.failed_bytes) as f64
}

fn mean_seconds(nanos: f64, count: u64) -> f64 {
    nanos / count as f64 / SECOND as f64
}

/// How many of `population` values rank above the percentile.
fn above_percentile(percent: u64, population: u64) -> u64 {
    population - (population * percent).div_ceil(100)
}

/// Undefined for a trace with no clock.
fn stale_age(Tally { counts, seconds, .. }: &Tally, percent: u64) -> f64 {
    let age = counts.stale_age.below_top(above_percentile(percent, counts.stale_reads));
    match age {
        _ if seconds.is_nan() => f64::NAN,
        // A warm start gives this age to a copy that nothing ever removes.
        LONGEST.. => GROWS_WITHOUT_LIMIT,
        _ => to_seconds(age),
    }
}

fn read_latency(Tally { counts, .. }: &Tally, percent: u64) -> f64 {
    match counts.reads {
        0 => f64::NAN,
        reads => {
            let served_slower = above_percentile(percent, reads).checked_sub(counts.unserved);
            served_slower.map_or(f64::INFINITY, |it| to_seconds(counts.read_latency.below_top(it)))
        }
    }
}

fn write_latency(Tally { counts, .. }: &Tally) -> f64 {
    mean_seconds(counts.write_latency_sum as f64, counts.writes - counts.failed_writes)
}
