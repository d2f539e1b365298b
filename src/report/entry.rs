//! One scenario of a batch, and the sentences that every format says about it.

use crate::error::Error;
use crate::table::{Outcome, Verdict};
use crate::wording::counted;

/// What became of one scenario of a batch.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every entry is the large one")]
pub enum BatchEntry {
    Ran(Outcome),
    Failed {
        name: String,
        error: Error,
        /// Names of the files that an earlier run left in the output folder.
        old_tables: Vec<String>,
    },
}

impl BatchEntry {
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Ran(Outcome { name, .. }) | Self::Failed { name, .. } => name,
        }
    }

    pub(super) fn title(&self) -> &str {
        self.outcome().and_then(|outcome| outcome.title.as_deref()).unwrap_or(self.name())
    }

    pub(super) fn outcome(&self) -> Option<&Outcome> {
        match self {
            Self::Ran(outcome) => Some(outcome),
            Self::Failed { .. } => None,
        }
    }

    pub(super) fn passed(&self) -> bool {
        self.outcome().is_some_and(Outcome::passed)
    }

    /// Such as `3 expectations held` or `could not run`.
    pub(super) fn status(&self) -> String {
        match self {
            Self::Ran(outcome) => expectations(outcome).unwrap_or_else(|| "ran".into()),
            Self::Failed { .. } => "could not run".into(),
        }
    }

    /// A warning, if files of an earlier run could be taken for this run's.
    pub fn old_tables_warning(&self) -> Option<String> {
        match self {
            Self::Failed { old_tables, .. } if !old_tables.is_empty() => {
                let verb = if old_tables.len() == 1 { "is" } else { "are" };
                Some(format!("{} {verb} old, from an earlier run", old_tables.join(" and ")))
            }
            _ => None,
        }
    }
}

/// How the expectations fared, if there are any.
pub fn expectations(outcome: &Outcome) -> Option<String> {
    let verdicts = &outcome.verdicts;
    let failed = verdicts.iter().filter(|verdict| verdict.failed_rows > 0).count();
    let checked = verdicts.iter().filter(|verdict| verdict.checked_rows > 0).count();
    let (all, skipped) = (counted(checked, "expectation"), verdicts.len() - checked);
    let fared =
        if failed > 0 { format!("{failed} of {all} failed") } else { format!("{all} held") };
    match (checked, skipped) {
        (0, 0) => None,
        (0, _) => Some(format!("{} skipped", counted(skipped, "expectation"))),
        (_, 0) => Some(fared),
        _ => Some(format!("{fared}, {skipped} skipped")),
    }
}

/// The failures that were kept, and a line for the rest.
pub fn failed_rows(verdict: &Verdict) -> impl Iterator<Item = String> {
    let rest = verdict.failed_rows.saturating_sub(verdict.failures.len());
    let unlisted = rest > 0 && !verdict.failures.is_empty();
    let more = unlisted.then(|| format!("and {}", counted(rest, "more row")));
    verdict.failures.iter().cloned().chain(more)
}

/// Such as `12 runs, 2,400,000 requests`.
pub fn effort<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> String {
    let (runs, requests) = outcomes.into_iter().fold((0, 0), |(runs, requests), outcome| {
        (runs + outcome.runs, requests + outcome.requests)
    });
    format!("{}, {}", counted(runs, "run"), counted(requests, "request"))
}

/// Such as `3 scenarios: 2 passed, 1 could not run (12 runs, 2,400,000 requests)`.
pub fn tally(entries: &[BatchEntry]) -> String {
    let outcomes = || entries.iter().filter_map(BatchEntry::outcome);
    let (ran, passed) = (outcomes().count(), outcomes().filter(|ran| ran.passed()).count());
    let parts =
        [(passed, "passed"), (ran - passed, "failed"), (entries.len() - ran, "could not run")];
    let parts =
        parts.iter().filter(|part| part.0 > 0).map(|(count, fate)| format!("{count} {fate}"));
    let fates = parts.collect::<Vec<_>>().join(", ");
    let work = if ran > 0 { format!(" ({})", effort(outcomes())) } else { String::new() };
    format!("{}: {fates}{work}", counted(entries.len(), "scenario"))
}
