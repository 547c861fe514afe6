//! The materials of the game preset.

use siltwater_kernels::cell::Phase;

use super::error::Error;

/// A material as a changed copy of an earlier one.
pub(crate) struct Recipe {
    pub(crate) name: &'static str,
    pub(crate) like: &'static str,
    pub(crate) phase: Phase,
    pub(crate) color: u32,
    /// What it breaks into, if it is terrain.
    pub(crate) debris: Option<&'static str>,
    pub(crate) figures: Figures,
}

type Figures = &'static [(&'static str, f64)];

const fn grain(name: &'static str, color: u32, figures: Figures) -> Recipe {
    Recipe { name, like: "sand", phase: Phase::Grain, color, debris: None, figures }
}

const fn liquid(name: &'static str, color: u32, figures: Figures) -> Recipe {
    Recipe { like: "water", phase: Phase::Liquid, ..grain(name, color, figures) }
}

const fn gas(name: &'static str, color: u32, figures: Figures) -> Recipe {
    Recipe { like: "air", phase: Phase::Gas, ..grain(name, color, figures) }
}

const fn terrain(name: &'static str, debris: &'static str, color: u32, figures: Figures) -> Recipe {
    Recipe { name, like: "wall", phase: Phase::Terrain, color, debris: Some(debris), figures }
}

pub(crate) const MATERIALS: [Recipe; 13] = [
    grain("gravel", 0x9A968F, &[("density", 2.0), ("static_friction", 0.75), ("kinetic_friction", 0.5)]),
    grain("snow", 0xE8F0F8, &[("density", 0.4), ("static_friction", 0.9), ("cohesion", 0.05), ("elasticity", 0.05)]),
    grain(
        "splinters",
        0xC89A5C,
        &[("density", 0.6), ("static_friction", 0.8), ("cohesion", 0.05), ("air_resistance", 0.1)],
    ),
    terrain(
        "rock",
        "gravel",
        0x77767E,
        &[("density", 2.6), ("hardness", 3.0), ("elasticity", 0.5), ("diffusivity", 0.0003)],
    ),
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
    // Its diffusivity stands for its churning. Against rock's, it keeps a lake molten.
    liquid("lava", 0xD8541C, &[("density", 2.6), ("viscosity", 0.09), ("diffusivity", 0.0032)]),
    liquid("acid", 0x7CD83C, &[("density", 1.2)]),
    grain("gunpowder", 0x3E4048, &[("density", 1.7), ("static_friction", 0.65)]),
    gas("steam", 0xDCE6F0, &[("density", 0.0005)]),
    gas("smoke", 0x6C6A6E, &[("density", 0.0007), ("lifetime", 700.0)]),
    gas("fire", 0xFF8A24, &[("density", 0.0002), ("lifetime", 44.0)]),
];

pub(crate) const GAME: &str = "game";

/// The error for a missing material that the preset would have defined.
pub(crate) fn needed_for(material: &str) -> Option<Error> {
    let is_its_own = MATERIALS.iter().any(|recipe| recipe.name == material);
    is_its_own.then(|| Error::new(format!("unknown material `{material}`; it comes with the preset \"{GAME}\"")))
}
