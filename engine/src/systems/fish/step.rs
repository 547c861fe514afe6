//! The fish's phase of a step: sort, gather, then move in parallel batches.

use siltwater_kernels::base::random::Dice;
use siltwater_kernels::solvers::fish::{self, Bins, FishState, Habitat, Shoal, plane};
use siltwater_profiling::Stage;

use super::Fishery;
use super::habitat::InFocus;
use crate::base::event::{Event, EventKind};
use crate::base::ids::FishId;
use crate::base::shape::cell_at;
use crate::grid::Grid;
use crate::state::State;
use crate::world::{Machinery, World};

/// Working memory.
#[derive(Default)]
pub(crate) struct Sorting {
    bins: Bins,
    /// The fish before the step, in the order of their bins.
    sorted: Shoal,
    /// Those in focus, while they take their step.
    in_focus: Shoal,
}

impl Fishery {
    /// Brings those that are paused to the front.
    fn sort_out_paused(&mut self, grid: &Grid) {
        for nth in self.paused..self.shoal.ids.len() {
            if grid.is_paused_at(cell_at(self.shoal.vector(plane::POSITION, nth))) {
                self.shoal.swap(self.paused, nth);
                self.paused += 1;
            }
        }
    }
}

impl World {
    pub(crate) fn step_fish(&mut self) {
        let Self { state, machinery } = self;
        let (mut shoal, mut events) = (Shoal::default(), std::mem::take(&mut state.events));
        if state.grid.active().is_none() {
            std::mem::swap(&mut shoal, &mut state.fish.shoal);
            state.step_shoal(&mut shoal, &state.grid, machinery, &mut events);
            state.fish.shoal = shoal;
        } else {
            std::mem::swap(&mut shoal, &mut machinery.sorting.in_focus);
            state.fish.sort_out_paused(&state.grid);
            shoal.take_from(&mut state.fish.shoal, state.fish.paused);
            state.step_shoal(&mut shoal, &InFocus(&state.grid), machinery, &mut events);
            state.fish.shoal.take_from(&mut shoal, 0);
            machinery.sorting.in_focus = shoal;
        }
        state.events = events;
    }
}

impl State {
    fn step_shoal(
        &self,
        shoal: &mut Shoal,
        habitat: &(impl Habitat + Sync),
        machinery: &mut Machinery,
        events: &mut Vec<Event>,
    ) {
        let Self { fish, grid, gravity, seed, steps, .. } = self;
        let Machinery { crew, timers, isa, sorting: Sorting { bins, sorted, .. }, .. } = machinery;
        if shoal.ids.is_empty() {
            return;
        }
        let zone = timers.zone(Stage::Fish);
        bins.sort(shoal, &fish.schools, grid.bounds().width);
        sorted.resize(shoal.ids.len());
        drop(zone);
        crew.for_each(sorted.batches(), |mut batch| {
            let _zone = timers.zone(Stage::Fish);
            batch.gather(shoal, bins);
        });
        let dice = Dice::new(*seed, *steps);
        let waters = fish::Waters {
            sorted,
            bins,
            schools: &fish.schools,
            lures: &fish.lures,
            habitat,
            gravity,
            dice,
            steps: *steps,
        };
        crew.for_each(shoal.batches(), |batch| {
            let _zone = timers.zone(Stage::Fish);
            isa.run(fish::Step { waters: &waters, batch });
        });

        let _zone = timers.zone(Stage::Fish);
        if sorted.states == shoal.states {
            return;
        }
        let changes =
            sorted.states.iter().zip(&shoal.states).zip(&sorted.ids).filter(|((before, now), _)| before != now);
        for ((&before, &now), &id) in changes {
            let kind = match (before, now) {
                (FishState::Buried, _) => EventKind::Freed,
                (_, FishState::Buried) => EventKind::Buried,
                (_, FishState::Swimming) => EventKind::EnteredWater,
                _ => EventKind::LeftWater,
            };
            events.push(Event { fish: Some(FishId(id)), ..Event::after(*steps, kind) });
        }
    }
}
