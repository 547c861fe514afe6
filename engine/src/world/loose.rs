//! Gas, air, and matter that is in flight or in bodies.

use siltwater_kernels::cell::{HEAT, VALUE};

use super::World;
use crate::base::materials::MaterialId;
use crate::ops::loose::LooseMatter;
use crate::state::State;

/// One gas in one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gas {
    /// The cell.
    pub place: [i32; 2],
    /// What it is.
    pub material: MaterialId,
    /// Its share of the cell.
    pub fill: f32,
    /// That of all gas in the cell, in degrees.
    pub temperature: f32,
    /// The host's own [value](crate::Edit::with_value), of all gas in the cell.
    pub value: f32,
}

/// # Reading gas, air and loose matter
impl World {
    /// All matter that [`World::cells`] leaves out: that in flight, and that of which bodies are made.
    pub fn loose_matter(&self) -> impl Iterator<Item = LooseMatter> {
        self.state.loose_matter()
    }

    /// Whether any matter has ever had a temperature of its own.
    pub fn has_heat(&self) -> bool {
        self.state.grid.ledger.has_heat
    }

    /// Every gas in every cell, row by row. [`World::cells`] leaves them out.
    pub fn gases(&self) -> impl Iterator<Item = Gas> {
        let State { grid, settings, .. } = &self.state;
        let cells = self.strips().filter(|(chunk, _)| chunk.heat_and_gas()[1]);
        cells.flat_map(|(chunk, strip)| strip.cells().map(move |place| (chunk, place))).flat_map(
            move |(chunk, place)| {
                let index = grid.locate(place).1;
                chunk.gases(index).map(move |(material, fill)| {
                    let carried = chunk.carried_by_gas(index);
                    let temperature = settings.ambient + carried[HEAT];
                    let value = carried[VALUE];
                    Gas { place, material: MaterialId(material), fill, temperature, value }
                })
            },
        )
    }

    /// How far the pressure of the air in a cell is above that of the sky. It is zero unless the cell is enclosed.
    pub fn air_pressure(&self, place: impl Into<[i32; 2]>) -> f32 {
        self.state.air.pressure_at(&self.state.grid, place.into())
    }

    /// The velocity of the air at a cell, in cells a step. It is zero in matter.
    pub fn wind_at(&self, place: impl Into<[i32; 2]>) -> [f32; 2] {
        let _floats = siltwater_jobs::StandardFloats::enter();
        self.state.wind.anywhere(&self.state.grid, self.state.settings.wind(), place.into()).into()
    }
}
