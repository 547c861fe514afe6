//! How the patches of terrain join across chunks, and where it has been cut.

use siltwater_kernels::cell::Place;
use siltwater_kernels::cell::marks::set_bits;

use super::patches::{Patch, PatchId, Patches, SIDES};
use super::view::ChunkRef;
use super::{CHUNK, ChunkId, Grid};
use crate::base::shape::Rect;

impl Grid {
    fn patches(&self, id: ChunkId) -> Option<&Patches> {
        let chunk = self.chunk(id).filter(|chunk| chunk.walls() > 0)?;
        let cache = match chunk {
            ChunkRef::Live(chunk) => &chunk.patches,
            ChunkRef::Packed(entry) => &entry.cells().patches,
        };
        Some(cache.get_or_init(|| Box::new(Patches::of(chunk.terrain_and_walls()))))
    }

    pub(crate) fn patch(&self, (id, nth): PatchId) -> &Patch {
        &self.patches(id).expect("a patch has a chunk").all[nth]
    }

    /// The chunk on one side, unless the boundary wall is there.
    pub(crate) fn beside(&self, id: ChunkId, side: usize) -> Option<ChunkId> {
        let area = self.area_of(id).clipped(self.interior);
        let axis = side / 2;
        let mut place = [area.x, area.y];
        place[axis] += if SIDES[side][axis] < 0 { -1 } else { [area.width, area.height][axis] as i32 };
        self.interior.contains(place).then(|| self.locate(place).0)
    }

    fn patches_along(&self, id: ChunkId, side: usize, border: u64) -> impl Iterator<Item = PatchId> {
        let all = self.patches(id).map_or(&[][..], |patches| &patches.all).iter().enumerate();
        all.filter(move |(_, patch)| patch.borders[side] & border != 0).map(move |(nth, _)| (id, nth))
    }

    /// The patches that a cut in a chunk may have set loose.
    pub(crate) fn patches_by(&self, id: ChunkId) -> impl Iterator<Item = PatchId> {
        let own = (0..self.patches(id).map_or(0, |patches| patches.all.len())).map(move |nth| (id, nth));
        own.chain(
            (0..4)
                .filter_map(move |side| Some(self.patches_along(self.beside(id, side)?, side ^ 1, u64::MAX)))
                .flatten(),
        )
    }

    /// The patches of other chunks that one is joined to.
    pub(crate) fn patches_joined_to(&self, patch: PatchId) -> impl Iterator<Item = PatchId> {
        let borders = self.patch(patch).borders.into_iter().enumerate().filter(|&(_, border)| border != 0);
        borders
            .filter_map(move |(side, border)| Some(self.patches_along(self.beside(patch.0, side)?, side ^ 1, border)))
            .flatten()
    }

    /// Whether a patch lies against a wall.
    pub(crate) fn is_anchored(&self, patch: PatchId) -> bool {
        let walls_on = |side: usize| match self.beside(patch.0, side) {
            Some(other) => self.patches(other).map_or(0, |patches| patches.wall_borders[side ^ 1]),
            None => u64::MAX,
        };
        let Patch { is_anchored, borders, .. } = self.patch(patch);
        *is_anchored || (0..4).any(|side| borders[side] != 0 && borders[side] & walls_on(side) != 0)
    }

    /// Whether a chunk has any terrain.
    pub(crate) fn has_terrain(&self, id: ChunkId) -> bool {
        self.patches(id).is_some_and(|patches| !patches.all.is_empty())
    }

    pub(crate) fn bounds_of_patch(&self, patch: PatchId) -> Rect {
        let corner = self.area_of(patch.0);
        let own = self.patch(patch).bounds;
        Rect { x: corner.x + own.x, y: corner.y + own.y, ..own }
    }

    pub(crate) fn cells_of_patch(&self, patch: PatchId) -> impl Iterator<Item = Place> {
        let corner = self.area_of(patch.0);
        self.patch(patch)
            .runs
            .iter()
            .flat_map(move |&(y, bits)| set_bits(bits).map(move |x| [corner.x + x as i32, corner.y + y as i32]))
    }

    /// Takes note that a chunk's fixed cells have changed, in a way that `loosens` terrain or not.
    #[inline]
    pub(super) fn note_fixed_change(&mut self, id: ChunkId, loosens: bool) {
        let chunk = self.allocate(id);
        chunk.patches.take();
        chunk.looks = None;
        if loosens && !std::mem::replace(&mut chunk.is_cut, true) {
            self.cuts.push(id);
        }
    }

    /// Has the next pass look for loose terrain in an area.
    pub(crate) fn doubt_support(&mut self, area: Rect) {
        for id in self.chunks_in(area) {
            if self.chunk(id).is_some_and(|chunk| chunk.walls() > 0) && self.cuts.last() != Some(&id) {
                self.cuts.push(id);
            }
        }
    }

    /// The chunks in `area` where terrain has been painted or fixed matter taken away since the last call.
    pub(crate) fn take_cuts(&mut self, area: Rect) -> Vec<ChunkId> {
        let is_near = |&id: &ChunkId| area.grown(CHUNK as u32 - 1).contains([self.area_of(id).x, self.area_of(id).y]);
        let (mut taken, left): (Vec<ChunkId>, Vec<ChunkId>) = self.cuts.iter().copied().partition(is_near);
        self.cuts = left;
        taken.sort_unstable();
        taken.dedup();
        taken.iter().for_each(|&id| self.chunks[id].iter_mut().for_each(|chunk| chunk.is_cut = false));
        taken
    }
}
