//! Between Bevy's space, where y grows up, and the world's cells, where it grows down.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::Simulation;

const FLIP: Vec2 = Vec2::new(1.0, -1.0);

/// Where the world lies in Bevy's space. By default it hangs from the origin, and a cell is one unit wide.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The top left of cell (0, 0). On an endless map that is the map's cell, so a scroll moves no entity.
    pub corner: Vec2,
    /// The side of a cell.
    pub cell_size: f32,
    /// The world's origin on its map.
    scrolled: DVec2,
}

impl Default for Placement {
    fn default() -> Self {
        Self::new(Vec2::ZERO, 1.0)
    }
}

impl Placement {
    /// With the world's top left at `corner`.
    pub fn new(corner: Vec2, cell_size: f32) -> Self {
        Self { corner, cell_size, scrolled: DVec2::ZERO }
    }

    /// A point of Bevy's, in the world's cells.
    pub fn to_cells(&self, point: Vec2) -> [f32; 2] {
        (self.vector_to_cells(point - self.corner).as_dvec2() - self.scrolled).as_vec2().into()
    }

    /// A point of the world's, in Bevy's space.
    pub fn from_cells(&self, point: impl Into<Vec2>) -> Vec2 {
        self.corner + self.vector_from_cells((point.into().as_dvec2() + self.scrolled).as_vec2())
    }

    /// A way or a velocity of Bevy's, in cells.
    pub fn vector_to_cells(&self, vector: Vec2) -> Vec2 {
        vector * FLIP / self.cell_size
    }

    /// A way or a velocity of the world's, in Bevy's units.
    pub fn vector_from_cells(&self, vector: impl Into<Vec2>) -> Vec2 {
        vector.into() * FLIP * self.cell_size
    }
}

pub(crate) fn follow_scroll(simulation: Res<Simulation>, mut placement: ResMut<Placement>) {
    placement.scrolled = origin_of(&simulation);
}

pub(crate) fn has_scrolled(simulation: Option<Res<Simulation>>, placement: Res<Placement>) -> bool {
    simulation.is_some_and(|simulation| origin_of(&simulation) != placement.scrolled)
}

fn origin_of(simulation: &Simulation) -> DVec2 {
    DVec2::from(simulation.origin().map(|cells| cells as f64))
}
