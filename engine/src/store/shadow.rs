//! Bodies over chunks of air. Far from matter a cover is only a short list, so that a scattered body costs no planes.

use siltwater_kernels::cell::{Cover, SIDE};
use siltwater_kernels::marks::{Bitmap, set_bits};
use siltwater_kernels::pages::Paged;

use super::{ChunkId, Grid};

/// Each covered cell's index, share and velocity, by rising index.
#[derive(Clone, Default)]
pub(crate) struct Shadow(Vec<(u16, f32, [f32; 2])>);

impl Shadow {
    pub(crate) fn of(cover: &Cover) -> Self {
        let reached = cover.reached.iter().enumerate().flat_map(|(y, &row)| set_bits(row).map(move |x| y * SIDE + x));
        let cell =
            |index: usize| (index as u16, cover.share[index], cover.velocity.each_ref().map(|plane| plane[index]));
        Self(reached.filter(|&index| cover.share[index] > 0.0).map(cell).collect())
    }

    /// As if the bodies had always lain there.
    pub(crate) fn to_cover(&self) -> Paged<Cover> {
        let mut cover: Paged<Cover> = Paged::default();
        for &(index, share, velocity) in &self.0 {
            let index = usize::from(index);
            (cover.share[index], [cover.velocity[0][index], cover.velocity[1][index]]) = (share, velocity);
            cover.was_sealed[index / SIDE] |= u64::from(share >= Cover::SEALED) << (index % SIDE);
            cover.reach(index);
        }
        cover
    }

    pub(super) fn share(&self, index: usize) -> f32 {
        self.0.binary_search_by_key(&(index as u16), |cell| cell.0).map_or(0.0, |nth| self.0[nth].1)
    }

    pub(super) fn cells(&self) -> Bitmap {
        let mut cells = [0; SIDE];
        self.0.iter().for_each(|&(index, ..)| cells[usize::from(index) / SIDE] |= 1 << (usize::from(index) % SIDE));
        cells
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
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
        self.chunk(id).map_or_else(|| self.shadows.contains_key(&id), |chunk| chunk.cover.is_some())
    }

    /// The chunk must own no planes.
    pub(crate) fn put_shadow(&mut self, id: ChunkId, shadow: Shadow) {
        self.airspace.doubt(id);
        _ = if shadow.0.is_empty() { self.shadows.remove(&id) } else { self.shadows.insert(id, shadow) };
    }

    /// Frees a chunk that holds no matter, unless some matter nearby must see its cover. Says whether it did.
    pub(super) fn vacate(&mut self, id: ChunkId) -> bool {
        let is_needless =
            self.chunk(id).is_some_and(|chunk| chunk.is_vacant() && (chunk.cover.is_none() || self.is_remote(id)));
        if let Some(chunk) = self.chunks[id].take_if(|_| is_needless) {
            self.put_shadow(id, chunk.cover().map(Shadow::of).unwrap_or_default());
            self.allocated -= 1;
        }
        is_needless
    }

    #[cfg(feature = "snapshot")]
    pub(crate) fn shadows(&self) -> impl ExactSizeIterator<Item = (ChunkId, &Shadow)> {
        self.shadows.iter().map(|(&id, shadow)| (id, shadow))
    }
}
