//! The tables of a scene or a library that define materials.

use siltwater_kernels::cell::material::{Burning, Change, Material};
use siltwater_kernels::cell::{Nature, Phase};
use siltwater_kernels::solvers::thermal::TEMPERATURES;

use super::values::{chance, material_named};
use crate::base::error::{PUSHES, Result};
use crate::base::materials::MaterialId;
use crate::base::reaction::Reaction;
use crate::io::reader::Entry;
use crate::world::World;

const PHASES: [(&str, Phase); 7] = [
    ("liquid", Phase::Liquid),
    ("particle_liquid", Phase::ParticleLiquid),
    ("grain", Phase::Grain),
    ("rigid", Phase::Rigid),
    ("fixed", Phase::Fixed),
    ("terrain", Phase::Terrain),
    ("gas", Phase::Gas),
];

/// Reads the materials of a file, and then its reactions.
pub(in crate::io) fn read(world: &mut World, top: &Entry) -> Result<()> {
    top.optional("materials", |entry| define_materials(world, &entry.entries()?))?;
    top.each("reaction", |table| super::reactions::read(world, table))
}

pub(in crate::io) fn color(entry: &Entry) -> Result<[u8; 3]> {
    Ok(entry.wholes("[red, green, blue]", [0, 255])?.map(|channel| channel as u8))
}

pub(in crate::io) fn temperature(entry: &Entry) -> Result<f32> {
    entry.within(TEMPERATURES)
}

pub(super) fn define_materials(world: &mut World, tables: &[Entry]) -> Result<()> {
    let mut defined = Vec::new();
    for table in tables {
        table.entries()?;
        let base = match table.get("like") {
            Some(like) => material_named(world, &like)?,
            None => world
                .materials()
                .id(table.key)
                .or_else(|error| table.refuse(format!("{error} (a new material needs `like`)")))?,
        };
        let mut material = *world.materials().require(base)?;
        table.tune(&mut material, &[&["like", "phase", "color", "debris"][..], &KEYS].concat())?;
        material.phase = table.optional("phase", |entry| entry.choice(&PHASES))?.unwrap_or(material.phase);
        // A grain's pores are the gaps beside it, which a block of its matter does not have.
        if material.phase != world.materials().require(base)?.phase && table.get("porosity").is_none() {
            material.porosity = 0.0;
        }
        material.color = table.optional("color", color)?.unwrap_or(material.color);
        if table.get("debris").is_some() {
            material.debris = MaterialId::AIR;
        } else if world.materials().require(base)?.phase.is_movable() && world.materials().id(table.key) != Ok(base) {
            material.debris = base;
        }
        (material.heated, material.cooled) =
            if world.materials().id(table.key) != Ok(base) { (None, None) } else { (material.heated, material.cooled) };
        let id = table.place(world.define_material(table.key, material))?;
        if defined.contains(&id) {
            return table.refuse(format!("`{}` is defined twice; names ignore case", table.key));
        }
        defined.push(id);
    }
    // Debris and other products may be defined after what gives them. Only then can they be passed on to what is like that.
    for (table, id) in tables.iter().zip(defined) {
        let mut material = *world.materials().require(id)?;
        let like = table.optional("like", |entry| material_named(world, entry))?.unwrap_or(id);
        let mut base = *world.materials().require(like)?;
        // What is like water may be named as ice is, and a liquid that is made a gas has no points.
        let fits = |change: &Change| change.into != id && base.phase.is_gas() == material.phase.is_gas();
        (base.heated, base.cooled) = (base.heated.filter(fits), base.cooled.filter(fits));
        base.burning = base.burning.filter(|_| base.phase.is_gas() == material.phase.is_gas());
        read_changes(world, table, &base, &mut material)?;
        if let Some(entry) = table.get("debris") {
            if !material.has_debris() {
                return entry.refuse(format!(
                    "only terrain has `debris`, or fuel with a `residue`, and `{}` is neither",
                    table.key
                ));
            }
            material.debris = material_named(world, &entry)?;
            entry.place(world.define_material(table.key, material))?;
        } else {
            let inherits = base.phase.is_terrain() || (base.has_debris() && !material.phase.is_terrain());
            material.debris = if inherits { base.debris } else { material.debris };
            table.place(world.define_material(table.key, material))?;
        }
    }
    Ok(())
}

/// Those of a material. The first two are one property, and so are the next two.
const KEYS: [&str; 6] = ["melts", "boils", "freezes", "condenses", "burns", "temperature"];

/// `false` takes a property away.
fn unless_off<T>(entry: &Entry, read: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    if entry.switch() == Ok(false) { Ok(None) } else { read().map(Some) }
}

fn change(world: &World, table: &Entry) -> Result<Change> {
    table.allow(&["at", "into", "heat"])?;
    let mut change = Change::new(temperature(&table.require("at")?)?, material_named(world, &table.require("into")?)?);
    change.heat = table.optional("heat", |entry| entry.within([0.0, Reaction::HEATS[1]]))?.unwrap_or_default();
    Ok(change)
}

fn burning(world: &World, table: &Entry) -> Result<Burning> {
    table.allow(&["at", "chance", "flame", "smoke", "blast"])?;
    let mut burning = Burning::new(temperature(&table.require("at")?)?, chance(table)?);
    for (key, gas) in [("flame", &mut burning.flame), ("smoke", &mut burning.smoke)] {
        let Some(entry) = table.get(key) else { continue };
        let id = material_named(world, &entry)?;
        if id != MaterialId::AIR && !world.materials().require(id)?.phase.is_gas() {
            return entry.refuse(format!("`{key}` must be a gas, and `{}` is none", entry.text()?));
        }
        *gas = id;
    }
    burning.blast = table.optional("blast", |entry| entry.within([0.0, PUSHES[1]]))?.unwrap_or_default();
    Ok(burning)
}

/// Reads those keys, once all materials have names. What it leaves out is as in `base`.
fn read_changes(world: &World, table: &Entry, base: &Material, material: &mut Material) -> Result<()> {
    let either = |keys: [&'static str; 2], inherited: Option<Change>| match keys.map(|key| table.get(key)) {
        [Some(_), Some(second)] => second.refuse(format!("a material has `{}` or `{}`, not both", keys[0], keys[1])),
        [Some(entry), None] | [None, Some(entry)] => entry.place(unless_off(&entry, || change(world, &entry))),
        [None, None] => Ok(inherited),
    };
    material.heated = either(["melts", "boils"], base.heated)?;
    material.cooled = either(["freezes", "condenses"], base.cooled)?;
    material.burning =
        table.optional("burns", |entry| unless_off(entry, || burning(world, entry)))?.unwrap_or(base.burning);
    material.temperature =
        table.optional("temperature", |entry| unless_off(entry, || temperature(entry)))?.unwrap_or(base.temperature);
    match ["melts", "boils"].into_iter().find_map(|key| table.get(key)) {
        Some(entry) if material.phase.is_gas() && entry.switch().is_err() => {
            entry.refuse(format!("a gas has no `{}`; a [[reaction]] can change it", entry.key))
        }
        _ => Ok(()),
    }
}
