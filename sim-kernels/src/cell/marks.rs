//! Where a chunk has changed, so that a step neither copies nor works out what is as it was.

use std::ops::{BitAnd, BitOr, Not};

use bytemuck::Zeroable;

use super::SIDE;
use crate::simd::{BLOCK, Simd};

/// A bit for each cell of a chunk, row by row.
pub type Bitmap = [u64; SIDE];

/// Whether a bitmap has a cell.
#[inline(always)]
pub fn has_cell(cells: &Bitmap, index: usize) -> bool {
    cells[index / SIDE] >> (index % SIDE) & 1 != 0
}

/// The places of a word's set bits, from the lowest.
#[inline(always)]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// The index of each of a bitmap's cells, in order.
#[inline]
pub fn cells_of(cells: &Bitmap) -> impl Iterator<Item = usize> {
    cells.iter().enumerate().flat_map(|(y, &row)| set_bits(row).map(move |x| y * SIDE + x))
}

/// A bit for each block of a chunk, row by row.
#[derive(Clone, Copy, PartialEq, Zeroable)]
pub struct ChunkBlocks(pub [u8; SIDE]);

impl ChunkBlocks {
    /// No block.
    pub const NONE: Self = Self([0; SIDE]);
    /// Every block.
    pub const ALL: Self = Self([u8::MAX; SIDE]);

    /// The blocks in which a bitmap has a cell.
    #[inline(always)]
    pub(crate) fn of<L: Simd>(cells: &Bitmap) -> Self {
        Self::of_columns::<L>(cells, u8::MAX)
    }

    /// Those in which it has one in some `columns` of the block, with a bit for each.
    #[inline(always)]
    pub(crate) fn of_columns<L: Simd>(cells: &Bitmap, columns: u8) -> Self {
        let mut blocks = Self::NONE;
        // The bytes of a row are its blocks in order, or on a big-endian machine in reverse.
        for (rows, bytes) in blocks.0.as_chunks_mut().0.iter_mut().zip(bytemuck::bytes_of(cells).as_chunks().0) {
            let bits = L::bytes_with(bytes, columns);
            *rows = if cfg!(target_endian = "big") { bits.reverse_bits().to_be_bytes() } else { bits.to_le_bytes() };
        }
        blocks
    }

    /// The blocks of some squares of 8 × 8 cells, with a bit for each of those, row by row.
    #[inline(always)]
    pub fn of_squares(squares: u64) -> Self {
        Self(bytemuck::cast(squares.to_le_bytes().map(|band| u64::from(band) * (u64::MAX / 255))))
    }

    /// The squares in which it has a block.
    #[inline]
    pub fn squares(&self) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|band| {
            self.0[band * BLOCK..][..BLOCK].iter().fold(0, |any, row| any | row)
        }))
    }

    /// Adds the block of a cell.
    #[inline(always)]
    pub fn insert(&mut self, index: usize) {
        self.0[index / SIDE % SIDE] |= 1 << (index % SIDE / BLOCK);
    }

    /// Takes out the block of a cell.
    #[inline(always)]
    pub fn remove(&mut self, index: usize) {
        self.0[index / SIDE % SIDE] &= !(1 << (index % SIDE / BLOCK));
    }

    /// Whether it has any.
    #[inline(always)]
    pub fn any(&self) -> bool {
        // A comparison would be a call.
        self.0.as_chunks().0.iter().fold(0, |any, &rows| any | u64::from_ne_bytes(rows)) != 0
    }

    /// A bit for each row that has any.
    #[inline]
    pub fn rows(&self) -> u64 {
        wide::f32x8::bytes_with(&self.0, u8::MAX)
    }

    /// The index of each member's first cell, from the top left.
    #[inline(always)]
    pub fn firsts(&self) -> impl Iterator<Item = usize> {
        let words = self.0.as_chunks().0;
        Firsts { words, nth: 0, left: u64::from_le_bytes(words[0]) }
    }
}

struct Firsts<'a> {
    words: &'a [[u8; 8]],
    nth: usize,
    left: u64,
}

impl Iterator for Firsts<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.left == 0 {
            self.nth += 1;
            self.left = u64::from_le_bytes(*self.words.get(self.nth)?);
        }
        let block = self.nth * 64 + self.left.trailing_zeros() as usize;
        self.left &= self.left - 1;
        // The remainder changes nothing. It lets the compiler drop its checks on every plane.
        Some(block % (SIDE * SIDE / BLOCK) * BLOCK)
    }
}

impl BitOr for ChunkBlocks {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] | other.0[y]))
    }
}

impl BitAnd for ChunkBlocks {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] & other.0[y]))
    }
}

impl Not for ChunkBlocks {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(|row| !row))
    }
}

/// What has happened to a chunk's cells since they were the same in both of its buffers.
///
/// Marks only save work. With [`Marks::ALL`] a step gives the same bits, so a snapshot needs none.
#[derive(Clone, Copy)]
pub struct Marks {
    /// Where the planes that all matter has may differ.
    pub written: ChunkBlocks,
    /// Where particles may differ, in any plane. A dirty block need not be named here too.
    pub altered: ChunkBlocks,
    /// Where more may differ than the weight and the wetness that pass through a heap.
    pub dirty: ChunkBlocks,
    /// Where the buffers may differ in any plane although no step has seen a change, since this one was rewound,
    /// or the other was written by a pass that is not finished.
    pub restored: ChunkBlocks,
    /// Where, unless it is dirty, a block is known to be the inside of a heap at rest.
    pub heaped: ChunkBlocks,
    /// Where, unless it is dirty, the step has left only full cells of one liquid, with their mass in their centres.
    pub full: ChunkBlocks,
    /// Where particles must be stepped even if nothing near them is altered.
    pub unsettled: ChunkBlocks,
}

impl Marks {
    /// For the start of a step.
    pub const NONE: Self = Self {
        written: ChunkBlocks::NONE,
        altered: ChunkBlocks::NONE,
        dirty: ChunkBlocks::NONE,
        restored: ChunkBlocks::NONE,
        heaped: ChunkBlocks::NONE,
        full: ChunkBlocks::NONE,
        unsettled: ChunkBlocks::NONE,
    };
    /// For cells of which nothing is known.
    pub const ALL: Self = Self {
        written: ChunkBlocks::ALL,
        altered: ChunkBlocks::ALL,
        dirty: ChunkBlocks::ALL,
        restored: ChunkBlocks::NONE,
        heaped: ChunkBlocks::NONE,
        full: ChunkBlocks::NONE,
        unsettled: ChunkBlocks::ALL,
    };

    /// The blocks that may differ in any way.
    #[inline(always)]
    pub fn changed(&self) -> ChunkBlocks {
        self.written | self.altered | self.dirty | self.restored
    }

    /// For when the laws have changed, or the chunk has missed what happened beside it.
    pub fn mark_dirty(&mut self) {
        self.unsettled = ChunkBlocks::ALL;
        self.heaped = ChunkBlocks::NONE;
    }
}
