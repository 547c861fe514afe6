//! Finds the matter that may be about to leave the grid.

use crate::cell::marks::{Bitmap, ChunkBlocks};
use crate::cell::{Cells, Nature, SIDE, load_pair};
use crate::simd::{BLOCK, Isa, Kernel, Real, Simd};
use crate::stencil::gravity::Down;

/// Liquid under more pressure leans on something. It is that of three cells of water.
pub const FREE_PRESSURE: f32 = 0.008;
/// The cells of room that matter needs below it. With less, a stream that skips down a slope would take off and land
/// all the way, at a great cost and to no effect.
pub const HEADROOM: usize = 8;

/// Those of some blocks with a particle, or liquid under little pressure, that is faster than `speed` along both axes
/// together, and has no other matter close below it in the chunk.
pub fn fast_blocks(isa: Isa, cells: &Cells, blocks: &ChunkBlocks, speed: f32, down: Down) -> ChunkBlocks {
    isa.run(Search { cells, blocks, speed, down })
}

struct Search<'a> {
    cells: &'a Cells,
    blocks: &'a ChunkBlocks,
    speed: f32,
    down: Down,
}

impl Kernel for Search<'_> {
    type Output = ChunkBlocks;

    #[inline(always)]
    fn run<L: Simd>(self) -> ChunkBlocks {
        if !self.blocks.any() {
            return ChunkBlocks::NONE;
        }
        let mut fast = self.fast_cells::<L>();
        if fast.iter().fold(0, |any, row| any | row) == 0 {
            return ChunkBlocks::NONE;
        }
        let mut slow = [0; SIDE + 2 * HEADROOM];
        for y in 0..SIDE {
            slow[HEADROOM + y] = !self.cells.phase_row::<L>(y).is_air() & !fast[y];
        }
        for depth in 1..=HEADROOM {
            for (row, y) in fast.iter_mut().zip(HEADROOM..) {
                *row &= !match (self.down.axis, self.down.sign > 0.0) {
                    (0, true) => slow[y] >> depth,
                    (0, false) => slow[y] << depth,
                    (_, true) => slow[y + depth],
                    (_, false) => slow[y - depth],
                };
            }
        }
        ChunkBlocks::of::<L>(&fast)
    }
}

impl Search<'_> {
    #[inline(always)]
    fn fast_cells<L: Simd>(&self) -> Bitmap {
        let (cells, mut fast) = (self.cells, [0; SIDE]);
        for first in self.blocks.firsts() {
            for index in (first..first + BLOCK).step_by(L::WIDTH) {
                let is_fast = load_pair::<L>(&cells.velocity, index).span().gt(self.speed);
                let is_free =
                    cells.phases::<L>(index).is_particle() | Real::load(&cells.pressure[index..]).le(FREE_PRESSURE);
                fast[index / SIDE] |= u64::from((is_fast & is_free).bits()) << (index % SIDE);
            }
        }
        fast
    }
}
