//! How the traffic of a generated workload is spread over its keys.

use super::config::{GeneratedConfig, Popularity};

/// Keys that are about equally popular.
pub struct KeyGroup {
    pub keys: f64,
    /// Of each key, as a share of all reads.
    pub read_share: f64,
    /// Of each key, per second.
    pub write_rate: f64,
}

impl GeneratedConfig {
    /// The hottest keys one by one, and the rest in ever larger groups. There are none if keys
    /// retire, and so have no lasting popularity.
    pub fn key_groups(&self) -> Vec<KeyGroup> {
        let skew = match self.popularity {
            Popularity::Zipf { skew } => skew,
            Popularity::Uniform | Popularity::Loop => 0.0,
            Popularity::ActiveSet { .. } => return Vec::new(),
        };
        let (mut weights, mut before) = (Vec::new(), 0);
        while before < self.keys {
            let keys = (1 + before / 4).min(self.keys - before);
            let middle_rank = before as f64 + (keys as f64 + 1.0) / 2.0;
            weights.push((keys as f64, libm::pow(middle_rank, -skew)));
            before += keys;
        }
        let total: f64 = weights.iter().map(|(keys, weight)| keys * weight).sum();
        let group = |(keys, weight)| {
            let read_share = weight / total;
            let write_share = if self.uniform_writes { 1.0 / self.keys as f64 } else { read_share };
            let write_rate = self.write_rate * self.write_overlap * write_share;
            KeyGroup { keys, read_share, write_rate }
        };
        weights.into_iter().map(group).collect()
    }
}
