//! What the first steps will allocate, so that work can be refused while nothing is lost by it.

use std::collections::BTreeSet;

use siltwater_kernels::cell::{AREA, Cells, Cover, Floats, Particles};
use siltwater_kernels::material::MaterialSet;

use super::packing::CROWD;
use super::{Chunk, ChunkId, Grid};
use crate::Rect;

/// For a cell of a shadow, which is there twice while it is laid anew.
const SHADOW_BYTES: usize = 32;
/// For a chunk of ground once it is packed.
const GROUND_BYTES: usize = 2048;

impl Grid {
    /// For the chunks that have not run yet, and for so many new ones of `ground` and of `movable` matter.
    pub(crate) fn bytes_to_come(&self, ground: usize, movable: usize, has_particles: bool) -> usize {
        let layer = size_of::<Cells>() + if has_particles { size_of::<Particles>() } else { 0 };
        let own =
            movable * (size_of::<Chunk>() + 2 * layer) + ground.min(CROWD) * size_of::<Cells>() + ground * GROUND_BYTES;
        let reached = self.live.iter().chain(&self.lists.restless).flat_map(|&id| {
            let touches = self.chunk(id).map_or(0, |chunk| chunk.summary().touches);
            self.around(id).into_iter().enumerate().filter_map(move |(bit, id)| id.filter(|_| touches >> bit & 1 != 0))
        });
        own + reached.collect::<BTreeSet<ChunkId>>().into_iter().map(|id| self.bytes_to_run(id)).sum::<usize>()
    }

    /// Both layers of a running chunk get planes for all that could come in from around it.
    fn bytes_to_run(&self, id: ChunkId) -> usize {
        let (mut liquids, mut particles) = (MaterialSet::default(), 0);
        for chunk in self.around(id).into_iter().flatten().filter_map(|id| self.chunk(id)) {
            liquids = liquids.union(chunk.summary().liquids);
            particles |= usize::from(chunk.summary().particles.any());
        }
        let parts = if liquids.count() < 2 { 0 } else { liquids.count() };
        let layer = size_of::<Cells>() + particles * size_of::<Particles>() + parts * size_of::<Floats>();
        let held = self.live(id).map_or(0, |chunk| chunk.front.bytes() * if chunk.back.exists() { 2 } else { 1 });
        (2 * layer).saturating_sub(held)
    }

    /// For laying bodies with these bounds over the cells.
    pub(crate) fn bytes_to_cover(&self, bounds: impl Iterator<Item = Rect>) -> usize {
        let (mut chunks, mut cells) = (BTreeSet::new(), 0);
        for area in bounds.map(|area| area.clipped(self.interior)) {
            chunks.extend(self.chunks_in(area));
            cells += area.width as usize * area.height as usize;
        }
        let (bare, mut near): (Vec<ChunkId>, Vec<ChunkId>) = chunks.into_iter().partition(|&id| self.is_bare(id));
        let held: usize =
            bare.iter().filter_map(|&id| self.shelf.get(id).shadow.as_ref()).map(|shadow| shadow.bytes()).sum();
        let shadows = (cells.min(bare.len() * AREA) * SHADOW_BYTES).saturating_sub(held);
        near.retain(|&id| self.live(id).is_none_or(|chunk| chunk.cover.is_none()));
        let new = near.iter().filter(|&&id| self.live(id).is_none()).count();
        shadows + near.len() * size_of::<Cover>() + new * size_of::<Cells>()
    }
}
