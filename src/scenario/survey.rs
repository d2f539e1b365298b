//! Builds every row's run once before anything runs, to find its faults and its features.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use super::build::{Builder, Requests, Run, Wanted, check_entries};
use super::byte_capacities::ByteCapacities;
use super::grid::{Grid, Point};
use super::row_settings::RowSettings;
use super::settings::{Key, List, Lookup};
use super::sweep::check_runs;
use crate::design::Feature;
use crate::error::{Error, Result};
use crate::limits;
use crate::metrics::MetricGroup;
use crate::table::Shading;
use crate::time::to_seconds;
use crate::wording::{grouped, word};
use crate::workload::{Length, Origin, Workload};

/// What the rows have between them.
#[derive(Default)]
pub struct Survey {
    pub groups: Vec<MetricGroup>,
    item_names: BTreeMap<List, Vec<String>>,
    pub incidents: Vec<Shading>,
    pub traces: Vec<PathBuf>,
    /// A setting of the file that does nothing in any row.
    pub idle_setting: Option<Error>,
    pub has_repeats: bool,
    /// Repeats included. A search makes several of each.
    pub runs: u64,
    pub timeline_runs: u64,
    /// Of all timelines or steps, as far as they can be told beforehand.
    pub long_rows: u64,
}

/// A setting may be idle in some rows, such as a `flush_interval` in the cases that do not flush.
/// It is refused only if it does nothing in any.
#[derive(Default)]
pub struct Effects {
    active: HashSet<(usize, usize)>,
    /// With whether an override gave it.
    idle: BTreeMap<(usize, usize), (bool, Error)>,
}

impl Effects {
    pub fn add(&mut self, settings: &RowSettings) {
        for (assignment, reason) in settings.effects() {
            let place = assignment.key_span.identity();
            if let Some(reason) = reason {
                let error = || {
                    assignment
                        .key_span
                        .error(format!("`{}` does not apply: {reason}", assignment.target))
                };
                self.idle.entry(place).or_insert_with(|| (assignment.is_override(), error()));
            } else {
                self.active.insert(place);
            }
        }
    }

    /// The first setting that did nothing in any run, among the overrides or else in the file.
    pub fn first_idle(&self, of_overrides: bool) -> Option<Error> {
        let mut idle = self.idle.iter().filter(|(place, _)| !self.active.contains(place));
        idle.find(|(_, it)| it.0 == of_overrides).map(|(_, (_, error))| error.clone())
    }
}

impl Survey {
    pub fn take(grid: &Grid, builder: &Builder) -> Result<Self> {
        let mut survey = Self::default();
        let mut effects = Effects::default();
        let mut capacities = ByteCapacities::default();
        for row in 0..grid.rows() {
            let range =
                grid.search.as_ref().map(|search| grid.search_range(search, row)).transpose()?;
            let ends = range.map_or(vec![None], |ends| ends.map(Some).to_vec());
            for (index, searched) in ends.into_iter().enumerate() {
                grid.with_settings(Point { row, searched }, |settings| {
                    let run = builder.build(settings, &Wanted::default())?;
                    // A search takes a value that passes the limit to fail, and goes on.
                    if searched.is_none() {
                        check_entries(settings.top(), &run)?;
                    }
                    effects.add(settings);
                    capacities.add(&run, settings);
                    survey.note_features(&run);
                    survey.note_names(settings)?;
                    if index == 0 { survey.count(&run, settings) } else { Ok(()) }
                })?;
            }
        }
        capacities.check()?;
        survey.idle_setting = effects.first_idle(false);
        effects.first_idle(true).map_or(Ok(survey), Err)
    }

    /// The names that the list's items have in any row.
    pub fn item_names(&self, list: List) -> &[String] {
        self.item_names.get(&list).map_or(&[], Vec::as_slice)
    }

    fn note_names(&mut self, settings: &RowSettings) -> Result<()> {
        for &list in List::ALL {
            let Some(key) = list.rules().named_by else { continue };
            let known = self.item_names.entry(list).or_default();
            for item in settings.items(list) {
                let Some(name) = item.given(key).map(|name| name.cell().to_string()) else {
                    continue;
                };
                if known.contains(&name) {
                    continue;
                }
                // Each layer has a column of its own.
                let identifier = as_identifier(&name);
                if list == List::Layers
                    && let Some(other) =
                        known.iter().find(|other| as_identifier(other) == identifier)
                {
                    let message = format!(
                        "the layers `{other}` and `{name}` would both be the column `{identifier}_hits`"
                    );
                    return Err(item.error(key, message).help("rename one of them"));
                }
                known.push(name);
            }
        }
        Ok(())
    }

    fn count(&mut self, run: &Run, settings: &RowSettings) -> Result<()> {
        let top = settings.top();
        self.runs += run.repeats;
        if let Some(repeats) = top.assignment(Key::Repeats) {
            check_runs(self.runs as f64, &repeats.value_span)?;
        }
        if let Requests::Script(script) = &run.requests {
            self.long_rows += script.steps.len() as u64;
        }
        if let Some(timeline) = &run.design.recorder.timeline {
            self.timeline_runs += run.repeats;
            let windows = run.expected_end.map_or(1, |end| end.div_ceil(timeline.every));
            self.long_rows = self.long_rows.saturating_add(windows.saturating_mul(run.repeats));
        }
        let is_script = matches!(run.requests, Requests::Script(_));
        let most = if is_script { limits::STEP_ROWS } else { limits::TIMELINE_ROWS } as u64;
        if self.long_rows > most {
            let (rows, most) = (grouped(self.long_rows), grouped(most));
            let message =
                format!("this makes {rows} rows or more, and such a table may have {most}");
            return Err(top
                .error(Key::TimelineEvery, message)
                .help("use longer windows, fewer steps or fewer runs"));
        }
        Ok(())
    }

    fn note_features(&mut self, Run { design, requests, repeats, .. }: &Run) {
        let features = design.features();
        for group in features.iter().flat_map(Feature::metrics).chain([&MetricGroup::Core]) {
            add_new(&mut self.groups, group);
        }
        let warmup = match design.warmup {
            Some(Length::Duration(end @ 1..)) => Some((None, 0, end)),
            _ => None,
        };
        let incidents = design.incidents.iter().map(|one| (Some(one.kind), one.start, one.end));
        for (incident, start, end) in warmup.into_iter().chain(incidents) {
            let seconds = to_seconds(start)..to_seconds(end);
            if self.incidents.len() < limits::INCIDENTS {
                let (label, is_warmup) =
                    (incident.map_or("warm-up".into(), word), incident.is_none());
                add_new(&mut self.incidents, &Shading { label, is_warmup, seconds });
            }
        }
        if let Requests::Workload(Workload { origin: Origin::Trace(trace), .. }) = requests {
            add_new(&mut self.traces, &trace.path);
        }
        self.has_repeats |= *repeats > 1;
    }
}

/// How an expression spells a name. It would read the hyphen of `in-process` as a minus.
pub fn as_identifier(name: &str) -> String {
    name.replace(['-', ' '], "_")
}

fn add_new<T: Clone + PartialEq>(list: &mut Vec<T>, item: &T) {
    if !list.contains(item) {
        list.push(item.clone());
    }
}
