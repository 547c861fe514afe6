//! Areas of a world.

use siltwater::{Rect, Shape};

use crate::guard::Result;

/// A rectangle of cells from (x, y) on or, if `radius` is not zero, a disc around (x, y).
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SiltShape {
    pub(crate) x: f32,
    pub(crate) y: f32,
    width: u32,
    height: u32,
    pub(crate) radius: f32,
}

impl SiltShape {
    /// For queries, in which a rectangle is not rounded to whole cells.
    pub(crate) fn exact(self) -> Result<Shape> {
        let rounded = self.shape()?;
        let size = [self.width as f32, self.height as f32];
        Ok(if self.radius == 0.0 {
            Shape::centred([self.x + size[0] / 2.0, self.y + size[1] / 2.0], size)
        } else {
            rounded
        })
    }

    pub(crate) fn shape(self) -> Result<Shape> {
        match self {
            Self { x, y, .. } if !(x + y).is_finite() => Err("a shape's position must be finite".into()),
            Self { radius, .. } if !(0.0..f32::INFINITY).contains(&radius) => {
                Err(format!("a shape's `radius` must be finite and not negative, not {radius}").into())
            }
            Self { x, y, width, height, radius: 0.0 } => {
                Ok(Shape::rect(x.round() as i32, y.round() as i32, width, height))
            }
            Self { x, y, radius, .. } => Ok(Shape::circle([x, y], radius)),
        }
    }
}

/// A rectangle of whole cells.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SiltRect {
    x: i32,
    y: i32,
    width: u32,
    height: u32,
}

impl From<Rect> for SiltRect {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        Self { x, y, width, height }
    }
}

impl From<SiltRect> for Rect {
    fn from(SiltRect { x, y, width, height }: SiltRect) -> Self {
        Self { x, y, width, height }
    }
}
