//! A flood fill over patches of air, which ends once that is known to be open or has been found whole.

use std::sync::Arc;

use siltwater_kernels::cell::marks::{Bitmap, set_bits};
use siltwater_kernels::simd::Isa;

use super::AirConditions;
use super::shape::PocketShape;
use crate::base::order::sort_by_number;
use crate::base::shape::{Rect, Shape};
use crate::grid::{AirCache, ChunkId, Grid, Patch, PatchId, Pocket, Space, part_in, part_of};

/// A space of more cells is as good as the sky. It bounds the search.
const MOST_CELLS: u32 = 1 << 16;
/// Air in fewer cells is foam, and dissolves.
const FEWEST_CELLS: u32 = 4;

/// The pockets that may have changed in a pass.
#[derive(Default)]
pub(super) struct Survey {
    /// Those that have only grown or shrunk, with their new shapes.
    pub(super) followed: Vec<(Arc<Pocket>, PocketShape)>,
    /// Those whose air must be searched for.
    pub(super) lost: Vec<Arc<Pocket>>,
}

impl Survey {
    /// Finds the enclosed air of the lost pockets, and any new one in the chunks that are `due`. A pocket that the search
    /// runs into counts as lost too.
    pub(super) fn search(&mut self, mut search: Search, due: &[ChunkId]) -> (Vec<Space>, Space) {
        let lost = united(self.lost.iter().map(|pocket| &pocket.parts));
        lost.iter().for_each(|(id, cells)| search.start_in(*id, cells));
        if !due.is_empty() {
            let followed = united(self.followed.iter().map(|(_, shape)| &shape.parts));
            due.iter().for_each(|&id| search.start_in(id, &part_of(&followed, id).map(|row| !row)));
        }
        let mut known = 0;
        while known < search.found.len() && !self.followed.is_empty() {
            let found = united(search.found[known..].iter());
            let meets =
                |(id, cells): &(ChunkId, Bitmap)| cells.iter().zip(part_of(&found, *id)).any(|(a, b)| a & b != 0);
            let first = self.lost.len();
            self.lost.extend(
                self.followed.extract_if(.., |(_, shape)| shape.parts.iter().any(meets)).map(|(pocket, _)| pocket),
            );
            known = search.found.len();
            let lost = united(self.lost[first..].iter().map(|pocket| &pocket.parts));
            lost.iter().for_each(|(id, cells)| search.start_in(*id, cells));
        }
        search.finish()
    }
}

fn united<'a>(spaces: impl Iterator<Item = &'a Space>) -> Space {
    let mut parts = Vec::from_iter(spaces.flatten());
    sort_by_number(&mut parts, |part| part.0 as i64);
    let unite = |parts: &[&(ChunkId, Bitmap)]| {
        let mut all = *parts[0];
        parts[1..].iter().for_each(|part| all.1.iter_mut().zip(&part.1).for_each(|(all, row)| *all |= row));
        all
    };
    parts.chunk_by(|a, b| a.0 == b.0).map(unite).collect()
}

/// One round of searches. No patch is met twice in it.
pub(super) struct Search<'a> {
    grid: &'a Grid,
    cache: &'a mut AirCache,
    conditions: &'a AirConditions<'a>,
    /// Searches up to this number were made before.
    earlier: u64,
    waiting: Vec<PatchId>,
    met: Vec<PatchId>,
    found: Vec<Space>,
    foam: Space,
}

impl<'a> Search<'a> {
    pub(super) fn new(grid: &'a Grid, cache: &'a mut AirCache, conditions: &'a AirConditions) -> Self {
        let [waiting, met] = std::mem::take(&mut cache.patch_lists);
        Self { grid, earlier: cache.searches, cache, conditions, waiting, met, found: Vec::new(), foam: Space::new() }
    }

    /// The airy cells of each enclosed space, and those of the foam that has been met.
    pub(super) fn finish(self) -> (Vec<Space>, Space) {
        self.cache.patch_lists = [self.waiting, self.met];
        (self.found, self.foam)
    }

    /// Follows the air in some cells of a chunk.
    pub(super) fn start_in(&mut self, id: ChunkId, cells: &Bitmap) {
        let isa: Isa = self.conditions.isa;
        for nth in 0..self.cache.label(self.grid, isa, id).len() {
            let cached = self.cache.get(id);
            let patch = &self.cache.get(id).patches()[nth];
            let is_foam = patch.cells < FEWEST_CELLS && patch.borders == [0; 4];
            let is_wanted = || patch.runs.iter().any(|&(y, bits)| bits & cached.airy[y] & cells[y] != 0);
            if is_foam {
                let foam = part_in(&mut self.foam, id);
                patch.runs.iter().for_each(|&(y, bits)| foam[y] |= bits);
            } else if cached.met_by[nth] <= self.earlier && is_wanted() && self.is_enclosed((id, nth)) {
                self.keep();
            }
        }
    }

    fn keep(&mut self) {
        let airy = |&(id, nth): &PatchId| {
            let cached = self.cache.get(id);
            cached.patches()[nth].runs.iter().flat_map(|&(y, bits)| set_bits(bits & cached.airy[y]))
        };
        let is_foam = self.met.iter().flat_map(airy).nth(FEWEST_CELLS as usize - 1).is_none();
        let mut space = Space::new();
        for &(id, nth) in &self.met {
            let cached = self.cache.get(id);
            let cells = part_in(if is_foam { &mut self.foam } else { &mut space }, id);
            cached.patches()[nth].runs.iter().for_each(|&(y, bits)| cells[y] |= bits & cached.airy[y]);
        }
        self.found.extend((!is_foam).then_some(space));
    }

    fn is_enclosed(&mut self, start: PatchId) -> bool {
        self.cache.searches += 1;
        let search = self.cache.searches;
        let mut cells = 0;
        self.cache.get_mut(start.0).met_by[start.1] = search;
        self.met.clear();
        self.waiting.clear();
        self.waiting.push(start);
        while let Some((id, nth)) = self.waiting.pop() {
            let patch = &self.cache.get(id).patches()[nth];
            cells += patch.cells;
            if cells > MOST_CELLS || self.is_vented(id, patch) {
                return false;
            }
            let borders = patch.borders;
            // Depth first, and upwards first, where the sky is likeliest.
            for side in [3, 0, 1, 2].into_iter().filter(|&side| borders[side] != 0) {
                let Some(other) = self.grid.beside(id, side) else { continue };
                for next in 0..self.cache.label(self.grid, self.conditions.isa, other).len() {
                    let cached = self.cache.get_mut(other);
                    if cached.patches()[next].borders[side ^ 1] & borders[side] == 0 || cached.met_by[next] == search {
                        continue;
                    }
                    // A search that finds enclosed air finds all of it, so that one gave up on air that is open.
                    if cached.met_by[next] > self.earlier {
                        return false;
                    }
                    cached.met_by[next] = search;
                    self.waiting.push((other, next));
                }
            }
            self.met.push((id, nth));
        }
        true
    }

    /// Whether a patch reaches the top of the world, or a drain.
    fn is_vented(&self, id: ChunkId, patch: &Patch) -> bool {
        let corner = self.grid.area_of(id);
        let within = self.grid.walled_in();
        let [right, down] = self.conditions.down;
        let bounds = Rect { x: corner.x + patch.bounds.x, y: corner.y + patch.bounds.y, ..patch.bounds };
        let above = if [right, down] == [0; 2] {
            bounds.grown(1)
        } else {
            Rect { x: bounds.x - right, y: bounds.y - down, ..bounds }
        };
        let reaches = |vent: &Shape| {
            let has = |[x, y]: [i32; 2]| {
                patch.runs.iter().any(|&(row, bits)| row as i32 == y - corner.y && bits >> (x - corner.x) & 1 != 0)
            };
            vent.bounds().meets(bounds) && vent.cells(bounds).any(has)
        };
        above.clipped(within) != above || self.conditions.vents.iter().any(reaches)
    }
}
