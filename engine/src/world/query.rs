//! Casts and overlaps.

use glam::Vec2;
use siltwater_jobs::StandardFloats;

use super::World;
use crate::base::error::{COORDINATES, Error, Result, check_range};
use crate::base::shape::Shape;
use crate::ops::query::{Filter, Hit, Overlap};

/// # Casts and overlaps
impl World {
    /// Follows a ray from one point to another, to the first thing that the filter lets count.
    pub fn cast_line(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>, filter: Filter) -> Result<Option<Hit>> {
        let _floats = StandardFloats::enter();
        let from = from.into();
        check_range("from", &from, COORDINATES)?;
        self.cast_shape(Shape::centred(from, [0.0; 2]), to, filter)
    }

    /// Sweeps a rectangle or a circle, whose centre goes to a point, to the first thing that the filter lets count.
    /// It slides along what it only touches, or overlaps by less than 0.05 cell.
    pub fn cast_shape(&self, shape: Shape, to: impl Into<[f32; 2]>, filter: Filter) -> Result<Option<Hit>> {
        let _floats = StandardFloats::enter();
        let to = to.into();
        shape.check()?;
        check_range("to", &to, COORDINATES)?;
        if shape.is_line() {
            return Err(Error::new("a cast sweeps a rectangle or a circle, not a line"));
        }
        Ok(self.state.cast(shape, Vec2::from(to) - Vec2::from(shape.centre), &filter))
    }

    /// What a shape overlaps within the boundary wall: the cells of each material, and then each body by rising index.
    pub fn overlaps(&self, shape: Shape, filter: Filter) -> Result<Vec<Overlap>> {
        let _floats = StandardFloats::enter();
        shape.check()?;
        Ok(self.state.overlaps(shape, &filter))
    }
}
