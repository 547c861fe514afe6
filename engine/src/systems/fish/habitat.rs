//! The world as fish see it.

use glam::Vec2;
use siltwater_kernels::cell::{Cover, Phase, SIDE};
use siltwater_kernels::solvers::fish::{Barrier, Habitat, Medium};

use crate::base::shape::{Rect, cell_at};
use crate::grid::{CHUNK, Grid};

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
        let [left, top] = cell_at(point - reach);
        let [right, bottom] = cell_at(point + reach);
        if !self.bounds().contains([left, top]) || !self.bounds().contains([right, bottom]) || right - left >= CHUNK {
            return false;
        }
        let is_deep = |columns: [i32; 2], rows: [i32; 2]| {
            let Some(chunk) = self.chunk(self.locate([columns[0], rows[0]]).0) else { return false };
            let [left, right] = columns.map(|x| x as usize % SIDE);
            let [top, bottom] = rows.map(|y| y as usize % SIDE);
            let wanted = u64::MAX >> (SIDE - 1 - (right - left)) << left;
            (top..=bottom).fold(wanted, |bits, y| bits & chunk.summary().brimful(y) & !chunk.may_be_covered(y))
                == wanted
        };
        // The box lies in up to four chunks. These are the last column and row of the first.
        let seam_x = right.min(left | (CHUNK - 1));
        let seam_y = bottom.min(top | (CHUNK - 1));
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

/// A grid in which what is paused is wall. Else all fish would come to stick just outside the focus.
pub(super) struct InFocus<'a>(pub(super) &'a Grid);

impl Habitat for InFocus<'_> {
    #[inline(always)]
    fn medium(&self, point: Vec2) -> Medium {
        if self.0.is_paused_at(cell_at(point)) { Medium::Solid } else { self.0.medium(point) }
    }

    fn barrier(&self, point: Vec2) -> Barrier {
        if self.0.is_paused_at(cell_at(point)) { Barrier::Fixed } else { self.0.barrier(point) }
    }

    #[inline(always)]
    fn is_open(&self, point: Vec2, reach: f32) -> bool {
        self.0.is_open(point, reach) && !self.0.meets_paused(Rect::around(point, Vec2::splat(reach + 1.0)))
    }

    #[inline(always)]
    fn current(&self, point: Vec2) -> Vec2 {
        self.0.current(point)
    }
}
