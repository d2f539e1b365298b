//! Tells which runs can share one stream of requests.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use super::config::{Origin, Workload};
use super::generated::{GeneratedConfig, Popularity, Spike};
use super::trace::TraceConfig;
use crate::random::{Seed, Spread};

/// Its equality is derived, and its hash names every field, so neither can miss a new one.
#[derive(Debug, PartialEq)]
pub struct WorkloadIdentity(Workload);

/// No setting is NaN.
impl Eq for WorkloadIdentity {}

impl Workload {
    /// Equal for workloads that one stream of requests can serve.
    pub fn identity(&self) -> WorkloadIdentity {
        let mut essence = self.clone();
        if let Origin::Trace(trace) = &mut essence.origin {
            trace.exact_times = true;
            if matches!(self.value_size, None | Some(Spread::Fixed(_))) {
                essence.seed = Seed::default();
            }
        }
        WorkloadIdentity(essence)
    }
}

impl Hash for WorkloadIdentity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Workload { origin, length, value_size, seed } = &self.0;
        let value_size = value_size.map(|spread| match spread {
            Spread::Fixed(mean) | Spread::Exponential { mean } => [mean, 0.0].map(bits),
            Spread::LogNormal { mu, sigma } => [mu, sigma].map(bits),
        });
        (length, value_size, seed).hash(state);
        match origin {
            Origin::Generated(config) => hash_generated(config, state),
            Origin::Trace(config) => hash_trace(config, state),
        }
    }
}

fn hash_generated(config: &GeneratedConfig, state: &mut impl Hasher) {
    let &GeneratedConfig {
        popularity,
        keys,
        arrivals,
        read_rate,
        write_rate,
        write_ratio,
        uniform_writes,
        write_overlap,
        ref spikes,
    } = config;
    let shape = match popularity {
        Popularity::Zipf { skew } => bits(skew),
        Popularity::ActiveSet { reads_per_key } => reads_per_key,
        Popularity::Uniform | Popularity::Loop => 0,
    };
    (discriminant(&popularity), shape, keys, arrivals, uniform_writes).hash(state);
    [read_rate, write_rate, write_ratio, write_overlap].map(bits).hash(state);
    for &Spike { start, end, factor } in spikes {
        (start, end, bits(factor)).hash(state);
    }
}

fn hash_trace(config: &TraceConfig, state: &mut impl Hasher) {
    let TraceConfig {
        path,
        stored,
        format,
        format_is_explicit,
        columns,
        header,
        time_unit,
        ops,
        read_rate,
        refill_window,
        exact_times: _,
    } = config;
    (path, stored, format, format_is_explicit, columns, header, time_unit, ops).hash(state);
    (read_rate.map(bits), refill_window).hash(state);
}

/// Adding 0 turns -0 into 0, which it equals.
fn bits(number: f64) -> u64 {
    (number + 0.0).to_bits()
}
