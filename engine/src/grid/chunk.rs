//! One chunk's planes, twice over.

use std::sync::Weak;

use siltwater_kernels::cell::{AREA, Cells, Cover, Floats, Nature, Part, SIDE};
use siltwater_kernels::material::MaterialSet;
use siltwater_kernels::summary::Summary;

use super::BOUNDARY;
use crate::Rect;
use crate::step::BackBuffer;

/// A bit for each cell of a chunk, row by row.
pub(crate) type Bitmap = [u64; SIDE];

/// A chunk's cells at one time.
pub(crate) struct Layer {
    pub(crate) cells: Box<Cells>,
    /// Empty while the chunk holds one liquid at most; else every liquid in it, by rising id.
    pub(crate) parts: Vec<Part>,
    pub(crate) summary: Summary,
}

pub(crate) struct Chunk {
    /// The present state. A step only reads it.
    pub(crate) front: Layer,
    /// A copy of it that a checkpoint holds, until it changes.
    pub(crate) frozen: Weak<Layer>,
    /// Where a step writes.
    pub(crate) back: BackBuffer,
    pub(crate) cover: Option<Box<Cover>>,
    pub(crate) status: Status,
}

/// What the planner remembers of a chunk.
#[derive(Clone, Copy)]
pub(crate) struct Status {
    /// The cells that bodies sealed before they last moved. Matter that they push aside must not cross these.
    pub(crate) was_sealed: Bitmap,
    /// Its fixed cells, without the boundary's.
    pub(crate) walls: u32,
    /// The quiet steps left until it sleeps.
    pub(crate) patience: u32,
    /// Its mean pressure when it was last astir. A slow drift from this wakes it.
    pub(crate) settled_pressure: f32,
    pub(crate) considered: bool,
    pub(crate) running: bool,
    pub(crate) terrain_changed: bool,
    pub(crate) fresh: bool,
}

impl Layer {
    pub(crate) fn empty() -> Self {
        Self { cells: bytemuck::zeroed_box(), parts: Vec::new(), summary: Summary::default() }
    }

    /// Each material in a cell, with its fill.
    #[inline]
    pub(crate) fn contents(&self, index: usize) -> impl Iterator<Item = (u8, f32)> {
        let is_mix = !self.parts.is_empty() && self.cells.phase_at(index).flows();
        let whole = (!is_mix).then(|| (self.cells.material[index], self.cells.fill[index]));
        let parts = self.parts.iter().map(move |part| (part.material, part.fill[index]));
        whole.into_iter().chain(parts).filter(|&(_, fill)| fill > 0.0)
    }

    /// Keeps a plane for each of `liquids`, which include all that it holds, if there are several.
    pub(crate) fn keep_apart(&mut self, liquids: MaterialSet) {
        if liquids.count() < 2 {
            return self.parts.clear();
        }
        if self.parts.iter().map(|part| part.material).eq(liquids.iter()) {
            return;
        }
        let (mut old, cells) = (std::mem::take(&mut self.parts), &self.cells);
        let was_pure = old.is_empty();
        self.parts.extend(liquids.iter().map(|material| {
            if let Some(nth) = old.iter().position(|part| part.material == material) {
                return old.swap_remove(nth);
            }
            let mut fill: Box<Floats> = bytemuck::zeroed_box();
            for index in (0..AREA).filter(|&index| was_pure && cells.material[index] == material) {
                fill[index] = cells.fill[index];
            }
            Part { material, fill }
        }));
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<Cells>() + self.parts.len() * size_of::<Floats>()
    }
}

impl Clone for Layer {
    fn clone(&self) -> Self {
        Self { cells: self.cells.clone(), parts: self.parts.clone(), summary: self.summary }
    }

    fn clone_from(&mut self, other: &Self) {
        self.cells.clone_from(&other.cells);
        self.parts.clone_from(&other.parts);
        self.summary = other.summary;
    }
}

impl Chunk {
    /// Air, and whatever of `area` is boundary.
    pub(crate) fn new(area: Rect, interior: Rect) -> Self {
        let mut front = Layer::empty();
        if area.clipped(interior) != area {
            for (index, _) in area.cells().enumerate().filter(|&(_, place)| !interior.contains(place)) {
                front.cells.set(index, &BOUNDARY);
            }
        }
        Self {
            front,
            frozen: Weak::new(),
            back: BackBuffer::default(),
            cover: None,
            status: Status {
                was_sealed: [0; SIDE],
                walls: 0,
                patience: 0,
                settled_pressure: 0.0,
                considered: false,
                running: false,
                terrain_changed: true,
                fresh: false,
            },
        }
    }

    /// Whether it could give up its planes.
    pub(crate) fn is_vacant(&self) -> bool {
        !self.front.summary.has_movable() && self.status.walls == 0 && self.cover.is_none()
    }

    /// The share of a cell that is under a body.
    #[inline]
    pub(crate) fn covered(&self, index: usize) -> f32 {
        self.cover.as_ref().map_or(0.0, |cover| cover.share[index])
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + 2 * self.front.bytes() + self.cover.as_ref().map_or(0, |_| size_of::<Cover>())
    }
}
