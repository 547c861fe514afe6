//! Sets of a window's blocks, so that a kernel runs only where it has work.

use std::ops::Range;

use crate::cell::SIDE;
use crate::lanes::{BLOCK, Lanes};
use crate::marks::{Bitmap, ChunkBlocks, blocks_in};
use crate::window::{COLUMNS, HALO, MARGIN, Neighbourhood, ROWS, STRIDE, Source, Spot};

/// The blocks in a row.
pub(crate) const ACROSS: usize = STRIDE / BLOCK;
/// Those of them in a margin, and in the chunk.
const BESIDE: usize = MARGIN / BLOCK;
const WITHIN: usize = SIDE / BLOCK;

/// A bit for each block of each row.
#[derive(Clone, Copy)]
pub(crate) struct Blocks(pub(crate) [u16; ROWS]);

/// A bit for each cell of a window.
pub(crate) struct WindowBits([u128; ROWS]);

/// The rows of a window that lie in each row of chunks, and the first of them within its chunk.
const BANDS: [(Range<usize>, usize); 3] = [(0..HALO, SIDE - HALO), (HALO..HALO + SIDE, 0), (HALO + SIDE..ROWS, 0)];

impl WindowBits {
    /// Puts together a bitmap of each chunk.
    #[inline(always)]
    pub(crate) fn of<'a>(hood: &Neighbourhood<'a>, bitmap: impl Fn(&Source<'a>) -> &'a Bitmap) -> Self {
        let mut bits = Self([0; ROWS]);
        for (rows, first) in BANDS {
            let [left, middle, right] = hood.along(rows.start);
            let (left, middle, right) = (bitmap(left), bitmap(middle), bitmap(right));
            for (row, y) in bits.0[rows].iter_mut().zip(first..SIDE) {
                let beyond = u128::from(right[y] & ((1 << MARGIN) - 1)) << (MARGIN + SIDE);
                *row = u128::from(left[y] >> (SIDE - MARGIN)) | u128::from(middle[y]) << MARGIN | beyond;
            }
        }
        bits
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(row, other)| *row &= !other);
    }

    /// Clears `bits` of the lanes at `spot`.
    #[inline(always)]
    pub(crate) fn remove_lanes(&mut self, spot: Spot, bits: u32) {
        self.0[spot.y] &= !(u128::from(bits) << spot.x);
    }

    #[inline(always)]
    pub(crate) fn inverse(mut self) -> Self {
        self.0.iter_mut().for_each(|row| *row ^= (1 << STRIDE) - 1);
        self
    }

    /// The blocks with a marked cell within `reach` cells.
    #[inline(always)]
    pub(crate) fn surroundings(&self, reach: usize) -> Blocks {
        let mut blocks = Blocks::NONE;
        for (row, &bits) in blocks.0.iter_mut().zip(&self.0).filter(|(_, bits)| **bits != 0) {
            let bits = (0..reach).fold(bits, |bits, _| bits | bits << 1 | bits >> 1);
            *row = u16::from_le_bytes([blocks_in(bits as u64), blocks_in((bits >> 64) as u64)]) & Blocks::ALL.0[0];
        }
        blocks.taller(reach)
    }
}

/// The rows within `reach` cells of the chunk.
#[inline(always)]
pub(crate) fn rows_within(reach: usize) -> Range<usize> {
    HALO - reach..ROWS - HALO + reach
}

/// The blocks of a row within `reach` cells of the chunk.
#[inline(always)]
pub(crate) fn columns_within(reach: usize) -> u16 {
    let skipped = (MARGIN - reach) / BLOCK;
    Blocks::ALL.0[0] >> (2 * skipped) << skipped
}

impl Blocks {
    pub(crate) const ALL: Self = Self([(1 << ACROSS) - 1; ROWS]);
    pub(crate) const NONE: Self = Self([0; ROWS]);

    /// Puts together some blocks of each chunk.
    #[inline(always)]
    pub(crate) fn of(hood: &Neighbourhood, blocks: impl Fn(&Source) -> ChunkBlocks) -> Self {
        let mut window = Self::NONE;
        for (rows, first) in BANDS {
            let [left, middle, right] = hood.along(rows.start);
            let (left, middle, right) = (blocks(left), blocks(middle), blocks(right));
            for (row, y) in window.0[rows].iter_mut().zip(first..SIDE) {
                let [left, middle, right] = [left.0[y], middle.0[y], right.0[y]].map(u16::from);
                *row = (left >> (WITHIN - BESIDE) | middle << BESIDE | right << (BESIDE + WITHIN)) & Self::ALL.0[0];
            }
        }
        window
    }

    /// Some blocks of the middle chunk.
    #[inline(always)]
    pub(crate) fn own(blocks: &ChunkBlocks) -> Self {
        let mut window = Self::NONE;
        window.0[HALO..].iter_mut().zip(blocks.0).for_each(|(row, own)| *row = u16::from(own) << BESIDE);
        window
    }

    /// Those that lie in the middle chunk.
    #[inline(always)]
    pub(crate) fn middle(&self) -> ChunkBlocks {
        ChunkBlocks(std::array::from_fn(|y| (self.0[HALO + y] >> BESIDE) as u8))
    }

    /// With `rows` more above and below.
    #[inline(always)]
    pub(crate) fn taller(&self, rows: usize) -> Self {
        let mut padded = [0; ROWS + 2 * HALO];
        padded[HALO..HALO + ROWS].copy_from_slice(&self.0);
        let mut grown = *self;
        for by in 1..=rows.min(HALO) {
            for (y, row) in grown.0.iter_mut().enumerate() {
                *row |= padded[HALO - by + y] | padded[HALO + by + y];
            }
        }
        grown
    }

    /// With one more block to the left and right.
    #[inline(always)]
    pub(crate) fn wider(mut self) -> Self {
        for row in &mut self.0 {
            *row = (*row | *row << 1 | *row >> 1) & Self::ALL.0[0];
        }
        self
    }

    #[inline(always)]
    pub(crate) fn without(mut self, other: &Self) -> Self {
        for (row, other) in self.0.iter_mut().zip(&other.0) {
            *row &= !other;
        }
        self
    }

    /// Whether any lies within `reach` cells of the chunk.
    #[inline(always)]
    pub(crate) fn any_within(&self, reach: usize) -> bool {
        self.0[rows_within(reach)].iter().fold(0, |any, row| any | row) & columns_within(reach) != 0
    }

    /// The members within `reach` cells of the chunk, from the top left.
    #[inline(always)]
    pub(crate) fn within(&self, reach: usize) -> Runs<'_> {
        Runs { blocks: self, rows: rows_within(reach), columns: columns_within(reach), left: 0, y: 0 }
    }
}

/// Blocks that follow each other in a row.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub(crate) y: usize,
    pub(crate) first: usize,
    pub(crate) end: usize,
}

impl Run {
    /// The blocks of `row` from `first` up to its next gap.
    #[inline(always)]
    pub(crate) fn from(row: u16, first: u32, y: usize) -> Self {
        let end = first + (!(u32::from(row) >> first)).trailing_zeros();
        Self { y, first: first as usize, end: end as usize }
    }

    /// The blocks of `row` after this run.
    #[inline(always)]
    pub(crate) fn rest_of(self, row: u16) -> u16 {
        row & u16::MAX << self.end
    }

    /// Its part in each of the three chunks that its row goes through.
    #[inline(always)]
    pub(crate) fn split<'a>(self, hood: &Neighbourhood<'a>) -> [(Self, Source<'a>); 3] {
        let ([left, middle, right], [before, within, after]) = (*hood.along(self.y), COLUMNS);
        let part = |columns: Range<usize>| Self {
            y: self.y,
            first: self.first.max(columns.start / BLOCK),
            end: self.end.min(columns.end / BLOCK),
        };
        [(part(before), left), (part(within), middle), (part(after), right)]
    }

    /// Its cells, `L::WIDTH` at a time.
    #[inline(always)]
    pub(crate) fn spots<L: Lanes>(self) -> Spots {
        let (next, end) = (Spot::new(self.first * BLOCK, self.y), Spot::new(self.end * BLOCK, self.y));
        Spots { next, end: end.nth, width: L::WIDTH }
    }
}

pub(crate) struct Spots {
    next: Spot,
    end: usize,
    width: usize,
}

impl Iterator for Spots {
    type Item = Spot;

    #[inline(always)]
    fn next(&mut self) -> Option<Spot> {
        let spot = self.next;
        // The second bound never binds. It lets the compiler drop its own checks on every plane and neighbour.
        if spot.nth >= self.end || spot.nth >= ROWS * STRIDE {
            return None;
        }
        self.next = Spot { x: spot.x + self.width, y: spot.y, nth: spot.nth + self.width };
        Some(spot)
    }
}

pub(crate) struct Runs<'a> {
    blocks: &'a Blocks,
    rows: Range<usize>,
    columns: u16,
    left: u16,
    y: usize,
}

impl Iterator for Runs<'_> {
    type Item = Run;

    #[inline(always)]
    fn next(&mut self) -> Option<Run> {
        while self.left == 0 {
            self.y = self.rows.next()?;
            self.left = self.blocks.0[self.y] & self.columns;
        }
        let run = Run::from(self.left, self.left.trailing_zeros(), self.y);
        self.left = run.rest_of(self.left);
        Some(run)
    }
}

/// Loops over the cells of some [`Runs`], on the lanes `L`. Two loops keep the search for runs out of the inner one.
/// Given a neighbourhood, it also names the chunk that each cell is in.
macro_rules! walk {
    (for ($spot:ident, $source:ident) in $runs:expr, $hood:expr => $body:expr) => {
        for run in $runs {
            for (part, $source) in &run.split($hood) {
                for $spot in part.spots::<L>() {
                    $body;
                }
            }
        }
    };
    (for $spot:ident in $runs:expr => $body:expr) => {
        for run in $runs {
            for $spot in run.spots::<L>() {
                $body;
            }
        }
    };
}
pub(crate) use walk;
