//! Finds the pressure of a new sea whose surface lies over the window, by generating the chunks up to there.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::IVec2;
use siltwater_kernels::cell::{Nature, Place, SIDE};

use super::plot::{self, Generator};
use crate::base::error::Result;
use crate::base::gravity::down_at;
use crate::base::materials::MaterialId;
use crate::grid::{CHUNK, ChunkId};
use crate::ops::scroll::Arrival;
use crate::state::State;

/// A deeper sea counts as this deep, in cells.
const DEEPEST: i32 = 4096;

struct Sounder<'a> {
    generator: &'a mut dyn Generator,
    state: &'a State,
    /// The window's first chunk on the map.
    origin: IVec2,
    plots: BTreeMap<[i32; 2], Vec<MaterialId>>,
}

/// One cell of each stretch of new liquid along the window's top, with the pressure on it.
pub(super) fn sound(
    generator: &mut dyn Generator,
    state: &State,
    origin: [i32; 2],
    arrivals: &[(ChunkId, Arrival)],
) -> Result<Vec<(Place, f32)>> {
    let size = IVec2::new(state.grid.bounds().width as i32, state.grid.bounds().height as i32);
    let (down, gravity) = down_at(&state.gravity, (size / 2).into());
    let down = IVec2::from(down);
    let (first, along) = ((size - 1) * (-down).max(IVec2::ZERO), down.perp().abs());
    let mut sounder = Sounder { generator, state, origin: origin.into(), plots: BTreeMap::new() };
    let mut found = Vec::new();
    let mut is_known = false;
    for place in (0..size.dot(along)).map(|nth| first + along * nth).filter(|_| gravity > 0.0) {
        let (id, index) = state.grid.locate(place.into());
        let is_liquid = |nth: usize| match &arrivals[nth].1 {
            Arrival::New(cells) => state.materials.table[usize::from(cells[index].0)].phase.flows(),
            Arrival::Stored { .. } => false,
        };
        if !arrivals.binary_search_by_key(&id, |&(id, _)| id).is_ok_and(is_liquid) {
            is_known = false;
        } else if !is_known && let Some(mass) = sounder.mass_over(place, down)? {
            found.push((place.into(), mass * gravity));
            is_known = true;
        }
    }
    Ok(found)
}

impl Sounder<'_> {
    /// The mass of the liquid that stands on a cell, unless it ends under a roof.
    fn mass_over(&mut self, place: IVec2, down: IVec2) -> Result<Option<f32>> {
        let mut mass = 0.0;
        for height in 1..=DEEPEST {
            let material = &self.state.materials.table[usize::from(self.material_at(place - down * height)?.0)];
            if !material.phase.flows() {
                return Ok((!material.phase.is_fixed() && !material.phase.is_particle()).then_some(mass));
            }
            mass += material.density;
        }
        Ok(Some(mass))
    }

    fn material_at(&mut self, place: IVec2) -> Result<MaterialId> {
        let side = IVec2::splat(CHUNK);
        let (chunk, within) = ((self.origin + place.div_euclid(side)).into(), place.rem_euclid(side));
        let cells = match self.plots.entry(chunk) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(room) => room.insert(plot::generate(self.generator, &self.state.materials, chunk)?),
        };
        Ok(cells[within.y as usize * SIDE + within.x as usize])
    }
}
