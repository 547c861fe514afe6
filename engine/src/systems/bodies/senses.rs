//! What a body has read of the cells around it in one pass.

use glam::Vec2;

/// An open cell: air, or liquid.
#[derive(Clone, Copy, Default)]
pub(super) struct Open {
    pub(super) centre: Vec2,
    /// The share of its free room that is liquid.
    pub(super) wet: f32,
    pub(super) density: f32,
    pub(super) is_particle: bool,
    /// At the centre. It is negative if the surface lies below that.
    pub(super) pressure: f32,
    /// The least that there can be nearby: that of the air, or less in liquid that pulls.
    pub(super) floor: f32,
}

/// What one edge of the outline meets.
#[derive(Clone, Copy, Default)]
pub(super) struct Touch {
    /// From the centre of mass to the edge, and outwards from it.
    pub(super) arm: Vec2,
    pub(super) normal: Vec2,
    /// The cell outside, unless it is solid or under a body.
    pub(super) open: Option<Open>,
    /// The open cell that speaks for the edge: its own, or the nearest along the outline.
    pub(super) liquid: Open,
    /// The cell whose pressure acts: the liquid that the edge displaces. Any other could do work on the body.
    pub(super) pressing: Open,
    pub(super) current: Vec2,
    /// The pressure of grains that rest on it.
    pub(super) burden: f32,
    /// Terrain lies so near that any liquid between is a film.
    pub(super) is_over_film: bool,
}

impl Open {
    /// The pressure at a point nearby.
    pub(super) fn pressure_at(&self, point: Vec2, gravity: Vec2) -> f32 {
        (self.pressure + self.density * gravity.dot(point - self.centre)).max(self.floor)
    }
}

/// One level on each side of the body.
pub(super) type Level = [Option<Open>; 2];

#[derive(Clone, Default)]
pub(super) struct Waterline {
    /// From the top down, one for each row of cells.
    pub(super) levels: Vec<Level>,
    /// For each side, the depth and mass of liquid above each level, and above the end of the last.
    pub(super) sums: Vec<[Vec2; 2]>,
    /// The top of the first level, under the body's centre.
    pub(super) origin: Vec2,
    pub(super) down: Vec2,
    pub(super) half_width: f32,
    /// Where the column above and below the body is searched.
    pub(super) ends: [Vec2; 2],
}

/// A body's working memory.
#[derive(Default)]
pub(super) struct Senses {
    pub(super) touches: Vec<Touch>,
    pub(super) waterline: Waterline,
}

/// A checkpoint needs none of it.
impl Clone for Senses {
    fn clone(&self) -> Self {
        Self::default()
    }
}
