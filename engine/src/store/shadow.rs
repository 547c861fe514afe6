//! Bodies over chunks that are not live. Their cover is only a short list, so that a scattered body costs no planes.

use std::sync::Arc;

use siltwater_kernels::base::pages::Paged;
use siltwater_kernels::cell::marks::{Bitmap, set_bits};
use siltwater_kernels::cell::{Cover, SIDE};

use super::{ChunkId, Entry, Grid};

#[derive(Clone, Default)]
pub(crate) struct Shadow {
    /// Each covered cell's index, share and velocity, by rising index.
    pub(crate) cells: Vec<(u16, f32, [f32; 2])>,
    /// None over air, where it is as if the bodies had always lain there.
    pub(crate) was_sealed: Option<Box<Bitmap>>,
}

impl Shadow {
    pub(crate) fn of(cover: &Cover) -> Self {
        let reached = cover.reached.iter().enumerate().flat_map(|(y, &row)| set_bits(row).map(move |x| y * SIDE + x));
        let cell =
            |index: usize| (index as u16, cover.share[index], cover.velocity.each_ref().map(|plane| plane[index]));
        Self { cells: reached.filter(|&index| cover.share[index] > 0.0).map(cell).collect(), was_sealed: None }
    }

    /// With all that a later step reads of the cover.
    pub(crate) fn exactly(cover: &Cover) -> Self {
        Self { was_sealed: Some(Box::new(cover.was_sealed)), ..Self::of(cover) }
    }

    pub(crate) fn to_cover(&self) -> Paged<Cover> {
        let mut cover: Paged<Cover> = Paged::default();
        for &(index, share, velocity) in &self.cells {
            let index = usize::from(index);
            (cover.share[index], [cover.velocity[0][index], cover.velocity[1][index]]) = (share, velocity);
            cover.was_sealed[index / SIDE] |= u64::from(share >= Cover::SEALED) << (index % SIDE);
            cover.reach(index);
        }
        cover.was_sealed = self.was_sealed.as_deref().copied().unwrap_or(cover.was_sealed);
        cover
    }

    pub(super) fn share(&self, index: usize) -> f32 {
        self.cells.binary_search_by_key(&(index as u16), |cell| cell.0).map_or(0.0, |nth| self.cells[nth].1)
    }

    pub(super) fn bitmap(&self) -> Bitmap {
        let mut cells = [0; SIDE];
        self.cells.iter().for_each(|&(index, ..)| cells[usize::from(index) / SIDE] |= 1 << (usize::from(index) % SIDE));
        cells
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.cells[..]) + self.was_sealed.as_deref().map_or(0, size_of_val)
    }
}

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

    /// Whether its cover has any cell.
    pub(crate) fn has_bodies(&self, id: ChunkId) -> bool {
        let shelved = || self.shelf.get(id).shadow.as_ref().is_some_and(|shadow| !shadow.cells.is_empty());
        self.live(id).map_or_else(shelved, |chunk| chunk.cover().is_some_and(|cover| cover.blocks.any()))
    }

    /// The chunk must be air.
    pub(crate) fn put_shadow(&mut self, id: ChunkId, shadow: Shadow) {
        self.surveys.doubt(id);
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
            self.put_shadow(id, Shadow { was_sealed: None, ..shadow });
        }
        is_needless
    }
}
