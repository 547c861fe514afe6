//! One step of a world, stage by stage.

use siltwater_kernels::base::random::Dice;
use siltwater_kernels::solvers::thermal;
use siltwater_profiling::Stage;

use super::context::StepContext;
use crate::base::workers::Workers;
use crate::state::State;
use crate::systems::bodies::{ActiveSet, Surroundings};
use crate::systems::cells::{CellSolver, Pass};
use crate::systems::fish::Conditions;

impl State {
    /// The whole order of a step. Returns the number of particles that tried to leave their cells.
    pub(super) fn step(&mut self, context: &mut StepContext) -> usize {
        let StepContext { workers, cells, stamps, active_set, sorting, flight, stats: _, refusal: _ } = context;
        let mut moves = 0;

        workers.timed(Stage::Edits, || {
            self.bodies.note_paused(&self.grid);
            self.apply_standing_edits();
            self.bodies.apply_thrusts();
        });
        if self.starts_pass() && self.has_cuts() {
            workers.timed(Stage::Ground, || self.release_pieces(self.grid.bounds()));
        }
        // Edits may have made bodies.
        self.bodies.note_paused(&self.grid);

        // A pass covers `stride` steps, and is computed in the first of them.
        if self.starts_pass() {
            self.cover_cells(stamps, workers);
            workers.timed(Stage::Plan, || self.grid.choose_running());
            self.with_air(workers.isa, |air, grid, conditions| {
                workers.timed(Stage::Air, || air.step(grid, conditions))
            });
            moves = self.step_cells(cells, workers);
            self.step_reactions(cells, workers);
            workers.timed(Stage::Pack, || self.grid.pack_idle());
            self.step_flight(flight, workers);
            self.step_bodies(active_set, workers);
        }
        self.bodies.move_kinematic();
        let conditions = Conditions { gravity: &self.gravity, seed: self.seed, steps: self.steps };
        self.fish.step(&self.grid, conditions, sorting, workers, &mut self.events);

        self.steps += 1;
        self.reported.append(&mut self.events);
        moves
    }

    /// Liquid, forces, moves, sleep and heat, as one graph of jobs.
    fn step_cells(&mut self, cells: &mut CellSolver, workers: &mut Workers) -> usize {
        let mut rules = None;
        if self.steps.is_multiple_of(thermal::TICK) {
            rules = workers.timed(Stage::Plan, || self.plan_tick(&mut cells.schedule.ticks));
        }
        let pass = Pass {
            laws: self.materials.laws(&self.settings, &self.gravity, Dice::new(self.seed, self.steps)),
            steps: self.steps,
            rules: rules.as_deref(),
            finds_fast_matter: self.is_time_to_take_off(),
        };
        cells.step(&mut self.grid, pass, workers)
    }

    /// Carries out the changes of material that those jobs have found due.
    fn step_reactions(&mut self, cells: &mut CellSolver, workers: &Workers) {
        let ticks = &mut cells.schedule.ticks;
        let has_work = !ticks.is_empty() || self.grid.ledger.has_heat || self.grid.has_warm_chunks();
        if self.steps.is_multiple_of(thermal::TICK) && has_work {
            let _zone = workers.timers.zone(Stage::Reactions);
            let findings = self.grid.settle_thermal(ticks);
            self.finish_tick(&findings);
        }
    }

    /// Buoyancy, characters, and then contacts and joints. The bodies cover their new cells at the start of the next pass.
    fn step_bodies(&mut self, active_set: &mut ActiveSet, workers: &mut Workers) {
        if self.bodies.slots.is_empty() {
            return;
        }
        let has_active =
            workers.timed(Stage::Bodies, || active_set.update(&mut self.bodies, &self.grid, &self.settings));
        let has_lost = std::mem::take(&mut self.bodies.has_lost);
        if !has_active && !has_lost {
            return;
        }
        let laws = self.materials.laws(&self.settings, &self.gravity, Dice::new(self.seed, self.steps));
        let surroundings = Surroundings::new(&self.grid, &self.air.pockets, laws, self.bodies.settings);
        self.bodies.sense(&surroundings, self.steps, workers, &mut self.events);

        let _zone = workers.timers.zone(Stage::Bodies);
        self.move_characters();
        let laws = self.materials.laws(&self.settings, &self.gravity, Dice::new(self.seed, self.steps));
        self.bodies.step(&mut self.grid, laws, self.steps, &mut self.events);
    }
}
