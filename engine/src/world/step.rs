//! One step of a world, stage by stage.

use siltwater_kernels::Laws;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::solvers::{thermal, wind};
use siltwater_profiling::Stage;

use super::context::StepContext;
use crate::base::event::EventKind;
use crate::base::passes::Turn;
use crate::base::workers::Workers;
use crate::grid::{ChunkId, Grid};
use crate::ops::fracture::GROUND_INTERVAL;
use crate::state::State;
use crate::systems::bodies::{ActiveSet, RigidBody, Surroundings};
use crate::systems::bulk::Mass;
use crate::systems::cells::Pass;
use crate::systems::fish::Conditions;

/// The steps between two searches for masses of grains that cannot stand.
const SEARCH_INTERVAL: u64 = 24;

/// What a step has done with the cells.
#[derive(Default)]
pub(super) struct Stepped {
    /// The particles that tried to leave their cells.
    pub(super) moves: usize,
    /// It has chosen the chunks that run.
    pub(super) has_planned: bool,
}

impl State {
    /// The whole order of a step, once the host's rules have run. The cells and the bodies each move on in passes of one step or two.
    pub(super) fn step(&mut self, context: &mut StepContext) -> Stepped {
        let mut stepped = Stepped::default();
        if self.has_timed_edits_due() {
            self.passes.interrupt();
        }
        if self.passes.is_begun {
            stepped.moves = self.finish_begun_pass(context);
        }
        let turn = self.passes.turn(self.steps);
        self.match_body_stride();
        let moves_bodies = self.steps.is_multiple_of(self.passes.body_stride().into());

        let workers = &mut context.workers;
        workers.timed(Stage::Edits, || {
            self.bodies.note_paused(&self.grid);
            self.apply_standing_edits();
            self.bodies.apply_thrusts();
        });
        if self.steps.is_multiple_of(GROUND_INTERVAL) {
            workers.timed(Stage::Ground, || self.step_ground());
        }
        if moves_bodies && !self.bodies.slots.is_empty() {
            workers.timed(Stage::Ground, || self.break_through());
        }
        if (moves_bodies || self.passes.is_edited) && self.has_cuts() {
            workers.timed(Stage::Ground, || self.release_pieces(self.grid.bounds()));
        }
        // Edits may have made bodies.
        self.bodies.note_paused(&self.grid);
        if moves_bodies {
            self.step_bulk(&mut context.mass, workers);
            self.step_bodies(&mut context.active_set, workers);
        } else {
            // These move in any step, and a host with physics of its own reads their forces as often.
            self.sense_bodies(RigidBody::is_driven, workers);
        }

        match turn {
            Turn::Whole(length) => {
                self.plan_pass(length, context);
                stepped = Stepped { moves: self.finish_pass(context), has_planned: true };
            }
            Turn::FirstHalf => {
                self.plan_pass(2, context);
                self.begin_pass(context);
                self.passes.is_begun = true;
                stepped.has_planned = true;
            }
            Turn::Idle => {}
        }

        self.bodies.move_kinematic();
        let conditions = Conditions { gravity: &self.gravity, seed: self.seed, steps: self.steps };
        self.fish.step(&self.grid, conditions, &mut context.sorting, &mut context.workers, &mut self.events);

        self.steps += 1;
        self.passes.is_edited = false;
        self.reported.extend(self.events.drain(..).filter(|event| context.heard.has(event.kind)));
        stepped
    }

    /// Gives the bodies the stride of the cells.
    fn match_body_stride(&mut self) {
        let [before, after] = [self.passes.body_stride(), self.passes.stride()];
        if self.steps.is_multiple_of(2) && before != after {
            self.passes.are_bodies_short = after == 1;
            self.bodies.change_pass(after as f32 / before as f32);
        }
    }

    /// Lays the bodies over the cells, chooses the chunks that run, and gives them their air.
    fn plan_pass(&mut self, length: u32, context: &mut StepContext) {
        let StepContext { workers, cells, stamps, .. } = context;
        self.settings.stride = length;
        cells.forget_first_half();
        self.cover_cells(stamps, workers);
        workers.timed(Stage::Plan, || self.grid.choose_running());
        self.with_air(workers.isa, |air, grid, conditions| air.step(grid, conditions, workers));
    }

    fn begin_pass(&mut self, context: &mut StepContext) {
        self.with_pass(None, |grid, pass| context.cells.begin(grid, pass, &mut context.workers));
    }

    /// After a rewind or a load the first half is run again, since no back buffer is saved.
    fn finish_begun_pass(&mut self, context: &mut StepContext) -> usize {
        self.settings.stride = 2;
        self.bodies.note_paused(&self.grid);
        if !context.cells.has_first_half {
            self.grid.unpack_running();
            self.air.expose_again(&mut self.grid, &mut context.workers);
            self.begin_pass(context);
        }
        self.finish_pass(context)
    }

    /// Liquid, forces, moves, sleep and heat as one graph of jobs, and then reactions, wind, seepage, silt and flight. Returns the moves.
    fn finish_pass(&mut self, context: &mut StepContext) -> usize {
        let StepContext { workers, cells, flight, seepage, heard, .. } = context;
        let mut rules = None;
        if self.passes.time.is_multiple_of(thermal::TICK) {
            rules = workers.timed(Stage::Plan, || self.plan_tick(&mut cells.schedule.ticks));
        }
        let moves = self.with_pass(rules.as_deref(), |grid, pass| cells.finish(grid, pass, workers));
        let flood = self.passes.looks_for_flood().then(|| self.grid.flood());
        if self.passes.time.is_multiple_of(thermal::TICK) {
            self.finish_tick(&mut cells.schedule.ticks, workers);
        }
        if self.passes.time.is_multiple_of(wind::TICK as u64) {
            self.step_wind(workers);
        }
        self.seep(seepage, workers);
        self.evaporate(workers);
        workers.timed(Stage::Pack, || self.grid.pack_idle());
        self.step_silt(workers);
        let mut landings = heard.has(EventKind::Landed).then(Vec::new);
        self.step_flight(flight, landings.as_mut(), workers);
        landings.iter_mut().for_each(|landings| self.report_landings(landings, workers));
        self.passes.count_pass(self.settings.stride, flood);
        self.settings.stride = self.passes.stride();
        moves
    }

    fn with_pass<T>(&mut self, rules: Option<&thermal::Rules>, work: impl FnOnce(&mut Grid, Pass) -> T) -> T {
        let laws = self.materials.laws(&self.settings, &self.gravity, Dice::new(self.seed, self.passes.time));
        let laws = Laws { stiffening: self.passes.stiffening(), ..laws };
        let in_bulk = &|id: ChunkId| self.bulk.patches_in(id);
        let breeze_in = &|id: ChunkId| self.wind.breeze_in(id);
        let pass = Pass {
            laws,
            in_bulk,
            passes: self.passes,
            rules,
            pockets: &self.air.pockets,
            breeze_in,
            finds_fast_matter: self.is_time_to_take_off(),
        };
        work(&mut self.grid, pass)
    }

    /// Thick masses of grains. They keep to the passes of the bodies.
    fn step_bulk(&mut self, mass: &mut Mass, workers: &mut Workers) {
        if !self.has_bulk_flow() {
            return self.bulk.flows.clear();
        }
        let settings = self.body_settings();
        let laws = self.materials.laws(&settings, &self.gravity, Dice::new(self.seed, self.steps));
        if self.steps.is_multiple_of(SEARCH_INTERVAL) {
            workers.timed(Stage::Bulk, || self.bulk.search(&self.grid, &laws));
        }
        self.bulk.step(&mut self.grid, &laws, mass, workers);
    }

    /// The buoyancy of some bodies.
    fn sense_bodies(&mut self, is_due: fn(&RigidBody) -> bool, workers: &mut Workers) {
        if self.bodies.iter().any(is_due) {
            let settings = self.body_settings();
            let laws = self.materials.laws(&settings, &self.gravity, Dice::new(self.seed, self.steps));
            let surroundings = Surroundings::new(&self.grid, &self.air.pockets, laws, self.bodies.settings);
            self.bodies.sense(is_due, &surroundings, self.steps, workers, &mut self.events);
        }
    }

    /// Harm by grains, buoyancy, characters, belts, and then contacts and joints.
    fn step_bodies(&mut self, active_set: &mut ActiveSet, workers: &mut Workers) {
        if self.bodies.slots.is_empty() {
            return;
        }
        let settings = self.body_settings();
        self.blow_bodies(workers);
        let has_active = workers.timed(Stage::Bodies, || active_set.update(&mut self.bodies, &self.grid, &settings));
        let has_lost = std::mem::take(&mut self.bodies.has_lost);
        // Flying grains wake no body before they hit it.
        workers.timed(Stage::Bodies, || self.report_grains());
        if !has_active && !has_lost {
            return;
        }
        self.sense_bodies(|body| body.is_active, workers);

        workers.timed(Stage::Bodies, || {
            self.bodies.survey(&mut self.grid, &self.gravity, &settings);
            #[cfg(feature = "rapier")]
            self.move_characters();
            self.run_belts();
        });
        let laws = self.materials.laws(&settings, &self.gravity, Dice::new(self.seed, self.steps));
        let known = self.events.len();
        self.bodies.step(&mut self.grid, laws, self.steps, workers, &mut self.events);
        self.name_materials(known);
        workers.timed(Stage::Ground, || self.feel_blows(known));
    }
}
