//! What heat and touch do to materials: the rows that a host gives, and the tables that kernels read.

use super::{Conditions, MOST_SUBSTEPS, SHARE_PER_SUBSTEP, TICK};
use crate::base::settings::Settings;
use crate::cell::material::{Burning, Change, Material, MaterialSet};
use crate::cell::{Cell, HEAT, MOST_CARRIED, MaterialId, Nature, Phase, stress};
use crate::simd::{Real, Simd};

/// Temperatures are within this, in degrees.
pub const TEMPERATURES: [f32; 2] = [-1000.0, 100_000.0];
/// A liquid boils off in part once it has taken in this share of its latent heat.
const SIMMER: f32 = 0.125;
/// Pores boil once they are so many degrees over their liquid's point.
const SUPERHEAT: f32 = 5.0;
/// Fuel whose flames have no temperature burns so far over its ignition.
const GLOW: f32 = 500.0;
/// Absolute zero, in degrees.
pub const ABSOLUTE_ZERO: f32 = -273.0;
/// The pressure under which boiling points are given.
const STANDARD_PRESSURE: f32 = 0.27;
/// It stands for one over a diffusivity of zero.
pub(super) const INSULATION: f32 = 1e30;

/// Two materials that become two others where they touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    /// Their indices.
    pub between: [u8; 2],
    /// What each becomes.
    pub gives: [u8; 2],
    /// For a touching pair in a step.
    pub chance: f32,
    /// The degrees by which both products are warmer.
    pub heat: f32,
    /// What is added to the first material's value, to give each product's. With none a product keeps its own.
    pub offsets: [Option<f32>; 2],
    /// What else it needs.
    pub conditions: Conditions,
}

/// The chance in a tick of what has `chance` in a step.
pub(super) fn in_a_tick(chance: f32) -> f32 {
    1.0 - (0..TICK).fold(1.0, |spared, _| spared * (1.0 - chance))
}

impl Material {
    /// The temperatures between which it lasts.
    pub(crate) fn lasts_within(&self) -> [f32; 2] {
        [self.cooled.map_or(-MOST_CARRIED, |change| change.at), self.heated.map_or(MOST_CARRIED, |change| change.at)]
    }
}

/// The temperature of matter with some [heat](crate::cell::HEAT).
pub fn temperature(material: &Material, heat: f32, settings: &Settings) -> f32 {
    let [least, most] = plateaus(material);
    (settings.ambient + heat).max(least).min(most)
}

/// The degrees by which a liquid's boiling point rises for each unit of [`pressure_factor`]. For water it is 100.
fn boiling_scale(liquid: &Material, materials: &[Material], settings: &Settings) -> f32 {
    let point = drying_point(liquid, materials, settings);
    point.map_or(0.0, |point| (point + settings.ambient - ABSOLUTE_ZERO).max(0.0) * (100.0 / 373.0))
}

/// By Duperray's rule, water boils at 100 degrees times the fourth root of its atmospheres. Suction is left out, or a siphon would boil.
#[inline(always)]
pub(super) fn pressure_factor<L: Simd>(pressure: Real<L>) -> Real<L> {
    (pressure.max(0.0) * (1.0 / STANDARD_PRESSURE) + 1.0).sqrt().sqrt() - 1.0
}

/// The degrees by which the lasting pressure on a cell raises its boiling point.
pub fn boiling_rise(cell: &Cell, materials: &[Material], settings: &Settings) -> f32 {
    let mut factor = [0.0];
    pressure_factor(Real::<f32>::splat(cell.stress[stress::PRELOAD])).store(&mut factor);
    boiling_scale(&materials[usize::from(cell.material)], materials, settings) * factor[0]
}

/// The temperature of a cell, which may be liquid under pressure.
pub fn temperature_in(cell: &Cell, materials: &[Material], settings: &Settings) -> f32 {
    let [least, most] = plateaus(&materials[usize::from(cell.material)]);
    let own = (settings.ambient + cell.carried[HEAT]).max(least);
    if own > most { own.min(most + boiling_rise(cell, materials, settings)) } else { own }
}

/// The temperature at which a fuel burns.
pub fn flame_temperature(burning: &Burning, materials: &[Material]) -> f32 {
    let own = materials[usize::from(burning.flame.0)].temperature.filter(|_| burning.flame != MaterialId::AIR);
    own.unwrap_or(burning.at + GLOW).max(burning.at)
}

/// The heat of new matter.
pub fn first_heat(material: &Material, settings: &Settings) -> f32 {
    let [least, most] = material.lasts_within();
    material.temperature.unwrap_or(settings.ambient.max(least).min(most)) - settings.ambient
}

/// The temperatures at which latent heat holds a material.
fn plateaus(material: &Material) -> [f32; 2] {
    let holds = |change: Option<Change>| change.filter(|change| change.heat > 0.0 && !material.phase.is_gas());
    [holds(material.cooled).map_or(-MOST_CARRIED, |to| to.at), holds(material.heated).map_or(MOST_CARRIED, |to| to.at)]
}

/// The heats beyond which a material changes.
pub fn limits(material: &Material, materials: &[Material], settings: &Settings) -> [f32; 2] {
    let boils = |change: Change| material.phase.is_liquid() && materials[usize::from(change.into.0)].phase.is_gas();
    let most = |change: Change| change.at + change.heat * if boils(change) { SIMMER } else { 1.0 };
    let least = material.cooled.map_or(-MOST_CARRIED, |change| change.at - change.heat);
    [least, material.heated.map_or(MOST_CARRIED, most)].map(|limit| limit - settings.ambient)
}

/// The reactions for which a world holds both materials. Each is given with the side from which it is looked for: one
/// that moves, if it has one. A plant is rarer than its ground, so one that needs water is looked for from the first.
fn possible<'a>(
    recipes: &'a [Recipe],
    materials: &'a [Material],
    held: MaterialSet,
) -> impl Iterator<Item = (usize, usize)> + 'a {
    let is_there = move |id: &u8| *id == 0 || held.contains(*id);
    let rank = |id: u8| match materials[usize::from(id)].phase {
        Phase::Air => 2,
        phase => u8::from(phase.is_fixed()),
    };
    let side_of = move |row: &Recipe| {
        rank(row.between[1]) < rank(row.between[0]) && (!row.conditions.sap.any() || row.between[0] == 0)
    };
    let all = recipes.iter().enumerate().filter(move |(_, row)| row.chance > 0.0 && row.between.iter().all(is_there));
    all.map(move |(nth, row)| (nth, usize::from(side_of(row))))
}

/// The materials that may change once water has seeped into the pores near them.
pub fn drinkers(materials: &[Material], recipes: &[Recipe], held: MaterialSet) -> MaterialSet {
    let mut drinkers = MaterialSet::EMPTY;
    let rows = possible(recipes, materials, held).filter(|&(nth, _)| recipes[nth].conditions.sap.any());
    rows.for_each(|(nth, side)| drinkers.insert(recipes[nth].between[side]));
    drinkers
}

/// The heat from which a liquid boils out of pores, if it ever does.
pub fn drying_point(liquid: &Material, materials: &[Material], settings: &Settings) -> Option<f32> {
    let boils = |change: &Change| liquid.phase.flows() && materials[usize::from(change.into.0)].phase.is_gas();
    liquid.heated.filter(boils).map(|change| change.at - settings.ambient)
}

/// The materials that may change where there is neither heat nor gas.
pub fn agents(materials: &[Material], recipes: &[Recipe], settings: &Settings, held: MaterialSet) -> MaterialSet {
    let mut agents = MaterialSet::EMPTY;
    possible(recipes, materials, held).for_each(|(nth, side)| agents.insert(recipes[nth].between[side]));
    for (id, material) in held.iter().map(|id| (id, &materials[usize::from(id)])) {
        let [least, most] = material.lasts_within();
        let most = material.burning.map_or(most, |burning| burning.at.next_down().min(most));
        if !(least..=most).contains(&settings.ambient) && !material.phase.is_gas() {
            agents.insert(id);
        }
    }
    agents
}

/// Whether a fixed material with some heat stays as it is, while only fixed matter of that temperature is around it.
pub fn lasts_in_bulk(id: u8, heat: f32, materials: &[Material], recipes: &[Recipe], settings: &Settings) -> bool {
    let material = &materials[usize::from(id)];
    let temperature = settings.ambient + heat;
    let [least, most] = material.lasts_within();
    let goes_off = material.burning.is_some_and(|burning| burning.blast > 0.0 && temperature >= burning.at);
    let is_fixed = |id: &u8| materials[usize::from(*id)].phase.is_fixed();
    let reacts = recipes.iter().any(|row| row.between.contains(&id) && row.between.iter().all(is_fixed));
    (least..=most).contains(&temperature) && !goes_off && !reacts
}

/// What the kernels of one tick look up. All temperatures are counted from the ambient.
pub struct Rules {
    pub(super) recipes: Vec<Recipe>,
    /// See [`possible`].
    pub(super) possible: Vec<(usize, usize)>,
    /// Some of those have conditions.
    pub(super) has_conditions: bool,
    /// The matter in the world that burns, whether any gas does, and the least temperature at which either does.
    pub(super) fuels: MaterialSet,
    pub(super) has_gas_fuel: bool,
    pub(super) ignition: f32,
    /// Whether the ambient itself would change some material in the world, and whether any has latent heat.
    pub(super) is_ambient_wrong: bool,
    pub(super) has_latent_heat: bool,
    /// All of them have the heat capacity of water.
    pub(super) has_one_capacity: bool,
    /// The heats between which all of them last.
    pub(super) lasting: [f32; 2],
    /// Into how many parts conduction is cut.
    pub(super) substeps: usize,
    /// By material: one over its diffusivity, its [`plateaus`] and its [`limits`].
    pub(super) resistance: [f32; 256],
    pub(super) plateaus: [[f32; 256]; 2],
    pub(super) limits: [[f32; 256]; 2],
    /// The liquids in the world that rise where they are warm.
    pub(super) convecting: MaterialSet,
    /// By material, its [`boiling_scale`].
    pub(super) boiling: [f32; 256],
    /// By liquid, the heat above which it boils out of pores, and the least of those in the world.
    pub(super) drying: [f32; 256],
    pub(super) first_drying: f32,
}

impl Rules {
    /// For a world that has the materials `held`.
    pub fn new(materials: &[Material], recipes: &[Recipe], settings: &Settings, held: MaterialSet) -> Self {
        let table = |value: &dyn Fn(&Material) -> f32| std::array::from_fn(|id| materials.get(id).map_or(0.0, value));
        let mut fuels = MaterialSet::EMPTY;
        let mut convecting = MaterialSet::EMPTY;
        let mut has_gas_fuel = false;
        let mut ignition = MOST_CARRIED;
        let mut diffusivity = 0.0_f32;
        let mut lasting = [-MOST_CARRIED, MOST_CARRIED];
        let mut has_latent_heat = false;
        for (id, material) in held.iter().map(|id| (id, &materials[usize::from(id)])) {
            let [least, most] = limits(material, materials, settings);
            lasting = [lasting[0].max(least), lasting[1].min(most)];
            has_latent_heat |= plateaus(material) != [-MOST_CARRIED, MOST_CARRIED];
            diffusivity = diffusivity.max(if material.phase.is_gas() { 0.0 } else { material.diffusivity });
            if material.phase.flows() && material.thermal_expansion > 0.0 {
                convecting.insert(id);
            }
            if let Some(burning) = material.burning {
                has_gas_fuel |= material.phase.is_gas();
                if !material.phase.is_gas() {
                    fuels.insert(id);
                }
                ignition = ignition.min(burning.at - settings.ambient);
            }
        }
        let drying =
            table(&|liquid| drying_point(liquid, materials, settings).map_or(MOST_CARRIED, |point| point + SUPERHEAT));
        Self {
            convecting,
            drying,
            boiling: table(&|liquid| boiling_scale(liquid, materials, settings)),
            first_drying: held.iter().map(|id| drying[usize::from(id)]).fold(MOST_CARRIED, f32::min),
            recipes: recipes.to_vec(),
            possible: possible(recipes, materials, held).collect(),
            has_conditions: possible(recipes, materials, held).any(|(nth, _)| recipes[nth].conditions.any()),
            fuels,
            has_gas_fuel,
            ignition,
            is_ambient_wrong: agents(materials, &[], settings, held).count() > 0,
            has_latent_heat,
            has_one_capacity: held.iter().all(|id| materials[usize::from(id)].heat_capacity == 1.0),
            lasting,
            substeps: ((diffusivity * TICK as f32 / SHARE_PER_SUBSTEP).ceil() as usize).clamp(1, MOST_SUBSTEPS),
            resistance: table(&|material| (1.0 / material.diffusivity).min(INSULATION)),
            plateaus: [0, 1].map(|end| table(&|material| plateaus(material)[end] - settings.ambient)),
            limits: [0, 1].map(|end| table(&|material| limits(material, materials, settings)[end])),
        }
    }
}
