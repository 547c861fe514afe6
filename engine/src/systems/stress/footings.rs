//! The grains that bear terrain which is joined to nothing.

use std::collections::BTreeMap;

use siltwater_kernels::cell::marks::Bitmap;
use siltwater_kernels::cell::{Place, SIDE};

use crate::grid::{ChunkId, Grid};

/// Their cells, by chunk.
#[derive(Clone, Default)]
pub(crate) struct Footings(pub(crate) BTreeMap<ChunkId, Bitmap>);

impl Footings {
    pub(crate) fn insert(&mut self, grid: &Grid, place: Place) {
        let (id, index) = grid.locate(place);
        self.0.entry(id).or_insert([0; SIDE])[index / SIDE] |= 1 << (index % SIDE);
    }

    /// Forgets those of each chunk in which any has gone, and lets what they bore be searched for its support.
    pub(crate) fn check(&mut self, grid: &mut Grid) {
        let has_lost = |id: &ChunkId| {
            self.0.get(id).is_some_and(|cells| {
                let grains = grid.chunk(*id).map_or([0; SIDE], |chunk| grid.lend(chunk).grains());
                cells.iter().zip(grains).any(|(own, grains)| own & !grains != 0)
            })
        };
        let mut lost = Vec::from_iter(grid.may_move().take_while(|_| !self.0.is_empty()).filter(has_lost));
        lost.sort_unstable();
        for id in lost {
            if self.0.remove(&id).is_some() {
                grid.doubt_support(grid.area_of(id).grown(1));
            }
        }
    }
}
