//! The settings of a generated workload.

use super::trace::{CSV_KEYS, OTHER_TRACE_KEYS};
use crate::design::{Incident, IncidentKind};
use crate::error::Result;
use crate::limits;
use crate::scenario::settings::Key;
use crate::scenario::values::View;
use crate::time::{LONGEST, LONGEST_YEARS, Nanos, from_seconds, to_seconds};
use crate::workload::{Arrivals, GeneratedConfig, Length, Popularity, Spike};

pub fn config(top: View, kind: &str, incidents: &[Incident]) -> Result<GeneratedConfig> {
    let required = |key: Key| {
        let missing =
            || top.error(Key::WorkloadKind, format!("a `{kind}` workload needs `{}`", key.name()));
        top.count(key).ok_or_else(|| missing().help(key.setting().meaning))
    };
    let popularity = match kind {
        "zipf" => Popularity::Zipf { skew: top.number(Key::Skew).unwrap_or(1.0) },
        "active-set" => Popularity::ActiveSet { reads_per_key: required(Key::ReadsEach)? },
        "loop" => Popularity::Loop,
        _ => Popularity::Uniform,
    };
    for (key, owner) in [(Key::Skew, "zipf"), (Key::ReadsEach, "active-set")] {
        if kind != owner && top.given(key).is_some() {
            top.rule_out(
                &[key],
                &format!("it belongs to kind `{owner}`, and this workload is `{kind}`"),
            );
        }
    }
    for keys in [&CSV_KEYS[..], &OTHER_TRACE_KEYS] {
        top.rule_out(keys, "it belongs to kind `trace`");
    }

    let read_rate = top.number(Key::ReadRate).unwrap_or_default();
    let (write_ratio, write_rate) = match top.number(Key::WriteRate) {
        Some(rate) => (rate / read_rate, rate),
        None => {
            top.number(Key::WriteRatio).map(|ratio| (ratio, ratio * read_rate)).unwrap_or_default()
        }
    };
    let spikes = incidents.iter().filter(|incident| incident.kind == IncidentKind::TrafficSpike);
    Ok(GeneratedConfig {
        popularity,
        keys: required(Key::Keys)?,
        arrivals: if top.is(Key::Arrivals, "even") { Arrivals::Even } else { Arrivals::Poisson },
        read_rate,
        write_rate,
        write_ratio,
        uniform_writes: top.is(Key::WriteKeys, "uniform"),
        write_overlap: top.number(Key::WriteOverlap).unwrap_or(1.0),
        spikes: spikes
            .map(|&Incident { start, end, factor, .. }| Spike { start, end, factor })
            .collect(),
    })
}

/// About how many requests the run makes, and how long it lasts.
pub fn size(top: View, config: &GeneratedConfig, length: Option<Length>) -> Result<(f64, Nanos)> {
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
