//! Tells whether chance could have decided a condition, given the intervals of its metrics.

use super::measure::Measurement;
use super::tabulate::{Tabulated, baseline_run};
use crate::expr::{Estimate, Uncertain};
use crate::metrics::{MetricName, Recording};
use crate::scenario::{Bound, Content, Scenario, TablePlan};
use crate::table::{Cell, Unit, round_to_digits};

/// A finished table, and the repeats behind it.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub scenario: &'a Scenario,
    pub tabulated: &'a Tabulated,
    pub runs: &'a [Option<Measurement>],
    pub is_timeline: bool,
}

impl Evidence<'_> {
    /// If `condition` is too close to call in `row`, which is one of `run`'s, the values in it with
    /// their intervals, such as `stale_ratio = 0.0094 ± 0.0008`.
    pub fn close_call(&self, condition: &Bound, run: usize, row: usize) -> Option<String> {
        if !self.scenario.survey.has_repeats {
            return None;
        }
        let (plan, spans) = (self.plan(), &self.tabulated.spans);
        let needed = plan.inputs_of(condition, true);
        let base = baseline_run(self.scenario, run);
        let baseline = self.scenario.plan.baseline.and_then(|_| {
            let row = spans[base].clone().nth(row - spans[run].start)?;
            Some(self.estimates(&needed, base, row, None))
        });
        let estimates = self.estimates(&needed, run, row, baseline.as_deref());
        condition.estimate(&estimates).is_undecided().then(|| {
            let describe = |index: usize| {
                let Estimate::Number(number) = &estimates[index] else { return None };
                let column = &self.tabulated.table.all[index];
                Some(format!("{} = {}", column.name, spell(column.cell(row).number()?, number)))
            };
            let inputs = plan.inputs_of(condition, false);
            let described: Vec<_> = inputs.into_iter().filter_map(describe).collect();
            if described.is_empty() {
                "the baseline is uncertain".into()
            } else {
                described.join(", ")
            }
        })
    }

    fn plan(&self) -> &TablePlan {
        self.scenario.plan.table_on(self.is_timeline)
    }

    /// Without a `baseline`, the row is its own.
    fn estimates(
        &self,
        needed: &[usize],
        run: usize,
        row: usize,
        baseline: Option<&[Estimate]>,
    ) -> Vec<Estimate> {
        self.plan().estimates(needed, |index, earlier| {
            let cell = self.tabulated.table.all[index].cell(row);
            let uncertain = match (&self.plan().columns[index].content, &cell) {
                (_, Cell::Empty) => None,
                (Content::Baseline(source), _) => {
                    Some(baseline.unwrap_or(earlier)[*source].clone())
                }
                (Content::Metric(metric), Cell::Number(mean)) => {
                    let is_share = self.plan().columns[index].unit == Unit::Share;
                    self.measured(metric, run, row).map(|(half_width, repeats)| {
                        let most = if is_share { 1.0 } else { f64::INFINITY };
                        Uncertain::measured(*mean, half_width, &repeats, most).into()
                    })
                }
                _ => None,
            };
            uncertain.unwrap_or(Estimate::Exact(cell))
        })
    }

    /// Half the width of a metric's interval, and its value in each repeat.
    fn measured(&self, metric: &MetricName, run: usize, row: usize) -> Option<(f64, Vec<f64>)> {
        let measurement = self.runs[run].as_ref()?;
        let position = metric.id(&measurement.layer_names)?.position();
        let place = self.plan().metrics().position(|other| other == metric)?;
        let window = row - self.tabulated.spans[run].start;
        let read = |recording: &Recording| {
            if self.is_timeline {
                recording.timeline[place][window]
            } else {
                recording.totals[position]
            }
        };
        let half_width = read(measurement.interval.as_ref()?);
        (half_width > 0.0).then(|| (half_width, measurement.repeats.iter().map(read).collect()))
    }
}

/// The interval has two digits, and the value has one more decimal than that.
fn spell(value: f64, Uncertain { low, high, .. }: &Uncertain) -> String {
    let half_width = (high - value).max(value - low);
    if half_width.is_infinite() {
        return format!("{} ± any amount", Cell::from(round_to_digits(value, 3)));
    }
    let digits = 3.0 + libm::log10(value.abs()).floor() - libm::log10(half_width).floor();
    let value = round_to_digits(value, digits.clamp(2.0, 12.0) as usize);
    format!("{} ± {}", Cell::from(value), Cell::from(round_to_digits(half_width, 2)))
}
