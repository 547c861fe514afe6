//! Where a chunk has changed, so that a step neither copies nor works out what is as it was.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use bytemuck::Zeroable;

use crate::cell::SIDE;
use crate::lanes::BLOCK;

/// A bit for each cell of a chunk, row by row.
pub type Bitmap = [u64; SIDE];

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
    pub fn of(cells: &Bitmap) -> Self {
        Self(cells.map(blocks_in))
    }

    /// Adds the block of a cell.
    #[inline(always)]
    pub fn insert(&mut self, index: usize) {
        self.0[index / SIDE % SIDE] |= 1 << (index % SIDE / BLOCK);
    }

    /// Whether it has any.
    #[inline(always)]
    pub fn any(&self) -> bool {
        *self != Self::NONE
    }

    /// The index of each member's first cell, from the top left.
    #[inline(always)]
    pub fn firsts(&self) -> impl Iterator<Item = usize> + use<> {
        let words: [u64; SIDE / 8] = std::array::from_fn(|nth| u64::from_le_bytes(self.0.as_chunks().0[nth]));
        Firsts { words, nth: 0, left: words[0] }
    }
}

struct Firsts {
    words: [u64; SIDE / 8],
    nth: usize,
    left: u64,
}

impl Iterator for Firsts {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.left == 0 {
            self.nth += 1;
            self.left = *self.words.get(self.nth)?;
        }
        let block = self.nth * 64 + self.left.trailing_zeros() as usize;
        self.left &= self.left - 1;
        // The remainder changes nothing. It lets the compiler drop its checks on every plane.
        Some(block % (SIDE * SIDE / BLOCK) * BLOCK)
    }
}

/// A bit for each block of a row that has a marked cell.
#[inline(always)]
pub(crate) fn blocks_in(cells: u64) -> u8 {
    const LOW: u64 = u64::from_le_bytes([0x7F; 8]);
    let tops = (((cells & LOW) + LOW) | cells) & !LOW;
    // The product gathers the top bits of the eight bytes into one.
    (tops.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
}

impl BitOr for ChunkBlocks {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] | other.0[y]))
    }
}

impl BitOrAssign for ChunkBlocks {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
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
/// Marks only save work. With more of them a step gives the same bits, so a snapshot needs none.
#[derive(Clone, Copy)]
pub struct Marks {
    /// Where the planes that all matter has may differ.
    pub written: ChunkBlocks,
    /// Where particles or walls may differ, in any plane. Particles near these must be stepped.
    pub altered: ChunkBlocks,
    /// Where particles must be stepped even if nothing near them is altered.
    pub unsettled: ChunkBlocks,
}

impl Marks {
    /// For the start of a step.
    pub const NONE: Self =
        Self { written: ChunkBlocks::NONE, altered: ChunkBlocks::NONE, unsettled: ChunkBlocks::NONE };
    /// For cells of which nothing is known.
    pub const ALL: Self = Self { written: ChunkBlocks::ALL, altered: ChunkBlocks::ALL, unsettled: ChunkBlocks::ALL };
}
