//! The limits of gravity, and which way is down at a cell.

use siltwater_kernels::stencil::gravity::{Down, Gravity};

use super::shape::centre_of;

pub(crate) const MOST_ATTRACTORS: usize = 256;
pub(crate) const MASSES: [f32; 2] = [-1e9, 1e9];

/// The step to the cell below, and gravity along it.
#[inline]
pub(crate) fn down_at(gravity: &Gravity, place: [i32; 2]) -> ([i32; 2], f32) {
    let gravity = gravity.at(centre_of(place));
    let mut down = [0; 2];
    let Down { axis, sign } = Down::of(gravity);
    down[axis] = sign as i32;
    (down, gravity[axis].abs())
}

/// Down, in cells a step².
pub(crate) const DEFAULT_GRAVITY: [f32; 2] = [0.0, 0.0027];
