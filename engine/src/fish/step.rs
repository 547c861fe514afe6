//! The fish's phase of a step: sort, gather, then move in parallel batches.

use glam::Vec2;
use siltwater_kernels::cell::{Cover, Phase, SIDE};
use siltwater_kernels::fish::{self, Barrier, Bins, FishState, Habitat, Medium, Shoal};
use siltwater_kernels::random::Dice;
use siltwater_profiling::Stage;

use super::FishId;
use crate::shape::cell_at;
use crate::step::Machinery;
use crate::store::{CHUNK, Grid};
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
            return if self.interior().contains(place) && self.covered(place) < Cover::FIRM {
                Medium::Air
            } else {
                Medium::Solid
            };
        };
        let cover = chunk.covered(index);
        if chunk.phase_at(index).is_solid() || cover >= Cover::FIRM {
            Medium::Solid
        } else if chunk.fill(index) > 0.5 * (1.0 - cover) {
            Medium::Liquid
        } else {
            Medium::Air
        }
    }

    fn barrier(&self, point: Vec2) -> Barrier {
        let place = cell_at(point);
        match if self.interior().contains(place) { self.matter_at(place).0 } else { Phase::Fixed } {
            Phase::Fixed | Phase::Terrain => Barrier::Fixed,
            phase if phase == Phase::Rigid || self.covered(place) >= Cover::FIRM => Barrier::Movable,
            _ => Barrier::None,
        }
    }

    #[inline(always)]
    fn is_open(&self, point: Vec2, reach: f32) -> bool {
        let ([left, top], [right, bottom]) = (cell_at(point - reach), cell_at(point + reach));
        if !self.bounds().contains([left, top]) || !self.bounds().contains([right, bottom]) || right - left >= CHUNK {
            return false;
        }
        let is_deep = |columns: [i32; 2], rows: [i32; 2]| {
            let Some(chunk) = self.chunk(self.locate([columns[0], rows[0]]).0).filter(|chunk| !chunk.has_cover())
            else {
                return false;
            };
            let ([left, right], [top, bottom]) = (columns.map(|x| x as usize % SIDE), rows.map(|y| y as usize % SIDE));
            let wanted = u64::MAX >> (SIDE - 1 - (right - left)) << left;
            (top..=bottom).fold(wanted, |bits, y| bits & chunk.summary().brimful(y)) == wanted
        };
        // The box lies in up to four chunks. These are the last column and row of the first.
        let (seam_x, seam_y) = (right.min(left | (CHUNK - 1)), bottom.min(top | (CHUNK - 1)));
        let across =
            |rows: [i32; 2]| is_deep([left, seam_x], rows) && (seam_x == right || is_deep([seam_x + 1, right], rows));
        bottom - top < CHUNK && across([top, seam_y]) && (seam_y == bottom || across([seam_y + 1, bottom]))
    }

    #[inline(always)]
    fn current(&self, point: Vec2) -> Vec2 {
        self.find(cell_at(point))
            .filter(|(chunk, _)| chunk.activity().considered)
            .map_or(Vec2::ZERO, |(chunk, index)| chunk.velocity(index).into())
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
        bins.sort(&fish.shoal, &fish.schools, grid.bounds().width);
        sorted.resize(fish.shoal.ids.len());
        drop(zone);
        crew.for_each(sorted.batches(), |mut batch| {
            let _zone = timers.zone(Stage::Fish);
            batch.gather(&fish.shoal, bins);
        });
        let dice = Dice::new(*seed, *steps);
        let waters = fish::Waters {
            sorted,
            bins,
            schools: &fish.schools,
            lures: &fish.lures,
            habitat: &*grid,
            gravity,
            dice,
            steps: *steps,
        };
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
