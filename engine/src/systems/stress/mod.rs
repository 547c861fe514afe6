//! The stress in terrain. It is worked out from scratch, and only around chunks that are in doubt, so none of it is stored.

mod blocks;
mod draw;
mod footings;
mod structure;

use std::collections::BTreeMap;

use crate::grid::ChunkId;
pub(crate) use footings::Footings;
pub(crate) use structure::{Overload, STRUCTURE_BYTES, Structure};

/// That the terrain of a chunk may not stand.
#[derive(Clone, Copy)]
pub(crate) struct Doubt {
    /// The step from which it is looked into.
    pub(crate) due: u64,
    pub(crate) cause: Cause,
}

/// Each goes before those above it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    /// What lies on the terrain may have changed.
    Load,
    /// The terrain itself has.
    Cut,
    /// The pressure of the gas that it encloses has.
    Pressure,
    /// The host has been warned, so what is overloaded now cracks.
    Creak,
    /// Terrain has formed on a liquid, and may be joined to nothing.
    Crust,
}

#[derive(Clone, Default)]
pub(crate) struct Doubts(pub(crate) BTreeMap<ChunkId, Doubt>);

impl Doubts {
    /// One that is raised already stays, unless it has a lesser cause.
    pub(crate) fn raise(&mut self, id: ChunkId, doubt: Doubt) {
        let known = self.0.entry(id).or_insert(doubt);
        if known.cause < doubt.cause {
            *known = doubt;
        }
    }

    #[cfg(feature = "snapshot")]
    pub(crate) fn translate(&mut self, slide: crate::grid::Slide) {
        for (id, doubt) in std::mem::take(&mut self.0) {
            slide.moved(id).into_iter().for_each(|id| _ = self.0.insert(id, doubt));
        }
    }
}
