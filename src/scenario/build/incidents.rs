//! `[[incident]]`.

use crate::design::{Design, Incident, IncidentKind};
use crate::error::Result;
use crate::scenario::row_settings::{RowSettings, Scoped};
use crate::scenario::settings::{Key, List, Lookup, WorkloadKind};
use crate::time::{Nanos, to_seconds};

pub fn incidents(settings: &RowSettings) -> Result<Vec<Incident>> {
    settings.items(List::Incidents).map(incident).collect()
}

fn incident(item: Scoped) -> Result<Incident> {
    let kind = item.incident_kind().ok_or_else(|| item.missing(Key::IncidentKind))?;
    let start = item.incident_at().ok_or_else(|| item.missing(Key::IncidentAt))?;
    let lasts = item.incident_lasts().or((kind == IncidentKind::CacheRestart).then_some(0));
    let lasts = lasts.ok_or_else(|| item.missing(Key::IncidentLasts))?;
    let factor = if matches!(kind, IncidentKind::StoreSlowdown | IncidentKind::TrafficSpike) {
        item.incident_factor().ok_or_else(|| item.missing(Key::IncidentFactor))?
    } else {
        item.rule_out(
            &[Key::IncidentFactor],
            "only a `store-slowdown` or a `traffic-spike` has a factor",
        );
        1.0
    };
    Ok(Incident { kind, start, end: start + lasts, factor })
}

/// Checks the incidents against the run. Either time is `None` if only running can tell it.
pub fn check(
    settings: &RowSettings,
    design: &Design,
    warmup_end: Option<Nanos>,
    end: Option<Nanos>,
) -> Result<()> {
    let is_generated =
        settings.top().workload_kind().is_some_and(|kind| kind != WorkloadKind::Trace);
    for (item, incident) in settings.items(List::Incidents).zip(&design.incidents) {
        if let Some(warmup_end) = warmup_end.filter(|&warmup_end| incident.start < warmup_end) {
            let message = format!(
                "an incident may not fall in the warm-up, which ends at {} s",
                to_seconds(warmup_end)
            );
            return Err(item
                .error(Key::IncidentAt, message)
                .help("`at` counts from the start of the run"));
        }
        if end.is_some_and(|end| incident.start >= end) {
            item.rule_out(&[Key::IncidentAt], "the run is over by then");
        }
        if incident.kind == IncidentKind::TrafficSpike && !is_generated {
            return Err(
                item.error(Key::IncidentKind, "a `traffic-spike` needs a generated workload")
            );
        }
        if incident.kind == IncidentKind::StoreSlowdown && !design.store.has_latency() {
            item.rule_out(
                &[Key::IncidentFactor],
                "it multiplies the store's latencies, which are 0",
            );
        }
    }
    Ok(())
}
