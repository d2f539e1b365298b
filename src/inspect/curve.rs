//! The exact hits of LRU at every capacity.

use crate::table::{Column, ColumnData, Role, Table, Unit};

pub struct Curve {
    reads: u64,
    /// Capacity 1, then each capacity at which the hits grow. Empty if there are no reads.
    capacities: Vec<f64>,
    hits: Vec<f64>,
}

impl Curve {
    /// `by_distance[d]` of the `reads` hit from a capacity of `d + 1` on.
    pub fn new(by_distance: &[u64], reads: u64) -> Self {
        let mut total = 0;
        let steps =
            (1u32..).zip(by_distance).filter(|&(at, &more)| more > 0 || at == 1 && reads > 0);
        let rows = steps.map(|(capacity, more)| {
            total += more;
            (f64::from(capacity), total as f64)
        });
        let (capacities, hits) = rows.unzip();
        Self { reads, capacities, hits }
    }

    /// The smallest capacity at which at least `percent` of the reads hit.
    pub fn capacity_for(&self, percent: u64) -> Option<u64> {
        let needed = (self.reads * percent).div_ceil(100) as f64;
        let row = self.hits.partition_point(|&hits| hits < needed);
        self.capacities.get(row).map(|&capacity| capacity as u64)
    }

    /// The most hits, and the smallest capacity that gives them.
    pub fn ceiling(&self) -> Option<(u64, u64)> {
        Some((*self.hits.last()? as u64, *self.capacities.last()? as u64))
    }

    pub fn into_table(self) -> Table {
        let reads = self.reads as f64;
        let misses = self.hits.iter().map(|hits| reads - hits).collect();
        let ratios = self.hits.iter().map(|hits| hits / reads).collect();
        let column = |name: &str, role, unit, meaning: &str, numbers| Column {
            name: name.to_owned(),
            role,
            unit,
            meaning: meaning.to_owned(),
            reasons: Default::default(),
            values: ColumnData::Numbers(numbers),
        };
        let (detail, headline) =
            (Role::Metric { headline: false }, Role::Metric { headline: true });
        Table::new(vec![
            column("capacity", Role::Swept, Unit::Count, "entries that LRU holds", self.capacities),
            column("hits", detail, Unit::Count, "reads answered by the cache", self.hits),
            column("misses", detail, Unit::Count, "reads that turned to the store", misses),
            column("hit_ratio", headline, Unit::Share, "the share of reads that hit", ratios),
        ])
    }
}
