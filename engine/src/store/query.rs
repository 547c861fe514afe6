//! Reading the store.

use siltwater_kernels::cell::{Cell, Phase, SIDE};
use siltwater_kernels::lanes::BLOCK;
use siltwater_kernels::material::MAX_MATERIALS;

use super::layer::BOUNDARY;
use super::{Chunk, ChunkId, Grid, quanta};
use crate::Rect;

impl Grid {
    #[inline]
    pub(crate) fn chunk(&self, id: ChunkId) -> Option<&Chunk> {
        self.chunks[id].as_deref()
    }

    pub(crate) fn allocated_chunks(&self) -> impl Iterator<Item = (ChunkId, &Chunk)> {
        self.chunks.iter().enumerate().filter_map(|(id, chunk)| Some((id, chunk.as_deref()?)))
    }

    /// The chunk that holds an interior cell, if it owns planes, and the cell's index there.
    #[inline]
    pub(crate) fn find(&self, place: [i32; 2]) -> Option<(&Chunk, usize)> {
        let (id, index) = self.interior.contains(place).then(|| self.locate(place))?;
        Some((self.chunk(id)?, index))
    }

    /// Any cell. Beyond the bounds all is wall.
    pub(crate) fn cell(&self, place: [i32; 2]) -> Cell {
        match self.find(place) {
            Some((chunk, index)) => chunk.front.cells.get(index),
            None if self.interior.contains(place) => Cell::AIR,
            None => BOUNDARY,
        }
    }

    /// The phase and the fill of any cell.
    #[inline]
    pub(crate) fn matter_at(&self, place: [i32; 2]) -> (Phase, f32) {
        match self.find(place) {
            Some((chunk, index)) => (chunk.front.cells.phase_at(index), chunk.front.cells.fill[index]),
            None if self.interior.contains(place) => (Phase::Air, 0.0),
            None => (Phase::Fixed, 1.0),
        }
    }

    /// The first material in a cell that is `wanted`, with its fill.
    pub(crate) fn content(&self, place: [i32; 2], wanted: impl Fn(u8) -> bool) -> Option<(u8, f32)> {
        let (chunk, index) = self.find(place)?;
        chunk.front.contents(index).find(|&(material, _)| wanted(material))
    }

    /// The share of a cell that is under a body.
    #[inline]
    pub(crate) fn covered(&self, place: [i32; 2]) -> f32 {
        match self.find(place) {
            Some((chunk, index)) => chunk.covered(index),
            None if self.shadows.is_empty() || !self.interior.contains(place) => 0.0,
            None => {
                let (id, index) = self.locate(place);
                self.shadows.get(&id).map_or(0.0, |shadow| shadow.share(index))
            }
        }
    }

    /// Whether a block that `area` meets has particles.
    pub(crate) fn may_have_particles(&self, area: Rect) -> bool {
        self.chunks_in(area).any(|id| {
            let (part, Some(chunk)) = (area.clipped(self.area_of(id)), self.chunk(id)) else { return false };
            let [first, last] = [part.columns().start, part.columns().end - 1].map(|x| x as usize % SIDE / BLOCK);
            let columns = u8::MAX >> (SIDE / BLOCK - 1 - (last - first)) << first;
            part.rows().any(|y| chunk.summary().particles.0[y as usize % SIDE] & columns != 0)
        })
    }

    /// The bytes that the cells take up, with all their buffers.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.chunks[..])
            + self.shadows.values().map(super::Shadow::bytes).sum::<usize>()
            + self.allocated_chunks().map(|(_, chunk)| chunk.bytes()).sum::<usize>()
    }

    /// The quanta of each material in the interior.
    pub(crate) fn census(&self) -> [u64; MAX_MATERIALS] {
        let mut sums = [0; MAX_MATERIALS];
        for (id, chunk) in self.allocated_chunks() {
            for place in self.area_of(id).clipped(self.interior).cells() {
                for (material, fill) in chunk.front.contents(self.locate(place).1) {
                    sums[usize::from(material)] += quanta(fill);
                }
            }
        }
        sums
    }
}
