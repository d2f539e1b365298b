//! The keys of a generated workload, in bands that are read and written about equally often.

use super::config::{GeneratedConfig, Popularity};
use super::keys::UNREAD;

/// A band that starts at rank r is r / this wide: a million keys make about two hundred bands.
const NARROWNESS: u64 = 16;

#[derive(Clone, Copy, Debug)]
pub struct KeyBand {
    pub first_key: u64,
    pub keys: u64,
    /// Per second, for each key.
    pub read_rate: f64,
    pub write_rate: f64,
}

impl GeneratedConfig {
    /// In order of their keys. `None` if keys retire, and so have no lasting popularity.
    pub fn bands(&self) -> Option<Vec<KeyBand>> {
        let skew = match self.popularity {
            Popularity::Zipf { skew } => skew,
            Popularity::Uniform | Popularity::Loop => 0.0,
            Popularity::ActiveSet { .. } => return None,
        };
        let mut weighted = Vec::new();
        let mut first_key = 0;
        while first_key < self.keys {
            let keys = (first_key / NARROWNESS).clamp(1, self.keys - first_key);
            let middle_rank = first_key as f64 + (keys + 1) as f64 / 2.0;
            weighted.push((first_key, keys, libm::pow(middle_rank, -skew)));
            first_key += keys;
        }
        let total: f64 = weighted.iter().map(|&(_, keys, weight)| keys as f64 * weight).sum();
        let band = |&(first_key, keys, weight): &(u64, u64, f64), is_read: bool| {
            let share = weight / total;
            let writes =
                self.write_rate * if self.uniform_writes { 1.0 / self.keys as f64 } else { share };
            let (first_key, read_rate, write_rate) = if is_read {
                (first_key, self.read_rate * share, writes * self.write_overlap)
            } else {
                (first_key | UNREAD, 0.0, writes * (1.0 - self.write_overlap))
            };
            KeyBand { first_key, keys, read_rate, write_rate }
        };
        let read = weighted.iter().map(|it| band(it, true));
        let unread = weighted.iter().map(|it| band(it, false)).filter(|it| it.write_rate > 0.0);
        Some(read.chain(unread).collect())
    }
}
