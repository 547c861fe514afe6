//! Tells the terrain that nothing can overload from that which a load may break.

use std::array::from_fn;

use glam::Vec2;
use siltwater_kernels::cell::{Nature, SIDE};

use super::patches::SIDES;
use super::{ChunkId, ChunkRef, Grid, PatchId};
use crate::base::ray::Ray;
use crate::base::shape::cell_at;

/// Terrain is slender where it is thinner than the first of these for as long as the second.
const THICK: usize = 17;
const LONG: usize = 32;

impl Grid {
    fn is_solid_chunk(&self, id: ChunkId) -> bool {
        let inside = self.area_of(id).clipped(self.interior);
        self.chunk(id).is_some_and(|chunk| chunk.walls() >= inside.width * inside.height)
    }

    /// Whether all is solid from one side of a chunk to that of the world.
    fn is_solid_beyond(&self, id: ChunkId, side: usize) -> bool {
        std::iter::successors(self.beside(id, side), |&id| self.beside(id, side)).all(|id| self.is_solid_chunk(id))
    }

    /// Whether a chunk is solid, as are the eight around it and all from there to a side of the world.
    pub(crate) fn is_bedrock(&self, id: ChunkId) -> bool {
        self.around(id).into_iter().flatten().all(|id| self.is_solid_chunk(id))
            && (0..4).rev().any(|side| self.is_solid_beyond(id, side))
    }

    /// Whether a patch has its whole width on ground that is solid all the way down.
    pub(crate) fn is_founded(&self, patch: PatchId, down: [i32; 2]) -> bool {
        let side = SIDES.iter().position(|&side| side == down);
        side.is_some_and(|side| self.patch(patch).borders[side] == u64::MAX && self.is_solid_beyond(patch.0, side))
    }

    /// Whether there is terrain at a point, with open cells soon after it along some way.
    pub(crate) fn is_ledge(&self, point: Vec2, way: Vec2) -> bool {
        let mut cells = Ray::ahead(point, way, THICK as f32).map(|entered| self.matter_at(entered.place).0);
        self.matter_at(cell_at(point)).0.is_terrain() && cells.any(|phase| phase.is_open())
    }

    /// Whether a chunk has a beam or a wall of terrain, which a load could break.
    pub(crate) fn has_slender_terrain(&self, id: ChunkId) -> bool {
        let fixed = |id: Option<ChunkId>| match id.map(|id| self.chunk(id)) {
            Some(chunk) => chunk.filter(|chunk| chunk.walls() > 0).map_or([[0; SIDE]; 2], ChunkRef::terrain_and_walls),
            None => [[u64::MAX; SIDE]; 2],
        };
        if !self.has_terrain(id) {
            return false;
        }
        let terrain = fixed(Some(id))[0];
        let solid = |id: Option<ChunkId>| {
            let [terrain, walls] = fixed(id);
            from_fn::<u64, SIDE, _>(|y| terrain[y] | walls[y])
        };
        let own = solid(Some(id));
        let [left, right, above, below] = [0, 1, 2, 3].map(|side| solid(self.beside(id, side)));
        // Each cell that is left after an erosion and a dilation lies in a thick part.
        let stack = [above, own, below].concat();
        let cores = Vec::from_iter(stack.windows(THICK).map(|rows| rows.iter().fold(u64::MAX, |all, row| all & row)));
        let beams = (0..SIDE).fold(0, |any, y| {
            any | cores[SIDE + y + 1 - THICK..=SIDE + y].iter().fold(terrain[y], |thin, core| thin & !core)
        });
        let is_in_wall = |&y: &usize| {
            let row = u128::from(left[y] >> 32) | u128::from(own[y]) << 32 | u128::from(right[y]) << 96;
            let core = (0..THICK).fold(row, |all, shift| all & row >> shift);
            terrain[y] & !((0..THICK).fold(0, |any, shift| any | core << shift) >> 32) as u64 != 0
        };
        (beams.count_ones() as usize).max((0..SIDE).filter(is_in_wall).count()) >= LONG
    }
}
