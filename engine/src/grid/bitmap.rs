//! Rectangles and connected parts in the bitmaps of chunks.

use std::ops::Range;

use siltwater_kernels::cell::SIDE;
use siltwater_kernels::cell::marks::{Bitmap, ChunkBlocks, set_bits};
use siltwater_kernels::simd::BLOCK;

use crate::base::shape::Rect;

/// A bit for each of some columns of one chunk.
#[inline]
pub(crate) fn bits(columns: Range<i32>) -> u64 {
    u64::MAX.unbounded_shr((SIDE - columns.len()) as u32) << (columns.start as usize % SIDE)
}

/// The first and the last cell of each run in a row.
#[inline(always)]
pub(crate) fn runs_in(row: u64) -> impl Iterator<Item = (usize, usize)> {
    set_bits(row & !(row << 1)).zip(set_bits(row & !(row >> 1)))
}

/// Whether a bitmap has a cell in a part of its chunk.
#[inline]
pub(crate) fn meets(cells: &Bitmap, part: Rect) -> bool {
    cells[part.y as usize % SIDE..][..part.height as usize].iter().fold(0, |any, row| any | row) & bits(part.columns())
        != 0
}

/// A bit for each block of a row that a part of a chunk meets.
#[inline]
pub(crate) fn blocks_of(part: Rect) -> u8 {
    let [first, last] = [part.columns().start, part.columns().end - 1].map(|x| x as usize % SIDE / BLOCK);
    u8::MAX >> (SIDE / BLOCK - 1 - (last - first)) << first
}

/// All those blocks.
#[inline]
pub(crate) fn blocks_in(part: Rect) -> ChunkBlocks {
    let mut blocks = ChunkBlocks::NONE;
    blocks.0[part.y as usize % SIDE..][..part.height as usize].fill(blocks_of(part));
    blocks
}

/// Those of some cells that are joined to one of them, edge to edge.
pub(crate) fn joined_to(cells: &Bitmap, index: usize) -> Bitmap {
    // An addition carries a bit along its run of ones.
    let spread = |seeds: u64, row: u64| (row.wrapping_add(seeds) ^ row) & row | seeds;
    let runs =
        |seeds: u64, row: u64| spread(seeds, row) | spread(seeds.reverse_bits(), row.reverse_bits()).reverse_bits();
    let mut joined = [0; SIDE];
    joined[index / SIDE] = runs(1 << (index % SIDE), cells[index / SIDE]);
    let mut pending: u64 = 1 << (index / SIDE);
    while pending != 0 {
        let from = pending.trailing_zeros() as usize;
        pending &= pending - 1;
        for y in [from.wrapping_sub(1), from + 1].into_iter().filter(|&y| y < SIDE) {
            let seeds = joined[from] & cells[y] & !joined[y];
            if seeds != 0 {
                joined[y] |= runs(seeds, cells[y]);
                pending |= 1 << y;
            }
        }
    }
    joined
}

/// Some cells of a chunk along one of its sides.
pub(crate) fn border_of(cells: &Bitmap, side: usize) -> u64 {
    let edge = side % 2 * (SIDE - 1);
    if side < 2 { (0..SIDE).fold(0, |border, y| border | (cells[y] >> edge & 1) << y) } else { cells[edge] }
}
