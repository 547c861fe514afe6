//! A chunk's cells while it has no planes, and planes that stand in for those.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use elsa::sync::FrozenMap;
use siltwater_kernels::cell::pack::{Looks, Packed};
use siltwater_kernels::cell::summary::Summary;
use siltwater_kernels::cell::{Cells, Part};

use super::patches::KnownPatches;
use super::{ChunkRef, Layer, Version};

/// The passes for which planes that were lent are kept after their last use.
const LOAN: u32 = 120;

/// It never changes, so chunks, checkpoints and worlds can share it.
pub(crate) struct PackedChunk {
    pub(super) version: Version,
    pub(crate) cells: Packed,
    /// None if it names no movable matter.
    pub(super) summary: Option<Box<Summary>>,
    /// Its fixed cells, without the boundary's.
    pub(super) walls: u32,
    pub(super) patches: KnownPatches,
    pub(super) digest: OnceLock<u64>,
}

impl PackedChunk {
    pub(crate) fn new(cells: Packed, summary: &Summary, walls: u32) -> Self {
        let summary = (summary.has_movable() || summary.liquids.count() > 0).then(|| Box::new(*summary));
        Self { version: Version::new(), cells, summary, walls, patches: KnownPatches::new(), digest: OnceLock::new() }
    }

    /// Of air and fixed matter, with none of the boundary.
    pub(crate) fn of_ground(cells: Packed) -> Self {
        let walls = cells.occupied().iter().map(|row| row.count_ones()).sum();
        Self::new(cells, &Summary::EMPTY, walls)
    }

    #[inline(always)]
    pub(crate) fn summary(&self) -> &Summary {
        self.summary.as_deref().unwrap_or(&Summary::EMPTY)
    }

    /// Whether nothing in it can move.
    #[cfg(feature = "snapshot")]
    pub(crate) fn is_ground(&self) -> bool {
        self.summary.is_none()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.cells.bytes() + self.summary.as_deref().map_or(0, size_of_val)
    }
}

/// One set of planes, for reading many chunks one after another.
#[derive(Default)]
pub(crate) struct Unpacker(Option<(Layer, Looks)>);

impl Unpacker {
    /// A live chunk's own, or else a copy.
    pub(crate) fn planes<'a>(&'a mut self, chunk: ChunkRef<'a>) -> (&'a Cells, &'a [Part]) {
        match chunk {
            ChunkRef::Live(chunk) => (&chunk.front.cells, &chunk.front.parts),
            ChunkRef::Packed(entry) => self.unpack(&entry.cells().cells),
        }
    }

    pub(crate) fn unpack(&mut self, packed: &Packed) -> (&Cells, &[Part]) {
        let (layer, looks) = self.0.get_or_insert_with(|| (Layer::empty(), Looks::default()));
        packed.expand().restore(&mut layer.cells, &mut layer.parts, Some(looks), None);
        *looks = packed.looks().clone();
        (&layer.cells, &layer.parts)
    }
}

/// Planes of packed chunks that the host has borrowed, each with the passes since then.
#[derive(Default)]
pub(super) struct Loans(FrozenMap<Version, Box<(Layer, AtomicU32)>>);

impl Loans {
    pub(super) fn planes(&self, packed: &PackedChunk) -> &Cells {
        let unpack = || Box::new((Layer::of(&packed.cells), AtomicU32::new(0)));
        let (layer, idle) = self.0.get(&packed.version).unwrap_or_else(|| self.0.insert(packed.version, unpack()));
        idle.store(0, Ordering::Relaxed);
        &layer.cells
    }

    /// Counts a pass.
    pub(super) fn age(&mut self) {
        self.0.as_mut().retain(|_, loan| loan.1.fetch_add(1, Ordering::Relaxed) < LOAN);
    }
}
