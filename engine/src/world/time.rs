//! Advancing a world, and what a host hears of each step.

use std::time::Duration;

use siltwater_jobs::StandardFloats;
use siltwater_kernels::solvers::thermal;
use siltwater_profiling::Instant;

use super::World;
use super::context::{StepContext, StepStats};
use super::step::Stepped;
use crate::base::clock::Clock;
use crate::base::error::{Error, Result};
use crate::base::event::{Event, EventKind, Heard};
use crate::base::memory;
use crate::base::workers::Phases;

/// # Stepping
impl World {
    /// Advances the world by one step. Games take 240 a second by default.
    ///
    /// A step that would run out of memory, or in which a [rule](World::set_rule) fails, is not taken. [`World::step_error`] then says why.
    pub fn step(&mut self) {
        self.state.reported.clear();
        self.step_keeping_events();
    }

    /// As [`World::step`], and returns the error if the step was not taken.
    pub fn try_step(&mut self) -> Result<()> {
        self.step();
        self.step_error().cloned().map_or(Ok(()), Err)
    }

    /// Why the last step that was asked for was not taken. The world is then as it was: it can be read, drawn, edited
    /// and saved, and goes on once there is memory, or the rule is mended or removed.
    pub fn step_error(&self) -> Option<&Error> {
        self.context.refusal.as_ref()
    }

    /// Says whether the step was taken.
    pub(crate) fn step_keeping_events(&mut self) -> bool {
        let _floats = StandardFloats::enter();
        let start = Instant::now();
        // The first step of a long pass has asked for all of it.
        let is_granted =
            self.state.passes.is_begun && self.context.cells.has_first_half && !self.state.has_timed_edits_due();
        let has_memory = if is_granted { Ok(()) } else { self.check_memory("the next step") };
        let StepContext { rules, workers, refusal, .. } = &mut self.context;
        workers.pool.phases = Phases::default();
        *refusal = has_memory.and_then(|()| self.state.run_rules(rules, workers)).err();
        if self.context.refusal.is_none() {
            self.take_step(start);
        }
        self.context.refusal.is_none()
    }

    fn take_step(&mut self, start: Instant) {
        let Self { state, context } = self;
        let Stepped { moves, has_planned } = state.step(context);
        let mut stats = StepStats { moves, flying: state.specks.flying.count(), ..StepStats::default() };
        stats.stride = state.passes.stride();
        let grid = &state.grid;
        for area in grid.reported_awake(!has_planned).map(|id| grid.area_of(id).clipped(grid.bounds())) {
            stats.awake_chunks += 1;
            stats.awake_cells += (area.width * area.height) as usize;
        }
        state.move_focus();
        stats.seeping_chunks = state.grid.seeping().count();
        stats.cooling_chunks = state.grid.warm_chunks(thermal::TickRate::Slow).count();
        stats.stages = context.workers.timers.take();
        stats.elapsed = start.elapsed();
        let phases = context.workers.pool.phases;
        stats.serial = stats.elapsed.saturating_sub(phases.elapsed);
        stats.work = stats.serial + phases.work;
        stats.critical_path = stats.serial + phases.span;
        context.stats = stats;
        siltwater_profiling::end_frame(stats.awake_chunks, moves);
    }

    /// What the last step did.
    pub fn stats(&self) -> StepStats {
        self.context.stats
    }

    /// Takes the steps that are due once `elapsed` has passed, and returns how many. It stops at one that
    /// [cannot be taken](World::step_error).
    pub fn advance(&mut self, clock: &mut Clock, elapsed: Duration) -> u32 {
        let steps = clock.tick(elapsed);
        self.state.reported.clear();
        (0..steps).take_while(|_| self.step_keeping_events()).count() as u32
    }

    /// The events of the last [`step`](World::step) or [`advance`](World::advance). Those of an edit come with the next step.
    #[expect(clippy::misnamed_getters, reason = "the queue is filled for the next step, and read once it is reported")]
    pub fn events(&self) -> &[Event] {
        &self.state.reported
    }

    /// Chooses the kinds of events that the host hears. At first it hears all but [`Landed`](EventKind::Landed).
    /// The choice changes no result, and like the threads it is not saved.
    pub fn set_event_kinds(&mut self, kinds: &[EventKind]) {
        self.context.heard = Heard::of(kinds);
    }

    /// The kinds that it hears.
    pub fn event_kinds(&self) -> impl Iterator<Item = EventKind> {
        EventKind::ALL.iter().copied().filter(|&kind| self.context.heard.has(kind))
    }

    /// Refuses a world whose next step would find no memory.
    pub(crate) fn check_memory(&self, what: &str) -> Result<()> {
        let state = &self.state;
        let sorting = self.context.sorting.bytes_to_hold(state.fish.shoal.ids.len());
        memory::check_under(what, state.ceiling_of_step() + sorting, || state.bytes_to_step() + sorting)
    }
}
