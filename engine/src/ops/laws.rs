//! What all operations ask of the materials and the settings.

use siltwater_kernels::Laws;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::cell::Place;
use siltwater_kernels::cell::material::Material;

use crate::state::State;

impl State {
    #[inline]
    pub(crate) fn material(&self, id: u8) -> &Material {
        &self.materials.table[usize::from(id)]
    }

    /// The main one of a cell.
    #[inline]
    pub(crate) fn material_in(&self, place: Place) -> &Material {
        self.material(self.grid.material_at(place))
    }

    /// Those of the present pass.
    #[inline]
    pub(crate) fn laws(&self) -> Laws<'_> {
        self.materials.laws(&self.settings, &self.gravity, Dice::new(self.seed, self.passes.time))
    }
}
