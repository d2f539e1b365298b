//! The raw counts of a stretch of a run, and what each event adds to them.

use super::histogram::Histogram;
use crate::cache::Absence;
use crate::events::{Answerer, Event};
use crate::limits;

macro_rules! counts {
    (sums: $($(#[$doc:meta])* $sum:ident),+; peaks: $($peak:ident),+) => {
        #[derive(Clone, Default)]
        pub struct Counts {
            $($(#[$doc])* pub $sum: u64,)+
            $(pub $peak: u64,)+
            pub layer_hits: [u64; limits::LAYERS],
            /// Of served reads that had to wait.
            pub read_latency: Histogram,
            pub stale_age: Histogram,
            pub write_latency_sum: u128,
            /// These can pass 64 bits in a long run of huge values.
            pub hit_bytes: u128,
            pub miss_bytes: u128,
            /// Of reads that neither hit nor missed: they failed with the cache.
            pub failed_bytes: u128,
        }

        impl Counts {
            pub fn merge(&mut self, other: &Self) {
                $(self.$sum += other.$sum;)+
                $(self.$peak = self.$peak.max(other.$peak);)+
                for (mine, theirs) in self.layer_hits.iter_mut().zip(other.layer_hits) {
                    *mine += theirs;
                }
                self.read_latency.merge(&other.read_latency);
                self.stale_age.merge(&other.stale_age);
                self.write_latency_sum += other.write_latency_sum;
                self.hit_bytes += other.hit_bytes;
                self.miss_bytes += other.miss_bytes;
                self.failed_bytes += other.failed_bytes;
            }
        }
    };
}

counts! {
    sums: reads, writes, hits, misses, unserved, stale_reads, store_reads, store_writes,
        /// Reads that got a value. Kept apart from `unserved`, to check that none is lost.
        served,
        flushed_writes,
        /// Those sent after arrivals ended. Only a flush sends a write that late.
        late_store_reads, late_store_writes,
        invalidations, lost_invalidations, evictions, expirations, touches, joined_reads, timeouts,
        store_refusals, failed_writes, lost_writes,
        misses_cold, misses_expired, misses_evicted, misses_invalidated, misses_fault;
    peaks: peak_entries, peak_bytes, peak_store_backlog
}

/// The counts that work adds to as it is sent to the store.
#[derive(Clone, Copy)]
pub struct StoreWork {
    reads: u64,
    writes: u64,
    refusals: u64,
    peak_backlog: u64,
}

impl Counts {
    pub fn store_work(&self) -> StoreWork {
        StoreWork {
            reads: self.store_reads,
            writes: self.store_writes,
            refusals: self.store_refusals,
            peak_backlog: self.peak_store_backlog,
        }
    }

    pub fn note_late_work(&mut self, in_time: StoreWork) {
        self.late_store_reads = self.store_reads - in_time.reads;
        self.late_store_writes = self.store_writes - in_time.writes;
    }

    pub fn drop_late_work(&mut self, in_time: StoreWork) {
        self.flushed_writes -= self.late_store_writes;
        self.touches -= self.store_reads - in_time.reads;
        (self.store_reads, self.store_writes) = (in_time.reads, in_time.writes);
        (self.store_refusals, self.peak_store_backlog) = (in_time.refusals, in_time.peak_backlog);
        (self.late_store_reads, self.late_store_writes) = (0, 0);
    }

    /// It is inlined where the event is emitted, so that only one arm is left.
    #[inline(always)]
    pub fn add(&mut self, event: Event) {
        match event {
            Event::ReadArrived => self.reads += 1,
            Event::Looked | Event::FillSent => self.touches += 1,
            Event::Hit { by, size } => {
                self.hits += 1;
                self.hit_bytes += u128::from(size);
                if let Answerer::Layer(layer) = by {
                    self.layer_hits[layer] += 1;
                }
            }
            Event::FoundNothing(Absence::Cold) => self.misses_cold += 1,
            Event::FoundNothing(Absence::Expired) => self.misses_expired += 1,
            Event::FoundNothing(Absence::Evicted) => self.misses_evicted += 1,
            Event::FoundNothing(Absence::Invalidated) => self.misses_invalidated += 1,
            Event::BypassedCache => self.misses_fault += 1,
            Event::FailedWithCache { size } => self.failed_bytes += u128::from(size),
            Event::Missed { size } => {
                self.misses += 1;
                self.miss_bytes += u128::from(size);
            }
            Event::JoinedLoad => self.joined_reads += 1,
            Event::LoadBegan(_) => {}
            Event::LoadSent => {
                self.store_reads += 1;
                self.touches += 1;
            }
            Event::LoadRefused => self.store_refusals += 1,
            Event::LoadTimedOut => self.timeouts += 1,
            Event::Served { wait, stale_age, .. } => {
                self.served += 1;
                if wait > 0 {
                    self.read_latency.record(wait);
                }
                if let Some(age) = stale_age {
                    self.stale_reads += 1;
                    self.stale_age.record(age);
                }
            }
            Event::Unserved => self.unserved += 1,

            Event::WriteArrived => self.writes += 1,
            Event::WriteSent => {
                self.store_writes += 1;
                self.touches += 1;
            }
            Event::WriteRefused => {
                self.store_refusals += 1;
                self.failed_writes += 1;
            }
            Event::Committed { wait } => self.write_latency_sum += u128::from(wait),
            Event::CacheActionSent { failed } => {
                self.touches += 1;
                self.lost_invalidations += u64::from(failed);
            }
            Event::Deleted { was_cached } => self.invalidations += u64::from(was_cached),

            Event::Flushed { sent, refused } => {
                self.store_writes += sent;
                self.flushed_writes += sent;
                self.store_refusals += refused;
            }
            Event::WritesLost(count) => self.lost_writes += count,
            Event::Backlog(backlog) => {
                self.peak_store_backlog = self.peak_store_backlog.max(backlog)
            }
            Event::CacheActivity(activity) => {
                self.evictions += activity.evictions;
                self.expirations += activity.expirations;
                self.peak_entries = self.peak_entries.max(activity.peak_entries);
                self.peak_bytes = self.peak_bytes.max(activity.peak_bytes);
            }
        }
    }
}

/// Everything that a metric is computed from. NaN stands for undefined.
pub struct Tally {
    pub counts: Counts,
    pub seconds: f64,
    /// The time whose writes the flushes before the end of arrivals carried.
    pub flushed_seconds: f64,
    pub recovery_seconds: f64,
    /// Whether the store's queue was still growing at the end. A window does not tell.
    pub falls_behind: Option<bool>,
    pub has_sizes: bool,
}
