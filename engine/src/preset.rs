//! Named sets of settings and materials.

use crate::error::{Error, Result};
use crate::{Material, Materials, Phase, Settings, World};

const GAME: &str = "game";

/// A material as a changed copy of an earlier one.
struct Recipe {
    name: &'static str,
    like: &'static str,
    color: u32,
    /// What it breaks into, if it is terrain.
    debris: Option<&'static str>,
    figures: &'static [(&'static str, f64)],
}

const fn grain(name: &'static str, like: &'static str, color: u32, figures: &'static [(&'static str, f64)]) -> Recipe {
    Recipe { name, like, color, debris: None, figures }
}

const fn terrain(
    name: &'static str,
    debris: &'static str,
    color: u32,
    figures: &'static [(&'static str, f64)],
) -> Recipe {
    Recipe { name, like: "wall", color, debris: Some(debris), figures }
}

const MATERIALS: [Recipe; 7] = [
    grain("gravel", "sand", 0x9A968F, &[("density", 2.0), ("static_friction", 0.75), ("kinetic_friction", 0.5)]),
    grain(
        "snow",
        "sand",
        0xE8F0F8,
        &[("density", 0.4), ("static_friction", 0.9), ("cohesion", 0.05), ("elasticity", 0.05)],
    ),
    grain(
        "splinters",
        "sand",
        0xC89A5C,
        &[("density", 0.6), ("static_friction", 0.8), ("cohesion", 0.05), ("air_resistance", 0.1)],
    ),
    terrain("rock", "gravel", 0x77767E, &[("density", 2.6), ("hardness", 3.0), ("elasticity", 0.5)]),
    terrain("soil", "dirt", 0x6A4A30, &[("density", 1.5), ("hardness", 1.0), ("elasticity", 0.1)]),
    terrain("timber", "splinters", 0x9C6632, &[("density", 0.6), ("hardness", 2.0), ("elasticity", 0.5)]),
    terrain(
        "ice",
        "snow",
        0xA8D8EC,
        &[
            ("density", 0.92),
            ("hardness", 1.5),
            ("kinetic_friction", 0.03),
            ("static_friction", 0.1),
            ("adhesion", 0.05),
        ],
    ),
];

impl Recipe {
    fn material(&self, materials: &Materials) -> Result<Material> {
        let mut material = *materials.require(materials.id(self.like)?)?;
        let [_, color @ ..] = self.color.to_be_bytes();
        (material.phase, material.color) = (Phase::Grain, color);
        if let Some(debris) = self.debris {
            (material.phase, material.debris) = (Phase::Terrain, materials.id(debris)?.0);
        }
        for &(name, value) in self.figures {
            crate::tuning::set(&mut material, crate::tuning::field(name, &[])?, value)?;
        }
        Ok(material)
    }
}

impl World {
    /// Turns on what a preset stands for, and leaves all else as it is. Settings made afterwards override it.
    ///
    /// There is one, `"game"`. It sets [`stride`](Settings::stride) to 2, and turns on [`flight`](Settings::flight),
    /// [`whole_pieces`](Settings::whole_pieces), [`push_everything`](Settings::push_everything) and
    /// [`wall_friction`](Settings::wall_friction). It defines the terrains `rock`, `soil`, `timber` and `ice` and the grains
    /// `gravel`, `snow` and `splinters`, unless the world has materials of those names. Later releases may add to it.
    pub fn use_preset(&mut self, name: &str) -> Result<()> {
        if !name.trim().eq_ignore_ascii_case(GAME) {
            return Err(Error::unknown("preset", name, [GAME]));
        }
        let before = self.state.materials.clone();
        for recipe in MATERIALS.iter().filter(|recipe| before.id(recipe.name).is_err()) {
            let defined =
                recipe.material(self.materials()).and_then(|material| self.define_material(recipe.name, material));
            if let Err(error) = defined {
                self.state.materials = before;
                return Err(error);
            }
        }
        let mut settings: Settings = self.settings();
        (settings.stride, settings.flight, settings.whole_pieces) = (2, true, true);
        (settings.push_everything, settings.wall_friction, settings.air) = (true, true, true);
        self.set_settings(settings)
    }
}
