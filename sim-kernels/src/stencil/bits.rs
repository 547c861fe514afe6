//! Sets of a window's cells.

use super::blocks::{Blocks, PADDED_ROWS};
use super::window::{BANDS, MARGIN, Neighbourhood, ROW_PITCH, ROWS, Source, Spot};
use crate::cell::SIDE;
use crate::cell::marks::Bitmap;
use crate::simd::{BLOCK, Simd};

/// A byte for each block, in rows of 16 as the bits of [`Blocks`] are.
pub(crate) struct WindowBits([[u8; 16]; PADDED_ROWS]);

impl WindowBits {
    /// Puts together a bitmap of each chunk.
    #[inline(always)]
    pub(crate) fn of<'a>(hood: &Neighbourhood<'a>, bitmap: impl Fn(&Source<'a>) -> &'a Bitmap) -> Self {
        let mut bits = Self([[0; 16]; PADDED_ROWS]);
        for (rows, first) in BANDS {
            let [left, middle, right] = hood.along(rows.start);
            let left = bitmap(left);
            let middle = bitmap(middle);
            let right = bitmap(right);
            for (row, y) in bits.0[rows].iter_mut().zip(first..SIDE) {
                let beyond = (right[y] & ((1 << MARGIN) - 1)) << MARGIN;
                let halves = [left[y] >> (SIDE - MARGIN) | middle[y] << MARGIN, middle[y] >> (SIDE - MARGIN) | beyond];
                *row = bytemuck::cast([halves[0].to_le(), halves[1].to_le()]);
            }
        }
        bits
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, other: &Self) {
        for (byte, other) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *byte |= other;
        }
    }

    /// Sets `bits` of the lanes at `spot`.
    #[inline(always)]
    pub(crate) fn add_lanes(&mut self, spot: Spot, bits: u32) {
        self.0[spot.y][spot.x / BLOCK] |= (bits << (spot.x % BLOCK)) as u8;
    }

    /// The cells that are not in both.
    #[inline(always)]
    pub(crate) fn outside_either(&self, other: &Self) -> Self {
        let mut cells = Self([[0; 16]; PADDED_ROWS]);
        for y in 0..ROWS {
            cells.0[y] = (self.row(y) & other.row(y) ^ ((1 << ROW_PITCH) - 1)).to_le_bytes();
        }
        cells
    }

    /// The members, and the cells that share a face with one and are not `closed`.
    #[inline(always)]
    pub(crate) fn spread(&self, closed: &Self) -> Self {
        let mut cells = Self([[0; 16]; PADDED_ROWS]);
        let mut above = 0;
        for y in 0..ROWS {
            let row = self.row(y);
            cells.0[y] = (row | (row << 1 | row >> 1 | above | self.row(y + 1)) & !closed.row(y)).to_le_bytes();
            above = row;
        }
        cells
    }

    #[inline(always)]
    fn row(&self, y: usize) -> u128 {
        u128::from_le_bytes(self.0[y])
    }

    /// The blocks with a member.
    #[inline(always)]
    pub(crate) fn blocks<L: Simd>(&self) -> Blocks {
        let mut blocks = Blocks::NONE;
        for (rows, bytes) in blocks.0.as_chunks_mut::<4>().0.iter_mut().zip(self.0.as_flattened().as_chunks().0) {
            *rows = rows_of(L::bytes_with(bytes, u8::MAX));
        }
        blocks & Blocks::all()
    }

    /// The blocks with a member at most `behind` cells to the left and above, and `ahead` to the right and below.
    #[inline(always)]
    pub(crate) fn surroundings<L: Simd>(&self, behind: usize, ahead: usize) -> Blocks {
        const FIRSTS: u64 = 0x0001_0001_0001_0001;
        let mut blocks = Blocks::NONE;
        for (rows, bytes) in blocks.0.as_chunks_mut::<4>().0.iter_mut().zip(self.0.as_flattened().as_chunks().0) {
            let at_start = L::bytes_with(bytes, u8::MAX >> (BLOCK - ahead)) & !FIRSTS;
            let at_end = L::bytes_with(bytes, u8::MAX << (BLOCK - behind)) & !(FIRSTS << 15);
            *rows = rows_of(L::bytes_with(bytes, u8::MAX) | at_start >> 1 | at_end << 1);
        }
        blocks.extended(ahead, behind)
    }
}

#[inline(always)]
fn rows_of(word: u64) -> [u16; 4] {
    [word as u16, (word >> 16) as u16, (word >> 32) as u16, (word >> 48) as u16]
}
