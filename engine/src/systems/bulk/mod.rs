//! Thick masses of grains that flow. The grains stay in their cells, and this system only says where they flow.

mod islands;
mod search;
mod step;

use std::collections::BTreeMap;

use siltwater_kernels::solvers::bulk::{PATCH, Stresses};

use crate::base::fingerprint::Fingerprint;
use crate::base::shape::Rect;
#[cfg(feature = "snapshot")]
use crate::grid::Slide;
use crate::grid::{CHUNK, ChunkId, Grid};
pub(crate) use siltwater_kernels::solvers::bulk::Mass;

/// The steps for which a patch flows on after the last motion in it or beside it. A cliff needs half of them to get going.
pub(crate) const HOLD: u32 = 48;
/// More than a patch takes in a pass, with those around it.
pub(crate) const PATCH_BYTES: u64 = 16 << 10;

/// A chunk's side, in patches.
const ACROSS: usize = CHUNK as usize / PATCH;

/// A patch in which grains flow.
#[derive(Clone, Copy)]
pub(crate) struct Flow {
    /// The steps until it is handed back to the rules for single grains.
    pub(crate) steps: u32,
    pub(crate) stresses: Stresses,
}

impl Flow {
    /// A negative pressure stands for the weight on a tile, and is given where the grains have support.
    fn starting(grid: &Grid, key: PatchKey) -> Self {
        let middle = first_cell(key) + PATCH / 2 * (CHUNK as usize + 1);
        let is_borne = grid.chunk(key.0).is_some_and(|chunk| chunk.get(middle).is_supported());
        Self { steps: HOLD, stresses: [[if is_borne { -1.0 } else { 0.0 }, 0.0, 0.0]; 4] }
    }
}

/// A patch by its chunk, and its number there, row by row.
pub(crate) type PatchKey = (ChunkId, u8);

/// All such patches.
#[derive(Clone, Default)]
pub(crate) struct Bulk {
    pub(crate) flows: BTreeMap<PatchKey, Flow>,
}

/// The key of a patch by its column and row in the world, if it is there.
fn key_of(grid: &Grid, place: [i32; 2]) -> Option<PatchKey> {
    let first = place.map(|along| along * PATCH as i32);
    let [x, y] = place.map(|along| along as usize % ACROSS);
    grid.bounds().contains(first).then(|| (grid.locate(first).0, (y * ACROSS + x) as u8))
}

fn place_of(grid: &Grid, (id, nth): PatchKey) -> [i32; 2] {
    let Rect { x, y, .. } = grid.area_of(id);
    [x / PATCH as i32 + i32::from(nth) % ACROSS as i32, y / PATCH as i32 + i32::from(nth) / ACROSS as i32]
}

/// The index of its first cell in its chunk.
fn first_cell((_, nth): PatchKey) -> usize {
    usize::from(nth) / ACROSS * PATCH * CHUNK as usize + usize::from(nth) % ACROSS * PATCH
}

impl Bulk {
    /// A bit for each patch of a chunk that flows.
    pub(crate) fn patches_in(&self, id: ChunkId) -> u64 {
        self.flows.range((id, 0)..=(id, u8::MAX)).fold(0, |bits, ((_, nth), _)| bits | 1 << nth)
    }

    /// Lets the grains in a cell's patch flow, and those around it.
    pub(crate) fn loosen_around(&mut self, grid: &Grid, cell: [i32; 2]) {
        let [x, y] = cell.map(|along| along / PATCH as i32);
        Rect::new(x - 1, y - 1, 3, 3).cells().for_each(|place| self.loosen(grid, place));
    }

    /// Lets a patch flow, or flow on, unless it is paused.
    fn loosen(&mut self, grid: &Grid, place: [i32; 2]) {
        let Some(key) = key_of(grid, place).filter(|&(id, _)| !grid.is_paused(id)) else { return };
        self.flows.entry(key).or_insert_with(|| Flow::starting(grid, key)).steps = HOLD;
    }

    /// Whether a grid has such a patch.
    #[cfg(feature = "snapshot")]
    pub(crate) fn is_key(grid: &Grid, key: PatchKey) -> bool {
        key.0 < grid.chunk_count() && key_of(grid, place_of(grid, key)) == Some(key)
    }

    /// Follows a scroll. Grains that leave are single ones again.
    #[cfg(feature = "snapshot")]
    pub(crate) fn translate(&mut self, slide: Slide) {
        self.flows =
            self.flows.iter().filter_map(|(&(id, nth), &flow)| Some(((slide.moved(id)?, nth), flow))).collect();
    }

    pub(crate) fn hash(&self, print: &mut Fingerprint) {
        print.add_list(&self.flows, |print, (&(id, nth), &Flow { steps, stresses })| {
            [id as u64, nth.into(), steps.into()].into_iter().for_each(|number| print.add_whole(number));
            stresses.into_iter().for_each(|stress| print.add(stress));
        });
    }
}
