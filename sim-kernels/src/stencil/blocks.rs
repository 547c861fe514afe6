//! Sets of a window's blocks, so that a kernel runs only where it has work.
//!
//! Streams and surfaces make short runs of blocks, and the end of each would be a mispredicted branch. So a set is
//! walked bit by bit, or from a list.

use std::ops::{BitAnd, BitOr, Range, Sub};

use super::window::{BANDS, HALO, MARGIN, Neighbourhood, ROW_PITCH, ROWS, Source, Spot};
use crate::cell::SIDE;
use crate::cell::marks::ChunkBlocks;
use crate::simd::BLOCK;

/// The blocks in a row.
pub(crate) const ACROSS: usize = ROW_PITCH / BLOCK;
/// The blocks in a window.
pub(crate) const MOST_BLOCKS: usize = ROWS * ACROSS;
/// The blocks of a row in a margin, and in the chunk.
const BESIDE: usize = MARGIN / BLOCK;
const WITHIN: usize = SIDE / BLOCK;
const WHOLE_ROW: u16 = (1 << ACROSS) - 1;
/// The rows, rounded up to whole vectors.
pub(crate) const PADDED_ROWS: usize = ROWS.next_multiple_of(16);
const WORDS: usize = PADDED_ROWS / 4;

/// A bit for each block of each row.
///
/// Its alignment also aligns the stack of a kernel, so that no spilt vector straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Blocks(pub(crate) [u16; PADDED_ROWS]);

/// The rows within `reach` cells of the chunk.
#[inline(always)]
pub(crate) const fn rows_within(reach: usize) -> Range<usize> {
    HALO - reach..ROWS - HALO + reach
}

/// The blocks within each reach of the chunk.
static REACHES: [Blocks; HALO + 1] = {
    let mut reaches = [Blocks::NONE; HALO + 1];
    let mut nth = 0;
    while nth < (HALO + 1) * ROWS {
        let (reach, y) = (nth / ROWS, nth % ROWS);
        let rows = rows_within(reach);
        let skipped = (MARGIN - reach) / BLOCK;
        reaches[reach].0[y] = if y >= rows.start && y < rows.end { WHOLE_ROW >> (2 * skipped) << skipped } else { 0 };
        nth += 1;
    }
    reaches
};

impl Blocks {
    pub(crate) const NONE: Self = Self([0; PADDED_ROWS]);

    #[inline(always)]
    pub(crate) fn all() -> Self {
        REACHES[HALO]
    }

    /// Puts together some blocks of each chunk.
    #[inline(always)]
    pub(crate) fn of<'a>(hood: &Neighbourhood<'a>, blocks: impl Fn(&Source<'a>) -> &'a ChunkBlocks) -> Self {
        Self::joined(|nth| blocks(&hood.sources[nth]))
    }

    /// Puts together some blocks of nine chunks, row by row.
    #[inline(always)]
    pub(crate) fn joined<'a>(blocks: impl Fn(usize) -> &'a ChunkBlocks) -> Self {
        let mut window = Self::NONE;
        for (band, (rows, first)) in BANDS.into_iter().enumerate() {
            let left = blocks(3 * band);
            let middle = blocks(3 * band + 1);
            let right = blocks(3 * band + 2);
            for (row, y) in window.0[rows].iter_mut().zip(first..SIDE) {
                let left = u16::from(left.0[y]);
                let middle = u16::from(middle.0[y]);
                let right = u16::from(right.0[y]);
                *row = (left >> (WITHIN - BESIDE) | middle << BESIDE | right << (BESIDE + WITHIN)) & WHOLE_ROW;
            }
        }
        window
    }

    /// Those that a body may lie over.
    #[inline(always)]
    pub(crate) fn covered(hood: &Neighbourhood) -> Self {
        Self::of(hood, |source| source.cover.map_or(&ChunkBlocks::NONE, |cover| &cover.blocks))
    }

    /// Some blocks of the middle chunk.
    #[inline(always)]
    pub(crate) fn own(blocks: &ChunkBlocks) -> Self {
        let mut window = Self::NONE;
        for y in 0..SIDE {
            window.0[HALO + y] = u16::from(blocks.0[y]) << BESIDE;
        }
        window
    }

    /// Those that lie in the middle chunk.
    #[inline(always)]
    pub(crate) fn middle(&self) -> ChunkBlocks {
        let mut own = ChunkBlocks::NONE;
        for y in 0..SIDE {
            own.0[y] = (self.0[HALO + y] >> BESIDE) as u8;
        }
        own
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, spot: Spot) {
        self.insert_if(spot, true);
    }

    /// Without a branch, which could not be foreseen.
    #[inline(always)]
    pub(crate) fn insert_if(&mut self, spot: Spot, is_member: bool) {
        self.0[spot.y] |= u16::from(is_member) << (spot.x / BLOCK);
    }

    /// With so many rows more above, and below. Neither is more than the halo.
    #[inline(always)]
    pub(crate) fn extended(&self, above: usize, below: usize) -> Self {
        let mut padded = [0; PADDED_ROWS + 2 * HALO];
        padded[HALO..HALO + PADDED_ROWS].copy_from_slice(&self.0);
        let mut grown = Self::NONE;
        for shift in HALO - below.min(HALO)..=HALO + above.min(HALO) {
            for y in 0..PADDED_ROWS {
                grown.0[y] |= padded[shift + y];
            }
        }
        grown & Self::all()
    }

    /// With `rows` more above and below.
    #[inline(always)]
    pub(crate) fn taller(&self, rows: usize) -> Self {
        self.extended(rows, rows)
    }

    /// With one more block to the left and right.
    #[inline(always)]
    pub(crate) fn wider(mut self) -> Self {
        for row in &mut self.0 {
            *row = (*row | *row << 1 | *row >> 1) & WHOLE_ROW;
        }
        self
    }

    /// The blocks to the left of some, and to the right of others.
    #[inline(always)]
    pub(crate) fn beside(mut left_of: Self, right_of: Self) -> Self {
        for (row, other) in left_of.0.iter_mut().zip(right_of.0) {
            *row = (*row >> 1 | other << 1) & WHOLE_ROW;
        }
        left_of
    }

    /// With every block that touches one, if only at a corner.
    #[inline(always)]
    pub(crate) fn grown(&self) -> Self {
        self.taller(1).wider()
    }

    /// Those that have only members beside them, and within `rows` above and below.
    #[inline(always)]
    pub(crate) fn inside(self, rows: usize) -> Self {
        self - (Self::all() - self).taller(rows).wider()
    }

    #[inline(always)]
    pub(crate) fn any(&self) -> bool {
        self.0.iter().fold(0, |any, row| any | row) != 0
    }

    /// The rows from about its first to about its last.
    #[inline(always)]
    pub(crate) fn rows(&self) -> impl Iterator<Item = usize> + use<> {
        let words = self.walkable();
        4 * words.occupied.trailing_zeros() as usize..ROWS.min(4 * (32 - words.occupied.leading_zeros() as usize))
    }

    /// Those within `reach` cells of the chunk.
    #[inline(always)]
    pub(crate) fn within(self, reach: usize) -> Self {
        self & REACHES[reach]
    }
}

macro_rules! set_operation {
    ($($trait:ident $method:ident |$a:ident, $b:ident| $row:expr;)*) => {$(
        impl $trait for Blocks {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for y in 0..PADDED_ROWS {
                    let ($a, $b) = (self.0[y], other.0[y]);
                    self.0[y] = $row;
                }
                self
            }
        }
    )*};
}

set_operation! {
    BitAnd bitand |a, b| a & b;
    BitOr bitor |a, b| a | b;
    Sub sub |a, b| a & !b;
}

/// A block of a window, by the number of its bit in a [`Blocks`].
#[derive(Clone, Copy)]
pub(crate) struct Block(u16);

impl Block {
    /// Its cell in one lane.
    #[inline(always)]
    pub(crate) fn spot(self, lane: usize) -> Spot {
        // The bound never binds. It lets the compiler drop its own checks on every plane and neighbour.
        let bit = usize::from(self.0).min(16 * ROWS - 1);
        Spot::new(bit % 16 * BLOCK + lane, bit / 16)
    }
}

impl Blocks {
    /// The form in which a set is walked. It is kept apart from the iterator, which can then stay in registers.
    #[inline(always)]
    pub(crate) fn walkable(self) -> Words {
        let (mut words, mut occupied): ([u64; WORDS], u32) = (bytemuck::cast(self.0), 0);
        if cfg!(target_endian = "big") {
            words = std::array::from_fn(|nth| (0..4).map(|row| u64::from(self.0[4 * nth + row]) << (16 * row)).sum());
        }
        for (nth, word) in words.iter().enumerate() {
            occupied |= u32::from(*word != 0) << nth;
        }
        Words { words, occupied }
    }
}

impl Words {
    /// From the top left.
    #[inline(always)]
    pub(crate) fn members(&self) -> impl Iterator<Item = Block> {
        Members { words: &self.words, ahead: self.occupied, first: 0, left: 0 }
    }
}

/// A set, four rows to a word.
pub(crate) struct Words {
    words: [u64; WORDS],
    /// A bit for each word that has members.
    occupied: u32,
}

struct Members<'a> {
    words: &'a [u64; WORDS],
    ahead: u32,
    first: u16,
    left: u64,
}

impl Iterator for Members<'_> {
    type Item = Block;

    #[inline(always)]
    fn next(&mut self) -> Option<Block> {
        if self.left == 0 {
            let nth = self.ahead.trailing_zeros() as usize;
            self.left = *self.words.get(nth)?;
            self.first = 64 * nth as u16;
            self.ahead &= self.ahead - 1;
        }
        let block = Block(self.first + self.left.trailing_zeros() as u16);
        self.left &= self.left - 1;
        Some(block)
    }
}

/// A block, by its first cell's count in reading order.
#[derive(Clone, Copy)]
pub(crate) struct Listed(u16);

impl Listed {
    /// Its cell in one lane.
    #[inline(always)]
    pub(crate) fn spot(self, lane: usize) -> Spot {
        let nth = usize::from(self.0).min(ROWS * ROW_PITCH) + lane;
        Spot { x: nth % ROW_PITCH, y: nth / ROW_PITCH, nth }
    }
}

/// Blocks that follow each other in a row. Where runs are long, as in a lake, they are the fastest to walk.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub(crate) first: Spot,
    end: usize,
}

impl Run {
    /// Takes the first run out of the blocks of row `y`.
    #[inline(always)]
    pub(crate) fn take(blocks: &mut u16, y: usize) -> Option<Self> {
        if *blocks == 0 {
            return None;
        }
        let first = blocks.trailing_zeros() as usize;
        let end = first + (!(u32::from(*blocks) >> first)).trailing_zeros() as usize;
        *blocks &= (u32::MAX << end) as u16;
        Some(Self { first: Spot::new(first * BLOCK, y), end: Spot::new(end * BLOCK, y).nth })
    }

    /// Takes its first `width` cells.
    #[inline(always)]
    pub(crate) fn advance(&mut self, width: usize) -> Option<Spot> {
        let spot = self.first;
        // The second bound never binds. It lets the compiler drop its own checks on every plane and neighbour.
        if spot.nth >= self.end.min(ROWS * ROW_PITCH) {
            return None;
        }
        self.first = Spot { x: spot.x + width, nth: spot.nth + width, ..spot };
        Some(spot)
    }
}

/// The blocks of a row that lie in the chunk to the left, in the middle one, and in that to the right.
pub(crate) const COLUMNS: [u16; 3] =
    [(1 << BESIDE) - 1, ((1 << WITHIN) - 1) << BESIDE, ((1 << BESIDE) - 1) << (BESIDE + WITHIN)];

/// The members of a set that is walked many times.
pub(crate) struct BlockList {
    pub(crate) blocks: [Listed; MOST_BLOCKS],
    /// Where each row starts, and where the last one ends.
    starts: [u16; ROWS + 1],
}

impl BlockList {
    #[inline(always)]
    pub(crate) fn new(set: Blocks) -> Self {
        let mut list = Self { blocks: [Listed(0); MOST_BLOCKS], starts: [0; ROWS + 1] };
        for (place, block) in list.blocks.iter_mut().zip(set.walkable().members()) {
            *place = Listed(block.spot(0).nth as u16);
        }
        for y in 0..ROWS {
            list.starts[y + 1] = list.starts[y] + set.0[y].count_ones() as u16;
        }
        list
    }

    #[inline(always)]
    pub(crate) fn all(&self) -> impl Iterator<Item = Listed> {
        self.in_rows(0..ROWS)
    }

    /// Where in the list some rows lie.
    #[inline(always)]
    pub(crate) fn span(&self, rows: Range<usize>) -> Range<usize> {
        self.starts[rows.start].into()..self.starts[rows.end].into()
    }

    #[inline(always)]
    pub(crate) fn in_rows(&self, rows: Range<usize>) -> impl Iterator<Item = Listed> {
        self.blocks[self.span(rows)].iter().copied()
    }
}

/// Loops on the lanes `L` over the cells that are `in` a set of blocks, `across` one that has long runs, `along` one of its
/// rows, or `of` the blocks that an iterator gives.
macro_rules! walk {
    (for $spot:ident across $blocks:expr => $body:expr) => {{
        let blocks: $crate::stencil::blocks::Blocks = $blocks;
        for y in blocks.rows() {
            walk!(for $spot along blocks.0[y], y => $body);
        }
    }};
    (for $spot:ident in $blocks:expr => $body:expr) => {{
        let words = $blocks.walkable();
        walk!(for $spot of words.members() => $body);
    }};
    (for $spot:ident along $blocks:expr, $y:expr => $body:expr) => {{
        let mut left: u16 = $blocks;
        while let Some(mut run) = $crate::stencil::blocks::Run::take(&mut left, $y) {
            while let Some($spot) = run.advance(L::WIDTH) {
                $body;
            }
        }
    }};
    (for $spot:ident of $members:expr => $body:expr) => {
        for block in $members {
            for nth in 0..$crate::simd::BLOCK / L::WIDTH {
                let $spot = block.spot(nth * L::WIDTH);
                $body;
            }
        }
    };
}
pub(crate) use walk;

/// The blocks by which [`walk_ahead`] leads.
pub(crate) const LEAD: usize = 24;

/// As [`walk`], but it does `fetch` for each block some turns before `body`. A window's blocks lie too far apart in
/// memory for a processor to follow by itself.
macro_rules! walk_ahead {
    (for $spot:ident in $blocks:expr, $fetch:expr => $body:expr) => {{
        let words = $blocks.walkable();
        let mut ahead = words.members();
        for block in ahead.by_ref().take($crate::stencil::blocks::LEAD) {
            let $spot = block.spot(0);
            $fetch;
        }
        walk!(for $spot of words.members() => {
            if let Some(block) = ahead.next() {
                let $spot = block.spot(0);
                $fetch;
            }
            $body
        });
    }};
}
pub(crate) use walk_ahead;
