//! What heat and touch do to the materials of the game preset.

use siltwater_kernels::cell::material::{Burning, Change, Material};

use crate::base::error::Result;
use crate::base::materials::Materials;
use crate::base::reaction::Reaction;
use crate::world::World;

const TEMPERATURES: [(&str, f32); 3] = [("lava", 1200.0), ("steam", 110.0), ("fire", 900.0)];
/// The material, the temperature, the product and the latent heat.
type Row = (&'static str, f32, &'static str, f32);
const HEATED: [Row; 5] = [
    ("ice", 0.0, "water", 80.0),
    ("snow", 0.0, "water", 30.0),
    ("water", 100.0, "steam", 300.0),
    ("rock", 1300.0, "lava", 100.0),
    ("gravel", 1300.0, "lava", 100.0),
];
const COOLED: [Row; 3] = [("water", 0.0, "ice", 80.0), ("steam", 100.0, "water", 0.0), ("lava", 500.0, "rock", 100.0)];
/// The material, its ignition, its chance of being used up and its blast.
const FUELS: [(&str, f32, f32, f32); 6] = [
    ("timber", 300.0, 0.004, 0.0),
    ("wood", 300.0, 0.004, 0.0),
    ("splinters", 280.0, 0.008, 0.0),
    ("leaf", 220.0, 0.015, 0.0),
    ("oil", 180.0, 0.005, 0.0),
    ("gunpowder", 160.0, 1.0, 10.0),
];
/// What reacts, what that gives, the chance and the heat.
const REACTIONS: [([&str; 2], [&str; 2], f32, f32); 12] = [
    (["lava", "water"], ["rock", "steam"], 0.1, -200.0),
    (["lava", "ice"], ["rock", "steam"], 0.02, -200.0),
    (["lava", "timber"], ["lava", "fire"], 0.002, 0.0),
    (["lava", "wood"], ["lava", "fire"], 0.002, 0.0),
    (["lava", "splinters"], ["lava", "fire"], 0.01, 0.0),
    (["lava", "leaf"], ["lava", "fire"], 0.02, 0.0),
    (["acid", "rock"], ["smoke", "air"], 0.01, 0.0),
    (["acid", "soil"], ["smoke", "air"], 0.03, 0.0),
    (["acid", "timber"], ["smoke", "air"], 0.02, 0.0),
    (["acid", "ice"], ["smoke", "air"], 0.02, 0.0),
    (["acid", "gravel"], ["smoke", "air"], 0.02, 0.0),
    (["acid", "dirt"], ["smoke", "air"], 0.03, 0.0),
];

/// Adds each row that names a material which the world did not have `before`, so that what a host has set stays.
pub(super) fn add(world: &mut World, before: &Materials) -> Result<()> {
    let is_new = |names: &[&str]| names.iter().any(|name| before.id(name).is_err());
    let alter = |world: &mut World, name: &str, change: &dyn Fn(&mut Material)| {
        let mut material = *world.materials().require(world.materials().id(name)?)?;
        change(&mut material);
        world.define_material(name, material).map(drop)
    };
    for (name, temperature) in TEMPERATURES.into_iter().filter(|row| is_new(&[row.0])) {
        alter(world, name, &|material| material.temperature = Some(temperature))?;
    }
    for (rows, is_heated) in [(&HEATED[..], true), (&COOLED[..], false)] {
        for &(name, at, into, heat) in rows.iter().filter(|row| is_new(&[row.0, row.2])) {
            let mut change = Change::new(at, world.materials().id(into)?.0);
            change.heat = heat;
            alter(world, name, &|material| {
                _ = if is_heated { &mut material.heated } else { &mut material.cooled }.get_or_insert(change)
            })?;
        }
    }
    for (name, at, chance, blast) in FUELS.into_iter().filter(|row| is_new(&[row.0, "fire"])) {
        let mut burning = Burning::new(at, chance);
        let materials = world.materials();
        burning.flame = materials.id("fire")?.0;
        burning.smoke = materials.id("smoke")?.0;
        burning.blast = blast;
        alter(world, name, &|material| _ = material.burning.get_or_insert(burning))?;
    }
    for (between, gives, chance, heat) in REACTIONS.into_iter().filter(|row| is_new(&row.0[..1])) {
        let ids = |[first, second]: [&str; 2]| Ok([world.materials().id(first)?, world.materials().id(second)?]);
        let [between, gives]: [Result<_>; 2] = [between, gives].map(ids);
        world.add_reaction(Reaction::new(between?, gives?, chance).with_heat(heat))?;
    }
    Ok(())
}
