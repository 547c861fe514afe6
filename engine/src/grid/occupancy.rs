//! The broad phase of flight: a cache of the tiles in which there is nothing to hit. It is filled only near what flies.
//! A chunk that has not been read counts as full.

use std::array::from_fn;

use siltwater_kernels::cell::marks::{Bitmap, set_bits};
use siltwater_kernels::cell::{Cover, Nature, Place, SIDE};
use siltwater_kernels::solvers::flight::{Sky, TILE};

use super::shelf::Entry;
use super::view::ChunkRef;
use super::{ChunkId, Grid};
use crate::base::shape::Rect;

const TILES: usize = SIDE / TILE;
/// Bits of a tile, above its count. It is near the boundary, or near an area that is closed for this pass.
const EDGE: u8 = 0x40;
const CLOSED: u8 = 0x80;

/// What is known of one chunk.
#[derive(Clone, Copy, Default)]
struct ChunkState {
    /// A bit for each tile that is counted as empty.
    empty_tiles: u64,
    is_read: bool,
    /// The rows for which it is listed to be read again.
    stale_rows: u64,
    /// Those around it are read too.
    is_visited: bool,
}

#[derive(Default)]
pub(super) struct Occupancy {
    /// For each tile, how many of the nine around it hold anything.
    tiles: Vec<u8>,
    /// A bit for each cell that is known to be empty, with a word for each row of each chunk, row by row through the world.
    cells: Vec<u64>,
    words_in_row: usize,
    /// In tiles.
    size: [u32; 2],
    chunks: Vec<ChunkState>,
    stale: Vec<ChunkId>,
    closed: Vec<Rect>,
}

impl Occupancy {
    /// Takes note that the matter or cover in some rows of a chunk may have changed.
    #[inline]
    pub(super) fn invalidate(&mut self, id: ChunkId, rows: u64) {
        let Some(chunk_state) = self.chunks.get_mut(id).filter(|chunk_state| chunk_state.is_read && rows != 0) else {
            return;
        };
        if chunk_state.stale_rows == 0 {
            self.stale.push(id);
        }
        chunk_state.stale_rows |= rows;
    }

    fn change(&mut self, tiles: Rect, change: impl Fn(u8) -> u8) {
        for [x, y] in tiles.clipped(Rect::new(0, 0, self.size[0], self.size[1])).cells() {
            let tile = &mut self.tiles[y as usize * self.size[0] as usize + x as usize];
            *tile = change(*tile);
        }
    }
}

/// The tiles that hold cells of `area`, and those beside them.
fn tiles_near(area: Rect) -> Rect {
    let near = |cells: std::ops::Range<i32>| cells.start / TILE as i32 - 1..(cells.end - 1) / TILE as i32 + 2;
    Rect::from_ranges(near(area.columns()), near(area.rows()))
}

/// A bit for each tile of a band that has none of its cells.
fn empty_tiles(band: &[u64; TILE]) -> u8 {
    let columns = band.iter().fold(0, |any, row| any | row).to_le_bytes();
    columns.into_iter().enumerate().fold(0, |tiles, (nth, cells)| tiles | u8::from(cells == 0) << nth)
}

impl Grid {
    /// Brings the sky up to date, and extends it to the chunks around the places that are `visited`. The areas that are
    /// `closed` do not count as empty either.
    pub(crate) fn update_occupancy(
        &mut self,
        visited: impl Iterator<Item = Place>,
        closed: impl Iterator<Item = Rect>,
    ) {
        let mut space = std::mem::take(&mut self.caches.occupancy);
        if space.tiles.is_empty() {
            space = self.new_occupancy();
        }
        for (id, _) in visited.map(|place| self.locate(place)) {
            if !std::mem::replace(&mut space.chunks[id].is_visited, true) {
                for id in self.around(id).into_iter().flatten() {
                    space.chunks[id].is_read = true;
                    space.invalidate(id, u64::MAX);
                }
            }
        }
        while let Some(id) = space.stale.pop() {
            let corner = self.area_of(id);
            let before = space.chunks[id].empty_tiles;
            let stale = std::mem::take(&mut space.chunks[id].stale_rows);
            let mut tiles = before.to_le_bytes();
            self.read_bands(id, stale, |nth, band| {
                let first = (corner.y as usize + nth * TILE) * space.words_in_row + corner.x as usize / SIDE;
                band.iter().enumerate().for_each(|(y, row)| space.cells[first + y * space.words_in_row] = !row);
                tiles[nth] = empty_tiles(band);
            });
            let now = u64::from_le_bytes(tiles);
            space.chunks[id].empty_tiles = now;
            for nth in set_bits(before ^ now) {
                let tile =
                    Rect::new(corner.x + (nth % TILES * TILE) as i32, corner.y + (nth / TILES * TILE) as i32, 1, 1);
                space.change(tiles_near(tile), |count| if now >> nth & 1 != 0 { count - 1 } else { count + 1 });
            }
        }
        while let Some(tiles) = space.closed.pop() {
            space.change(tiles, |tile| tile & !CLOSED);
        }
        for tiles in closed.map(|area| tiles_near(area.clipped(self.bounds))) {
            space.change(tiles, |tile| tile | CLOSED);
            space.closed.push(tiles);
        }
        self.caches.occupancy = space;
    }

    /// As of the last survey.
    pub(crate) fn sky(&self) -> Sky<'_> {
        Sky { tiles: &self.caches.occupancy.tiles, across: self.caches.occupancy.size[0] as usize }
    }

    /// Whether a cell is known to be empty.
    #[inline]
    pub(crate) fn is_void(&self, place: Place) -> bool {
        let (space, [x, y]) = (&self.caches.occupancy, place.map(|along| along as usize));
        self.interior.contains(place) && space.cells[y * space.words_in_row + x / SIDE] >> (x % SIDE) & 1 != 0
    }

    /// Whether the box with these corners is known to be empty. It is a quick test for short ways, and knows no others.
    #[inline]
    pub(crate) fn is_void_between(&self, from: Place, to: Place) -> bool {
        let [left, top] = [0, 1].map(|axis| from[axis].min(to[axis]));
        let [right, bottom] = [0, 1].map(|axis| from[axis].max(to[axis]));
        if !self.interior.contains(from)
            || !self.interior.contains(to)
            || (right - left) | (bottom - top) >= TILE as i32
        {
            return false;
        }
        let space = &self.caches.occupancy;
        let [left, top, right, bottom] = [left, top, right, bottom].map(|along| along as usize);
        let columns = ((2 << (right - left)) - 1_u128) << (left % SIDE);
        let row = |y: usize| {
            let words = [left, right].map(|x| !space.cells[y * space.words_in_row + x / SIDE]);
            words[0] & columns as u64 | words[1] & (columns >> SIDE) as u64
        };
        // The first and last row are nearly always all, and need no loop, whose end could not be foreseen.
        let ends = row(top) | row(bottom) | row(top.midpoint(bottom));
        let is_open = space.tiles[top / TILE * space.size[0] as usize + left / TILE] & CLOSED == 0;
        is_open && ends == 0 && (bottom - top < 3 || (top..bottom).all(|y| row(y) == 0))
    }

    fn new_occupancy(&self) -> Occupancy {
        let Rect { width, height, .. } = self.bounds;
        let size = [width, height].map(|side| side.div_ceil(TILE as u32));
        let tiles = vec![9; (size[0] * size[1]) as usize];
        let chunks = vec![ChunkState::default(); self.chunks.len()];
        let cells = vec![0; self.chunks.len() * SIDE];
        let words_in_row = width.div_ceil(SIDE as u32) as usize;
        let mut space = Occupancy { tiles, cells, words_in_row, size, chunks, ..Occupancy::default() };
        let right = width as i32 - 1;
        let bottom = height as i32 - 1;
        for wall in [
            Rect::new(0, 0, width, 1),
            Rect::new(0, bottom, width, 1),
            Rect::new(0, 0, 1, height),
            Rect::new(right, 0, 1, height),
        ] {
            space.change(tiles_near(wall), |tile| tile | EDGE);
        }
        space
    }

    /// Gives `read` the cells that are occupied in each band of tiles that has any of `rows`, with its number.
    fn read_bands(&self, id: ChunkId, rows: u64, mut read: impl FnMut(usize, &[u64; TILE])) {
        let bands = (0..TILES).filter(|&nth| rows.to_le_bytes()[nth] != 0);
        if let Some(chunk) = self.live(id).filter(|_| !self.is_paused(id)) {
            let occupied = |y: usize| chunk.cells().occupied_in(y) | ChunkRef::Live(chunk).may_be_covered(y);
            return bands.for_each(|nth| read(nth, &from_fn(|y| occupied(nth * TILE + y))));
        }
        let cells = if self.is_paused(id) { [u64::MAX; SIDE] } else { self.shelved_cells(id) };
        bands.for_each(|nth| read(nth, &cells.as_chunks().0[nth]));
    }

    fn shelved_cells(&self, id: ChunkId) -> Bitmap {
        let Entry { packed, shadow, .. } = self.shelf.get(id);
        let matter = packed.as_ref().map_or([0; SIDE], |packed| packed.cells.occupied());
        let bodies = shadow.as_ref().map_or([0; SIDE], |shadow| shadow.bitmap());
        from_fn(|y| matter[y] | bodies[y])
    }
}

/// Specks fly through a cell with less liquid.
pub(crate) const MIST: f32 = 0.25;

impl Grid {
    /// Whether a speck can fly through a cell.
    #[inline(always)]
    pub(crate) fn is_airy(&self, place: Place) -> bool {
        self.is_clear(place) && !self.is_paused_at(place)
    }

    /// Whether a cell has nothing that would stop a speck, paused or not.
    #[inline(always)]
    pub(crate) fn is_clear(&self, place: Place) -> bool {
        self.read(
            place,
            #[inline(always)]
            |found| match found {
                Some((chunk, index)) => {
                    let phase = chunk.phase_at(index);
                    (phase.is_air() || (phase.flows() && chunk.fill(index) < MIST))
                        && chunk.covered(index) < Cover::BEARING
                }
                None => self.interior().contains(place) && self.covered(place) < Cover::BEARING,
            },
        )
    }
}
