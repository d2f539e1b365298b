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

    pub(super) fn has_close_call(&self) -> bool {
        self.outcome().is_some_and(has_close_call)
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
    let fared = fared + &close_calls(outcome);
    match (checked, skipped) {
        (0, 0) => None,
        (0, _) => Some(format!("{} skipped", counted(skipped, "expectation"))),
        (_, 0) => Some(fared),
        _ => Some(format!("{fared}, {skipped} skipped")),
    }
}

/// Such as ` (1 failure and 2 passes are too close to call)`, or nothing.
fn close_calls(outcome: &Outcome) -> String {
    let close = || outcome.verdicts.iter().filter(|verdict| verdict.is_too_close_to_call());
    let failures = close().filter(|verdict| verdict.failed_rows > 0).count();
    let passes = close().count() - failures;
    let parts = [
        (failures > 0).then(|| counted(failures, "failure")),
        (passes > 0).then(|| format!("{passes} {}", if passes == 1 { "pass" } else { "passes" })),
    ];
    let parts = parts.into_iter().flatten().collect::<Vec<_>>().join(" and ");
    match failures + passes {
        0 => String::new(),
        1 => format!(" ({parts} is too close to call)"),
        _ => format!(" ({parts} are too close to call)"),
    }
}

pub fn has_close_call(outcome: &Outcome) -> bool {
    outcome.verdicts.iter().any(Verdict::is_too_close_to_call)
}

/// The failures and close calls that were kept, a line for the rest of each, and the remedy.
pub fn findings(verdict: &Verdict) -> Vec<String> {
    let rest = |all: usize, listed: &[String], ending: &str| {
        let rest = all.saturating_sub(listed.len());
        (rest > 0 && !listed.is_empty())
            .then(|| format!("and {}{ending}", counted(rest, "more row")))
    };
    let Verdict { failures, close_calls, .. } = verdict;
    let mut lines = failures.clone();
    lines.extend(rest(verdict.failed_rows, failures, ""));
    lines.extend(close_calls.iter().filter(|line| !failures.contains(line)).cloned());
    lines.extend(rest(verdict.close_rows, close_calls, " too close to call"));
    if verdict.close_rows > 0 {
        lines.push("To settle a close call, use more repeats or a longer run.".into());
    }
    lines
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
