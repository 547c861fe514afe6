//! Finds the matter that may be about to leave the grid.

use crate::cell::{Cells, Nature, load_pair};
use crate::lanes::{BLOCK, Isa, Kernel, Lanes, Real};
use crate::marks::ChunkBlocks;

/// Liquid under more pressure leans on something. It is that of three cells of water.
pub const FREE_PRESSURE: f32 = 0.008;

/// Those of some blocks with a particle, or liquid under little pressure, that is faster than `speed` along both axes together.
pub fn fast_blocks(isa: Isa, cells: &Cells, blocks: &ChunkBlocks, speed: f32) -> ChunkBlocks {
    isa.run(Search { cells, blocks, speed })
}

struct Search<'a> {
    cells: &'a Cells,
    blocks: &'a ChunkBlocks,
    speed: f32,
}

impl Kernel for Search<'_> {
    type Output = ChunkBlocks;

    #[inline(always)]
    fn run<L: Lanes>(self) -> ChunkBlocks {
        let (cells, mut found) = (self.cells, ChunkBlocks::NONE);
        for first in self.blocks.firsts() {
            for index in (first..first + BLOCK).step_by(L::WIDTH) {
                let is_fast = load_pair::<L>(&cells.velocity, index).span().gt(self.speed);
                if is_fast.any()
                    && (is_fast
                        & (cells.phases::<L>(index).is_particle()
                            | Real::load(&cells.pressure[index..]).le(FREE_PRESSURE)))
                    .any()
                {
                    found.insert(first);
                }
            }
        }
        found
    }
}
