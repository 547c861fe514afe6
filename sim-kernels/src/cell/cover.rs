//! Where bodies lie over a chunk.

use bytemuck::Zeroable;

use super::{Floats, SIDE};

/// Where bodies lie over a chunk.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Cover {
    /// The share of each cell under a body.
    pub share: Floats,
    /// How much of that share is new since the last step. Liquid feels it grow over the substeps: all at once, it
    /// would hammer on one side of a body and tear open on the other.
    pub growth: Floats,
    /// The body's velocity there.
    pub velocity: [Floats; 2],
    /// The cells that bodies sealed before they last moved, row by row. Matter that they push aside must not cross these.
    pub was_sealed: [u64; SIDE],
}

impl Cover {
    /// From this share a cell is closed to liquid. A wall two cells thick has an unbroken core of such cells.
    pub const SEALED: f32 = 0.99;
    /// From this share a cell counts as the body's.
    pub const FIRM: f32 = 0.5;
    /// From the first share a cell bears particles and is closed to them; from the second, one inside is pushed
    /// out. With a single threshold, a bobbing boat would drop its cargo and toss it up again for ever.
    pub const BEARING: f32 = 0.2;
    /// See [`Cover::BEARING`].
    pub const CRUSHING: f32 = 0.85;
}
