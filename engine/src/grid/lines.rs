//! Reads and changes cells along a row or a column, finding and opening each chunk once.

use std::ops::Range;

use siltwater_kernels::cell::{Cell, Cells, Nature, Place, SIDE};
use siltwater_kernels::simd::BLOCK;

use super::ledger::quanta;
use super::squares::square_of;
use super::view::ChunkRef;
use super::{CHUNK, ChunkId, Grid};

/// Cells in a row or a column.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    pub(crate) first: Place,
    /// From one to the next.
    pub(crate) step: [i32; 2],
    pub(crate) length: i32,
}

impl Line {
    #[inline]
    pub(crate) fn at(self, nth: i32) -> Place {
        [self.first[0] + nth * self.step[0], self.first[1] + nth * self.step[1]]
    }

    /// Its part in each chunk.
    fn parts(self) -> impl Iterator<Item = Range<i32>> {
        let part_from = move |start: i32| {
            let along = self.at(start)[usize::from(self.step[0] == 0)].rem_euclid(CHUNK);
            let room = if self.step[0] + self.step[1] > 0 { CHUNK - along } else { along + 1 };
            (start < self.length).then(|| start..self.length.min(start + room))
        };
        std::iter::successors(part_from(0), move |part| part_from(part.end))
    }

    #[inline]
    fn index(self, nth: i32) -> usize {
        let [x, y] = self.at(nth).map(|along| along as usize % SIDE);
        y * SIDE + x
    }
}

impl Grid {
    /// The first cell of a line that is `wanted`. It ends at the bounds. Air that is no chunk has none, and the boundary
    /// may read as air.
    #[inline]
    pub(crate) fn find_along(
        &self,
        line: Line,
        mut wanted: impl FnMut(i32, Option<ChunkRef>, usize) -> bool,
    ) -> Option<i32> {
        line.parts().take_while(|part| self.bounds.contains(line.at(part.start))).find_map(|mut part| {
            let chunk = self.chunk(self.locate(line.at(part.start)).0);
            part.find(|&nth| wanted(nth, chunk, line.index(nth)))
        })
    }

    /// Changes the motion or pressure of a line's cells, given their places and covers. Their matter must stay as it is.
    #[inline]
    pub(crate) fn adjust_along(&mut self, line: Line, mut change: impl FnMut(Place, f32, &mut Cells, usize)) {
        for part in line.parts() {
            self.caches.invalidate(self.locate(line.at(part.start)).0);
            let chunk = self.open(line.at(part.start)).0;
            for nth in part {
                let index = line.index(nth);
                chunk.front.marks.dirty.insert(index);
                chunk.activity.stir(square_of(index));
                change(line.at(nth), chunk.covered(index), &mut chunk.front.cells, index);
            }
        }
    }

    /// Fills some columns of a row with `cell`, which is no particle, in the chunks where they are all bare air.
    /// Calls `otherwise` with each other place.
    pub(crate) fn spread(
        &mut self,
        y: i32,
        columns: Range<i32>,
        cell: &Cell,
        mut otherwise: impl FnMut(&mut Self, Place),
    ) {
        let line = Line { first: [columns.start, y], step: [1, 0], length: columns.len() as i32 };
        for part in line.parts() {
            let (id, first) = self.locate(line.at(part.start));
            let indices = first..first + part.len();
            let is_bare = |chunk: ChunkRef| match chunk {
                _ if chunk.heat_and_gas()[1] => false,
                ChunkRef::Live(chunk) => {
                    chunk.cells().phase[indices.clone()].iter().fold(0, |any, phase| any | phase) == Cell::AIR.phase
                }
                ChunkRef::Packed(_) => indices.clone().all(|index| chunk.phase_at(index).is_air()),
            };
            if !self.chunk(id).is_none_or(is_bare) || self.has_cover(id) || cell.phase().is_gas() {
                part.for_each(|nth| otherwise(self, line.at(nth)));
            } else if cell.fill > 0.0 {
                // The two ends tell the chunk all that it must know but which cells they are.
                self.replace(line.at(part.start), cell);
                if part.len() > 1 {
                    self.replace(line.at(part.end - 1), cell);
                }
                self.fill_between(id, first + 1..(indices.end - 1).max(first + 1), cell);
            }
        }
    }

    fn fill_between(&mut self, id: ChunkId, indices: Range<usize>, cell: &Cell) {
        self.ledger.added[usize::from(cell.material)] += quanta(cell.fill) * indices.len() as u64;
        let chunk = self.allocate(id);
        let y = indices.start / SIDE % SIDE;
        chunk.activity.stir(0xFF * square_of(y * SIDE));
        let buffer = &mut chunk.front;
        let bits = ((1 << indices.len()) - 1) << (indices.start % SIDE);
        chunk.walls += if cell.phase().is_fixed() { indices.len() as u32 } else { 0 };
        buffer.summary.wet[y] |= if cell.phase().flows() { bits } else { 0 };
        buffer.summary.full[y] &= !bits;
        indices.clone().step_by(BLOCK).chain(indices.clone().last()).for_each(|index| buffer.marks.dirty.insert(index));
        if let Some(part) = buffer.parts.iter_mut().find(|part| part.material == cell.material && cell.phase().flows())
        {
            part.fill[indices.clone()].fill(cell.fill);
        }
        buffer.cells.spread(cell, indices);
    }
}
