//! Finds the liquid that is near the cap of a long pass, and cannot take off.
//!
//! Thin streams and drops are always near the cap, and take off when they pass it. What cannot is liquid that is thick,
//! or still under pressure.

use crate::base::settings::FLOOD_SPEED;
use crate::cell::marks::{Bitmap, ChunkBlocks};
use crate::cell::stress::PRELOAD;
use crate::cell::summary::Summary;
use crate::cell::{Cells, SIDE, load_pair};
use crate::simd::{BLOCK, Isa, Kernel, Real, Simd};

/// A thick cell has so many full cells of liquid on each side.
const THICKNESS: usize = 3;
/// A pressed cell has this preload, which is that of ten cells of water.
const PRESSED: f32 = 0.027;
/// A long pass would take a sixth of this speed.
const RACING_SPEED: f32 = 0.54;

/// Such liquid in one chunk.
#[derive(Clone, Copy)]
pub struct Rapids {
    /// How many cells of it are thick.
    pub thick: u32,
    /// How many of those are well over the cap of a long pass.
    pub racing: u32,
    /// Those that are pressed.
    pub pressed: Bitmap,
}

impl Rapids {
    /// None at all.
    pub const NONE: Self = Self { thick: 0, racing: 0, pressed: [0; SIDE] };

    /// That of some blocks.
    pub fn of(isa: Isa, cells: &Cells, summary: &Summary, blocks: &ChunkBlocks) -> Self {
        if blocks.any() { isa.run(Search { cells, summary, blocks }) } else { Self::NONE }
    }
}

struct Search<'a> {
    cells: &'a Cells,
    summary: &'a Summary,
    blocks: &'a ChunkBlocks,
}

impl Kernel for Search<'_> {
    type Output = Rapids;

    #[inline(always)]
    fn run<L: Simd>(self) -> Rapids {
        let Self { cells, summary, blocks } = self;
        let (mut fast, mut racing, mut found) = ([0; SIDE], [0; SIDE], Rapids::NONE);
        for first in blocks.firsts() {
            for index in (first..first + BLOCK).step_by(L::WIDTH) {
                let speed = load_pair::<L>(&cells.velocity, index).span();
                let is_fast = speed.gt(FLOOD_SPEED);
                if is_fast.any() {
                    let is_pressed = is_fast & Real::load(&cells.stress[PRELOAD][index..]).gt(PRESSED);
                    fast[index / SIDE] |= u64::from(is_fast.bits()) << (index % SIDE);
                    racing[index / SIDE] |= u64::from(speed.gt(RACING_SPEED).bits()) << (index % SIDE);
                    found.pressed[index / SIDE] |= u64::from(is_pressed.bits()) << (index % SIDE);
                }
            }
        }
        for y in (0..SIDE).filter(|&y| fast[y] != 0) {
            // Beyond the chunk, all counts as full.
            let rows = y.saturating_sub(THICKNESS)..SIDE.min(y + THICKNESS + 1);
            let gaps = rows.fold(0, |gaps, y| gaps | !summary.brimful(y));
            let thin = (1..=THICKNESS).fold(gaps, |thin, way| thin | gaps << way | gaps >> way);
            found.thick += (fast[y] & !thin).count_ones();
            found.racing += (racing[y] & !thin).count_ones();
            found.pressed[y] &= summary.brimful(y);
        }
        found
    }
}
