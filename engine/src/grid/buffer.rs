//! One of the two sets of a chunk's planes.

use siltwater_kernels::Laws;
use siltwater_kernels::base::pages::Paged;
use siltwater_kernels::base::settings::launch_speed;
use siltwater_kernels::cell::marks::{ChunkBlocks, Marks};
use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::cell::pack::{Looks, Packed};
use siltwater_kernels::cell::summary::Summary;
use siltwater_kernels::cell::{AREA, Cell, Cells, Floats, Part, Phase};
use siltwater_kernels::simd::Isa;
use siltwater_kernels::solvers::flight::fast_blocks;
use siltwater_kernels::solvers::liquid::Rapids;
use siltwater_kernels::stencil::gravity::Down;

use super::CHUNK;
use crate::base::materials::MaterialId;
use crate::base::shape::{Rect, centre_of};

pub(crate) const BOUNDARY: Cell =
    Cell { phase: Phase::Fixed as u8, material: MaterialId::WALL.0, fill: 1.0, ..Cell::AIR };

/// Of two liquids with their fills. The first wins a tie.
pub(crate) fn larger(a: (u8, f32), b: (u8, f32)) -> (u8, f32) {
    if b.1 > a.1 { b } else { a }
}

/// A chunk's cells at one time.
pub(crate) struct Buffer {
    pub(crate) cells: Paged<Cells>,
    /// Empty while the chunk holds one liquid at most; else every liquid in it, by rising id.
    pub(crate) parts: Vec<Part>,
    /// Those that the pass which writes it may put there.
    pub(crate) expected: MaterialSet,
    pub(crate) summary: Summary,
    /// How it differs from the chunk's other buffer.
    pub(crate) marks: Marks,
    /// Where the pass that wrote it has left matter that may take off. It means nothing after that pass.
    pub(super) fast: ChunkBlocks,
    /// The liquid that it has left too fast for a long pass.
    pub(super) rapids: Rapids,
}

impl Buffer {
    pub(crate) fn empty() -> Self {
        Self {
            cells: Paged::default(),
            parts: Vec::new(),
            expected: MaterialSet::EMPTY,
            summary: Summary::EMPTY,
            marks: Marks::ALL,
            fast: ChunkBlocks::NONE,
            rapids: Rapids::NONE,
        }
    }

    /// Its summary is the caller's to set.
    pub(crate) fn of(packed: &Packed) -> Self {
        let mut buffer = Self::empty();
        packed.expand().restore(&mut buffer.cells, &mut buffer.parts, Some(&Looks::default()), None);
        buffer
    }

    /// Air, and whatever of `area` is boundary.
    pub(crate) fn walled(area: Rect, interior: Rect) -> Self {
        let mut buffer = Self::empty();
        if area.clipped(interior) != area {
            for (index, _) in area.cells().enumerate().filter(|&(_, place)| !interior.contains(place)) {
                buffer.cells.set(index, &BOUNDARY);
            }
        }
        buffer
    }

    /// Brings the summary up to date after a step, which began with `before` and `marked`.
    pub(crate) fn summarise(&mut self, isa: Isa, before: &Summary, marked: &Marks, sleep_speed: Option<f32>) {
        let written = self.marks.changed();
        if written.any() || marked.changed().any() {
            self.summary.follow(isa, before, &self.cells, &self.parts, &written, sleep_speed);
        } else {
            self.summary = *before;
        }
    }

    /// Follows that, while the cells are still in the cache. `chunk` is its column and row.
    pub(crate) fn find_fast_matter(&mut self, isa: Isa, laws: &Laws, chunk: [i32; 2], in_bulk: ChunkBlocks) {
        let moving = self.flowing() | (self.marks.dirty & self.summary.particles & !in_bulk);
        let down = Down::of(laws.gravity.at(centre_of(chunk) * CHUNK as f32));
        self.fast = fast_blocks(isa, &self.cells, &moving, launch_speed(laws.settings), down);
    }

    /// Follows it too.
    pub(crate) fn find_rapids(&mut self, isa: Isa) {
        self.rapids = Rapids::of(isa, &self.cells, &self.summary, &self.flowing());
    }

    fn flowing(&self) -> ChunkBlocks {
        let [left, right] = self.summary.moving;
        self.marks.changed() & (left | right)
    }

    /// Keeps a plane for each of `liquids`, which include all that it holds, if there are several.
    pub(crate) fn keep_apart(&mut self, liquids: MaterialSet) {
        if liquids.count() < 2 {
            return self.parts.clear();
        }
        if self.parts.iter().map(|part| part.material).eq(liquids.iter()) {
            return;
        }
        let mut old = std::mem::take(&mut self.parts);
        let cells = &self.cells;
        let was_pure = old.is_empty();
        self.parts.extend(liquids.iter().map(|material| {
            if let Some(nth) = old.iter().position(|part| part.material == material) {
                return old.swap_remove(nth);
            }
            let mut fill: Paged<Floats> = Paged::default();
            for index in (0..AREA).filter(|&index| was_pure && cells.material[index] == material) {
                fill[index] = cells.fill[index];
            }
            Part { material, fill }
        }));
    }

    /// Changes one liquid's part of a cell. A chunk that so gets its second liquid starts to keep them apart.
    pub(super) fn change_part(&mut self, index: usize, material: u8, change: f32) {
        if !self.summary.liquids.contains(material) {
            self.summary.liquids.insert(material);
            let mut liquids = self.summary.liquids;
            self.parts.iter().for_each(|part| liquids.insert(part.material));
            self.keep_apart(liquids);
        }
        if let Some(part) = self.parts.iter_mut().find(|part| part.material == material) {
            part.fill[index] += change;
        }
    }

    pub(super) fn largest_part(&self, index: usize) -> Option<(u8, f32)> {
        self.parts.iter().map(|part| (part.material, part.fill[index])).reduce(larger)
    }

    /// Changes one liquid's fill in a cell of air or liquid.
    pub(super) fn change_liquid(&mut self, index: usize, material: u8, change: f32) {
        self.change_part(index, material, change);
        let largest = self.largest_part(index).unwrap_or((material, 0.0));
        self.cells.fill[index] += change;
        self.cells.phase[index] = Phase::Liquid as u8;
        self.cells.material[index] = largest.0;
        if self.cells.fill[index] == 0.0 {
            self.cells.set(index, &Cell::AIR);
            self.summary.set_wet(index, false);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.cells.bytes() + self.parts.len() * size_of::<Floats>()
    }
}
