//! Finds the liquid that needs a short pass.
//!
//! Thin streams and drops are always near the cap, and take off when they pass it. What cannot is liquid that is thick,
//! or is driven on by the pressure behind it.

use crate::base::settings::FLOOD_SPEED;
use crate::cell::marks::{Bitmap, ChunkBlocks};
use crate::cell::summary::Summary;
use crate::cell::{Cells, SIDE, load_pair};
use crate::simd::{BLOCK, Isa, Kernel, Real, Simd};

/// A thick cell has so many full cells of liquid on each side.
const THICKNESS: usize = 3;
/// The pressure that drives, and how many thick cells a driven one counts for. It is that of ten cells of water.
const DRIVING_PRESSURE: f32 = 0.027;
const DRIVEN_WEIGHT: u32 = 4;

/// How many cells of some blocks are near the cap of a long pass, and thick or driven.
pub fn count_flooding(isa: Isa, cells: &Cells, summary: &Summary, blocks: &ChunkBlocks) -> u32 {
    if blocks.any() { isa.run(Count { cells, summary, blocks }) } else { 0 }
}

struct Count<'a> {
    cells: &'a Cells,
    summary: &'a Summary,
    blocks: &'a ChunkBlocks,
}

impl Kernel for Count<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<L: Simd>(self) -> u32 {
        let Self { cells, summary, blocks } = self;
        let mut fast: Bitmap = [0; SIDE];
        let mut driven: Bitmap = [0; SIDE];
        for first in blocks.firsts() {
            for index in (first..first + BLOCK).step_by(L::WIDTH) {
                let is_fast = load_pair::<L>(&cells.velocity, index).span().gt(FLOOD_SPEED);
                if is_fast.any() {
                    let is_driven = is_fast & Real::load(&cells.pressure[index..]).gt(DRIVING_PRESSURE);
                    fast[index / SIDE] |= u64::from(is_fast.bits()) << (index % SIDE);
                    driven[index / SIDE] |= u64::from(is_driven.bits()) << (index % SIDE);
                }
            }
        }
        let count = |y: usize| {
            // Beyond the chunk, all counts as full.
            let rows = y.saturating_sub(THICKNESS)..SIDE.min(y + THICKNESS + 1);
            let gaps = rows.fold(0, |gaps, y| gaps | !summary.brimful(y));
            let thin = (1..=THICKNESS).fold(gaps, |thin, way| thin | gaps << way | gaps >> way);
            (fast[y] & !thin).count_ones() + DRIVEN_WEIGHT * (driven[y] & summary.brimful(y)).count_ones()
        };
        (0..SIDE).filter(|&y| fast[y] != 0).map(count).sum()
    }
}
