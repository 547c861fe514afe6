//! Tells the terrain that nothing can overload from that which a load may break.

use std::array::from_fn;

use siltwater_kernels::cell::SIDE;

use super::{ChunkId, ChunkRef, Grid};

/// Terrain is slender where it is thinner than the first of these for as long as the second.
const THICK: usize = 17;
const LONG: usize = 32;

impl Grid {
    /// Whether a chunk is solid, as are the eight around it and all from there to a side of the world.
    pub(crate) fn is_bedrock(&self, id: ChunkId) -> bool {
        let is_solid = |id: ChunkId| {
            let inside = self.area_of(id).clipped(self.interior);
            self.chunk(id).is_some_and(|chunk| chunk.walls() >= inside.width * inside.height)
        };
        let is_founded = |side: usize| std::iter::successors(Some(id), |&id| self.beside(id, side)).all(is_solid);
        self.around(id).into_iter().flatten().all(is_solid) && (0..4).rev().any(is_founded)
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
        let solid = |id: Option<ChunkId>| Some(fixed(id)).map_or([0; SIDE], |[a, b]| from_fn(|y| a[y] | b[y]));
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
