//! A chunk's cells while it has no planes.

use std::sync::OnceLock;

use siltwater_kernels::cell::pack::Packed;
use siltwater_kernels::cell::summary::Summary;

use super::patches::KnownPatches;
use super::version::Version;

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
