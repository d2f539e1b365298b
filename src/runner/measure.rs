//! Measures rows: runs each one's repeats, and takes their mean and its interval.

use std::sync::atomic::{AtomicBool, Ordering};

use super::caveats::caveats;
use super::execute::{Watchers, execute};
use super::intervals::Averager;
use super::parallel::try_map;
use super::progress::Advance;
use crate::engine::Measured;
use crate::error::{Error, Result};
use crate::events::StepRecord;
use crate::metrics::Recording;
use crate::scenario::{Point, Requests, Run, Scenario};
use crate::time::{Nanos, to_seconds};
use crate::wording::word;

#[derive(Clone)]
pub struct Measurement {
    pub searched: Option<f64>,
    pub layer_names: Vec<String>,
    pub mean: Recording,
    /// Half the width of each mean's 95% interval, where there are repeats.
    pub interval: Option<Recording>,
    /// What each repeat recorded, where there are several.
    pub repeats: Vec<Recording>,
    pub window: Nanos,
    /// What to tell the user, if this is a row of the table and not just a trial.
    pub caveats: Vec<&'static str>,
    /// Of a walk-through: when each step was, and what came of it.
    pub steps: Vec<(Nanos, StepRecord)>,
}

pub struct Measurer<'a> {
    pub scenario: &'a Scenario,
    progress: Advance<'a>,
    pub runs: u64,
    pub requests: u64,
    pub notes: Vec<String>,
    averager: Averager,
    /// Whether the last error came from a run itself, and not from its settings or its trace.
    run_failed: AtomicBool,
}

impl<'a> Measurer<'a> {
    pub fn new(scenario: &'a Scenario, progress: Advance<'a>) -> Self {
        Self {
            scenario,
            progress,
            runs: 0,
            requests: 0,
            notes: scenario.grid.notes.clone(),
            averager: Averager::default(),
            run_failed: AtomicBool::new(false),
        }
    }

    /// `share` is how much of the scenario's work these points are.
    pub fn measure(&mut self, points: &[Point], share: f64) -> Result<Vec<Measurement>> {
        *self.run_failed.get_mut() = false;
        let (runs, owners) = self.scenario.runs_at(points)?;
        let progress = |done: f64| (self.progress)(done * share / runs.len() as f64);
        let blame = |index: usize, error: Error| {
            self.run_failed.store(true, Ordering::Relaxed);
            error.within(&self.scenario.grid.label(points[owners[index]].row))
        };
        let (results, notes) = execute(&runs, &Watchers { progress: &progress, blame: &blame })?;
        notes.into_iter().for_each(|note| self.note(note));

        let mut results = results.into_iter();
        let mut first = 0;
        let measure = |point: &Point| {
            let run = &runs[first];
            first += run.repeats as usize;
            self.summarize(
                run,
                results.by_ref().take(run.repeats as usize).collect(),
                point.searched,
            )
        };
        Ok(points.iter().map(measure).collect())
    }

    /// As [`Self::measure`], but a run that passes a limit of the simulator fails only its own point.
    pub fn measure_each(
        &mut self,
        points: &[Point],
        share: f64,
    ) -> Result<Vec<Result<Measurement>>> {
        match self.measure(points, share) {
            Ok(all) => Ok(all.into_iter().map(Ok).collect()),
            Err(error) if error.is_cancelled() || !*self.run_failed.get_mut() => Err(error),
            Err(error) if points.len() == 1 => Ok(vec![Err(error)]),
            Err(_) => {
                let alone = points.chunks(1).map(|point| self.measure_each(point, 0.0));
                Ok(alone.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
            }
        }
    }

    pub fn note(&mut self, note: String) {
        const MOST_NOTES: usize = 50;
        if self.notes.len() < MOST_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn summarize(
        &mut self,
        run: &Run,
        mut repeats: Vec<Measured>,
        searched: Option<f64>,
    ) -> Measurement {
        self.runs += repeats.len() as u64;
        self.requests += repeats.iter().map(|measured| measured.requests).sum::<u64>();
        for incident in &run.design.incidents {
            if repeats.iter().any(|measured| measured.end.is_some_and(|end| incident.start > end)) {
                let (kind, at) = (word(incident.kind), to_seconds(incident.start));
                self.note(format!("The {kind} at {at} s comes after the last request."));
            }
        }
        let steps = match &run.requests {
            Requests::Script(script) => {
                script.steps.iter().map(|step| step.time).zip(repeats[0].steps.drain(..)).collect()
            }
            Requests::Workload(_) => Vec::new(),
        };
        let recordings: Vec<Recording> =
            repeats.into_iter().map(|measured| measured.recording).collect();
        let (mut mean, mut interval, repeats) = match <[Recording; 1]>::try_from(recordings) {
            Ok([only]) => (only, None, Vec::new()),
            Err(several) => {
                let (mean, interval) = self.averager.average(run, &several);
                (mean, Some(interval), several)
            }
        };
        mean.judge_overload(run.design.store.timeout.is_some());
        for (mean, half_width) in
            mean.totals.iter().zip(interval.iter_mut().flat_map(|it| &mut it.totals))
        {
            if !mean.is_finite() {
                *half_width = f64::NAN;
            }
        }
        let window = run.design.recorder.timeline.as_ref().map_or(0, |timeline| timeline.every);
        Measurement {
            searched,
            layer_names: run.design.layer_names(),
            caveats: caveats(run, &mean),
            mean,
            interval,
            repeats,
            window,
            steps,
        }
    }
}

impl Scenario {
    /// Every repeat of every point in turn, and for each the index of its point.
    pub(super) fn runs_at(&self, points: &[Point]) -> Result<(Vec<Run>, Vec<usize>)> {
        let firsts = try_map(points, |&point| self.run_at(point))?;
        let repeats = |(owner, run): (usize, Run)| {
            (0..run.repeats).map(move |repeat| (run.repeated(repeat), owner))
        };
        Ok(firsts.into_iter().enumerate().flat_map(repeats).unzip())
    }
}
