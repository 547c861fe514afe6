//! Named sets of settings and materials.

mod changes;

use siltwater_jobs::StandardFloats;
use siltwater_kernels::base::settings::Settings;
use siltwater_kernels::cell::material::Material;

use super::World;
use crate::base::error::{Error, Result};
use crate::base::materials::Materials;
use crate::base::preset::{GAME, MATERIALS, Recipe};
use crate::base::tuning::{field, set};

/// # Presets
impl World {
    /// Turns on what a preset stands for, and leaves all else as it is. Settings made afterwards override it.
    ///
    /// There is one, `"game"`. It sets [`stride`](Settings::stride) to 2, and turns on [`flight`](Settings::flight),
    /// [`air`](Settings::air), [`whole_pieces`](Settings::whole_pieces), [`push_everything`](Settings::push_everything) and
    /// [`wall_friction`](Settings::wall_friction). It defines the terrains `rock`, `soil`, `timber` and `ice`, the grains
    /// `gravel`, `snow`, `splinters` and `gunpowder`, the liquids `lava` and `acid` and the gases `steam`, `smoke` and `fire`,
    /// unless the world has materials of those names. With them come their reactions, and the points at which these and
    /// the built-in materials melt, boil and burn. Later releases may add to it.
    pub fn use_preset(&mut self, name: &str) -> Result<()> {
        let _floats = StandardFloats::enter();
        if !name.trim().eq_ignore_ascii_case(GAME) {
            return Err(Error::unknown("preset", name, [GAME]));
        }
        let before = self.state.materials.clone();
        let mut missing = MATERIALS.iter().filter(|recipe| before.id(recipe.name).is_err());
        let defined = missing
            .try_for_each(|recipe| self.define_material(recipe.name, recipe.material(self.materials())?).map(drop));
        if let Err(error) = defined.and_then(|()| changes::add(self, &before)) {
            self.state.materials = before;
            return Err(error);
        }
        let mut settings: Settings = self.settings();
        settings.stride = 2;
        self.set_settings(settings)
    }
}

impl Recipe {
    pub(crate) fn material(&self, materials: &Materials) -> Result<Material> {
        let mut material = *materials.require(materials.id(self.like)?)?;
        let [_, color @ ..] = self.color.to_be_bytes();
        material.phase = self.phase;
        material.color = color;
        material.temperature = None;
        material.heated = None;
        material.cooled = None;
        material.burning = None;
        if let Some(debris) = self.debris {
            material.debris = materials.id(debris)?.0;
        }
        for &(name, value) in self.figures {
            set(&mut material, field(name, &[])?, value)?;
        }
        Ok(material)
    }
}
