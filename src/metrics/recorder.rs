//! Charges each count to the time when its request arrived.
//!
//! Time is cut into periods: at the end of the warm-up, at each window of the timeline, and at
//! each second around the incidents. A period stays open while work that began in it is in flight. Then
//! it is added to the totals and dropped, so memory does not grow with the length of the run.

use std::collections::VecDeque;

use super::catalogue::MetricId;
use super::counts::{Counts, StoreWork, Tally};
use super::recording::Recording;
use super::recovery::Recovery;
use crate::error::{Error, Result};
use crate::events::{Cause, Event, Listener, Period};
use crate::limits;
use crate::time::{NEVER, Nanos, to_seconds};
use crate::wording::grouped;
use crate::workload::Length;

#[derive(Clone, Debug, Default)]
pub struct RecorderConfig {
    pub timeline: Option<TimelineConfig>,
    pub has_sizes: bool,
    /// The read rate, where reads arrive evenly and mark both ends of the counted time. It gives
    /// the duration without the clock's rounding.
    pub even_rate: Option<f64>,
    /// Of write-behind.
    pub flush_interval: Option<Nanos>,
}

#[derive(Clone, Debug, Default)]
pub struct TimelineConfig {
    pub every: Nanos,
    pub most_windows: u64,
    /// `None` is a metric that this run lacks, such as the hits of another case's layer.
    pub metrics: Vec<Option<MetricId>>,
}

#[derive(Default)]
struct OpenPeriod {
    start: Nanos,
    is_counted: bool,
    /// Pieces of work in flight that will still add to it.
    holds: u64,
    counts: Counts,
    /// As it stood when arrivals ended, if the period was open then.
    store_work: Option<StoreWork>,
}

pub struct Recorder {
    config: RecorderConfig,
    /// The clock's reading at the run's time 0. What comes before it is in no count or window.
    origin: Nanos,
    period: Period,
    current: OpenPeriod,
    earlier: VecDeque<OpenPeriod>,
    next_boundary: Nanos,
    warmup_end: Nanos,
    /// From here until the origin, the run is as it will be, and shows the level to recover to.
    lead_in_start: Nanos,
    total: Counts,
    window_start: Nanos,
    window: Counts,
    timeline: Vec<Vec<f64>>,
    recovery: Option<Recovery>,
    falls_behind: bool,
}

impl Listener for Recorder {
    #[inline(always)]
    fn hear(&mut self, _: Nanos, cause: Cause, event: Event) {
        self.open(cause.period).counts.add(event);
    }
}

impl Recorder {
    /// A warm-up in reads lasts until [`Self::end_warmup_at`].
    pub fn new(
        config: RecorderConfig,
        origin: Nanos,
        warmup: Option<Length>,
        recovery: Option<Recovery>,
    ) -> Self {
        let warmup_end = match warmup {
            None | Some(Length::Reads(0)) => origin,
            Some(Length::Reads(_)) => NEVER,
            Some(Length::Duration(duration)) => origin + duration,
        };
        let columns = config.timeline.as_ref().map_or(0, |timeline| timeline.metrics.len());
        let mut recorder = Self {
            config,
            origin,
            period: Period(0),
            current: OpenPeriod { is_counted: warmup_end == 0, ..OpenPeriod::default() },
            earlier: VecDeque::new(),
            next_boundary: NEVER,
            warmup_end,
            lead_in_start: NEVER,
            total: Counts::default(),
            window_start: origin,
            window: Counts::default(),
            timeline: vec![Vec::new(); columns],
            recovery,
            falls_behind: false,
        };
        recorder.find_next_boundary(0);
        recorder
    }

    #[inline(always)]
    pub fn period(&self) -> Period {
        self.period
    }

    #[inline(always)]
    pub fn is_warming_up(&self) -> bool {
        !self.current.is_counted
    }

    pub fn begin_lead_in(&mut self, now: Nanos) {
        self.lead_in_start = now;
    }

    pub fn end_warmup_at(&mut self, time: Nanos) {
        self.warmup_end = time;
        self.next_boundary = self.next_boundary.min(time);
    }

    /// What the store is sent from here on is in no rate and in no window.
    pub fn end_arrivals(&mut self, store_falls_behind: bool) {
        self.falls_behind = store_falls_behind;
        for period in self.earlier.iter_mut().chain([&mut self.current]) {
            period.store_work = Some(period.counts.store_work());
        }
    }

    #[inline(always)]
    pub fn hold(&mut self, period: Period) {
        self.open(period).holds += 1;
    }

    #[inline(always)]
    pub fn release(&mut self, period: Period) {
        self.open(period).holds -= 1;
    }

    /// The current period, or an earlier one that is held.
    #[inline(always)]
    fn open(&mut self, period: Period) -> &mut OpenPeriod {
        if period == self.period {
            return &mut self.current;
        }
        let index = self.earlier.len() - self.period.0.wrapping_sub(period.0) as usize;
        &mut self.earlier[index]
    }

    #[inline(always)]
    pub fn next_boundary(&self) -> Nanos {
        self.next_boundary
    }

    /// The memory of the periods that work in flight keeps open.
    pub fn bytes(&self) -> usize {
        self.earlier.len() * size_of::<OpenPeriod>()
    }

    /// Refuses to let the timeline reach as far as `time`, if that is too far.
    pub fn check_room_until(&self, time: Nanos) -> Result<()> {
        let elapsed = time.saturating_sub(self.origin);
        if self.config.timeline.as_ref().is_none_or(|it| elapsed / it.every <= it.most_windows) {
            return Ok(());
        }
        let most = grouped(limits::TIMELINE_ROWS as u64);
        let error = Error::new(format!("the timeline would pass {most} rows"));
        Err(error.help("lengthen `timeline.every`, or make fewer runs"))
    }

    /// Starts the period at the next boundary. No request arrives before `next_arrival`.
    pub fn begin_period(&mut self, next_arrival: Nanos) {
        let start = self.next_boundary;
        let next =
            OpenPeriod { start, is_counted: start >= self.warmup_end, ..OpenPeriod::default() };
        self.earlier.push_back(std::mem::replace(&mut self.current, next));
        self.period.0 = self.period.0.wrapping_add(1);
        self.find_next_boundary(next_arrival);
        while let Some(settled) = self.earlier.pop_front_if(|period| period.holds == 0) {
            self.settle(settled);
        }
    }

    fn find_next_boundary(&mut self, next_arrival: Nanos) {
        let start = self.current.start;
        let next_window = |timeline: &TimelineConfig| {
            self.origin + (start.saturating_sub(self.origin) / timeline.every + 1) * timeline.every
        };
        let boundaries = [
            (start < self.origin).then_some(self.origin),
            self.is_warming_up().then_some(self.warmup_end),
            self.config.timeline.as_ref().map(next_window),
            self.recovery.as_ref().map(|recovery| recovery.next_boundary(start, next_arrival)),
        ];
        self.next_boundary = boundaries.into_iter().flatten().min().unwrap_or(NEVER);
    }

    fn settle(&mut self, mut period: OpenPeriod) {
        debug_assert_eq!(period.holds, 0);
        debug_assert_eq!(period.counts.reads, period.counts.served + period.counts.unserved);
        period.store_work.inspect(|&in_time| period.counts.note_late_work(in_time));
        if period.is_counted {
            self.total.merge(&period.counts);
        }
        if period.is_counted || period.start >= self.lead_in_start {
            self.recovery
                .iter_mut()
                .for_each(|recovery| recovery.add(period.start, &period.counts));
        }
        if let Some(timeline) =
            self.config.timeline.as_ref().filter(|_| period.start >= self.origin)
        {
            if period.start - self.window_start >= timeline.every {
                self.close_window(period.start);
            }
            period.store_work.inspect(|&in_time| period.counts.drop_late_work(in_time));
            self.window.merge(&period.counts);
        }
    }

    fn close_window(&mut self, end: Nanos) {
        let counts = std::mem::take(&mut self.window);
        let tally = self.tally(counts, to_seconds(end - self.window_start));
        let metrics = self.config.timeline.iter().flat_map(|timeline| &timeline.metrics);
        for (column, metric) in self.timeline.iter_mut().zip(metrics) {
            column.push(metric.map_or(f64::NAN, |metric| metric.of(&tally)));
        }
        self.window_start = end;
    }

    fn tally(&self, counts: Counts, seconds: f64) -> Tally {
        let has_sizes = self.config.has_sizes;
        Tally {
            counts,
            seconds,
            flushed_seconds: seconds,
            recovery_seconds: f64::NAN,
            falls_behind: None,
            has_sizes,
        }
    }

    /// In a warm run, each counted flush carries the writes of one whole interval.
    fn flushed_seconds(&self, end: Nanos) -> Option<f64> {
        let interval = self.config.flush_interval.filter(|_| self.origin > 0)?;
        let flushes = end / interval - self.warmup_end / interval;
        (flushes > 0).then(|| to_seconds(flushes * interval))
    }

    /// `end` is the end of arrivals, if they had times. No work is in flight.
    pub fn finish(mut self, end: Option<Nanos>) -> Recording {
        self.earlier.push_back(std::mem::take(&mut self.current));
        while let Some(period) = self.earlier.pop_front() {
            self.settle(period);
        }
        if let Some(end) = end {
            self.close_window(end);
        }
        let seconds = match self.config.even_rate {
            Some(rate) => self.total.reads as f64 / rate,
            None => end.map_or(f64::NAN, |end| to_seconds(end - self.warmup_end)),
        };
        let recovery_seconds = self.recovery.take().map_or(f64::NAN, Recovery::seconds);
        let counts = std::mem::take(&mut self.total);
        let falls_behind = Some(self.falls_behind);
        let flushed_seconds = end.and_then(|end| self.flushed_seconds(end)).unwrap_or(seconds);
        let tally = Tally {
            recovery_seconds,
            flushed_seconds,
            falls_behind,
            ..self.tally(counts, seconds)
        };
        let totals = MetricId::all().map(|metric| metric.of(&tally)).collect();
        Recording { totals, timeline: self.timeline }
    }
}
