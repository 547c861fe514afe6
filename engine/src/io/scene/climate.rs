//! The keys and tables of a scene that say what heat and touch do.

use siltwater_kernels::cell::material::{Burning, Change, Material};
use siltwater_kernels::solvers::climate::TEMPERATURES;

use super::matter::material_named;
use super::reader::Entry;
use crate::base::carried::Charge;
use crate::base::edit::PUSHES;
use crate::base::error::Result;
use crate::base::materials::MaterialId;
use crate::base::reaction::Reaction;
use crate::world::World;

/// Those of a material. The first two are one property, and so are the next two.
pub(super) const KEYS: [&str; 6] = ["melts", "boils", "freezes", "condenses", "burns", "temperature"];

fn temperature(entry: &Entry) -> Result<f32> {
    entry.within(TEMPERATURES)
}

fn chance(table: &Entry) -> Result<f32> {
    table.require("chance")?.within([0.0, 1.0])
}

/// What a fill or a source gives its matter.
pub(super) fn charge(table: &Entry) -> Result<Charge> {
    let value = table.optional("value", |entry| entry.within(Charge::VALUES))?.unwrap_or_default();
    Ok(Charge { temperature: table.optional("temperature", temperature)?, value })
}

/// `false` takes a property away.
fn unless_off<T>(entry: &Entry, read: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    if entry.switch() == Ok(false) { Ok(None) } else { read().map(Some) }
}

fn change(world: &World, table: &Entry) -> Result<Change> {
    table.allow(&["at", "into", "heat"])?;
    let mut change =
        Change::new(temperature(&table.require("at")?)?, material_named(world, &table.require("into")?)?.0);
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
        *gas = id.0;
    }
    burning.blast = table.optional("blast", |entry| entry.within([0.0, PUSHES[1]]))?.unwrap_or_default();
    Ok(burning)
}

/// Reads those keys, once all materials have names. What it leaves out is as in `base`.
pub(super) fn read_changes(world: &World, table: &Entry, base: &Material, material: &mut Material) -> Result<()> {
    let either = |keys: [&'static str; 2], inherited: Option<Change>| match keys.map(|key| table.get(key)) {
        [Some(_), Some(second)] => second.refuse(format!("a material has `{}` or `{}`, not both", keys[0], keys[1])),
        [Some(entry), None] | [None, Some(entry)] => entry.place(unless_off(&entry, || change(world, &entry))),
        [None, None] => Ok(inherited),
    };
    (material.heated, material.cooled) =
        (either(["melts", "boils"], base.heated)?, either(["freezes", "condenses"], base.cooled)?);
    material.burning =
        table.optional("burns", |entry| unless_off(entry, || burning(world, entry)))?.unwrap_or(base.burning);
    material.temperature =
        table.optional("temperature", |entry| unless_off(entry, || temperature(entry)))?.unwrap_or(base.temperature);
    match ["melts", "boils", "burns"].into_iter().find_map(|key| table.get(key)) {
        Some(entry) if material.phase.is_gas() && entry.switch().is_err() => {
            entry.refuse(format!("a gas has no `{}`; a [[reaction]] can change it", entry.key))
        }
        _ => Ok(()),
    }
}

pub(super) fn reaction(world: &mut World, table: &Entry) -> Result<()> {
    table.allow(&["between", "gives", "chance", "heat"])?;
    let pair = |key: &'static str| {
        let entry = table.require(key)?;
        match &entry.items()?[..] {
            [first, second] => Ok([material_named(world, first)?, material_named(world, second)?]),
            _ => entry.refuse(format!("`{key}` must name two materials, of which one may be \"air\"")),
        }
    };
    let heat = table.optional("heat", |entry| entry.within(Reaction::HEATS))?.unwrap_or_default();
    let reaction = Reaction::new(pair("between")?, pair("gives")?, chance(table)?).with_heat(heat);
    world.add_reaction(reaction)
}
