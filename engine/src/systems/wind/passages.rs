//! Where the wind can go, from the cells that are mostly air.
//!
//! A face is open if the line of cells between the middles of its two squares is. So no wall leaks, however thin.

use std::array::from_fn;
use std::collections::BTreeMap;

use siltwater_kernels::cell::SIDE;
use siltwater_kernels::cell::marks::Bitmap;
use siltwater_kernels::simd::Isa;
use siltwater_kernels::solvers::wind::{MIDDLE, Passages, SQUARE, SQUARES, SquareBits};

use crate::grid::{AirCache, ChunkId, Grid};

/// What one chunk's own cells tell.
#[derive(Clone, Copy)]
struct Halves {
    /// Along each axis, whether the way from a square's middle to its far side is clear, and that from its near side.
    ahead: [SquareBits; 2],
    behind: [SquareBits; 2],
    clear: SquareBits,
    /// The squares that have only air over them within the chunk, and the columns that are all air.
    shafts: SquareBits,
    through: u16,
}

/// The bit of each square's middle.
fn middles(row: u64) -> u16 {
    let mut bits = row >> MIDDLE & 0x1111_1111_1111_1111;
    bits = (bits | bits >> 3) & 0x0303_0303_0303_0303;
    bits = (bits | bits >> 6) & 0x000F_000F_000F_000F;
    bits = (bits | bits >> 12) & 0x0000_00FF_0000_00FF;
    (bits | bits >> 24) as u16
}

/// Lets the air go on beyond the world's top, and beyond its sides if the sky `has_wind`.
fn extend_outwards(grid: &Grid, id: ChunkId, has_wind: bool, clear: &mut Bitmap) {
    let (area, inside) = (grid.area_of(id), grid.area_of(id).clipped(grid.walled_in()));
    if inside == area || inside.width == 0 || inside.height == 0 {
        return;
    }
    let [first, last] = [inside.x, inside.columns().end - 1].map(|x| (x - area.x) as usize);
    for row in clear.iter_mut().filter(|_| has_wind) {
        *row |= ((*row >> first & 1) * ((1 << first) - 1)) | ((*row >> last & 1) * (u64::MAX << last));
    }
    clear[0] = clear[(inside.y - area.y) as usize];
}

impl Halves {
    fn of(mut clear: Bitmap) -> Self {
        // A lone leaf or drop rides on the wind, and does not stop it.
        let taken = clear.map(|row| !row);
        for y in 1..SIDE - 1 {
            let near = taken[y - 1] | taken[y + 1];
            clear[y] |= !(near | (near | taken[y]) << 1 | (near | taken[y]) >> 1 | 1 | 1 << (SIDE - 1));
        }
        let rows = |y: usize| clear.as_chunks::<SQUARE>().0[y];
        let mut through = u64::MAX;
        Self {
            ahead: [from_fn(|y| middles(rows(y)[2] & rows(y)[2] >> 1)), from_fn(|y| middles(rows(y)[2] & rows(y)[3]))],
            behind: [
                from_fn(|y| middles(rows(y)[2] & rows(y)[2] << 1 & rows(y)[2] << 2)),
                from_fn(|y| middles(rows(y)[0] & rows(y)[1] & rows(y)[2])),
            ],
            clear: from_fn(|y| {
                let all = rows(y).into_iter().fold(u64::MAX, |all, row| all & row);
                middles(all & all >> 1 & all << 1 & all << 2)
            }),
            shafts: from_fn(|y| {
                let own = through & rows(y)[0] & rows(y)[1] & rows(y)[2];
                through = own & rows(y)[3];
                middles(own)
            }),
            through: middles(through),
        }
    }
}

/// Reads each chunk once in a tick.
pub(super) struct Survey<'a> {
    grid: &'a Grid,
    cache: &'a mut AirCache,
    isa: Isa,
    has_wind: bool,
    known: BTreeMap<ChunkId, Halves>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(grid: &'a Grid, cache: &'a mut AirCache, isa: Isa, has_wind: bool) -> Self {
        Self { grid, cache, isa, has_wind, known: BTreeMap::new() }
    }

    fn halves(&mut self, id: ChunkId) -> &Halves {
        self.known.entry(id).or_insert_with(|| {
            self.cache.read(self.grid, self.isa, id);
            let mut clear = self.cache.get(id).clear;
            extend_outwards(self.grid, id, self.has_wind, &mut clear);
            Halves::of(clear)
        })
    }

    /// The columns of squares in which only air is over a chunk.
    fn open_above(&mut self, id: ChunkId) -> u16 {
        let grid = self.grid;
        let above = std::iter::successors(grid.beside(id, 2), |&id| grid.beside(id, 2));
        let mut columns = u16::MAX;
        for id in above.filter(|&id| grid.chunk(id).is_some()) {
            columns &= self.halves(id).through;
            if columns == 0 {
                break;
            }
        }
        columns
    }

    pub(super) fn passages(&mut self, id: ChunkId) -> Passages {
        let Halves { ahead, behind, clear, shafts, .. } = *self.halves(id);
        let right = self.grid.beside(id, 1).map_or([u16::MAX; SQUARES], |id| self.halves(id).behind[0]);
        let below = self.grid.beside(id, 3).map_or(0, |id| self.halves(id).behind[1][0]);
        let columns = if self.has_wind { self.open_above(id) } else { 0 };
        Passages {
            open: [
                from_fn(|y| ahead[0][y] & (behind[0][y] >> 1 | right[y] << (SQUARES - 1))),
                from_fn(|y| ahead[1][y] & behind[1].get(y + 1).copied().unwrap_or(below)),
            ],
            entries: [(0..SQUARES).fold(0, |rows, y| rows | (behind[0][y] & 1) << y), behind[1][0]],
            under_sky: shafts.map(|row| row & columns),
            clear,
        }
    }
}
