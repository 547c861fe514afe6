//! A column of grains that floats, and its moves by whole cells.

use glam::IVec2;
use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::cell::{Cell, Nature, Place};

use crate::base::gravity::down_at;
use crate::state::State;

/// A taller column is left as it is.
const TALLEST: i32 = 256;
/// A gap of fewer cells between light grains lies within their raft.
const CLEARANCE: i32 = 6;

/// Grains that lie on each other and on a liquid, with air over them.
#[derive(Clone, Copy)]
pub(super) struct Column {
    pub(super) foot: IVec2,
    pub(super) down: IVec2,
    pub(super) height: i32,
    /// The cells of the liquid that weigh as much.
    pub(super) draft: f32,
}

impl Column {
    /// The cell so many over its foot.
    pub(super) fn at(&self, height: i32) -> Place {
        (self.foot - self.down * height).into()
    }

    /// Its way down, and how far to the side it lies.
    pub(super) fn file(&self) -> i64 {
        (i64::from(3 * self.down.x + self.down.y) << 32) + i64::from(self.foot.dot(self.down.perp()))
    }

    /// The same so many cells to the side.
    pub(super) fn aside(&self, cells: i32) -> Self {
        Self { foot: self.foot + self.down.perp() * cells, ..*self }
    }
}

impl State {
    pub(super) fn density_at(&self, place: Place) -> f32 {
        self.material_in(place).density
    }

    /// Whether a grain may be put into a cell.
    fn is_vacant(&self, place: Place) -> bool {
        self.grid.matter_at(place).0.is_open() && self.grid.covered(place) == 0.0 && !self.grid.is_paused_at(place)
    }

    /// Whether it may, and has little to push aside there.
    pub(super) fn has_room_at(&self, place: Place) -> bool {
        self.is_vacant(place) && self.grid.matter_at(place).1 < 0.5
    }

    /// The column that stands on a grain, if that floats.
    pub(super) fn column_on(&self, foot: Place) -> Option<Column> {
        let down = down_at(&self.gravity, foot).0.into();
        let mut column = Column { foot: foot.into(), down, height: 0, draft: 0.0 };
        let below = column.at(-1);
        if !self.grid.matter_at(below).0.flows() || !self.is_vacant(below) || !self.grid.cell(foot).is_supported() {
            return None;
        }
        let liquid = self.density_at(below) * self.settings.buoyancy;
        while column.height < TALLEST {
            let place = column.at(column.height);
            let (phase, fill) = self.grid.matter_at(place);
            if !phase.is_grain() || self.grid.is_paused_at(place) {
                break;
            }
            column.draft += fill * self.density_at(place) / liquid;
            column.height += 1;
        }
        let floats = self.density_at(foot) < liquid && column.draft < column.height as f32;
        (floats && self.has_room_at(column.at(column.height))).then_some(column)
    }

    /// Closes a gap under a light grain by a cell, if another lies under that, and says whether one does. Liquid goes down
    /// and air up, so a raft does not stay a sponge.
    pub(super) fn close_gap_under(&mut self, foot: Place, light: MaterialSet) -> bool {
        let down = IVec2::from(down_at(&self.gravity, foot).0);
        let at = |depth: i32| Place::from(IVec2::from(foot) + down * depth);
        let end = (1..=CLEARANCE).find(|&depth| !self.is_vacant(at(depth)));
        let is_light = |place: Place| light.contains(self.grid.material_at(place)) && !self.grid.is_paused_at(place);
        let Some(end) = end.filter(|&end| end > 1 && is_light(foot) && is_light(at(end))) else { return false };
        if !self.grid.cell(foot).is_supported() {
            return true;
        }
        if self.has_room_at(at(1)) {
            self.shift_grain(foot, at(1));
        } else if !self.has_room_at(at(end - 1)) && self.density_at(at(end)) < self.density_at(at(end - 1)) {
            self.shift_grain(at(end), at(end - 1));
        }
        true
    }

    /// Whether the moves of others have left a column as it was.
    pub(super) fn is_intact(&self, column: &Column) -> bool {
        self.column_on(column.at(0)).is_some_and(|now| now.height == column.height)
    }

    pub(super) fn shift_grain(&mut self, from: Place, to: Place) {
        let grain: Cell = self.grid.cell(from);
        self.grid.move_particle(from, to, &grain);
        self.grid.note_jostle(from);
    }

    /// Whether a column would still float a cell further down.
    pub(super) fn may_lower(&self, column: &Column) -> bool {
        [-1, -2].into_iter().all(|height| self.grid.matter_at(column.at(height)).0.flows())
    }

    /// It moves only if the cell under it has been emptied.
    pub(super) fn lower_column(&mut self, column: &mut Column) {
        if self.grid.matter_at(column.at(-1)).1 == 0.0 {
            (0..column.height).for_each(|height| self.shift_grain(column.at(height), column.at(height - 1)));
            column.foot += column.down;
        }
    }

    pub(super) fn raise_column(&mut self, column: &mut Column) {
        (0..column.height).rev().for_each(|height| self.shift_grain(column.at(height), column.at(height + 1)));
        column.foot -= column.down;
    }
}
