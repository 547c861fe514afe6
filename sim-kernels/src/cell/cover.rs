//! Where bodies lie over a chunk.

use bytemuck::Zeroable;
use wide::f32x8;

use super::SIDE;
use super::marks::{Bitmap, ChunkBlocks};
use super::planar::Floats;
use crate::simd::{BLOCK, Real, Simd};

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
    pub was_sealed: Bitmap,
    /// The cells that may have a share or a growth, and the blocks that they are in.
    pub reached: Bitmap,
    /// See [`Cover::reached`].
    pub blocks: ChunkBlocks,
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

    /// The room that a share takes from liquid. It is all of it just as the cell is sealed: a jump there would be a
    /// blow to the liquid, and a floater would rock for ever.
    #[inline(always)]
    pub(crate) fn taken<L: Simd>(share: Real<L>) -> Real<L> {
        (share * (1.0 / Self::SEALED)).min(1.0)
    }

    /// Takes note that a cell may have a share or a growth.
    #[inline(always)]
    pub fn reach(&mut self, index: usize) {
        self.reached[index / SIDE] |= 1 << (index % SIDE);
        self.blocks.insert(index);
    }

    /// Takes all bodies off some blocks, so that they can be laid anew. What is not laid again shrinks during the step.
    /// The other blocks cease to grow.
    pub fn lift(&mut self, lifted: &ChunkBlocks) {
        let blocks = std::mem::replace(&mut self.blocks, ChunkBlocks::NONE);
        self.was_sealed = [0; SIDE];
        self.reached = [0; SIDE];
        for first in blocks.firsts() {
            let share = Real::<f32x8>::load(&self.share[first..]);
            let y = first / SIDE;
            self.was_sealed[y] |= u64::from(share.ge(Self::SEALED).bits()) << (first % SIDE);
            self.reached[y] |= u64::from(share.gt(0.0).bits()) << (first % SIDE);
            if lifted.0[y] >> (first % SIDE / BLOCK) & 1 != 0 {
                (-share).store(&mut self.growth[first..]);
                self.share[first..first + BLOCK].fill(0.0);
            } else {
                self.growth[first..first + BLOCK].fill(0.0);
            }
        }
        self.note_reached();
    }

    /// Brings the blocks up to date with [`Cover::reached`].
    pub fn note_reached(&mut self) {
        self.blocks = ChunkBlocks::of::<f32x8>(&self.reached);
    }
}
