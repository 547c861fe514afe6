//! Finds the chunks in which no heat can flow, without giving them planes. A vast map of ice is little else.
//!
//! The answer follows from the cells alone, so it is the same for a live chunk as for a packed one.

use std::collections::BTreeMap;

use siltwater_kernels::cell::{AREA, Field, HEAT};

use super::view::ChunkRef;
use super::{ChunkId, Grid};

/// Whether a fixed material lasts at some heat, inside more fixed matter of that heat.
pub(crate) type Lasts<'a> = &'a dyn Fn(u8, f32) -> bool;

pub(super) struct Equilibrium<'a> {
    grid: &'a Grid,
    lasts: Lasts<'a>,
    /// The one heat of each chunk of fixed matter that has been read, if it has one.
    known: BTreeMap<ChunkId, Option<f32>>,
}

impl<'a> Equilibrium<'a> {
    pub(super) fn new(grid: &'a Grid, lasts: Lasts<'a>) -> Self {
        Self { grid, lasts, known: BTreeMap::new() }
    }

    /// Whether a chunk and all around it are fixed matter of one temperature, which that leaves as it is.
    pub(super) fn holds_in(&mut self, id: ChunkId) -> bool {
        let Some(heat) = self.even_heat(id) else { return false };
        self.grid.around(id).into_iter().flatten().all(|other| self.even_heat(other) == Some(heat))
    }

    fn even_heat(&mut self, id: ChunkId) -> Option<f32> {
        let Self { grid, lasts, known } = self;
        let chunk = grid.chunk(id)?;
        if chunk.walls() == 0 || chunk.walls() as usize + grid.boundary_in(id) < AREA || chunk.heat_and_gas()[1] {
            return None;
        }
        *known.entry(id).or_insert_with(|| {
            let inside = grid.area_of(id).clipped(grid.unwalled()).cells();
            let mut heats = inside.map(|place| chunk.carried(grid.locate(place).1)[HEAT]);
            let heat = heats.next()?;
            let is_known_even = match chunk {
                ChunkRef::Live(_) => !chunk.heat_and_gas()[0],
                ChunkRef::Packed(entry) => entry.cells().cells.is_even(Field::CARRIED[HEAT]),
            };
            let is_even = is_known_even || heats.all(|other| other == heat);
            (is_even && chunk.materials().iter().all(|material| lasts(material, heat))).then_some(heat)
        })
    }
}
