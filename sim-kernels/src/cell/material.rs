//! What matter is made of. The figures are those of aortez/dirtsim.

use super::material_id::MaterialId;
use super::moisture::{DAMP, SOAKED};
use super::phase::{Nature, Phase};
use crate::base::settings::Settings;
use crate::base::tunable::Tunable;

/// The most materials in one world.
pub const MAX_MATERIALS: usize = 128;
/// The id of the built-in wall.
pub const WALL: u8 = MaterialId::WALL.0;

/// Air drag at a resistance and density of 1, per cell of travel. A leaf then falls at 0.14 cell a step.
const AIR_DRAG: f32 = 0.05;
/// Matter that would feel much less than the first figure keeps only the second as a share of it. So sand falls freely,
/// while a leaf flutters.
const FLUTTER: f32 = 0.06;
const HEAVY_SHARE: f32 = 0.04;

/// The drag of a liquid on sand at equal densities: per cell of travel, and per step. Sand then sinks at 0.09 cell a step.
pub(crate) const FORM_DRAG: f32 = 0.15;
pub(crate) const CREEP_DRAG: f32 = 0.012;

crate::tunable! {
    /// The properties of a material. The default is sand without its pores.
    pub struct Material {
        /// How it moves.
        pub phase: Phase = Phase::Grain;
        /// Its red, green and blue in pictures.
        pub color: [u8; 3] = [222, 190, 126];
        /// For terrain, the material that it breaks into, and for fuel its `residue`. It must be one that moves. Air leaves nothing.
        pub debris: MaterialId = MaterialId::SAND;
        /// That of new matter, in degrees. With none it is the ambient, or the nearest at which the material lasts.
        pub temperature: Option<f32> = None;
        /// How it melts or boils.
        pub heated: Option<Change> = None;
        /// How it freezes or condenses.
        pub cooled: Option<Change> = None;
        /// How it burns.
        pub burning: Option<Burning> = None;
    } {
        /// Relative to water. A gas rises if it is lighter than air, at 0.001.
        density: f32 = 1.8, [0.0001, 1000];
        /// The share of its speed that it keeps in a bounce off a perfectly elastic wall.
        elasticity: f32 = 0.2, [0, 1];
        /// Its pull on its own kind.
        cohesion: f32 = 0.2, [0, 1];
        /// Its pull on other materials.
        adhesion: f32 = 0.1, [0, 1];
        /// Its resistance to flow.
        viscosity: f32 = 0.3, [0, 1];
        /// Its drag in air.
        air_resistance: f32 = 0.2, [0, 1];
        /// Its friction at rest.
        static_friction: f32 = 0.6, [0, 10];
        /// Its friction in motion.
        kinetic_friction: f32 = 0.4, [0, 10];
        /// The speed up to which static friction holds.
        stick_velocity: f32 = 0.04, [0, 1];
        /// The span of speeds over which static friction turns kinetic.
        friction_transition_width: f32 = 0.08, [0, 1];
        /// How fast the pressure of impacts spreads in it.
        pressure_diffusion: f32 = 0.3, [0, 1];
        /// The share of an impact that becomes pressure.
        impact_share: f32 = 1.0, [0, 1];
        /// How strongly the gradient of that pressure moves it. Rigid materials ignore it.
        hydrostatic_weight: f32 = 0.5, [0, 1];
        /// The coherence with its neighbours below which it is turbulent.
        coherence_threshold: f32 = 0.7, [0, 1];
        /// The steps that it stays turbulent once it is coherent again.
        recovery_time: u32 = 20, [0, 60];
        /// The strength of blast that breaks it, as terrain or in a body made of matter.
        hardness: f32 = 1.0, [0, 1000000];
        /// How fast heat spreads in it, in cells² a step.
        diffusivity: f32 = 0.001, [0, 0.5];
        /// The steps for which a gas lasts on average. With 0 it does not fade.
        lifetime: f32 = 0.0, [0, 1000000];
        /// Whether a liquid mixes with water, and with all others that do. Else it parts from them by its density.
        soluble: bool = false, [0, 1];
        /// The share of a solid's cell that liquid can fill.
        porosity: f32 = 0.0, [0, 1];
        /// The flux of water through those pores under a unit gradient, in cells a step.
        permeability: f32 = 0.002, [0, 0.01];
        /// The share of the pores that stays wet when they drain.
        retention: f32 = 0.2, [0, 0.9];
        /// The static friction of damp grains, if it is more than that of dry ones.
        damp_friction: f32 = 0.0, [0, 100];
        /// The friction of soaked grains, if it is less than that of dry ones.
        soaked_friction: f32 = 10.0, [0, 10];
        /// The size of its grains, relative to sand's. Coarse ones settle faster, and need a stronger current to move them.
        grain_size: f32 = 1.0, [0.1, 10];
        /// Whether terrain stands where it touches grains, and holds up what is joined to it.
        rooted: bool = false, [0, 1];
        /// Of terrain: the cells of itself that can hang from it. With the most, neither loads nor blows break it.
        strength: f32 = 5000.0, [0, 1000000];
        /// Of fuel: the share of its cells that leave their `debris` when they have burnt, as embers or as ash.
        residue: f32 = 0.0, [0, 1];
        /// The heat that warms a cell of it by a degree, relative to water's.
        heat_capacity: f32 = 1.0, [0.01, 100];
        /// Of a gas: the cells that one of it fills, at the ambient and under the sky's pressure.
        expansion: f32 = 1.0, [0.001, 10000];
        /// Of a liquid: the share of its weight that it loses for each degree, by which it rises where it is warm.
        thermal_expansion: f32 = 0.002, [0, 0.01];
    }
}

/// The viscosity of water, which permeabilities are for.
const WATER_VISCOSITY: f32 = 0.01;
/// A thicker liquid enters no pores. It would only keep them busy.
const THICKEST_SOAKING: f32 = 0.06;

impl Material {
    /// The `strength` of terrain that only digs and blasts can break.
    pub const UNBREAKABLE: f32 = 1e6;

    /// Whether its `debris` is ever made.
    #[doc(hidden)]
    pub fn has_debris(&self) -> bool {
        self.phase.is_terrain() || self.residue > 0.0
    }

    /// Whether loads and blows can break it.
    #[doc(hidden)]
    pub fn is_breakable(&self) -> bool {
        self.phase.is_terrain() && self.strength < Self::UNBREAKABLE
    }

    /// The room for liquid in a whole cell of it.
    #[doc(hidden)]
    pub fn pores(&self) -> f32 {
        if self.phase.is_solid() { self.porosity } else { 0.0 }
    }

    /// The static friction of its grains with a share of their pores filled.
    #[doc(hidden)]
    pub fn friction_at_rest(&self, saturation: f32) -> f32 {
        if saturation > SOAKED {
            self.static_friction.min(self.soaked_friction)
        } else if saturation > DAMP {
            self.static_friction.max(self.damp_friction)
        } else {
            self.static_friction
        }
    }

    /// How fast it seeps, relative to water. What is molten does not.
    #[doc(hidden)]
    pub fn fluidity(&self) -> f32 {
        let is_molten = self.cooled.is_some_and(|change| change.at > 100.0);
        let soaks = self.phase == Phase::Liquid && self.viscosity <= THICKEST_SOAKING && !is_molten;
        if soaks { WATER_VISCOSITY / self.viscosity.max(WATER_VISCOSITY) } else { 0.0 }
    }
}

/// The acceleration that a wind of 1 gives a material at rest.
#[inline(always)]
pub fn windage(material: &Material, settings: &Settings) -> f32 {
    material.air_resistance * settings.air_resistance * AIR_DRAG / material.density
}

/// The share of its speed that a material loses in each cell that it goes through air.
#[inline(always)]
pub fn air_drag(material: &Material, settings: &Settings) -> f32 {
    let drag = windage(material, settings);
    drag * (drag * drag / (drag * drag + FLUTTER * FLUTTER)).max(HEAVY_SHARE)
}

/// The built-in materials with their names, in the order of their ids.
pub fn built_in() -> [(&'static str, Material); 11] {
    use Phase::{Air, Fixed, Grain, Liquid, Rigid};
    let row = |phase: Phase, color: u32, figures: [f32; 16]| -> Material {
        let [_, red, green, blue] = color.to_be_bytes();
        let mut material = Material { phase, color: [red, green, blue], ..Material::default() };
        for (field, figure) in <Material as Tunable>::FIELDS.iter().zip(figures) {
            (field.set)(&mut material, figure.into());
        }
        material
    };
    #[rustfmt::skip]
    let mut table = [
        //                             dens.   elas. coh. adh. visc.  air   stat. kin. stick width  diff. imp. hydr. coher. rec.  hard.
        ("air",   row(Air,    0x141A26, [0.001,  1.0, 0.0, 0.0, 0.001, 0.0,  1.0, 1.0, 0.0,  0.01,  1.0,  0.0, 1.0,  0.9,  0.0,  1.0])),
        ("dirt",  row(Grain,  0x7C583A, [1.5,    0.2, 0.2, 0.3, 0.5,   0.3,  1.5, 0.5, 0.1,  0.1,   0.3,  1.0, 0.25, 0.6,  30.0, 1.0])),
        ("leaf",  row(Grain,  0x58A044, [0.3,    0.4, 0.7, 0.2, 0.2,   0.8,  0.5, 0.3, 0.03, 0.06,  0.6,  0.6, 0.25, 0.7,  20.0, 1.0])),
        ("metal", row(Rigid,  0xAAB2BE, [7.8,    0.8, 1.0, 0.1, 0.95,  0.1,  1.5, 1.0, 0.01, 0.02,  0.1,  0.5, 0.0,  0.95, 0.0,  20.0])),
        ("root",  row(Grain,  0x9E7C58, [1.2,    0.3, 0.8, 0.6, 0.7,   0.3,  1.2, 0.8, 0.03, 0.05,  0.4,  0.7, 0.25, 0.6,  30.0, 1.0])),
        ("sand",  Material::default()),
        ("seed",  row(Rigid,  0xC8AA3C, [1.5,    0.2, 0.9, 0.3, 0.8,   0.2,  1.3, 0.9, 0.02, 0.03,  0.1,  0.5, 0.0,  0.95, 0.0,  1.0])),
        ("wall",  row(Fixed,  0x565C68, [1000.0, 0.9, 1.0, 1.0, 1.0,   0.0,  1.5, 1.0, 0.01, 0.02,  0.0,  0.0, 0.0,  0.95, 0.0,  1.0])),
        ("water", row(Liquid, 0x2E7CD6, [1.0,    0.1, 0.1, 0.3, 0.01,  0.01, 0.0, 0.0, 0.0,  0.001, 0.9,  0.8, 1.0,  0.9,  5.0,  1.0])),
        ("wood",  row(Rigid,  0xA66A34, [0.3,    0.6, 0.7, 0.3, 0.9,   0.4,  1.3, 0.9, 0.02, 0.03,  0.15, 0.5, 0.0,  0.95, 0.0,  2.0])),
        ("oil",   row(Liquid, 0xB88A28, [0.8,    0.1, 0.1, 0.3, 0.05,  0.01, 0.0, 0.0, 0.0,  0.001, 0.9,  0.8, 1.0,  0.9,  5.0,  1.0])),
    ];
    for (name, material) in &mut table {
        material.diffusivity = match *name {
            "metal" => 0.05,
            "water" => 0.003,
            _ => material.diffusivity,
        };
        material.heat_capacity = if *name == "metal" { 0.85 } else { material.heat_capacity };
        material.grain_size = if *name == "dirt" { 0.5 } else { material.grain_size };
        let Material { porosity, permeability, retention, damp_friction, soaked_friction, .. } = material;
        [*porosity, *permeability, *retention, *damp_friction, *soaked_friction] = match *name {
            "dirt" => [0.4, 0.0005, 0.4, 12.0, 0.35],
            "leaf" => [0.3, 0.001, 0.3, 0.0, 10.0],
            "sand" => [0.35, 0.002, 0.2, 16.0, 10.0],
            _ => continue,
        };
    }
    table
}

/// Properties by material id, for any byte.
#[derive(Debug)]
pub struct Tables {
    pub(crate) density: [f32; 256],
    pub(crate) elasticity: [f32; 256],
    pub(crate) static_friction: [f32; 256],
    pub(crate) kinetic_friction: [f32; 256],
    pub(crate) cohesion: [f32; 256],
    /// The rate at which the pressure of impacts spreads. It is zero but in particles.
    pub(crate) diffusion: [f32; 256],
    /// The root of the adhesion.
    pub(crate) grip: [f32; 256],
    /// These two are zero without pores.
    pub(crate) pores: [f32; 256],
    pub(crate) permeability: [f32; 256],
    pub(crate) retention: [f32; 256],
    pub(crate) fluidity: [f32; 256],
    pub(crate) heat_capacity: [f32; 256],
}

impl Tables {
    /// Those of some materials.
    pub fn new(materials: &[Material]) -> Self {
        let table = |value: fn(&Material) -> f32| std::array::from_fn(|id| materials.get(id).map_or(0.0, value));
        Self {
            density: table(|material| material.density),
            elasticity: table(|material| material.elasticity),
            static_friction: table(|material| material.static_friction),
            kinetic_friction: table(|material| material.kinetic_friction),
            cohesion: table(|material| material.cohesion),
            diffusion: table(|material| if material.phase.is_particle() { material.pressure_diffusion } else { 0.0 }),
            grip: table(|material| material.adhesion.sqrt()),
            pores: table(Material::pores),
            permeability: table(|material| if material.pores() > 0.0 { material.permeability } else { 0.0 }),
            retention: table(|material| material.retention),
            fluidity: table(Material::fluidity),
            heat_capacity: table(|material| material.heat_capacity),
        }
    }
}

/// A set of material ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MaterialSet(u128);

impl MaterialSet {
    /// None.
    pub const EMPTY: Self = Self(0);

    /// Adds one.
    #[inline(always)]
    pub fn insert(&mut self, id: u8) {
        self.0 |= 1 << id;
    }

    /// Takes one out.
    pub fn remove(&mut self, id: u8) {
        self.0 &= !(1 << id);
    }

    /// Whether it has this one.
    #[inline(always)]
    pub fn contains(self, id: u8) -> bool {
        self.0 >> id & 1 != 0
    }

    /// Those in either set.
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// How many there are.
    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The ids in rising order.
    pub fn iter(self) -> impl Iterator<Item = u8> {
        let sets = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        sets.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as u8)
    }
}

/// A change of state, such as melting.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The temperature at which it happens.
    pub at: f32,
    /// The material that it gives.
    pub into: MaterialId,
    /// Its latent heat, in degrees. Matter stays at its temperature until it has taken in or given off so much. A change that
    /// closes a loop gives back what the others have taken, whatever this is.
    pub heat: f32,
}

impl Change {
    /// One without latent heat.
    pub fn new(at: f32, into: MaterialId) -> Self {
        Self { at, into, heat: 0.0 }
    }
}

/// How a material burns. It needs air, unless it blasts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Burning {
    /// The temperature at which it catches.
    pub at: f32,
    /// The chance that a burning cell is used up, in a step.
    pub chance: f32,
    /// The gas of its flames, or air. It burns at that gas's temperature.
    pub flame: MaterialId,
    /// The gas that is its smoke, or air for none.
    pub smoke: MaterialId,
    /// If this is not zero, it goes off at once, in a blast of this strength.
    pub blast: f32,
}

impl Burning {
    /// Without flames or smoke.
    pub fn new(at: f32, chance: f32) -> Self {
        Self { at, chance, flame: MaterialId::AIR, smoke: MaterialId::AIR, blast: 0.0 }
    }
}
