//! Reading cells.

use std::collections::HashSet;

use siltwater_kernels::cell::material::MAX_MATERIALS;
use siltwater_kernels::cell::{AREA, Cell, Cells, Phase, SIDE};

use super::buffer::BOUNDARY;
use super::chunk::Chunk;
use super::ledger::quanta;
use super::view::{ChunkRef, slowly};
use super::{ChunkId, Grid};
use crate::base::materials::MaterialId;
use crate::base::shape::Rect;

impl Grid {
    /// A chunk, if it has planes now.
    #[inline(always)]
    pub(crate) fn live(&self, id: ChunkId) -> Option<&Chunk> {
        self.chunks[id].as_deref()
    }

    /// A chunk, unless it is air.
    #[inline(always)]
    pub(crate) fn chunk(&self, id: ChunkId) -> Option<ChunkRef<'_>> {
        match self.live(id) {
            Some(chunk) => Some(ChunkRef::Live(chunk)),
            None => Some(self.shelf.get(id)).filter(|entry| entry.packed.is_some()).map(ChunkRef::Packed),
        }
    }

    pub(crate) fn all_chunks(&self) -> impl Iterator<Item = (ChunkId, ChunkRef<'_>)> {
        (0..self.chunks.len()).filter_map(|id| Some((id, self.chunk(id)?)))
    }

    /// Those, and the chunks of air that have bodies over them.
    #[cfg(feature = "snapshot")]
    pub(crate) fn ids_with_entries(&self) -> impl Iterator<Item = ChunkId> {
        (0..self.chunks.len()).filter(|&id| self.chunk(id).is_some() || self.has_cover(id))
    }

    /// A chunk's planes. Those of a packed one are made, and kept for a while.
    pub(crate) fn lend<'a>(&'a self, chunk: ChunkRef<'a>) -> &'a Cells {
        match chunk {
            ChunkRef::Live(chunk) => chunk.cells(),
            ChunkRef::Packed(entry) => self.loans.planes(entry.cells()),
        }
    }

    /// The chunk that holds an interior cell, unless it is air, and the cell's index there.
    #[inline(always)]
    pub(crate) fn find(&self, place: [i32; 2]) -> Option<(ChunkRef<'_>, usize)> {
        let (id, index) = self.interior.contains(place).then(|| self.locate(place))?;
        Some((self.chunk(id)?, index))
    }

    /// Gives `read` what [`Grid::find`] would. It is compiled apart for a live chunk, for those who read several planes.
    #[inline(always)]
    pub(crate) fn read<T>(&self, place: [i32; 2], read: impl Fn(Option<(ChunkRef<'_>, usize)>) -> T) -> T {
        let located = self.interior.contains(place).then(|| self.locate(place));
        match located.and_then(|(id, index)| Some((self.live(id)?, index))) {
            Some((chunk, index)) => read(Some((ChunkRef::Live(chunk), index))),
            None => slowly(|| read(self.find(place))),
        }
    }

    /// Gives `read` what [`Grid::find`] finds in each cell of an area that meets the interior, row by row.
    #[inline(always)]
    pub(crate) fn read_area(&self, area: Rect, mut read: impl FnMut(ChunkRef<'_>, usize)) {
        let area = area.clipped(self.interior);
        let [(id, first), (last_id, _)] =
            [[area.x, area.y], [area.columns().end - 1, area.rows().end - 1]].map(|corner| self.locate(corner));
        match self.live(id).filter(|_| id == last_id) {
            Some(chunk) => {
                for row in (first..).step_by(SIDE).take(area.height as usize) {
                    (row..row + area.width as usize).for_each(|index| read(ChunkRef::Live(chunk), index % AREA));
                }
            }
            None => area.cells().filter_map(|place| self.find(place)).for_each(|(chunk, index)| read(chunk, index)),
        }
    }

    /// Any cell. Beyond the bounds all is wall.
    pub(crate) fn cell(&self, place: [i32; 2]) -> Cell {
        match self.find(place) {
            Some((chunk, index)) => chunk.get(index),
            None if self.interior.contains(place) => Cell::AIR,
            None => BOUNDARY,
        }
    }

    /// The phase and the fill of any cell.
    #[inline]
    pub(crate) fn matter_at(&self, place: [i32; 2]) -> (Phase, f32) {
        self.read(
            place,
            #[inline(always)]
            |found| match found {
                Some((chunk, index)) => (chunk.phase_at(index), chunk.fill(index)),
                None if self.interior.contains(place) => (Phase::Air, 0.0),
                None => (Phase::Fixed, 1.0),
            },
        )
    }

    /// The material of any cell.
    pub(crate) fn material_at(&self, place: [i32; 2]) -> u8 {
        match self.find(place) {
            Some((chunk, index)) => chunk.material(index),
            None if self.interior.contains(place) => MaterialId::AIR.0,
            None => BOUNDARY.material,
        }
    }

    /// The first material in a cell that is `wanted`, with its fill.
    pub(crate) fn content(&self, place: [i32; 2], wanted: impl Fn(u8) -> bool) -> Option<(u8, f32)> {
        let (chunk, index) = self.find(place)?;
        chunk.contents(index).find(|&(material, _)| wanted(material))
    }

    /// The share of a cell that is under a body.
    #[inline]
    pub(crate) fn covered(&self, place: [i32; 2]) -> f32 {
        match self.find(place) {
            Some((chunk, index)) => chunk.covered(index),
            None if !self.interior.contains(place) => 0.0,
            None => {
                let (id, index) = self.locate(place);
                self.shelf.get(id).shadow.as_ref().map_or(0.0, |shadow| shadow.share(index))
            }
        }
    }

    /// The bytes that the cells take up, with all their buffers.
    pub(crate) fn bytes(&self) -> usize {
        let mut counted = HashSet::new();
        let mut bytes = size_of_val(&self.chunks[..]) + self.shelf.bytes();
        for id in 0..self.chunks.len() {
            let live = self.live(id);
            let entry = self.shelf.get(id);
            let packed = live.map_or(&entry.packed, |chunk| &chunk.packed).as_ref();
            bytes += packed.filter(|packed| counted.insert(packed.version)).map_or(0, |packed| packed.bytes());
            bytes += live.map_or(0, Chunk::bytes) + entry.shadow.as_ref().map_or(0, |shadow| shadow.bytes());
        }
        bytes
    }

    /// The cells of a chunk that are boundary wall.
    pub(crate) fn boundary_in(&self, id: ChunkId) -> usize {
        let inside = self.area_of(id).clipped(self.unwalled());
        AREA - (inside.width * inside.height) as usize
    }

    /// Adds a chunk's quanta of each material to `sums`.
    pub(crate) fn count_into(&self, id: ChunkId, sums: &mut [u64; MAX_MATERIALS]) {
        let mut add = |material: u8, quanta: u64| sums[usize::from(material)] += quanta;
        match self.chunk(id) {
            Some(ChunkRef::Packed(entry)) => entry.cells().cells.tally(add),
            Some(chunk) => (0..AREA)
                .flat_map(|index| chunk.contents(index).chain(chunk.in_pores(index)).chain(chunk.gases(index)))
                .for_each(|part| add(part.0, quanta(part.1))),
            None => return,
        }
        sums[usize::from(MaterialId::WALL.0)] -= quanta(1.0) * self.boundary_in(id) as u64;
    }

    /// The quanta of each material in the interior.
    pub(crate) fn census(&self) -> [u64; MAX_MATERIALS] {
        let mut sums = [0; MAX_MATERIALS];
        (0..self.chunks.len()).for_each(|id| self.count_into(id, &mut sums));
        sums
    }
}
