//! What must hold whatever the settings, checked without the naive model. So these also cover
//! what it lacks: generated workloads, every policy, XFetch and traffic spikes.

use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::columns::metrics;
use crate::config;
use crate::generate::{self, TICK, ticks, tidy, tidy_walk_through};
use crate::scenario::{self, number};
use crate::settings::{
    Action, Capacity, Incident, Latency, Request, SECOND, Settings, Time, Trouble, Warmup, Write,
};

/// The metrics that add up over windows.
const COUNTS: &str = "reads writes hits misses unserved stale_reads store_reads store_writes \
    invalidations lost_invalidations evictions expirations touches joined_reads timeouts \
    store_refusals failed_writes lost_writes cache_hits";
const CAUSES: &str = "misses_cold misses_expired misses_evicted misses_invalidated misses_fault";

#[rustfmt::skip]
const POLICIES: &[&str] = &[
    "lru", "fifo", "clock", "random", "lfu", "sieve", "s3-fifo", "arc", "w-tinylfu", "redis-lru",
    "redis-lfu",
];

prop_compose! {
    fn workload()(
        kind in select(&["'zipf'", "'uniform'", "'loop'", "'active-set'\nreads_per_key = 4"][..]),
        keys in select(&[1, 5, 40][..]),
        read_rate in select(&[4, 40][..]),
        write_ratio in select(&[0.05, 0.5][..]),
        arrivals in select(&["poisson", "even"][..]),
    ) -> String {
        let lines = format!(
            "kind = {kind}\nkeys = {keys}\nread_rate = {read_rate}\nwrite_ratio = {write_ratio}\n\
             arrivals = '{arrivals}'\nvalue_size = {{ median = 2, p99 = 9 }}"
        );
        lines.lines().map(|line| format!("workload.{line}\n")).collect()
    }
}

prop_compose! {
    fn settings()(
        mut settings in generate::settings(POLICIES),
        early_refresh in select(&[0.0, 1.0][..]),
        spike in option::of((ticks(0..=40), ticks(1..=12), select(&[0.2, 4.0][..]))),
        window in ticks(1..=12),
        room in 1..=4u64,
    ) -> Settings {
        settings.strategy.early_refresh = early_refresh;
        settings.incidents.extend(spike.map(|(at, lasts, factor)| {
            Incident { kind: Trouble::TrafficSpike { factor }, at, lasts }
        }));
        (settings.window, settings.duration) = (Some(window), Some(20 * SECOND));
        if let Capacity::Entries(limit) | Capacity::Bytes(limit) = &mut settings.cache.capacity {
            *limit *= room;
        }
        settings
    }
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn leases_leave_no_read_stale(mut settings in settings(), workload in workload()) {
        (settings.strategy.write, settings.strategy.leases) = (Write::Invalidate, true);
        (settings.strategy.invalidation_delay, settings.fault_rate) = (0, 0.0);
        // Trouble at the store may stay, since it loses no delete.
        settings.incidents.retain(|incident| {
            !matches!(incident.kind, Trouble::CacheRestart | Trouble::CacheOutage)
        });
        settings.layers.iter_mut().for_each(|layer| layer.invalidated = true);
        tidy(&mut settings, false);
        let outcome = scenario::generated(&settings, &workload, &["stale_reads"]);
        prop_assert_eq!(number(outcome.table(), "stale_reads", 0), 0.0);
    }

    #[test]
    fn every_read_is_counted_once(
        mut settings in settings(),
        workload in workload(),
        warmup in option::of(ticks(1..=12)),
    ) {
        settings.warmup = warmup.map_or(Warmup::None, Warmup::Until);
        settings.incidents.iter_mut().for_each(|incident| incident.at += warmup.unwrap_or(0));
        tidy(&mut settings, false);
        let outcome = scenario::generated(&settings, &workload, &metrics());
        for table in [outcome.table(), outcome.timeline().unwrap()] {
            for row in (0..table.row_count()).filter(|&row| number(table, "reads", row) > 0.0) {
                let get = |name: &str| number(table, name, row);
                let served = (get("served_ratio") * get("reads")).round();
                prop_assert_eq!(served + get("unserved"), get("reads"));
                prop_assert_eq!(CAUSES.split_whitespace().map(get).sum::<f64>(), get("misses"));
                let failed_looks = get("reads") - get("hits") - get("misses");
                let most = if settings.strategy.read_through { get("unserved") } else { 0.0 };
                prop_assert!((0.0..=most).contains(&failed_looks));
            }
        }
    }

    #[test]
    fn windows_add_up_to_the_totals(mut settings in settings(), workload in workload()) {
        tidy(&mut settings, false);
        let columns = metrics();
        let outcome = scenario::generated(&settings, &workload, &columns);
        let (table, timeline) = (outcome.table(), outcome.timeline().unwrap());
        let windows = |name| (0..timeline.row_count()).map(move |row| number(timeline, name, row));
        let is_write_behind = matches!(settings.strategy.write, Write::Behind { .. });
        let counts = COUNTS.split_whitespace().chain(CAUSES.split_whitespace());
        for name in counts.filter(|name| timeline.column(name).is_some()) {
            let (sum, total) = (windows(name).sum::<f64>(), number(table, name, 0));
            // Work that is sent after arrivals end is in the totals alone.
            match name {
                "store_reads" | "store_writes" => {
                    let rate = number(table, &format!("{name}_per_s"), 0);
                    let in_time = (rate * number(table, "duration_s", 0)).round();
                    // The rate of flushed writes is over whole intervals instead.
                    let is_flushed = name == "store_writes" && is_write_behind;
                    prop_assert!((sum == in_time || is_flushed) && sum <= total, "{}", name);
                }
                "touches" => {
                    let late = number(table, "store_reads", 0) - windows("store_reads").sum::<f64>();
                    prop_assert_eq!(sum + late, total);
                }
                "store_refusals" => {
                    let late = |name| number(table, name, 0) - windows(name).sum::<f64>();
                    let most = late("store_reads") + late("store_writes");
                    prop_assert!((0.0..=most).contains(&(total - sum)));
                }
                _ => prop_assert_eq!(sum, total, "{}", name),
            }
        }
        let peak = windows("peak_entries").fold(0.0, f64::max);
        prop_assert_eq!(peak, number(table, "peak_entries", 0));

        // Nor does cutting the run into windows change it.
        let whole = scenario::generated(&Settings { window: None, ..settings }, &workload, &columns);
        for (cut, whole) in table.columns().zip(whole.table().columns()) {
            prop_assert_eq!(cut.cell(0), whole.cell(0), "{}", cut.name());
        }
    }

    #[test]
    fn the_store_ends_with_every_write_that_no_restart_lost(
        mut settings in generate::settings(POLICIES),
        mut steps in generate::requests(&[Action::Read, Action::Write, Action::Write]),
        write_latency in ticks(0..=4),
        restart_after in option::of(ticks(1..=6)),
    ) {
        make_acknowledgements_predictable(&mut settings, &mut steps, write_latency, restart_after);
        let acknowledged = acknowledgements(&settings, &steps, write_latency);
        if let Some(delay) = restart_after {
            let at = acknowledged.last().map_or(0, |&(time, _)| time) + delay;
            settings.incidents.push(Incident { kind: Trouble::CacheRestart, at, lasts: 0 });
        }
        // Long after all else, a read whose look fails shows what the store holds.
        let first_probe = steps.len();
        steps.extend((0..7).map(|key| {
            let time = (u64::from(key) + 1) * 100_000 * TICK;
            Request { time, action: Action::Read, key, size: 0, ttl: None, must_fail: true }
        }));
        tidy_walk_through(&mut settings, &mut steps);
        let outcome = scenario::walk_through(&settings, &steps, &["value", "lost_writes"]);

        let values = outcome.table().column("value").unwrap();
        let mut newer_than_the_store = 0;
        for (row, probe) in steps.iter().enumerate().skip(first_probe) {
            let stored = values.cell(row).to_string();
            let writes = acknowledged.iter().filter(|(_, step)| steps[*step].key == probe.key);
            newer_than_the_store +=
                writes.rev().take_while(|(_, step)| format!("v{step}") != stored).count();
        }
        prop_assert_eq!(number(outcome.table(), "lost_writes", 0), newer_than_the_store as f64);
        prop_assert!(restart_after.is_some() || newer_than_the_store == 0);
    }
}

/// Leaves the test able to tell, from the steps alone, which writes are acknowledged and when.
fn make_acknowledgements_predictable(
    settings: &mut Settings,
    steps: &mut [Request],
    write_latency: Time,
    restart_after: Option<Time>,
) {
    (settings.layers, settings.fault_rate) = (Vec::new(), 0.0);
    (settings.strategy.read_through, settings.store.timeout) = (false, None);
    settings.store.write_latency = Latency::Fixed(write_latency);
    settings.incidents.retain(|incident| incident.kind == Trouble::StoreOutage);
    if restart_after.is_some() {
        settings.strategy.write = Write::Behind { flush_interval: 4 * TICK };
    }
    match settings.strategy.write {
        // Only flushes and loads may wait or find the queue full.
        Write::Behind { .. } if settings.store.workers.is_some() => {
            steps.iter_mut().for_each(|step| step.must_fail = false);
        }
        _ => settings.store.workers = None,
    }
}

/// The time and step of each acknowledged write, in order.
fn acknowledgements(settings: &Settings, steps: &[Request], latency: Time) -> Vec<(Time, usize)> {
    let is_out = |time| {
        settings
            .incidents
            .iter()
            .any(|outage| (outage.at..outage.at + outage.lasts).contains(&time))
    };
    let mut acknowledged = Vec::new();
    for (index, step) in steps.iter().enumerate().filter(|(_, step)| step.action == Action::Write) {
        if matches!(settings.strategy.write, Write::Behind { .. }) && !step.must_fail {
            acknowledged.push((step.time, index));
        } else if !is_out(step.time) {
            acknowledged.push((step.time + latency, index));
        }
    }
    acknowledged.sort_unstable();
    acknowledged
}
