//! One step of a world, stage by stage.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use siltwater_jobs::StandardFloats;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::cell::marks::Marks;
use siltwater_kernels::cell::summary::Summary;
use siltwater_kernels::solvers::{climate, grains, liquid, moves};
use siltwater_profiling::{Instant, Stage};

use super::World;
use super::context::{Machinery, StepStats};
use crate::base::clock::Clock;
use crate::base::error::{Error, Result};
use crate::base::event::Event;
use crate::base::memory;
use crate::grid::Layer;
use crate::systems::cells::{Grant, drifts};
use crate::systems::fish::SORTING_BYTES;

impl World {
    /// Advances the world by one step. Games take 240 a second by default.
    ///
    /// A step that would run out of memory is not taken, and [`World::step_error`] then says how much it needs.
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
    /// and saved, and goes on once there is memory.
    pub fn step_error(&self) -> Option<&Error> {
        self.machinery.refusal.as_ref()
    }

    /// Says whether the step was taken.
    pub(crate) fn step_keeping_events(&mut self) -> bool {
        let _floats = StandardFloats::enter();
        let start = Instant::now();
        self.machinery.refusal = self.check_memory("the next step").err();
        if self.machinery.refusal.is_none() {
            self.take_step(start);
        }
        self.machinery.refusal.is_none()
    }

    fn take_step(&mut self, start: Instant) {
        let (state, machinery) = (&mut self.state, &mut self.machinery);
        let zone = machinery.timers.zone(Stage::Edits);
        state.bodies.note_paused(&state.grid);
        state.apply_standing_edits();
        state.bodies.apply_thrusts();
        drop(zone);

        let (mut moves, starts_pass) = (0, state.starts_pass());
        if starts_pass && state.has_cuts() {
            let _zone = machinery.timers.zone(Stage::Ground);
            state.release_pieces(state.grid.bounds());
        }
        // Edits may have made bodies.
        state.bodies.note_paused(&state.grid);
        if starts_pass {
            self.cover_cells();
            moves = self.step_cells();
            self.step_flight();
            self.step_bodies();
        }
        self.move_kinematic_bodies();
        self.step_fish();
        self.machinery.most_fish = self.machinery.most_fish.max(self.state.fish.shoal.ids.len());
        self.state.steps += 1;
        self.state.reported.append(&mut self.state.events);

        let grid = &self.state.grid;
        let areas = grid.awake(!starts_pass).map(|id| grid.area_of(id).clipped(grid.bounds()));
        let (awake_chunks, awake_cells) =
            areas.fold((0, 0), |(chunks, cells), area| (chunks + 1, cells + (area.width * area.height) as usize));
        self.state.move_focus();
        self.machinery.stats = StepStats {
            awake_cells,
            awake_chunks,
            cooling_chunks: self.state.grid.warm_chunks(climate::Tempo::Slow).count(),
            moves,
            flying: self.state.flying.count(),
            stages: self.machinery.timers.take(),
            elapsed: start.elapsed(),
        };
        siltwater_profiling::end_frame(self.machinery.stats.awake_chunks, moves);
    }

    /// What the last step did.
    pub fn stats(&self) -> StepStats {
        self.machinery.stats
    }

    /// Liquid, forces, moves, sleep and climate, as one graph of jobs. Returns the number of moves.
    fn step_cells(&mut self) -> usize {
        let Self { state, machinery } = self;
        let Machinery { crew, workers, timers, schedule, isa, .. } = machinery;
        let zone = timers.zone(Stage::Plan);
        state.grid.choose_running();
        drop(zone);
        state.with_air(*isa, |grid, weather| {
            let _zone = timers.zone(Stage::Air);
            grid.press_air(weather)
        });

        let is_beat = state.steps.is_multiple_of(climate::BEAT);
        let rules = is_beat.then(|| {
            let _zone = timers.zone(Stage::Plan);
            state.plan_beat(&mut schedule.beats)
        });
        let (rules, beats) = (rules.flatten(), state.steps / climate::BEAT);

        let (isa, dice, moves) = (*isa, Dice::new(state.seed, state.steps), AtomicUsize::new(0));
        let laws = state.materials.laws(&state.settings, &state.gravity, dice);
        let (sleep_speed, may_take_off) =
            (laws.settings.sleep.then_some(laws.settings.sleep_speed), state.is_time_to_take_off());
        let sum_up = |back: &mut Layer, before: &Summary, marked: &Marks, chunk: [i32; 2]| {
            back.summarise(isa, before, marked, sleep_speed);
            if may_take_off {
                back.find_fast_matter(isa, &laws, chunk);
            }
        };

        let zone = timers.zone(Stage::Plan);
        let ready = schedule.build(&mut state.grid, dice);
        drop(zone);

        ready.run(crew, |worker, chunk, grant| {
            let worker = &mut *workers[worker].lock();
            match grant {
                Grant::Cells { hood, liquids, back, summarise } => {
                    let zone = timers.chunk_zone(Stage::Liquid, chunk);
                    let Layer { cells, parts, marks, .. } = back;
                    liquid::Step { laws, hood, liquids, cells, parts, marks, scratch: &mut worker.liquid }.run_on(isa);
                    drop(zone);
                    if hood.middle().summary.particles.any() {
                        let _zone = timers.chunk_zone(Stage::Forces, chunk);
                        grains::Step { laws, hood, cells, marks, scratch: &mut worker.grains }.run_on(isa);
                    }
                    if summarise {
                        let _zone = timers.chunk_zone(Stage::Sleep, chunk);
                        sum_up(back, hood.middle().summary, hood.middle().marks, chunk);
                    }
                }
                Grant::Moves(region) => {
                    let _zone = timers.chunk_zone(Stage::Moves, chunk);
                    moves.fetch_add(moves::apply(isa, region, &laws, &mut worker.queue), Ordering::Relaxed);
                }
                Grant::Climate { sites, origin, is_fresh, outcome } => {
                    let _zone = timers.chunk_zone(Stage::Climate, chunk);
                    let (rules, scratch) =
                        (rules.as_deref().expect("a beat has rules"), worker.climate.get_or_insert_default());
                    *outcome =
                        climate::Step { laws, rules, sites: *sites, origin, beats, is_fresh, scratch }.run_on(isa);
                }
                Grant::Sleep { front, back } => {
                    let _zone = timers.chunk_zone(Stage::Sleep, chunk);
                    sum_up(back, &front.summary, &front.marks, chunk);
                }
            }
        });

        let zone = timers.zone(Stage::Sleep);
        state.grid.settle(|area, pressure, settled| drifts(&laws, state.steps, area, pressure, settled));
        drop(zone);
        if is_beat && (rules.is_some() || state.grid.ledger.has_heat || state.grid.has_warm_chunks()) {
            let _zone = timers.zone(Stage::Reactions);
            let findings = state.grid.settle_climate(&mut schedule.beats);
            state.finish_beat(&findings);
        }
        let _zone = timers.zone(Stage::Pack);
        state.grid.pack_idle();
        moves.into_inner()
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

    /// Refuses a world whose next step would find no memory.
    pub(crate) fn check_memory(&self, what: &str) -> Result<()> {
        let state = &self.state;
        let sorting = (state.fish.shoal.ids.len().saturating_sub(self.machinery.most_fish) * SORTING_BYTES) as u64;
        memory::check_under(what, state.ceiling_of_step() + sorting, || state.bytes_to_step() + sorting)
    }
}
