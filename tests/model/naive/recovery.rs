//! `recovery_s`, from the stories of the reads.

use std::ops::RangeInclusive;

use super::{Model, Stamp};
use crate::settings::{Action, Latency, SECOND, Time};

/// For one second: how many reads are judged, and what they cost in all.
type Second = (f64, f64);

impl Model<'_> {
    pub fn recovery(&self) -> Option<f64> {
        let incidents = || self.settings.incidents.iter();
        let start = incidents().map(|incident| incident.at).min()?;
        let end = incidents().map(|incident| incident.at + incident.lasts).max()?;
        let earlier = (0..300).rev().filter_map(|second| {
            let to = start.checked_sub(second * SECOND)?;
            self.second(to.saturating_sub(SECOND), to)
        });
        let earlier: Vec<_> = earlier.collect();
        let before = [0, 1, 2].map(|which| Vec::from_iter(earlier.iter().map(|it| it[which])));
        let later = (end..=self.end).step_by(SECOND as usize).enumerate();
        let later: Vec<_> = later
            .filter_map(|(number, at)| Some((number, self.second(at, at + SECOND)?)))
            .collect();

        let load = self.slower_latency();
        let (unserved, missed) = (mean(&before[0]).unwrap_or(0.0), mean(&before[1]).unwrap_or(1.0));
        let wait = mean(&before[2]).unwrap_or(load);
        let mut judges = [
            Judge::new(
                &before[0],
                unserved,
                [0.01, (10.0 * unserved).min(0.25)],
                f64::from(unserved > 0.0),
            ),
            Judge::new(&before[1], missed, [0.5 * missed + 0.01, 1.0], 1.0),
            Judge::new(
                &before[2],
                wait,
                [0.5 * wait + 0.01 * load, 10.0 * wait + load],
                2.0 * load,
            ),
        ];
        let mut good_since = 0;
        for &(number, second) in &later {
            let good = later.iter().filter(|it| (good_since..number).contains(&it.0));
            let are_many = good.map(|it| it.1[0].0).sum::<f64>() >= 3000.0;
            let is_late = number >= good_since + 30;
            for (which, judge) in judges.iter_mut().enumerate() {
                if judge.is_bad(second[which], is_late && (are_many || which == 2)) {
                    good_since = number + 1;
                }
            }
        }
        let has_recovered = !later.is_empty() && judges.iter().all(|judge| !judge.is_in_lapse);
        (has_recovered && unserved <= 0.9).then_some(good_since as f64)
    }

    fn slower_latency(&self) -> f64 {
        let mean = |(Latency::Fixed(mean) | Latency::Exponential { mean })| mean as f64;
        mean(self.settings.store.read_latency).max(mean(self.settings.store.write_latency))
    }

    /// The unserved reads, the misses that take time, and the waits, unless no read came.
    fn second(&self, from: Time, to: Time) -> Option<[Second; 3]> {
        let is_inside = |stamp: Stamp| stamp.is_counted && (from..to).contains(&stamp.time);
        let reads = self.stories.iter().zip(self.requests);
        let reads = reads
            .filter(|(story, request)| request.action == Action::Read && is_inside(story.stamp));
        let waits: Vec<_> = reads
            .map(|(story, request)| {
                story.answer.as_ref().and(story.ended).map(|end| end - request.time)
            })
            .collect();
        let (all, served) = (waits.len() as f64, waits.iter().flatten().count() as f64);
        let waited = waits.iter().flatten().sum::<Time>() as f64;
        let misses =
            self.facts.iter().filter(|fact| fact.1 == "misses" && is_inside(fact.0)).count();
        let misses = if self.slower_latency() > 0.0 { misses as f64 } else { 0.0 };
        (all > 0.0).then_some([(all, all - served), (all, misses), (served, waited)])
    }
}

fn mean(seconds: &[Second]) -> Option<f64> {
    let (reads, cost) = seconds.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    (reads > 0.0).then(|| cost / reads)
}

struct Judge {
    /// At first, and after 30 good seconds.
    allowed: [f64; 2],
    limit: f64,
    sum: f64,
    is_in_lapse: bool,
}

impl Judge {
    fn new(before: &[Second], level: f64, [tolerance, later]: [f64; 2], lump: f64) -> Self {
        let reads = before.iter().map(|it| it.0).sum::<f64>().max(1.0);
        let squares: f64 =
            before.iter().map(|it| (it.1 - level * it.0) * (it.1 - level * it.0)).sum();
        let variance = (squares / reads).max(level * lump);
        let doubt = if before.is_empty() { 0.0 } else { 3.0 * (variance / reads).sqrt() };
        let allowed = level + tolerance + doubt;
        let stretches =
            (0..before.len()).flat_map(|from| (from..before.len()).map(move |to| from..=to));
        let excess = |stretch: RangeInclusive<usize>| {
            before[stretch].iter().map(|it| it.1 - allowed * it.0).sum::<f64>()
        };
        let worst = stretches.map(excess).fold(0.0, f64::max);
        let by_chance =
            if tolerance > 0.0 { 14.0 * (lump / 3.0 + variance / (2.0 * tolerance)) } else { 0.0 };
        Self {
            allowed: [allowed, allowed + later],
            limit: by_chance.max(4.0 * worst),
            sum: 0.0,
            is_in_lapse: false,
        }
    }

    fn is_bad(&mut self, (reads, cost): Second, is_late: bool) -> bool {
        self.sum = (self.sum + cost - self.allowed[usize::from(is_late)] * reads).max(0.0);
        let is_bad = self.sum > self.limit * if is_late { 4.0 } else { 1.0 };
        if is_bad {
            (self.sum, self.is_in_lapse) = (self.limit, true);
        } else if self.sum == 0.0 && reads > 0.0 {
            self.is_in_lapse = false;
        }
        is_bad
    }
}
