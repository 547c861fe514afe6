//! An area in which a world runs.

use super::error::{COORDINATES, Result, VELOCITIES, check_range};
use super::shape::{Rect, Shape};

/// An area that runs, such as a little more than one player sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus {
    pub(crate) shape: Shape,
    pub(crate) velocity: [f32; 2],
}

impl Focus {
    /// Every chunk of 64 × 64 cells that has a cell of `area` runs.
    pub fn new(area: Rect) -> Self {
        Self { shape: area.into(), velocity: [0.0; 2] }
    }

    /// The cells that it moves by in each step.
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<[f32; 2]>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Where it is.
    pub fn area(&self) -> Rect {
        self.shape.bounds()
    }

    /// How it moves.
    pub fn velocity(&self) -> [f32; 2] {
        self.velocity
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.shape.check().and(check_range("velocity", &self.velocity, VELOCITIES))
    }

    pub(crate) fn shift(&mut self, way: [f32; 2]) {
        self.shape.centre =
            [0, 1].map(|axis| (self.shape.centre[axis] + way[axis]).clamp(COORDINATES[0], COORDINATES[1]));
    }
}
