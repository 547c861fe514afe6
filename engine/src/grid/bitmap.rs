//! Rectangles in the bitmaps of chunks.

use std::ops::Range;

use siltwater_kernels::cell::SIDE;
use siltwater_kernels::cell::marks::{Bitmap, ChunkBlocks};
use siltwater_kernels::simd::BLOCK;

use crate::base::shape::Rect;

/// A bit for each of some columns of one chunk.
#[inline]
pub(crate) fn bits(columns: Range<i32>) -> u64 {
    u64::MAX.unbounded_shr((SIDE - columns.len()) as u32) << (columns.start as usize % SIDE)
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
