//! Coordinates in which gravity mostly points along y, and the rows of a patch in them.

use crate::cell::SIDE;
use crate::cell::marks::set_bits;
use crate::simd::BLOCK;
use crate::stencil::gravity::Down;

/// A patch's side, in cells.
pub const PATCH: usize = BLOCK;

/// The world's axes, swapped or mirrored so that y points down.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    is_swapped: bool,
    is_mirrored: bool,
}

impl Frame {
    /// That of a uniform gravity.
    pub fn of(gravity: [f32; 2]) -> Self {
        let Down { axis, sign } = Down::of(gravity.into());
        Self { is_swapped: axis == 0, is_mirrored: sign < 0.0 }
    }

    /// A square of a grid of the world, in the frame.
    pub fn square(self, [x, y]: [i32; 2]) -> [i32; 2] {
        let [side, down] = if self.is_swapped { [y, x] } else { [x, y] };
        [side, if self.is_mirrored { -1 - down } else { down }]
    }

    /// The converse of [`Frame::square`].
    pub fn world_square(self, [side, down]: [i32; 2]) -> [i32; 2] {
        let down = if self.is_mirrored { -1 - down } else { down };
        if self.is_swapped { [down, side] } else { [side, down] }
    }

    /// A vector of the world, in the frame.
    #[inline(always)]
    pub fn vector(self, [x, y]: [f32; 2]) -> [f32; 2] {
        let [side, down] = if self.is_swapped { [y, x] } else { [x, y] };
        [side, down * self.sign()]
    }

    /// The world's axis that is the frame's x, and the one that is its y.
    #[inline(always)]
    pub(super) fn axes(self) -> [usize; 2] {
        [usize::from(self.is_swapped), usize::from(!self.is_swapped)]
    }

    #[inline(always)]
    pub(super) fn sign(self) -> f32 {
        if self.is_mirrored { -1.0 } else { 1.0 }
    }

    /// Row `y` of the patch whose first cell in a plane is `first`.
    #[inline(always)]
    pub(super) fn row<T: Copy>(self, plane: &[T], first: usize, y: usize) -> [T; PATCH] {
        let y = if self.is_mirrored { PATCH - 1 - y } else { y };
        if self.is_swapped {
            std::array::from_fn(|x| plane[first + x * SIDE + y])
        } else {
            *plane[first + y * SIDE..].first_chunk().expect("a patch lies within its chunk")
        }
    }

    /// Writes such a row, but for the cells that have a bit in `kept`.
    #[inline(always)]
    pub(super) fn put_row<T: Copy>(self, plane: &mut [T], first: usize, y: usize, kept: u8, row: [T; PATCH]) {
        let y = if self.is_mirrored { PATCH - 1 - y } else { y };
        if kept == 0 && !self.is_swapped {
            return plane[first + y * SIDE..][..PATCH].copy_from_slice(&row);
        }
        let (start, step) = if self.is_swapped { (first + y, SIDE) } else { (first + y * SIDE, 1) };
        set_bits((!kept).into()).for_each(|x| plane[start + x * step] = row[x]);
    }
}
