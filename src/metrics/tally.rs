//! The raw counts of a stretch of a run.

use super::histogram::Histogram;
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
        invalidations, lost_invalidations, evictions, expirations, touches, joined_reads, timeouts,
        store_refusals, failed_writes, lost_writes,
        misses_cold, misses_expired, misses_evicted, misses_invalidated, misses_fault;
    peaks: peak_entries, peak_bytes, peak_store_backlog
}

/// Everything that a metric is computed from. NaN stands for undefined.
pub struct Tally {
    pub counts: Counts,
    pub seconds: f64,
    pub recovery_seconds: f64,
    pub has_sizes: bool,
}
