//! `[[incident]]`.

use crate::design::{Design, Incident, IncidentKind};
use crate::error::Result;
use crate::scenario::settings::Key;
use crate::scenario::target::List;
use crate::scenario::values::{Values, View};
use crate::time::{Nanos, to_seconds};

pub fn incidents(values: &Values) -> Result<Vec<Incident>> {
    values.items(List::Incidents).map(incident).collect()
}

fn incident(view: View) -> Result<Incident> {
    let kind = view.choice(Key::IncidentKind, &IncidentKind::ALL);
    let kind = kind.ok_or_else(|| view.missing(Key::IncidentKind))?;
    let start = view.duration(Key::IncidentAt).ok_or_else(|| view.missing(Key::IncidentAt))?;
    let lasts =
        view.duration(Key::IncidentLasts).or((kind == IncidentKind::CacheRestart).then_some(0));
    let lasts = lasts.ok_or_else(|| view.missing(Key::IncidentLasts))?;
    let factor = if matches!(kind, IncidentKind::StoreSlowdown | IncidentKind::TrafficSpike) {
        view.number(Key::IncidentFactor).ok_or_else(|| view.missing(Key::IncidentFactor))?
    } else {
        view.rule_out(
            &[Key::IncidentFactor],
            "only a `store-slowdown` or a `traffic-spike` has a factor",
        );
        1.0
    };
    Ok(Incident { kind, start, end: start + lasts, factor })
}

/// Checks the incidents against the run. Either time is `None` if only running can tell it.
pub fn check(
    values: &Values,
    design: &Design,
    warmup_end: Option<Nanos>,
    end: Option<Nanos>,
) -> Result<()> {
    let is_generated = values.top().text(Key::WorkloadKind).is_some_and(|kind| kind != "trace");
    for (view, incident) in values.items(List::Incidents).zip(&design.incidents) {
        if let Some(warmup_end) = warmup_end.filter(|&warmup_end| incident.start < warmup_end) {
            let message = format!(
                "an incident may not fall in the warm-up, which ends at {} s",
                to_seconds(warmup_end)
            );
            return Err(view
                .error(Key::IncidentAt, message)
                .help("`at` counts from the start of the run"));
        }
        if end.is_some_and(|end| incident.start >= end) {
            view.rule_out(&[Key::IncidentAt], "the run is over by then");
        }
        if incident.kind == IncidentKind::TrafficSpike && !is_generated {
            return Err(
                view.error(Key::IncidentKind, "a `traffic-spike` needs a generated workload")
            );
        }
        if incident.kind == IncidentKind::StoreSlowdown && !design.store.has_latency() {
            view.rule_out(
                &[Key::IncidentFactor],
                "it multiplies the store's latencies, which are 0",
            );
        }
    }
    Ok(())
}
