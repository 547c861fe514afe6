//! One step of a world, stage by stage.

use siltwater_kernels::base::random::Dice;
use siltwater_kernels::solvers::thermal;
use siltwater_profiling::Stage;

use super::context::StepContext;
use crate::base::passes::Turn;
use crate::base::workers::Workers;
use crate::grid::Grid;
use crate::state::State;
use crate::systems::bodies::{ActiveSet, Surroundings};
use crate::systems::cells::{CellSolver, Pass};
use crate::systems::fish::Conditions;

/// What a step has done with the cells.
#[derive(Default)]
pub(super) struct Stepped {
    /// The particles that tried to leave their cells.
    pub(super) moves: usize,
    /// It has chosen the chunks that run.
    pub(super) has_planned: bool,
}

impl State {
    /// The whole order of a step. The cells and the bodies each move on in passes of one step or two.
    pub(super) fn step(&mut self, context: &mut StepContext) -> Stepped {
        let mut stepped = Stepped::default();
        if self.has_timed_edits_due() {
            self.passes.interrupt();
        }
        if self.passes.is_begun {
            stepped.moves = self.finish_begun_pass(context);
        }
        let turn = self.passes.turn(self.steps);
        let moves_bodies = self.steps.is_multiple_of(self.passes.body_stride().into());

        let workers = &mut context.workers;
        workers.timed(Stage::Edits, || {
            self.bodies.note_paused(&self.grid);
            self.apply_standing_edits();
            self.bodies.apply_thrusts();
        });
        if (moves_bodies || self.passes.is_edited) && self.has_cuts() {
            workers.timed(Stage::Ground, || self.release_pieces(self.grid.bounds()));
        }
        // Edits may have made bodies.
        self.bodies.note_paused(&self.grid);
        if moves_bodies {
            self.step_bodies(&mut context.active_set, workers);
        }

        match turn {
            Turn::Whole(length) => {
                self.plan_pass(length, context);
                stepped = Stepped { moves: self.finish_pass(context), has_planned: true };
            }
            Turn::FirstHalf => {
                self.plan_pass(2, context);
                self.with_pass(None, |grid, pass| context.cells.begin(grid, pass, &mut context.workers));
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
        self.reported.append(&mut self.events);
        stepped
    }

    /// Lays the bodies over the cells, chooses the chunks that run, and gives them their air.
    fn plan_pass(&mut self, length: u32, context: &mut StepContext) {
        let StepContext { workers, cells, stamps, .. } = context;
        self.settings.stride = length;
        cells.forget_first_half();
        self.cover_cells(stamps, workers);
        workers.timed(Stage::Plan, || self.grid.choose_running());
        self.with_air(workers.isa, |air, grid, conditions| workers.timed(Stage::Air, || air.step(grid, conditions)));
    }

    fn finish_begun_pass(&mut self, context: &mut StepContext) -> usize {
        self.settings.stride = 2;
        if !context.cells.has_first_half {
            self.grid.unpack_running();
            self.air.expose_again(&mut self.grid, context.workers.isa);
        }
        self.finish_pass(context)
    }

    /// Liquid, forces, moves, sleep and heat as one graph of jobs, and then reactions and flight. Returns the moves.
    fn finish_pass(&mut self, context: &mut StepContext) -> usize {
        let StepContext { workers, cells, flight, .. } = context;
        let mut rules = None;
        if self.passes.time.is_multiple_of(thermal::TICK) {
            rules = workers.timed(Stage::Plan, || self.plan_tick(&mut cells.schedule.ticks));
        }
        let moves = self.with_pass(rules.as_deref(), |grid, pass| cells.finish(grid, pass, workers));
        let flooding = if self.is_time_to_take_off() { self.grid.flooding() } else { 0 };
        self.step_reactions(cells, workers);
        workers.timed(Stage::Pack, || self.grid.pack_idle());
        self.step_flight(flight, workers);
        self.passes.count_pass(self.settings.stride, flooding);
        self.settings.stride = self.passes.stride();
        moves
    }

    fn with_pass<T>(&mut self, rules: Option<&thermal::Rules>, work: impl FnOnce(&mut Grid, Pass) -> T) -> T {
        let laws = self.materials.laws(&self.settings, &self.gravity, Dice::new(self.seed, self.passes.time));
        let pass = Pass { laws, passes: self.passes, rules, finds_fast_matter: self.is_time_to_take_off() };
        work(&mut self.grid, pass)
    }

    /// Carries out the changes of material that those jobs have found due.
    fn step_reactions(&mut self, cells: &mut CellSolver, workers: &Workers) {
        let ticks = &mut cells.schedule.ticks;
        let has_work = !ticks.is_empty() || self.grid.ledger.has_heat || self.grid.has_warm_chunks();
        if self.passes.time.is_multiple_of(thermal::TICK) && has_work {
            let _zone = workers.timers.zone(Stage::Reactions);
            let findings = self.grid.settle_thermal(ticks);
            self.finish_tick(&findings);
        }
    }

    /// Buoyancy, characters, and then contacts and joints.
    fn step_bodies(&mut self, active_set: &mut ActiveSet, workers: &mut Workers) {
        if self.bodies.slots.is_empty() {
            return;
        }
        let settings = self.body_settings();
        let has_active = workers.timed(Stage::Bodies, || active_set.update(&mut self.bodies, &self.grid, &settings));
        let has_lost = std::mem::take(&mut self.bodies.has_lost);
        if !has_active && !has_lost {
            return;
        }
        let laws = self.materials.laws(&settings, &self.gravity, Dice::new(self.seed, self.steps));
        let surroundings = Surroundings::new(&self.grid, &self.air.pockets, laws, self.bodies.settings);
        self.bodies.sense(&surroundings, self.steps, workers, &mut self.events);

        let _zone = workers.timers.zone(Stage::Bodies);
        self.move_characters();
        let laws = self.materials.laws(&settings, &self.gravity, Dice::new(self.seed, self.steps));
        self.bodies.step(&mut self.grid, laws, self.steps, &mut self.events);
    }
}
