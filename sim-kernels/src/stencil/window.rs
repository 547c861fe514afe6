//! A chunk with its halo, as a stencil job sees it.

use std::ops::Range;

use bytemuck::Zeroable;

use crate::cell::air::{Exposure, OPEN};
use crate::cell::marks::{Bitmap, Marks};
use crate::cell::summary::Summary;
use crate::cell::{AIR, Cells, Cover, Floats, Part, SIDE};
use crate::simd::{BLOCK, Pair, Real, Simd};

/// Rows above and below the chunk: how far a liquid's step can see.
pub(crate) const HALO: usize = 9;
/// Columns on each side, rounded up so that blocks line up with the chunk's.
pub(crate) const MARGIN: usize = 16;
pub(crate) const ROW_PITCH: usize = SIDE + 2 * MARGIN;
pub(crate) const ROWS: usize = SIDE + 2 * HALO;
/// The rows that lie in each row of chunks, and which row of its chunk the first of them is.
pub(crate) const BANDS: [(Range<usize>, usize); 3] =
    [(0..HALO, SIDE - HALO), (HALO..HALO + SIDE, 0), (HALO + SIDE..ROWS, 0)];
/// Room to read the neighbours of the outermost cells. It starts a cache line with the first block that liquid reaches.
const SLACK: usize = 2 * ROW_PITCH + 8;
/// With room for the blocks beyond the last row's end that a set could name, and an odd number of cache lines.
const LEN: usize = ROWS * ROW_PITCH + 2 * SLACK + 64;

/// The step to the next cell along each axis.
pub(crate) const NEXT: [isize; 2] = [1, ROW_PITCH as isize];

/// One of the nine chunks that a job reads.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// Its cells before the step.
    pub cells: &'a Cells,
    /// Its liquids, if it keeps them apart.
    pub parts: &'a [Part],
    /// The bodies over it.
    pub cover: Option<&'a Cover>,
    /// What is in it.
    pub summary: &'a Summary,
    /// Where it has changed.
    pub marks: &'a Marks,
    /// Where air touches it.
    pub air: &'a Exposure,
    /// It owns planes but does not run, so liquid must treat it as a wall.
    pub asleep: bool,
}

impl Source<'_> {
    /// A chunk of air.
    pub const EMPTY: Self = Source {
        cells: &AIR,
        parts: &[],
        cover: None,
        summary: &Summary::EMPTY,
        marks: &Marks::NONE,
        air: &OPEN,
        asleep: false,
    };
}

/// A chunk and its eight neighbours, row by row.
pub struct Neighbourhood<'a> {
    /// The chunks. The middle one is being stepped.
    pub sources: [Source<'a>; 9],
    /// The middle chunk's first cell in the world.
    pub origin: [i32; 2],
}

impl<'a> Neighbourhood<'a> {
    /// The chunk being stepped.
    #[inline(always)]
    pub fn middle(&self) -> &Source<'a> {
        &self.sources[4]
    }

    /// The chunk that holds a cell.
    #[inline(always)]
    pub(crate) fn source(&self, spot: Spot) -> &Source<'a> {
        &self.along(spot.y)[(spot.x + SIDE - MARGIN) / SIDE]
    }

    /// The three chunks that a row of the window goes through.
    #[inline(always)]
    pub(crate) fn along(&self, y: usize) -> &[Source<'a>; 3] {
        &self.sources.as_chunks().0[(y + SIDE - HALO) / SIDE]
    }

    /// Whether a body lies over any of the chunks.
    #[inline(always)]
    pub(crate) fn has_cover(&self) -> bool {
        self.sources.iter().any(|source| source.cover.is_some())
    }

    /// A cell's place in the world.
    #[inline(always)]
    pub(crate) fn position(&self, spot: Spot) -> [i32; 2] {
        spot.place(self.origin)
    }
}

/// Whether the window has any of some cells of one of its nine chunks.
pub fn is_in_window(cells: &Bitmap, nth: usize) -> bool {
    let columns = [u64::MAX << (SIDE - MARGIN), u64::MAX, u64::MAX >> (SIDE - MARGIN)][nth % 3];
    let (rows, first) = &BANDS[nth / 3];
    cells[*first..][..rows.len()].iter().fold(0, |any, row| any | row) & columns != 0
}

/// A column and row of the window.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub(crate) x: usize,
    pub(crate) y: usize,
    /// Its count in reading order.
    pub(crate) nth: usize,
}

impl Spot {
    #[inline(always)]
    pub(crate) fn new(x: usize, y: usize) -> Self {
        Self { x, y, nth: y * ROW_PITCH + x }
    }

    /// Its place in a [`Plane`].
    #[inline(always)]
    pub(crate) fn at(self) -> At {
        At(SLACK + self.nth)
    }

    /// Its place in the world, if the middle chunk starts at `origin`.
    #[inline(always)]
    pub(crate) fn place(self, origin: [i32; 2]) -> [i32; 2] {
        [origin[0] + self.x as i32 - MARGIN as i32, origin[1] + self.y as i32 - HALO as i32]
    }

    /// Its index in its own chunk.
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        (self.y + SIDE - HALO) % SIDE * SIDE + (self.x + SIDE - MARGIN) % SIDE
    }
}

/// A place in a [`Plane`].
#[derive(Clone, Copy)]
pub(crate) struct At(pub(crate) usize);

impl At {
    #[inline(always)]
    pub(crate) fn offset(self, by: isize) -> Self {
        Self(self.0.wrapping_add_signed(by))
    }

    /// As [`At::offset`], by a distance known only at run time.
    #[inline(always)]
    pub(crate) fn reach(self, by: isize) -> Self {
        Self(self.0.wrapping_add_signed(by).min(LEN - BLOCK))
    }

    #[inline(always)]
    pub(crate) fn ahead(self, axis: usize) -> Self {
        self.offset(NEXT[axis])
    }

    #[inline(always)]
    pub(crate) fn behind(self, axis: usize) -> Self {
        self.offset(-NEXT[axis])
    }

    /// The four cells that share a face: left, right, above, below.
    #[inline(always)]
    pub(crate) fn sides(self) -> [Self; 4] {
        [self.behind(0), self.ahead(0), self.behind(1), self.ahead(1)]
    }
}

/// A value for each cell of the window.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Plane<T = f32>(pub(crate) [T; LEN]);

impl Plane {
    #[inline(always)]
    pub(crate) fn get<L: Simd>(&self, at: At) -> Real<L> {
        Real::load(&self.0[at.0..])
    }

    #[inline(always)]
    pub(crate) fn set<L: Simd>(&mut self, at: At, value: Real<L>) {
        value.store(&mut self.0[at.0..]);
    }

    /// Takes the rows up to `reach` beyond the chunk from nine planes, with a block to each side. None stands for zeros.
    #[inline(always)]
    pub(crate) fn gather(&mut self, planes: [Option<&Floats>; 9], reach: usize) {
        self.gather_rows(planes, HALO - reach..HALO + SIDE + reach);
    }

    /// The same for some rows.
    #[inline(always)]
    pub(crate) fn gather_rows(&mut self, planes: [Option<&Floats>; 9], rows: impl Iterator<Item = usize>) {
        for y in rows {
            let [left, middle, right] = planes.as_chunks().0[(y + SIDE - HALO) / SIDE];
            self.take::<BLOCK>(left, Spot::new(MARGIN - BLOCK, y));
            self.take::<SIDE>(middle, Spot::new(MARGIN, y));
            self.take::<BLOCK>(right, Spot::new(MARGIN + SIDE, y));
        }
    }

    #[inline(always)]
    fn take<const COUNT: usize>(&mut self, plane: Option<&Floats>, first: Spot) {
        let to = &mut self.0[first.at().0..][..COUNT];
        match plane {
            Some(plane) => to.copy_from_slice(&plane[first.index()..][..COUNT]),
            None => to.fill(0.0),
        }
    }

    /// The values at [`At::sides`].
    #[inline(always)]
    pub(crate) fn sides<L: Simd>(&self, at: At) -> [Real<L>; 4] {
        [self.get(at.behind(0)), self.get(at.ahead(0)), self.get(at.behind(1)), self.get(at.ahead(1))]
    }

    /// The four cells that share a corner, in opposite pairs.
    #[inline(always)]
    pub(crate) fn corners<L: Simd>(&self, at: At) -> [Real<L>; 4] {
        let (above, below) = (at.behind(1), at.ahead(1));
        [self.get(above.behind(0)), self.get(below.ahead(0)), self.get(above.ahead(0)), self.get(below.behind(0))]
    }
}

/// What leaves a cell through each face and what enters, from a plane of outflow for each of [`At::sides`].
#[inline(always)]
pub(crate) fn traffic<L: Simd>(out: &[Plane; 4], at: At) -> ([Real<L>; 4], [Real<L>; 4]) {
    let [left, right, above, below] = at.sides();
    (
        [out[0].get(at), out[1].get(at), out[2].get(at), out[3].get(at)],
        [out[1].get(left), out[0].get(right), out[3].get(above), out[2].get(below)],
    )
}

/// Adds opposite neighbours first, so that a mirrored or turned world gives the same bits.
#[inline(always)]
pub(crate) fn total<L: Simd>([a, b, c, d]: [Real<L>; 4]) -> Real<L> {
    (a + b) + (c + d)
}

#[inline(always)]
pub(crate) fn least<L: Simd>([a, b, c, d]: [Real<L>; 4]) -> Real<L> {
    a.min(b).min(c.min(d))
}

#[inline(always)]
pub(crate) fn greatest<L: Simd>([a, b, c, d]: [Real<L>; 4]) -> Real<L> {
    a.max(b).max(c.max(d))
}

/// A vector for each cell of the window.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(crate) struct PairPlane(pub(crate) [Plane; 2]);

impl PairPlane {
    #[inline(always)]
    pub(crate) fn get<L: Simd>(&self, at: At) -> Pair<L> {
        Pair([self.0[0].get(at), self.0[1].get(at)])
    }

    #[inline(always)]
    pub(crate) fn set<L: Simd>(&mut self, at: At, value: Pair<L>) {
        self.0[0].set(at, value.0[0]);
        self.0[1].set(at, value.0[1]);
    }
}
