//! Takes each mass that flows through a pass.

use std::collections::btree_map::Entry;

use siltwater_kernels::Laws;
use siltwater_kernels::cell::{AIR, WALL};
use siltwater_kernels::simd::Isa;
use siltwater_kernels::solvers::bulk::{Frame, Mass, PATCH, Patch};

use super::islands::islands;
use super::{Bulk, Flow, HOLD, PatchKey, first_cell, key_of, place_of};
use crate::base::shape::Rect;
use crate::grid::Grid;

/// The patches around one mass.
#[derive(Clone, Copy)]
struct Area {
    frame: Frame,
    /// In that frame.
    bounds: Rect,
}

impl Area {
    fn local(self, [x, y]: [i32; 2]) -> [usize; 2] {
        [(x - self.bounds.x) as usize, (y - self.bounds.y) as usize]
    }

    fn index(self, [x, y]: [usize; 2]) -> usize {
        y * self.bounds.width as usize + x
    }

    /// For each patch, whether it is one of some that flow, or lies beside one.
    fn near(self, patches: impl Iterator<Item = [usize; 2]>) -> Vec<bool> {
        let mut is_near = vec![false; self.bounds.width as usize * self.bounds.height as usize];
        for [x, y] in patches {
            (y - 1..=y + 1).for_each(|y| is_near[self.index([x - 1, y])..][..3].fill(true));
        }
        is_near
    }
}

impl Bulk {
    /// Moves the grains that flow, lets the flow spread to those beside them, and ends it where they have come to rest.
    pub(crate) fn step(&mut self, grid: &mut Grid, laws: &Laws, mass: &mut Mass, isa: Isa) {
        let mut chunks = Vec::from_iter(self.flows.keys().map(|&(id, _)| id));
        chunks.dedup();
        chunks.retain(|&id| !grid.is_paused(id));
        for island in islands(grid, &chunks) {
            let keys = island.iter().flat_map(|&id| self.flows.range((id, 0)..=(id, u8::MAX))).map(|(&key, _)| key);
            let frame = Frame::of(laws.gravity.uniform);
            let squares = Vec::from_iter(keys.map(|key| frame.square(place_of(grid, key))));
            let around = squares.iter().map(|&[x, y]| Rect::new(x - 1, y - 1, 3, 3));
            let area = Area { frame, bounds: around.reduce(Rect::joined).unwrap_or_default() };
            let keys = self.read(grid, area, &area.near(squares.iter().map(|&square| area.local(square))), mass);
            mass.step(isa, laws);
            let moving = mass.patches.all.iter().filter(|patch| patch.is_moving).map(|patch| patch.place);
            let is_stirred = area.near(moving);
            for (nth, key) in keys.into_iter().enumerate().filter_map(|(nth, key)| Some((nth, key?))) {
                let patch = &mass.patches.all[nth];
                let rests = self.follow(grid, key, patch, is_stirred[area.index(patch.place)], laws.settings.stride);
                if patch.is_changed() {
                    let cells = grid.open_patch(key.0, first_cell(key), PATCH);
                    mass.patches.write(nth, rests, laws.tables, cells, first_cell(key));
                }
            }
        }
    }

    /// Reads the patches that are `wanted`. Returns the key of each, unless it is paused or lies beyond the world.
    fn read(
        &self,
        grid: &mut Grid,
        Area { frame, bounds }: Area,
        wanted: &[bool],
        mass: &mut Mass,
    ) -> Vec<Option<PatchKey>> {
        mass.patches.clear(frame, [bounds.width as usize, bounds.height as usize]);
        let mut keys = Vec::new();
        for (square, _) in bounds.cells().zip(wanted).filter(|&(_, &is_wanted)| is_wanted) {
            let key = key_of(grid, frame.world_square(square)).filter(|&(id, _)| !grid.is_paused(id));
            let (cells, cover) = match key {
                Some((id, _)) if grid.chunk(id).is_none() && !grid.has_bodies(id) && grid.boundary_in(id) == 0 => {
                    (&AIR, None)
                }
                Some((id, _)) => {
                    let chunk = &*grid.allocate(id);
                    (chunk.cells(), chunk.cover())
                }
                None => (&WALL, None),
            };
            let stresses = key.and_then(|key| self.flows.get(&key)).map(|flow| flow.stresses);
            mass.patches.read(Area { frame, bounds }.local(square), stresses, cells, cover, key.map_or(0, first_cell));
            keys.push(key);
        }
        keys
    }

    /// Starts, prolongs or ends the flow in a patch after a pass of some `steps`. Says whether its grains come to rest.
    fn follow(&mut self, grid: &Grid, key: PatchKey, patch: &Patch, is_stirred: bool, steps: u32) -> bool {
        match self.flows.entry(key) {
            Entry::Occupied(mut flow) => {
                let left = if is_stirred { HOLD } else { flow.get().steps.saturating_sub(steps) };
                if left == 0 || patch.is_wet {
                    flow.remove();
                    return patch.is_still;
                }
                flow.insert(Flow { steps: left, stresses: patch.stresses });
            }
            Entry::Vacant(room) if is_stirred && !patch.is_wet => _ = room.insert(Flow::starting(grid, key)),
            Entry::Vacant(_) => {}
        }
        false
    }
}
