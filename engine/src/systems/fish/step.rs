//! The fish's phase of a step: sort, gather, then move in parallel batches.

use siltwater_kernels::base::random::Dice;
use siltwater_kernels::solvers::fish::{self, Bins, FishState, Habitat, Shoal, plane};
use siltwater_kernels::stencil::gravity::Gravity;
use siltwater_profiling::Stage;

use super::habitat::InFocus;
use super::{FishSet, SORTING_BYTES};
use crate::base::event::{Event, EventKind};
use crate::base::ids::FishId;
use crate::base::shape::cell_at;
use crate::base::workers::Workers;
use crate::grid::Grid;

/// Working memory.
#[derive(Default)]
pub(crate) struct Sorting {
    bins: Bins,
    /// The fish before the step, in the order of their bins.
    sorted: Shoal,
    /// Those in focus, while they take their step.
    in_focus: Shoal,
    /// The most fish that a step has sorted, and so has memory for.
    most_fish: usize,
}

impl FishSet {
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

/// What fish follow in one step, beside the cells.
#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    pub(crate) gravity: &'a Gravity,
    pub(crate) seed: u64,
    pub(crate) steps: u64,
}

impl Sorting {
    /// The memory that it lacks for so many fish.
    pub(crate) fn bytes_to_hold(&self, fish: usize) -> u64 {
        (fish.saturating_sub(self.most_fish) * SORTING_BYTES) as u64
    }
}

impl FishSet {
    pub(crate) fn step(
        &mut self,
        grid: &Grid,
        conditions: Conditions,
        sorting: &mut Sorting,
        workers: &mut Workers,
        events: &mut Vec<Event>,
    ) {
        let width = grid.bounds().width;
        sorting.most_fish = sorting.most_fish.max(self.shoal.ids.len());
        if grid.focused().is_none() {
            let mut shoal = std::mem::take(&mut self.shoal);
            self.step_shoal(&mut shoal, (grid, width), conditions, sorting, workers, events);
            self.shoal = shoal;
        } else {
            let mut shoal = std::mem::take(&mut sorting.in_focus);
            self.sort_out_paused(grid);
            shoal.take_from(&mut self.shoal, self.paused);
            self.step_shoal(&mut shoal, (&InFocus(grid), width), conditions, sorting, workers, events);
            self.shoal.take_from(&mut shoal, 0);
            sorting.in_focus = shoal;
        }
    }

    fn step_shoal(
        &self,
        shoal: &mut Shoal,
        (habitat, width): (&(impl Habitat + Sync), u32),
        Conditions { gravity, seed, steps }: Conditions,
        Sorting { bins, sorted, .. }: &mut Sorting,
        Workers { pool, isa, timers }: &mut Workers,
        events: &mut Vec<Event>,
    ) {
        if shoal.ids.is_empty() {
            return;
        }
        let zone = timers.zone(Stage::Fish);
        bins.sort(shoal, &self.schools, width);
        sorted.resize(shoal.ids.len());
        drop(zone);
        pool.for_each(sorted.batches(), |mut batch| {
            let _zone = timers.zone(Stage::Fish);
            batch.gather(shoal, bins);
        });
        let dice = Dice::new(seed, steps);
        let waters =
            fish::Waters { sorted, bins, schools: &self.schools, lures: &self.lures, habitat, gravity, dice, steps };
        pool.for_each(shoal.batches(), |batch| {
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
            events.push(Event { fish: Some(FishId(id)), ..Event::after(steps, kind) });
        }
    }
}
