//! Where a chunk has air, and the pressure that this puts under its liquid.
//!
//! Pressures are counted from that of the sky. The *floor* of a cell is the least pressure that its liquid can have: that
//! of the air if any is next to it, and else a vacuum.

use super::cover::Cover;
use super::marks::{Bitmap, ChunkBlocks, set_bits};
use super::phase::Nature;
use super::planes::Cells;
use super::{BRIM, SIDE};
use crate::simd::{BLOCK, Kernel, Mask, Real, Simd};

/// Liquid below this pressure is stretched, and the room in it is no air until its level falls to the second figure.
/// Else each eddy in a siphon would let air in.
const STRETCHED: f32 = -0.005;
const TORN: f32 = 0.5;
/// It must be lower by this much for each share of room. Stretched liquid is far lower still, while foam has only the suction
/// of its pocket. If that counted as stretched, it would grow as air and collapse as a vacuum, and boil for ever.
const PULL_OF_ROOM: f32 = 0.5;

/// The cells of a chunk that air touches.
#[derive(Clone)]
pub struct Exposure {
    /// Those that hold air, and the eight around each that is mostly air. If foam reached its neighbours too, air would
    /// creep up any falling stream, and break a siphon.
    pub cells: Bitmap,
    /// Those of them that belong to enclosed air, with its pressure, row by row. There are no rows until it has any.
    pub pockets: Vec<Vec<(u64, f32)>>,
}

/// That of a chunk in which no liquid moves.
pub static OPEN: Exposure = Exposure { cells: [u64::MAX; SIDE], pockets: Vec::new() };

impl Exposure {
    /// The floor of the cells from `index` on.
    #[inline(always)]
    pub(crate) fn floor<L: Simd>(&self, index: usize, atmosphere: f32) -> Real<L> {
        let mut floor = Real::splat(-atmosphere).keep(!Mask::of_bitmap(&self.cells, index));
        for &(row, pressure) in self.pockets.get(index / SIDE).map_or(&[][..], Vec::as_slice) {
            floor = Mask::of_row(row, index).select(pressure, floor);
        }
        floor
    }

    /// Gives some cells to a pocket.
    pub fn enclose(&mut self, cells: &Bitmap, pressure: f32) {
        self.pockets.resize_with(SIDE, Vec::new);
        for (pockets, &row) in self.pockets.iter_mut().zip(cells).filter(|&(_, &row)| row != 0) {
            pockets.push((row, pressure));
        }
    }
}

/// Some cells with the eight around each, in the middle one of nine chunks.
#[inline(always)]
pub fn with_rim(around: [&Bitmap; 9]) -> Bitmap {
    let wider = |[left, row, right]: [u64; 3]| row | row << 1 | row >> 1 | left >> (SIDE - 1) | right << (SIDE - 1);
    let mut rows = [0; SIDE + 2];
    rows[0] = wider([around[0][SIDE - 1], around[1][SIDE - 1], around[2][SIDE - 1]]);
    rows[SIDE + 1] = wider([around[6][0], around[7][0], around[8][0]]);
    for (y, row) in rows[1..=SIDE].iter_mut().enumerate() {
        *row = wider([around[3][y], around[4][y], around[5][y]]);
    }
    let mut cells = [0; SIDE];
    for (y, row) in cells.iter_mut().enumerate() {
        *row = rows[y] | rows[y + 1] | rows[y + 2];
    }
    cells
}

/// The air in a cell. It falls to nothing just as the cell ceases to count as airy: with a jump there, a level on a
/// border between cells would chatter.
#[inline]
pub fn room(fill: f32, cover: f32) -> f32 {
    (1.0 - (fill + cover / Cover::SEALED) * (1.0 / BRIM)).max(0.0)
}

/// Finds the cells of a chunk that hold air.
pub struct Airy<'a> {
    /// The chunk.
    pub cells: &'a Cells,
    /// The bodies over it.
    pub cover: Option<&'a Cover>,
    /// Cells that are known to have no room.
    pub full: &'a Bitmap,
    /// A bit for each row that is to be read. The others keep what was found before.
    pub rows: u64,
    /// Receives those that hold air, the ones among them that are mostly air, and the ones that hold nothing else.
    pub found: [&'a mut Bitmap; 3],
}

impl Kernel for Airy<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self) {
        let Self { cells, cover, full, rows, found: [airy, clear, empty] } = self;
        let mut shared = [0; SIDE];
        for y in set_bits(rows).map(|y| y % SIDE) {
            if full[y] == u64::MAX {
                (airy[y], clear[y], empty[y]) = (0, 0, 0);
                continue;
            }
            let phases = cells.phase_row::<L>(y);
            empty[y] = phases.is_air() & !cover.map_or(0, |cover| cover.reached[y]);
            shared[y] = phases.is_open() & !empty[y] & !full[y];
            (airy[y], clear[y]) = (empty[y], empty[y]);
        }
        for first in ChunkBlocks::of::<L>(&shared).firsts() {
            for index in (first..first + BLOCK).step_by(L::WIDTH) {
                let mut level = Real::<L>::load(&cells.fill[index..]);
                if let Some(cover) = cover {
                    level = level + Cover::taken(Real::load(&cover.share[index..]));
                }
                let is_stretched =
                    Real::<L>::load(&cells.pressure[index..]).lt((level - BRIM) * PULL_OF_ROOM + STRETCHED);
                let has_air = level.lt(is_stretched.select(TORN, BRIM));
                airy[first / SIDE] |= u64::from(has_air.bits()) << (index % SIDE) & shared[first / SIDE];
                clear[first / SIDE] |= u64::from(level.lt(TORN).bits()) << (index % SIDE) & shared[first / SIDE];
                empty[first / SIDE] |= u64::from(level.eq(0.0).bits()) << (index % SIDE) & shared[first / SIDE];
            }
        }
    }
}
