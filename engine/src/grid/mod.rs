//! The world's chunks, and which of them are astir.

mod chunk;
mod displace;
mod matter;

use std::sync::Weak;

use siltwater_kernels::cell::{Cell, Phase, SIDE};
use siltwater_kernels::material::MAX_MATERIALS;

use crate::ledger::{Ledger, quanta};
use crate::{MaterialId, Rect};
pub(crate) use chunk::{Bitmap, Chunk, Layer, Status};

/// A chunk's place in the grid, row by row.
pub(crate) type ChunkId = usize;

/// A chunk's side, for sums with coordinates.
pub(crate) const CHUNK: i32 = SIDE as i32;
/// The quiet steps before a chunk sleeps. Fewer, and a slow wave could be caught at its turning point.
pub(crate) const PATIENCE: u32 = 240;

pub(crate) const BOUNDARY: Cell =
    Cell { phase: Phase::Fixed as u8, material: MaterialId::WALL.0, fill: 1.0, ..Cell::AIR };

pub(crate) struct Grid {
    pub(crate) bounds: Rect,
    /// The cells inside the boundary wall.
    pub(crate) interior: Rect,
    /// Chunks across and down.
    counts: [i32; 2],
    /// A chunk of air owns nothing. Its part of the boundary wall is implied.
    pub(crate) chunks: Vec<Option<Box<Chunk>>>,
    pub(crate) allocated: usize,
    /// The chunks with patience left, in no order. They and their neighbours run.
    pub(crate) restless: Vec<ChunkId>,
    /// The chunks that the last plan considered. Empty ones are freed when they drop out.
    pub(crate) considered: Vec<ChunkId>,
    /// For each chunk, whether it may look different from when the host last asked.
    pub(crate) changed: Vec<bool>,
    /// The chunks with paint that waits to be balanced.
    pub(crate) fresh: Vec<ChunkId>,
    pub(crate) ledger: Ledger,
}

impl Grid {
    pub(crate) fn new([width, height]: [u32; 2]) -> Self {
        let counts = [width, height].map(|side| side.div_ceil(SIDE as u32) as i32);
        Self {
            bounds: Rect::new(0, 0, width, height),
            interior: Rect::new(1, 1, width - 2, height - 2),
            counts,
            chunks: (0..counts[0] * counts[1]).map(|_| None).collect(),
            allocated: 0,
            restless: Vec::new(),
            considered: Vec::new(),
            changed: vec![true; (counts[0] * counts[1]) as usize],
            fresh: Vec::new(),
            ledger: Ledger::default(),
        }
    }

    /// The chunk of a cell within the bounds, and the cell's index there.
    #[inline]
    pub(crate) fn locate(&self, [x, y]: [i32; 2]) -> (ChunkId, usize) {
        let (x, y) = (x as usize, y as usize);
        (y / SIDE * self.counts[0] as usize + x / SIDE, y % SIDE * SIDE + x % SIDE)
    }

    /// All of a chunk's cells, also those beyond the bounds.
    pub(crate) fn area_of(&self, id: ChunkId) -> Rect {
        let id = id as i32;
        Rect::new(id % self.counts[0] * CHUNK, id / self.counts[0] * CHUNK, SIDE as u32, SIDE as u32)
    }

    /// The chunks that hold cells of `area`.
    pub(crate) fn chunks_in(&self, area: Rect) -> impl Iterator<Item = ChunkId> + use<> {
        let (area, across) = (area.clipped(self.bounds), self.counts[0]);
        let cover = |cells: std::ops::Range<i32>| {
            if cells.is_empty() { 0..0 } else { cells.start / CHUNK..(cells.end - 1) / CHUNK + 1 }
        };
        Rect::from_ranges(cover(area.columns()), cover(area.rows()))
            .cells()
            .map(move |[x, y]| (y * across + x) as ChunkId)
    }

    /// A chunk and its neighbours, row by row.
    pub(crate) fn around(&self, id: ChunkId) -> [Option<ChunkId>; 9] {
        let [across, down] = self.counts;
        let (column, row) = (id as i32 % across, id as i32 / across);
        std::array::from_fn(|nth| {
            let (x, y) = (column + nth as i32 % 3 - 1, row + nth as i32 / 3 - 1);
            ((0..across).contains(&x) && (0..down).contains(&y)).then_some((y * across + x) as ChunkId)
        })
    }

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

    /// Gives a chunk planes, if it has none.
    #[inline]
    pub(crate) fn allocate(&mut self, id: ChunkId) -> &mut Chunk {
        if self.chunks[id].is_none() {
            self.chunks[id] = Some(Box::new(Chunk::new(self.area_of(id), self.interior)));
            self.allocated += 1;
        }
        self.chunks[id].as_mut().expect("just allocated")
    }

    /// Makes a chunk and its neighbours run.
    #[inline]
    pub(crate) fn wake(&mut self, id: ChunkId) {
        if std::mem::replace(&mut self.allocate(id).status.patience, PATIENCE) == 0 {
            self.restless.push(id);
        }
    }

    pub(crate) fn wake_all(&mut self) {
        for id in 0..self.chunks.len() {
            if self.chunks[id].is_some() {
                self.wake(id);
            }
        }
    }

    /// A chunk whose cells are about to be changed from outside a step.
    #[inline]
    pub(crate) fn edit(&mut self, id: ChunkId) -> &mut Chunk {
        self.wake(id);
        self.note_change(id);
        self.allocate(id)
    }

    /// Marks a chunk for the renderer, the colliders and the next checkpoint.
    #[inline]
    pub(crate) fn note_change(&mut self, id: ChunkId) {
        self.changed[id] = true;
        let chunk = self.allocate(id);
        (chunk.status.terrain_changed, chunk.frozen, chunk.front.summary.brimful) = (true, Weak::new(), false);
    }

    /// Makes the lists of chunks anew from the chunks' own status.
    pub(crate) fn relist(&mut self) {
        let listed = |is_listed: fn(&Status) -> bool| {
            self.allocated_chunks().filter(|(_, chunk)| is_listed(&chunk.status)).map(|(id, _)| id).collect()
        };
        (self.restless, self.considered, self.fresh) =
            (listed(|status| status.patience > 0), listed(|status| status.considered), listed(|status| status.fresh));
        self.allocated = self.allocated_chunks().count();
        self.changed.fill(true);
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
