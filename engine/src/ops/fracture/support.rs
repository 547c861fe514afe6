//! Finds the terrain that is no longer joined to a wall, nor rooted in grains. The search starts at the cuts, and goes from patch to patch
//! until it meets a wall, terrain that is known to stand, or more than can fall.

use std::collections::BTreeMap;

use siltwater_kernels::cell::{Nature, Place};

use crate::base::shape::{Rect, sides_of};
use crate::grid::{ChunkId, Grid, PatchId};
use crate::state::State;

/// The most cells in a piece that falls. It bounds the search, and the memory of the bodies.
const MOST_FALLING: u32 = 1 << 21;

impl State {
    /// The cells of each piece that the cuts in an area have set loose.
    pub(super) fn loose_terrain(&mut self, area: Rect) -> Vec<Vec<Place>> {
        let cuts = self.grid.take_cuts(area);
        cuts.iter().for_each(|&id| self.doubt_terrain(id));
        self.pieces_by(&cuts)
    }

    /// The cells of each loose piece in or beside some chunks.
    pub(super) fn pieces_by(&self, chunks: &[ChunkId]) -> Vec<Vec<Place>> {
        let cells =
            |patches: Vec<PatchId>| patches.into_iter().flat_map(|patch| self.grid.cells_of_patch(patch)).collect();
        self.loose_patches(chunks).into_iter().map(cells).collect()
    }

    /// The bounds of each piece that the next pass will find loose.
    pub(crate) fn bounds_of_loose_terrain(&self) -> Vec<Rect> {
        let bounds = |patches: Vec<PatchId>| {
            patches.into_iter().map(|patch| self.grid.bounds_of_patch(patch)).reduce(Rect::joined)
        };
        self.loose_patches(&self.grid.cuts).into_iter().filter_map(bounds).collect()
    }

    fn loose_patches(&self, cuts: &[ChunkId]) -> Vec<Vec<PatchId>> {
        let grid = &self.grid;
        if !(0..).zip(&self.materials.table).any(|(id, material)| material.phase.is_terrain() && grid.ledger.holds(id))
        {
            return Vec::new();
        }
        let mut found_from = BTreeMap::new();
        let starts = cuts.iter().flat_map(|&id| grid.patches_by(id));
        let is_held = |&patch: &PatchId| self.is_held(grid.bounds_of_patch(patch), grid.cells_of_patch(patch));
        let pieces = starts.filter_map(|start| loose_piece(grid, start, &mut found_from));
        let has_roots = (0..).zip(&self.materials.table).any(|(id, material)| material.rooted && grid.ledger.holds(id));
        let is_rooted = |&patch: &PatchId| has_roots && grid.cells_of_patch(patch).any(|place| self.is_rooted(place));
        pieces.filter(|piece| !piece.iter().any(is_held) && !piece.iter().any(is_rooted)).collect()
    }

    fn is_rooted(&self, place: Place) -> bool {
        self.materials.table[usize::from(self.grid.material_at(place))].rooted
            && sides_of(place).into_iter().any(|side| self.grid.matter_at(side).0.is_grain())
    }
}

/// The patches that are joined to `start`, if they are loose and no earlier search has met them.
fn loose_piece(grid: &Grid, start: PatchId, found_from: &mut BTreeMap<PatchId, PatchId>) -> Option<Vec<PatchId>> {
    if found_from.contains_key(&start) {
        return None;
    }
    found_from.insert(start, start);
    let mut waiting = vec![start];
    let mut piece = Vec::new();
    let mut cells = 0;
    // Depth first, and downwards first, where a wall is likeliest.
    while let Some(patch) = waiting.pop() {
        cells += grid.patch(patch).cells;
        if grid.is_anchored(patch) || cells > MOST_FALLING {
            return None;
        }
        for next in grid.patches_joined_to(patch) {
            match found_from.insert(next, start) {
                None => waiting.push(next),
                // A search that finds a loose piece finds all of it, so that one gave up on ground that stands.
                Some(earlier) if earlier != start => return None,
                Some(_) => {}
            }
        }
        piece.push(patch);
    }
    Some(piece)
}
