//! The bits of [`Cell::contact`](super::Cell::contact).

use crate::simd::{Real, Simd};

/// A move is queued along x; twice this, along y.
pub const QUEUED_X: u8 = 1;
/// Both bits of a queued move.
pub const QUEUED: u8 = 3;
/// In those bits: a rigid particle has had its move in this step.
pub const MOVED: u8 = 3;
/// The support leads down to a wall, not to a body or a liquid.
pub const GROUNDED: u8 = 4;
/// The unit of the upper bits, which count how much further support can reach through a rigid material.
pub const SUPPORT: u8 = 8;
/// The greatest such count.
pub const FULL_SUPPORT: u8 = 31;
/// The byte of a wall, and of a particle that stands on one.
pub const ON_GROUND: u8 = FULL_SUPPORT * SUPPORT + GROUNDED;

/// The [`QUEUED`] bits in each lane.
#[inline(always)]
pub(crate) fn queue_in<L: Simd>(contact: Real<L>) -> Real<L> {
    contact.remainder(f32::from(QUEUED + 1))
}
