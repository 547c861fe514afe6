//! Which chunks have bodies over them.

use std::sync::Arc;

use siltwater_kernels::cell::{Cover, Place};

use super::shadow::Shadow;
use super::shelf::Entry;
use super::{ChunkId, Grid};

impl Grid {
    /// Whether no chunk around this one has movable matter, which would have to see its cover.
    pub(super) fn is_remote(&self, id: ChunkId) -> bool {
        !self
            .around(id)
            .into_iter()
            .flatten()
            .filter_map(|id| self.chunk(id))
            .any(|chunk| chunk.summary().has_movable())
    }

    /// Whether a chunk takes a shadow in the place of a cover.
    pub(crate) fn is_bare(&self, id: ChunkId) -> bool {
        self.chunk(id).is_none() && self.is_remote(id)
    }

    pub(super) fn has_cover(&self, id: ChunkId) -> bool {
        self.live(id).map_or_else(|| self.shelf.get(id).shadow.is_some(), |chunk| chunk.cover.is_some())
    }

    /// Whether its cover has any cell, or has just had one. Packing must not change the answer.
    pub(crate) fn has_bodies(&self, id: ChunkId) -> bool {
        let shelved =
            || self.shelf.get(id).shadow.as_ref().is_some_and(|shadow| shadow.cells.len() + shadow.growth.len() > 0);
        self.live(id).map_or_else(shelved, |chunk| chunk.cover().is_some_and(|cover| cover.blocks.any()))
    }

    /// The velocity of the body over a cell, if one takes up half of it.
    pub(crate) fn body_velocity(&self, place: Place) -> Option<[f32; 2]> {
        let (id, index) = (self.covered(place) >= Cover::FIRM).then(|| self.locate(place))?;
        match self.live(id) {
            Some(chunk) => Some(chunk.cover()?.velocity.each_ref().map(|plane| plane[index])),
            None => {
                let cells = &self.shelf.get(id).shadow.as_ref()?.cells;
                Some(cells[cells.binary_search_by_key(&(index as u16), |cell| cell.0).ok()?].2)
            }
        }
    }

    /// The chunk must be air.
    pub(crate) fn put_shadow(&mut self, id: ChunkId, shadow: Shadow) {
        self.caches.invalidate(id);
        self.shelve(id, Entry { shadow: (!shadow.cells.is_empty()).then(|| Arc::new(shadow)), ..Entry::default() });
    }

    /// Frees a chunk that holds no matter, unless some matter nearby must see its cover. Says whether it did.
    pub(super) fn vacate(&mut self, id: ChunkId) -> bool {
        let is_needless = self.chunk(id).is_some_and(|chunk| {
            let is_empty = !chunk.summary().has_movable() && chunk.walls() == 0 && !chunk.heat_and_gas()[1];
            is_empty
                && chunk.activity().unmet == 0
                && chunk.activity().warmth == 0
                && (!chunk.has_cover() || self.is_remote(id))
        });
        if is_needless {
            let shelved = || self.shelf.get(id).shadow.as_deref().cloned();
            let shadow = self.live(id).map_or_else(shelved, |chunk| chunk.cover().map(Shadow::of)).unwrap_or_default();
            self.put_shadow(id, Shadow { was_sealed: None, growth: Vec::new(), ..shadow });
        }
        is_needless
    }
}
