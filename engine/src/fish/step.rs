//! The fish's phase of a step: sort, gather, then move in parallel batches.

use glam::Vec2;
use siltwater_kernels::cells::Cover;
use siltwater_kernels::fish::{self, Bins, FishState, Habitat, Medium, Shoal};
use siltwater_kernels::material::phase_of;
use siltwater_kernels::random::Dice;
use siltwater_profiling::Stage;

use super::FishId;
use crate::grid::Grid;
use crate::shape::cell_at;
use crate::step::Machinery;
use crate::world::State;
use crate::{Event, EventKind, World};

/// Working memory.
#[derive(Default)]
pub(crate) struct Sorting {
    bins: Bins,
    /// The fish before the step, in the order of their bins.
    sorted: Shoal,
}

impl Habitat for Grid {
    #[inline(always)]
    fn medium(&self, point: Vec2) -> Medium {
        let place = cell_at(point);
        let Some((chunk, index)) = self.find(place) else {
            return if self.interior.contains(place) { Medium::Air } else { Medium::Solid };
        };
        let (cells, cover) = (&chunk.front.cells, chunk.covered(index));
        if phase_of(cells.phase[index]).is_solid() || cover >= Cover::FIRM {
            Medium::Solid
        } else if cells.fill[index] > 0.5 * (1.0 - cover) {
            Medium::Liquid
        } else {
            Medium::Air
        }
    }

    #[inline(always)]
    fn current(&self, point: Vec2) -> Vec2 {
        self.find(cell_at(point))
            .map_or(Vec2::ZERO, |(chunk, index)| chunk.front.cells.velocity.each_ref().map(|plane| plane[index]).into())
    }
}

impl World {
    pub(crate) fn step_fish(&mut self) {
        let State { fish, grid, gravity, events, seed, steps, .. } = &mut self.state;
        let Machinery { crew, timers, isa, sorting: Sorting { bins, sorted }, .. } = &mut self.machinery;
        if fish.shoal.ids.is_empty() {
            return;
        }
        let zone = timers.zone(Stage::Fish);
        bins.sort(&fish.shoal, &fish.schools, grid.bounds.width);
        sorted.resize(fish.shoal.ids.len());
        drop(zone);
        crew.for_each(sorted.batches(), |mut batch| {
            let _zone = timers.zone(Stage::Fish);
            batch.gather(&fish.shoal, bins);
        });
        let dice = Dice::new(*seed, *steps);
        let waters =
            fish::Waters { sorted, bins, schools: &fish.schools, lures: &fish.lures, habitat: &*grid, gravity, dice };
        crew.for_each(fish.shoal.batches(), |batch| {
            let _zone = timers.zone(Stage::Fish);
            isa.run(fish::Step { waters: &waters, batch });
        });

        let _zone = timers.zone(Stage::Fish);
        if sorted.states == fish.shoal.states {
            return;
        }
        let changes =
            sorted.states.iter().zip(&fish.shoal.states).zip(&sorted.ids).filter(|((before, now), _)| before != now);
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
