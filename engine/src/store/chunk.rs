//! One chunk: its planes twice over, the bodies on it, and how lively it is.

use std::sync::Weak;

use siltwater_kernels::cell::{Cells, Cover, Part};
use siltwater_kernels::pages::Paged;
use siltwater_kernels::summary::Summary;

use super::Layer;
use super::access::BackBuffer;
use super::patches::KnownPatches;

pub(crate) struct Chunk {
    /// The present state. A step only reads it.
    pub(super) front: Layer,
    /// A copy of it that a checkpoint holds, until it changes.
    pub(super) frozen: Weak<Layer>,
    /// Where a step writes.
    pub(super) back: BackBuffer,
    pub(super) cover: Option<Paged<Cover>>,
    /// Its fixed cells, without the boundary's.
    pub(super) walls: u32,
    pub(super) patches: KnownPatches,
    /// It is among the grid's cuts.
    pub(super) is_cut: bool,
    pub(super) activity: Activity,
}

/// What the store remembers of a chunk from step to step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Activity {
    /// The quiet passes left until it sleeps.
    pub(crate) patience: u32,
    /// Its mean pressure when it was last astir, unless it was moving. A slow drift from this wakes it.
    pub(crate) settled_pressure: Option<f32>,
    /// It is restless or beside a chunk that is, or matter in one that runs is near it.
    pub(crate) considered: bool,
    pub(crate) running: bool,
    pub(crate) terrain_changed: bool,
    /// It has paint that waits to be balanced.
    pub(crate) fresh: bool,
}

impl Chunk {
    pub(super) fn new(front: Layer) -> Self {
        let activity = Activity { terrain_changed: true, ..Activity::default() };
        Self {
            front,
            frozen: Weak::new(),
            back: BackBuffer::default(),
            cover: None,
            walls: 0,
            patches: KnownPatches::new(),
            is_cut: false,
            activity,
        }
    }

    /// Whether it could give up its planes.
    pub(super) fn is_vacant(&self) -> bool {
        !self.front.summary.has_movable() && self.walls == 0
    }

    #[inline(always)]
    pub(crate) fn cells(&self) -> &Cells {
        &self.front.cells
    }

    /// See [`Layer::parts`].
    #[inline(always)]
    pub(crate) fn parts(&self) -> &[Part] {
        &self.front.parts
    }

    #[inline(always)]
    pub(crate) fn summary(&self) -> &Summary {
        &self.front.summary
    }

    #[inline(always)]
    pub(crate) fn cover(&self) -> Option<&Cover> {
        self.cover.as_deref()
    }

    #[inline(always)]
    pub(crate) fn activity(&self) -> Activity {
        self.activity
    }

    /// Each material in a cell, with its fill.
    #[inline]
    pub(crate) fn contents(&self, index: usize) -> impl Iterator<Item = (u8, f32)> {
        self.front.contents(index)
    }

    /// The share of a cell that is under a body.
    #[inline]
    pub(crate) fn covered(&self, index: usize) -> f32 {
        self.cover.as_ref().map_or(0.0, |cover| cover.share[index])
    }

    /// Whether it may hold anything but air, liquid and the boundary.
    #[cfg(feature = "rapier")]
    pub(crate) fn has_solids(&self) -> bool {
        self.walls > 0 || self.front.summary.particles.any()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + 2 * self.front.bytes() + self.cover.as_ref().map_or(0, |_| size_of::<Cover>())
    }
}
