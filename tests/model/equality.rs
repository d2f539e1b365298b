//! The engine and the naive model fill in the same tables.

use cachelab::{Outcome, Table};
use proptest::option;
use proptest::prelude::*;

use crate::columns::{self, metrics, narrow_metrics};
use crate::config;
use crate::generate::{self, MODELLED_POLICIES, TICK, ticks, tidy, tidy_walk_through};
use crate::naive::{Expected, Model};
use crate::scenario::{self, TraceColumns};
use crate::settings::Action::{Delete, Invalidate, Read, Write};
use crate::settings::{CacheSettings, Capacity, Latency, Layer, Request, Settings, Time, Warmup};

/// How a trace is measured.
#[derive(Clone, Debug)]
struct Frame {
    warmup: Warmup,
    window: Option<Time>,
    /// From the last request to the end of `workload.duration`.
    tail: Option<Time>,
}

prop_compose! {
    fn frame()(
        warmup in prop_oneof![
            Just(Warmup::None),
            ticks(1..=16).prop_map(Warmup::Until),
            (1..=12usize).prop_map(Warmup::Reads),
        ],
        window in option::of(ticks(1..=12)),
        tail in option::of(ticks(1..=4)),
    ) -> Frame {
        Frame { warmup, window, tail }
    }
}

impl Frame {
    fn fit(self, settings: &mut Settings, requests: &mut [Request], has: TraceColumns) {
        let last = requests[requests.len() - 1].time;
        let leaves_some = match self.warmup {
            Warmup::Until(time) => time <= last,
            _ => self.warmup.first_counted_read(requests).is_some(),
        };
        settings.warmup = if leaves_some { self.warmup } else { Warmup::None };
        settings.window = self.window;
        settings.duration = self.tail.map(|tail| last + tail);
        let margin = if settings.warmup.splits_an_instant(requests) { TICK } else { 0 };
        let earliest = settings.warmup.end(requests) + margin;
        settings.incidents.iter_mut().for_each(|incident| incident.at += earliest);
        for request in requests {
            (request.must_fail, request.ttl) = (false, request.ttl.filter(|_| has.ttl));
        }
        tidy(settings, has.ttl);
    }
}

fn compare(table: &Table, expected: impl Fn(&str, usize) -> Expected) -> Result<(), TestCaseError> {
    for column in table.columns() {
        for (row, cell) in column.cells().enumerate() {
            let (name, expected) = (column.name(), expected(column.name(), row));
            prop_assert!(expected.matches(&cell), "{name}, row {row}: {cell:?}, not {expected:?}");
        }
    }
    Ok(())
}

fn compare_replay(outcome: &Outcome, model: &Model) -> Result<(), TestCaseError> {
    prop_assert_eq!(outcome.table().row_count(), 1);
    compare(outcome.table(), |name, _| model.total(name))?;
    prop_assert_eq!(outcome.timeline().map_or(0, Table::row_count), model.window_starts().len());
    let compare_windows = |timeline| compare(timeline, |name, row| model.in_window(name, row));
    outcome.timeline().map_or(Ok(()), compare_windows)
}

fn compare_totals(settings: &mut Settings, requests: &mut [Request]) -> Result<(), TestCaseError> {
    let has = TraceColumns { op: true, ttl: false };
    Frame { warmup: Warmup::None, window: None, tail: None }.fit(settings, requests, has);
    let outcome = scenario::replay(settings, requests, has, &narrow_metrics());
    compare_replay(&outcome, &Model::run(settings, requests, false))
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn in_every_cell_of_a_walk_through(
        mut settings in generate::settings(MODELLED_POLICIES),
        mut steps in generate::requests(&[Read, Read, Read, Read, Read, Write, Write, Invalidate]),
    ) {
        tidy_walk_through(&mut settings, &mut steps);
        let names = [columns::of_steps(), metrics()].concat();
        let outcome = scenario::walk_through(&settings, &steps, &names);
        let model = Model::run(&settings, &steps, true);
        prop_assert_eq!(outcome.table().row_count(), steps.len());
        for column in outcome.table().columns() {
            let name = column.name();
            if model.step_cell(name, 0).is_none() {
                prop_assert!(model.total(name).matches(&column.cell(0)), "{name}");
                continue;
            }
            for (step, cell) in column.cells().enumerate() {
                prop_assert_eq!(Some(cell), model.step_cell(name, step), "{}, row {}", name, step);
            }
        }
    }

    #[test]
    fn in_every_metric_and_window_of_a_trace(
        mut settings in generate::settings(MODELLED_POLICIES),
        mut requests in generate::requests(&[Read, Read, Read, Read, Read, Write, Write, Delete]),
        frame in frame(),
        ttl in prop::bool::weighted(0.3),
    ) {
        let has = TraceColumns { op: true, ttl };
        frame.fit(&mut settings, &mut requests, has);
        let outcome = scenario::replay(&settings, &requests, has, &metrics());
        compare_replay(&outcome, &Model::run(&settings, &requests, false))?;
    }

    /// This runs the engine as it is compiled for the scope `Instant`, which a column for a cause
    /// of misses would rule out.
    #[test]
    fn when_every_request_ends_at_once(
        mut settings in generate::instant_settings(),
        mut requests in generate::requests(&[Read, Read, Read, Read, Read, Write, Write, Delete]),
        frame in frame(),
        ttl in prop::bool::weighted(0.3),
    ) {
        let has = TraceColumns { op: true, ttl };
        frame.fit(&mut settings, &mut requests, has);
        let outcome = scenario::replay(&settings, &requests, has, &narrow_metrics());
        compare_replay(&outcome, &Model::run(&settings, &requests, false))?;
    }
}

proptest! {
    #![proptest_config(config(400))]

    /// The order of a flush matters only when the store refuses part of it.
    #[test]
    fn when_flushes_are_refused_and_overtaken(
        mut settings in generate::settings(MODELLED_POLICIES),
        mut requests in generate::requests(&[Read, Write, Write, Write, Delete]),
        flush_interval in ticks(2..=12),
    ) {
        settings.strategy.write = crate::settings::Write::Behind { flush_interval };
        (settings.store.workers, settings.store.queue) = (Some(1), Some(1));
        settings.fault_rate = 0.3;
        compare_totals(&mut settings, &mut requests)?;
    }

    /// An entry that another load filled may outlive the window for errors while this one fails.
    #[test]
    fn when_slow_loads_fail_over_short_lived_entries(
        mut settings in generate::settings(MODELLED_POLICIES),
        mut requests in generate::requests(&[Read, Read, Read, Read, Write]),
    ) {
        (settings.cache.ttl, settings.strategy.stale_if_error) = (Some(TICK), TICK);
        settings.strategy.stale_while_revalidate = 3 * TICK;
        settings.store.read_latency = Latency::Fixed(3 * TICK);
        (settings.store.timeout, settings.store.late_fill) = (Some(2 * TICK), true);
        compare_totals(&mut settings, &mut requests)?;
    }

    /// Without writes the engine keeps no track of staleness.
    #[test]
    fn on_reads_alone(
        mut settings in generate::settings(MODELLED_POLICIES),
        mut requests in generate::requests(&[Read]),
        frame in frame(),
        ttl in any::<bool>(),
    ) {
        let has = TraceColumns { op: false, ttl };
        frame.fit(&mut settings, &mut requests, has);
        let outcome = scenario::replay(&settings, &requests, has, &narrow_metrics());
        compare_replay(&outcome, &Model::run(&settings, &requests, false))?;
    }

    /// This runs the engine as it is compiled for the scope `ReadsOnly`.
    #[test]
    fn on_a_plain_replay(
        mut settings in generate::instant_settings(),
        mut requests in generate::requests(&[Read]),
        frame in frame(),
    ) {
        (settings.cache.ttl, settings.fault_rate) = (None, 0.0);
        let has = TraceColumns { op: false, ttl: false };
        frame.fit(&mut settings, &mut requests, has);
        let outcome = scenario::replay(&settings, &requests, has, &narrow_metrics());
        compare_replay(&outcome, &Model::run(&settings, &requests, false))?;
    }
}

proptest! {
    #![proptest_config(config(40))]

    /// In a long run, the engine must rebuild its directory of which instance holds what.
    #[test]
    fn with_many_small_instances(
        mut settings in generate::settings(MODELLED_POLICIES),
        parts in prop::collection::vec(generate::requests(&[Read, Read, Read, Read, Write]), 25),
        invalidated in any::<bool>(),
    ) {
        let mut requests: Vec<Request> = Vec::new();
        for part in parts {
            let start = requests.last().map_or(0, |last| last.time);
            requests.extend(part.iter().map(|one| Request { time: start + one.time, ..*one }));
        }
        let cache = CacheSettings { capacity: Capacity::Entries(2), ..settings.cache.clone() };
        settings.layers = vec![Layer { instances: 5, cache, invalidated }];
        compare_totals(&mut settings, &mut requests)?;
    }
}
