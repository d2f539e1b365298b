//! The mean of each metric over a row's repeats, and half the width of its 95% interval.

use std::collections::HashMap;

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::stale_spells::StaleSpells;
use crate::metrics::{METRICS, MetricId, Recording};
use crate::scenario::Run;
use crate::table::Unit;
use crate::time::to_seconds;

#[derive(Default)]
pub struct Averager {
    /// Student's t for each number of repeats.
    critical_values: HashMap<usize, f64>,
}

impl Averager {
    /// The means and the half-widths, of two repeats or more.
    pub fn average(&mut self, run: &Run, repeats: &[Recording]) -> (Recording, Recording) {
        let count = repeats.len() as f64;
        let critical = *self.critical_values.entry(repeats.len()).or_insert_with(|| {
            StudentsT::new(0.0, 1.0, count - 1.0).expect("two repeats or more").inverse_cdf(0.975)
        });
        let total = |name: &str| mean_and_error(repeats.iter().map(|repeat| repeat.total(name))).0;
        let spells = StaleSpells::of(run);
        let duration = total("duration_s");
        let read_rate = total("reads") / duration;

        let estimate = |id: Option<MetricId>, seconds: f64, value: &dyn Fn(&Recording) -> f64| {
            let (mean, error) = mean_and_error(repeats.iter().map(value));
            let metric = if let Some(MetricId::Listed(at)) = id { METRICS.get(at) } else { None };
            let is_share = metric.is_some_and(|metric| metric.unit == Unit::Share);
            let mut half_width = critical * error * skew_allowance(mean, error, is_share);
            let if_all_stale = match metric.map(|metric| metric.name) {
                Some("stale_ratio") => Some(1.0),
                Some("stale_reads") => Some(read_rate * seconds),
                _ => None,
            };
            if let Some((spells, all)) = spells.as_ref().zip(if_all_stale)
                && mean.is_finite()
            {
                half_width = half_width.max(all * spells.half_width(mean / all, seconds, count));
            }
            // A wider interval would only take in values that no share can have.
            let widest = if is_share { mean.max(1.0 - mean) } else { f64::INFINITY };
            (mean, if half_width > widest { widest } else { half_width })
        };

        let of_total =
            |id: MetricId| estimate(Some(id), duration, &|repeat| repeat.totals[id.position()]);
        let totals: (Vec<_>, Vec<_>) = MetricId::all().map(of_total).unzip();
        let mut timeline = (Vec::new(), Vec::new());
        if let Some(config) = &run.design.recorder.timeline {
            let seconds = to_seconds(config.every).min(duration);
            let of_column = |(column, &id): (usize, _)| -> (Vec<_>, Vec<_>) {
                // Repeats of a length in reads end at different times; keep the windows that all have.
                let windows = repeats.iter().map(|repeat| repeat.timeline[column].len()).min();
                (0..windows.unwrap_or(0))
                    .map(|at| estimate(id, seconds, &|repeat| repeat.timeline[column][at]))
                    .unzip()
            };
            timeline = config.metrics.iter().enumerate().map(of_column).unzip();
        }
        (
            Recording { totals: totals.0, timeline: timeline.0 },
            Recording { totals: totals.1, timeline: timeline.1 },
        )
    }
}

/// The mean and its standard error. If any value is undefined, so are both.
fn mean_and_error(values: impl ExactSizeIterator<Item = f64> + Clone) -> (f64, f64) {
    if let Some(infinite) = values.clone().find(|value| value.is_infinite()) {
        return (infinite, f64::NAN);
    }
    let count = values.len() as f64;
    // Summing from the first value keeps the interval of equal values at exactly 0.
    let first = values.clone().next().unwrap_or(f64::NAN);
    let mean = first + values.clone().map(|value| value - first).sum::<f64>() / count;
    let variance = values.map(|value| (value - mean) * (value - mean)).sum::<f64>() / (count - 1.0);
    (mean, (variance / count).sqrt())
}

/// A metric that varies by about as much as its distance from 0, or a share's from 1, has a long
/// tail that few repeats sample. The factor runs from 1 to 3, where one repeat has it all.
fn skew_allowance(mean: f64, error: f64, is_share: bool) -> f64 {
    let room = if is_share { mean.min(1.0 - mean) } else { mean };
    1.0 + if room > 0.0 { 2.0 * error / room } else { 0.0 }
}
