//! Sets of a chunk's squares of 8 × 8 cells, with a bit for each, row by row.

use siltwater_kernels::cell::SIDE;

const LEFT: u64 = 0x0101_0101_0101_0101;
const RIGHT: u64 = LEFT << 7;

/// The square of a cell.
#[inline(always)]
pub(super) fn square_of(index: usize) -> u64 {
    1 << (index / SIDE / 8 % 8 * 8 + index % SIDE / 8)
}

/// The squares of the middle one of nine chunks that are in a set, or touch one that is.
pub(super) fn near(around: [u64; 9]) -> u64 {
    let wider = |&[left, own, right]: &[u64; 3]| {
        own | (own & !RIGHT) << 1 | (own & !LEFT) >> 1 | (left & RIGHT) >> 7 | (right & LEFT) << 7
    };
    let [above, own, below] = [0, 1, 2].map(|row| wider(&around.as_chunks().0[row]));
    own | own << 8 | own >> 8 | above >> 56 | below << 56
}
