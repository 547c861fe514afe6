//! Where each chunk lies.

use glam::Vec2;
use siltwater_kernels::cell::SIDE;

use super::{CHUNK, ChunkId, Grid};
use crate::base::shape::Rect;

impl Grid {
    /// All cells.
    #[inline(always)]
    pub(crate) fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The cells inside the boundary wall.
    #[inline(always)]
    pub(crate) fn interior(&self) -> Rect {
        self.interior
    }

    /// The cells that are not held as boundary wall. On an endless map the outermost ones only read as that.
    pub(crate) fn unwalled(&self) -> Rect {
        if self.origin.is_some() { self.bounds } else { self.interior }
    }

    /// Lets all of those be read and changed, or no longer. No step may be taken in between.
    pub(crate) fn open_edge(&mut self, is_open: bool) {
        self.interior = if is_open { self.unwalled() } else { self.walled_in() };
    }

    /// The interior while the edge is not open.
    pub(crate) fn walled_in(&self) -> Rect {
        Rect::new(1, 1, self.bounds.width - 2, self.bounds.height - 2)
    }

    /// A cell's place on the map, as far as it fits.
    #[inline]
    pub(crate) fn on_map(&self, place: [i32; 2]) -> [i32; 2] {
        let origin = self.origin.unwrap_or_default();
        [0, 1].map(|axis| place[axis].wrapping_add(origin[axis].wrapping_mul(CHUNK)))
    }

    /// The nearest point that lies in such a cell.
    pub(crate) fn inside(&self, point: Vec2) -> Vec2 {
        point.clamp(Vec2::splat(1.01), Vec2::new(self.bounds.width as f32, self.bounds.height as f32) - 1.01)
    }

    /// How many chunks there are, and so the first id that is not one.
    pub(crate) fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    /// How many of them own planes.
    pub(crate) fn allocated(&self) -> usize {
        self.live.len()
    }

    /// The chunk of a cell within the bounds, and the cell's index there.
    #[inline]
    pub(crate) fn locate(&self, [x, y]: [i32; 2]) -> (ChunkId, usize) {
        let (x, y) = (x as usize, y as usize);
        (y / SIDE * self.counts[0] as usize + x / SIDE, y % SIDE * SIDE + x % SIDE)
    }

    /// A chunk, and those that share a side with it.
    pub(crate) fn with_sides(&self, id: ChunkId) -> impl Iterator<Item = ChunkId> + use<> {
        [0, 1, 2, 3].map(|side| self.beside(id, side)).into_iter().flatten().chain([id])
    }

    /// All of a chunk's cells, also those beyond the bounds.
    pub(crate) fn area_of(&self, id: ChunkId) -> Rect {
        let id = id as i32;
        Rect::new(id % self.counts[0] * CHUNK, id / self.counts[0] * CHUNK, SIDE as u32, SIDE as u32)
    }

    /// The chunks that hold cells of `area`.
    pub(crate) fn chunks_in(&self, area: Rect) -> impl Iterator<Item = ChunkId> + use<> {
        let area = area.clipped(self.bounds);
        let across = self.counts[0];
        let cover = |cells: std::ops::Range<i32>| {
            if cells.is_empty() { 0..0 } else { cells.start / CHUNK..(cells.end - 1) / CHUNK + 1 }
        };
        Rect::from_ranges(cover(area.columns()), cover(area.rows()))
            .cells()
            .map(move |[x, y]| (y * across + x) as ChunkId)
    }

    /// A chunk and its neighbours, row by row.
    #[inline]
    pub(crate) fn around(&self, id: ChunkId) -> [Option<ChunkId>; 9] {
        let [across, down] = self.counts;
        let column = id as i32 % across;
        let row = id as i32 / across;
        if (1..across - 1).contains(&column) && (1..down - 1).contains(&row) {
            return std::array::from_fn(|nth| Some(id + nth % 3 + nth / 3 * across as usize - 1 - across as usize));
        }
        std::array::from_fn(|nth| {
            let (x, y) = (column + nth as i32 % 3 - 1, row + nth as i32 / 3 - 1);
            ((0..across).contains(&x) && (0..down).contains(&y)).then_some((y * across + x) as ChunkId)
        })
    }
}
