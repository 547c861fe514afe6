//! The cells that bodies collide with: walls, and particles whose support leads down to one.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use rapier2d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld};
use siltwater_kernels::cell::SIDE;
use siltwater_kernels::marks::{Bitmap, set_bits};

use crate::Rect;
use crate::store::{Chunk, ChunkId, Grid};

/// Half the thickness of the boundary's colliders, which no body can be pushed through.
const RAMPART: f32 = 1000.0;
/// A grain that settles under more of a body than this does not become terrain, or it would jack the body up.
const MOST_OVERLAP: f32 = 0.1;

/// One voxel collider for the whole world, so that bodies do not catch on the borders of chunks.
#[derive(Clone)]
pub(super) struct Terrain {
    pub(super) voxels: ColliderHandle,
    /// The cells that the collider has, for the chunks that a body has come near.
    pub(super) known: BTreeMap<ChunkId, Vec<u64>>,
}

impl Terrain {
    pub(super) fn new(physics: &mut PhysicsWorld, bounds: Rect) -> Self {
        let half = Vec2::new(bounds.width as f32, bounds.height as f32) / 2.0;
        for side in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
            let size = RAMPART + half * side.perp().abs();
            physics
                .colliders
                .insert(ColliderBuilder::cuboid(size.x, size.y).translation(half + side * (half - 1.0 + RAMPART)));
        }
        // A voxel collider cannot be empty. This one lies deep in the boundary.
        let voxels = physics.colliders.insert(ColliderBuilder::voxels(Vec2::ONE, &[IVec2::splat(-16)]));
        Self { voxels, known: BTreeMap::new() }
    }

    /// Changes the voxels of the cells that have changed in the chunks of `area`.
    pub(super) fn refresh(&mut self, physics: &mut PhysicsWorld, grid: &mut Grid, area: Rect) {
        for id in grid.chunks_in(area) {
            let (whole, interior) = (grid.area_of(id), grid.interior());
            if !grid.take_terrain_change(id) {
                continue;
            }
            let before: Bitmap = self.known.get(&id).map_or([0; SIDE], |known| std::array::from_fn(|y| known[y]));
            let now = grid.chunk(id).map_or([0; SIDE], |chunk| firm_cells(chunk, whole.clipped(interior), &before));
            if now == before {
                continue;
            }
            let voxels = physics.colliders[self.voxels].shape_mut().as_voxels_mut().expect("terrain is voxels");
            for y in 0..SIDE {
                for x in set_bits(now[y] ^ before[y]) {
                    voxels.set_voxel(IVec2::new(whole.x + x as i32, whole.y + y as i32), now[y] >> x & 1 != 0);
                }
            }
            self.known.insert(id, now.to_vec());
        }
    }
}

fn firm_cells(chunk: &Chunk, area: Rect, before: &Bitmap) -> Bitmap {
    let (mut firm, cells) = ([0; SIDE], chunk.cells());
    if !chunk.has_solids() {
        return firm;
    }
    let columns = area.columns().fold(0, |columns, x| columns | 1 << (x as usize % SIDE));
    for y in area.rows().map(|y| y as usize % SIDE) {
        let [walls, ground] = cells.walls_and_ground(y);
        let is_clear = |&x: &usize| chunk.covered(y * SIDE + x) < MOST_OVERLAP;
        let new = set_bits(ground & !before[y]).filter(is_clear).fold(0, |new, x| new | 1 << x);
        firm[y] = (walls | ground & before[y] | new) & columns;
    }
    firm
}
