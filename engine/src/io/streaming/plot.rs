//! Chunks that are seen for the first time.

use siltwater_kernels::cell::{AREA, Nature, Phase, SIDE};

use crate::base::error::{Error, Result};
use crate::base::materials::{MaterialId, Materials};
use crate::base::memory;
use crate::grid::{CHUNK, most_chunk_bytes};
use crate::ops::scroll::materials_in;

/// Makes the chunks of an endless map. Any closure that takes a [`Plot`] is one.
///
/// For runs to repeat, a chunk must depend on its place alone. It may be asked for again after an error or a rewind, and
/// before it is seen: the depth of a sea is read from the chunks over the window.
pub trait Generator: Send {
    /// Puts the matter into a plot.
    fn generate(&mut self, plot: &mut Plot);
}

impl<F: FnMut(&mut Plot) + Send> Generator for F {
    fn generate(&mut self, plot: &mut Plot) {
        self(plot);
    }
}

/// A chunk that is being generated. It starts as air, and each cell is filled with one material at rest.
#[derive(Debug)]
pub struct Plot<'a> {
    chunk: [i32; 2],
    materials: &'a Materials,
    cells: Vec<MaterialId>,
}

impl<'a> Plot<'a> {
    /// Its column and row among the chunks of the map.
    pub fn chunk(&self) -> [i32; 2] {
        self.chunk
    }

    /// Its first cell's place on the map.
    pub fn corner(&self) -> [i64; 2] {
        self.chunk.map(|along| i64::from(along) * i64::from(CHUNK))
    }

    /// Those of the world.
    pub fn materials(&self) -> &'a Materials {
        self.materials
    }

    /// Its 64 × 64 cells, row by row.
    pub fn cells_mut(&mut self) -> &mut [MaterialId] {
        &mut self.cells
    }

    /// Gives the cells, row by row, the materials that have these [indices](MaterialId::index).
    pub fn fill_with_indices(&mut self, indices: &[u8]) {
        self.cells.iter_mut().zip(indices).for_each(|(cell, &index)| *cell = MaterialId(index));
    }

    /// Gives each cell the material for its place on the map.
    pub fn fill_with(&mut self, mut material_at: impl FnMut([i64; 2]) -> MaterialId) {
        let [left, top] = self.corner();
        for (y, row) in (top..).zip(self.cells.chunks_mut(SIDE)) {
            (left..).zip(row).for_each(|(x, cell)| *cell = material_at([x, y]));
        }
    }
}

pub(super) fn generate(
    generator: &mut dyn Generator,
    materials: &Materials,
    chunk: [i32; 2],
) -> Result<Vec<MaterialId>> {
    memory::check("the new chunks", AREA)?;
    let mut plot = Plot { chunk, materials, cells: vec![MaterialId::AIR; AREA] };
    generator.generate(&mut plot);
    let highest = MaterialId(plot.cells.iter().map(|material| material.0).fold(0, u8::max));
    materials.require(highest).map_err(|error| Error::in_chunk(chunk, format!("cannot be generated: {error}")))?;
    Ok(plot.cells)
}

/// The most that painting a chunk takes. Ground is packed at once, and all else needs planes.
pub(super) fn bytes_for(cells: &[MaterialId], materials: &Materials) -> u64 {
    let present = materials_in(cells);
    let count = |is_counted: fn(Phase) -> bool| {
        present.iter().filter(|&id| is_counted(materials.table[usize::from(id)].phase)).count() as u64
    };
    match count(|phase| phase.is_movable() || phase.is_gas()) {
        0 => 2 * AREA as u64,
        _ => most_chunk_bytes(count(|phase| phase.flows()), count(|phase| phase.is_gas())) / 2,
    }
}
