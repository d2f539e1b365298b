//! Moves virtual time forward, and hands each request and each task to the part that owns it.
//!
//! At one instant the order is: a new period begins, incidents start and end, scheduled work runs
//! in the order in which it was scheduled, loads time out, and then a request arrives.

use super::agenda::Task;
use super::client::Client;
use super::context::Context;
use super::incidents::Incidents;
use super::past::Warm;
use super::script::{Action, Script, Step};
use super::tickets::{Commit, Committed};
use super::usage::Usage;
use super::world::World;
use crate::cache::scope::Scope;
use crate::cache::{Activity, NextReads, Policy};
use crate::design::Design;
use crate::error::{Error, Result};
use crate::events::{Event, Journal};
use crate::limits::Headroom;
use crate::metrics::{Recorder, Recovery};
use crate::time::{NEVER, Nanos, to_seconds};
use crate::wording::word;
use crate::workload::{Op, Request};

/// How many requests ahead the cache is told what is coming.
const LOOKAHEAD: usize = 20;
/// A cache of fewer keys stays in the processor's own, where prefetching only costs.
const PREFETCH_FROM: usize = 12_000;

pub struct Engine<P, S> {
    client: Client,
    world: World<P, S>,
    incidents: Incidents,
    headroom: Headroom,
}

/// An engine of any policy and scope.
pub trait Play: Send {
    /// Plays the requests, and then checks the limits. Their times count from `since`, and their
    /// numbers from `first_number`.
    fn play(&mut self, requests: &[Request], since: Nanos, first_number: u32) -> Result<()>;
    fn warm_at(&mut self, time: Nanos) -> &mut dyn Warm;

    fn end_warmup_at(&mut self, time: Nanos);

    fn usage(&self) -> Usage;

    /// Ends arrivals no earlier than `end`, and lets the work in flight finish. Returns when they
    /// ended, and the listeners.
    fn finish(self: Box<Self>, end: Nanos) -> Result<(Nanos, Recorder, Journal)>;
}

impl<P: Policy, S: Scope> Play for Engine<P, S> {
    fn play(&mut self, requests: &[Request], since: Nanos, first_number: u32) -> Result<()> {
        const HINTS: usize = LOOKAHEAD.next_power_of_two();
        let mut hints = [0; HINTS];
        let is_large = self.keys_held() > PREFETCH_FROM;
        for (index, request) in requests.iter().enumerate() {
            let number = first_number.wrapping_add(index as u32);
            if is_large && let Some(coming) = requests.get(index..index + LOOKAHEAD) {
                let World { cluster, layers, .. } = &self.world;
                cluster.prefetch_index(coming[LOOKAHEAD - 1].key);
                hints[(index + LOOKAHEAD / 2) % HINTS] =
                    cluster.prefetch_entry(coming[LOOKAHEAD / 2].key);
                if S::FULL && !layers.is_empty() {
                    let number = number.wrapping_add(LOOKAHEAD as u32 / 4);
                    layers.prefetch(coming[LOOKAHEAD / 4].key, number);
                }
            }
            self.advance_to(since + request.time);
            if !S::VALUES || request.op == Op::Read {
                self.client.read(request, number, false, hints[index % HINTS], &mut self.world);
            } else {
                self.client.writes.write(request, number, 0, false, &mut self.world);
            }
        }
        self.check_work_in_flight();
        self.check_memory();
        self.world.context.take_failure()
    }

    fn warm_at(&mut self, time: Nanos) -> &mut dyn Warm {
        self.advance_to(time);
        &mut self.world
    }

    fn end_warmup_at(&mut self, time: Nanos) {
        self.world.context.recorder_mut().end_warmup_at(time);
    }

    fn usage(&self) -> Usage {
        let World { context, layers, buffer, store, .. } = &self.world;
        // Each buffered key may have one flush under way, however well the store keeps up.
        let in_step = buffer.flushes_under_way().min(buffer.len());
        let unfinished = self.client.unfinished() + buffer.flushes_under_way() - in_step;
        Usage {
            has_values: S::VALUES,
            keys: self.keys_held() as u64,
            buffered_keys: buffer.len() as u64,
            instances: layers.instances_used() as u64,
            unfinished_requests: unfinished as u64,
            scheduled_tasks: context.agenda().len().saturating_sub(in_step) as u64,
            backlog: store.backlog(),
            period_bytes: context.recorder().bytes() as u64,
        }
    }

    fn finish(mut self: Box<Self>, end: Nanos) -> Result<(Nanos, Recorder, Journal)> {
        let now = self.world.context.now();
        let end = end.max(now);
        self.cross_boundaries(end.saturating_sub(1).max(now), end);
        self.run_until(end);
        self.world.context.move_to(end);
        let activity = self.world.cluster.take_activity(end);
        self.emit(Event::CacheActivity(activity));
        if S::FULL {
            let falls_behind = self.world.store.falls_behind(&self.world.context);
            self.world.context.recorder_mut().end_arrivals(falls_behind);
            self.drain();
        }
        self.world.context.take_failure()?;
        let (recorder, journal) = self.world.context.into_listeners();
        Ok((end, recorder, journal))
    }
}

impl<P: Policy, S: Scope> Engine<P, S> {
    /// `origin` is the clock's reading at the run's time 0.
    pub fn new(
        design: &Design,
        origin: Nanos,
        next_reads: NextReads,
        script: Option<&Script>,
    ) -> Box<Self> {
        let incidents = Incidents::new(&design.incidents, origin);
        let recovery =
            incidents.span().map(|span| Recovery::new(span, design.store.slower_latency()));
        let recorder = Recorder::new(design.recorder.clone(), origin, design.warmup, recovery);
        let journal = Journal::new(script.map_or(0, |it| it.steps.len()));
        let context = Context::new(origin, recorder, journal);
        let world = World::new(design, context, next_reads, script);
        Box::new(Self {
            client: Client::new(design),
            world,
            incidents,
            headroom: Headroom::default(),
        })
    }

    pub fn take_step(&mut self, &Step { time, action, must_fail }: &Step, number: u32) {
        self.advance_to(time);
        let Self { client, world, .. } = self;
        let request = |key, op| Request { time, key, op, ..Request::default() };
        match action {
            Action::Read { key } => {
                client.read(&request(key, Op::Read), number, must_fail, 0, world)
            }
            Action::Write { key, text } => {
                client.writes.write(&request(key, Op::Write), number, text, must_fail, world);
            }
            Action::Invalidate { key } => {
                let cause = world.context.cause(&request(key, Op::Delete), number);
                client.writes.invalidate(key, cause, must_fail, world);
            }
            Action::Advance => {}
        }
    }

    #[inline(always)]
    fn advance_to(&mut self, time: Nanos) {
        if time >= self.world.context.recorder().next_boundary() {
            self.cross_boundaries(time, time);
        }
        if S::FULL && time >= self.next_due() {
            self.run_until(time);
        }
        self.world.context.move_to(time);
    }

    #[inline(always)]
    fn next_due(&self) -> Nanos {
        self.world.context.agenda().next_time().min(self.incidents.next_change())
    }

    #[inline(never)]
    fn run_until(&mut self, time: Nanos) {
        if !S::FULL {
            return;
        }
        while let due = self.next_due()
            && due <= time
            && !self.world.context.has_failed()
        {
            self.world.context.move_to(due);
            if self.incidents.next_change() == due {
                self.change_conditions();
            } else if let Some(task) = self.world.context.next_task() {
                self.run(task);
            }
        }
    }

    #[inline(always)]
    fn run(&mut self, task: Task) {
        let Self { client, world, .. } = self;
        match task {
            Task::Answer(attempt, carried) => {
                client.loads.receive_answer(attempt, carried, world);
                self.free_worker();
            }
            Task::UnwantedAnswer => self.free_worker(),
            Task::Commit(commit) => self.commit(commit),
            Task::Retry(load) => client.loads.send(load, world),
            Task::Timeout(attempt) => client.loads.time_out(attempt, world),
            Task::CacheAction(action) => client.writes.run_delayed(action, world),
            Task::Flush => {
                world.buffer.flush_as_planned(
                    &mut world.store,
                    &mut world.busy,
                    &mut world.context,
                );
                self.check_work_in_flight();
            }
        }
    }

    /// The worker is freed after the commit, so that a read that was waiting sees the write.
    #[inline(never)]
    fn commit(&mut self, commit: Commit) {
        let Self { client, world, .. } = self;
        match commit.unpack() {
            Committed::Write(id) => {
                let write = client.writes.commit(id, world);
                self.free_worker();
                self.client.writes.follow_commit(write, &mut self.world);
            }
            Committed::Flush(id) => {
                world.buffer.commit(id, &mut world.store, &mut world.busy);
                self.free_worker();
            }
        }
    }

    #[inline(always)]
    fn free_worker(&mut self) {
        if self.world.store.free_worker(&self.world.context) {
            self.serve_next();
        }
    }

    #[inline(never)]
    fn serve_next(&mut self) {
        let Self { client, world, .. } = self;
        if let Some((attempt, latency)) = world.store.serve_next(&mut world.context) {
            client.loads.take_value(attempt, latency, world);
        }
    }

    #[cold]
    fn change_conditions(&mut self) {
        let (conditions, context) = (self.incidents.change(), &mut self.world.context);
        if let Some(kind) = conditions.starting().next().filter(|_| context.is_warming_up()) {
            let (kind, seconds) = (word(kind), to_seconds(context.elapsed()));
            let error = Error::new(format!("the {kind} at {seconds} s falls in the warm-up"));
            context.fail(error.help("move it later, or shorten the warm-up"));
        }
        self.world.undergo(conditions);
    }

    /// Begins each period that starts by `time`.
    #[inline(never)]
    fn cross_boundaries(&mut self, time: Nanos, next_arrival: Nanos) {
        if let Err(error) = self.world.context.recorder().check_room_until(time) {
            return self.world.context.fail(error);
        }
        while let boundary = self.world.context.recorder().next_boundary()
            && boundary <= time
            && !self.world.context.has_failed()
        {
            // A warm-up in reads can end between two requests of one instant.
            let last_instant = boundary.saturating_sub(1).max(self.world.context.now());
            self.run_until(last_instant);
            let activity = self.world.cluster.take_activity(last_instant);
            self.emit(Event::CacheActivity(activity));
            self.world.buffer.close_period_at(boundary, &mut self.world.context);
            self.world.context.recorder_mut().begin_period(next_arrival);
            self.check_memory();
            self.world.cluster.restart_peaks(boundary);
            self.emit(Event::Backlog(self.world.store.backlog()));
        }
    }

    /// Lets the work in flight finish, once arrivals have ended.
    fn drain(&mut self) {
        let World { buffer, store, busy, context, .. } = &mut self.world;
        buffer.flush(context.background(), store, busy, context);
        self.check_work_in_flight();
        while (self.client.unfinished() > 0 || self.world.buffer.has_work_left())
            && self.world.context.agenda().next_time() != NEVER
            && !self.world.context.has_failed()
        {
            self.run_until(self.next_due());
        }
        // How long the stragglers took must not decide how many entries expired.
        let activity = self.world.cluster.take_activity(self.world.context.now());
        self.emit(Event::CacheActivity(Activity { expirations: 0, ..activity }));
    }

    #[inline(always)]
    fn emit(&mut self, event: Event) {
        self.world.context.emit(self.world.context.background(), event);
    }

    fn keys_held(&self) -> usize {
        self.world.cluster.footprint() + self.world.layers.footprint()
    }

    fn check_work_in_flight(&mut self) {
        if let Err(error) = self.usage().check_work_in_flight(self.world.context.elapsed()) {
            self.world.context.fail(error);
        }
    }

    fn check_memory(&mut self) {
        if let Err(error) = self.usage().check_memory(&mut self.headroom) {
            self.world.context.fail(error);
        }
    }
}
