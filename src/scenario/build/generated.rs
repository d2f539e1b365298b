//! The settings of a generated workload.

use super::trace::{CSV_KEYS, OTHER_TRACE_KEYS};
use crate::design::{Incident, IncidentKind};
use crate::error::Result;
use crate::limits;
use crate::scenario::row_settings::Scoped;
use crate::scenario::settings::{Key, Lookup, WorkloadKind, WriteKeys};
use crate::time::{LONGEST, LONGEST_YEARS, Nanos, from_seconds, to_seconds};
use crate::wording::word;
use crate::workload::{Arrivals, GeneratedConfig, Length, Popularity, Spike};

pub fn config(top: Scoped, kind: WorkloadKind, incidents: &[Incident]) -> Result<GeneratedConfig> {
    let required = |key: Key, count: Option<u64>| {
        count.ok_or_else(|| {
            let message = format!("the `{}` workload needs `{}`", word(kind), key.setting().name());
            top.error(Key::WorkloadKind, message).help(key.setting().meaning)
        })
    };
    let popularity = match kind {
        WorkloadKind::Zipf => Popularity::Zipf { skew: top.skew() },
        WorkloadKind::Uniform => Popularity::Uniform,
        WorkloadKind::Loop => Popularity::Loop,
        WorkloadKind::ActiveSet => {
            Popularity::ActiveSet { reads_per_key: required(Key::ReadsEach, top.reads_each())? }
        }
        WorkloadKind::Trace => unreachable!("a trace is not generated"),
    };
    for (key, owner) in [(Key::Skew, WorkloadKind::Zipf), (Key::ReadsEach, WorkloadKind::ActiveSet)]
    {
        if kind != owner && top.given(key).is_some() {
            let (owner, kind) = (word(owner), word(kind));
            let reason = format!("it belongs to kind `{owner}`, and this workload is `{kind}`");
            top.rule_out(&[key], &reason);
        }
    }
    for keys in [&CSV_KEYS[..], &OTHER_TRACE_KEYS] {
        top.rule_out(keys, "it belongs to kind `trace`");
    }

    let read_rate = top.read_rate().expect("only a trace has no default rate");
    let (write_ratio, write_rate) = match top.write_rate() {
        Some(rate) => (rate / read_rate, rate),
        None => (top.write_ratio(), top.write_ratio() * read_rate),
    };
    let spikes = incidents.iter().filter(|incident| incident.kind == IncidentKind::TrafficSpike);
    Ok(GeneratedConfig {
        popularity,
        keys: required(Key::Keys, top.keys())?,
        arrivals: top.arrivals(),
        read_rate,
        write_rate,
        write_ratio,
        uniform_writes: top.write_keys() == WriteKeys::Uniform,
        write_overlap: top.write_overlap(),
        spikes: spikes
            .map(|&Incident { start, end, factor, .. }| Spike { start, end, factor })
            .collect(),
    })
}

/// About how many requests the run makes, and how long it lasts.
pub fn size(top: Scoped, config: &GeneratedConfig, length: Option<Length>) -> Result<(f64, Nanos)> {
    let (key, steady_seconds, seconds) = match length {
        Some(Length::Duration(duration)) => {
            (Key::Duration, config.steady_seconds(duration), to_seconds(duration))
        }
        Some(Length::Reads(reads)) => {
            (Key::Reads, reads as f64 / config.read_rate, reads as f64 / config.read_rate)
        }
        None => {
            return Err(top.error(
                Key::WorkloadKind,
                "a generated workload needs a length: `reads` or `duration`",
            ));
        }
    };
    let is_writes_alone =
        key == Key::Duration && config.arrivals == Arrivals::Poisson && config.write_rate > 0.0;
    if config.read_rate == 0.0 && !is_writes_alone {
        let error = top.error(Key::ReadRate, "expected a `read_rate` above 0");
        return Err(
            error.help("it may be 0 only with a `write_rate`, a `duration` and Poisson arrivals")
        );
    }
    let requests = steady_seconds * (config.read_rate + config.write_rate);
    if seconds > to_seconds(LONGEST) {
        return Err(top.error(
            key,
            format!("at this `read_rate` the run would last over {LONGEST_YEARS} years"),
        ));
    }
    if requests.is_nan() || requests > limits::REQUESTS as f64 {
        let message = format!(
            "this makes about {requests:.1e} requests, and a run may have {:.0e}",
            limits::REQUESTS
        );
        return Err(top.error(key, message));
    }
    Ok((requests, from_seconds(seconds)))
}
