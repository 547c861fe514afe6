//! The tables of a scene that define materials and put matter into the world.

use std::path::Path;

use siltwater_kernels::cell::material::Change;
use siltwater_kernels::cell::{Nature, Phase};

use super::climate;
#[cfg(feature = "png")]
use super::read_file;
use super::reader::Entry;
use crate::base::edit::{Edit, PUSHES};
use crate::base::emitter::Emitter;
use crate::base::error::{COORDINATES, Result};
use crate::base::focus::Focus;
use crate::base::materials::MaterialId;
use crate::base::shape::Shape;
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

pub(super) fn material_named(world: &World, entry: &Entry) -> Result<MaterialId> {
    entry.place(world.materials().id(entry.text()?))
}

pub(super) fn color(entry: &Entry) -> Result<[u8; 3]> {
    Ok(entry.wholes("[red, green, blue]", [0, 255])?.map(|channel| channel as u8))
}

pub(super) fn define_materials(world: &mut World, tables: &Entry) -> Result<()> {
    let mut defined = Vec::new();
    for table in tables.entries()? {
        table.entries()?;
        let base = match table.get("like") {
            Some(like) => material_named(world, &like)?,
            None => world
                .materials()
                .id(table.key)
                .or_else(|error| table.refuse(format!("{error} (a new material needs `like`)")))?,
        };
        let mut material = *world.materials().require(base)?;
        table.tune(&mut material, &[&["like", "phase", "color", "debris"][..], &climate::KEYS].concat())?;
        material.phase = table.optional("phase", |entry| entry.choice(&PHASES))?.unwrap_or(material.phase);
        material.color = table.optional("color", color)?.unwrap_or(material.color);
        if table.get("debris").is_some() {
            material.debris = MaterialId::AIR.0;
        } else if world.materials().require(base)?.phase.is_movable() && world.materials().id(table.key) != Ok(base) {
            material.debris = base.0;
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
    for (table, id) in tables.entries()?.iter().zip(defined) {
        let mut material = *world.materials().require(id)?;
        let like = table.optional("like", |entry| material_named(world, entry))?.unwrap_or(id);
        let mut base = *world.materials().require(like)?;
        // What is like water may be named as ice is, and a liquid that is made a gas has no points.
        let fits = |change: &Change| change.into != id.0 && base.phase.is_gas() == material.phase.is_gas();
        (base.heated, base.cooled) = (base.heated.filter(fits), base.cooled.filter(fits));
        climate::read_changes(world, table, &base, &mut material)?;
        if let Some(entry) = table.get("debris") {
            if !material.phase.is_terrain() {
                return entry.refuse(format!("only terrain has `debris`, and `{}` is none", table.key));
            }
            material.debris = material_named(world, &entry)?.0;
            entry.place(world.define_material(table.key, material))?;
        } else {
            material.debris = if base.phase.is_terrain() { base.debris } else { material.debris };
            table.place(world.define_material(table.key, material))?;
        }
    }
    Ok(())
}

pub(super) fn rect(entry: &Entry) -> Result<Shape> {
    let numbers = entry.numbers("[x, y, width, height]")?;
    entry.place(Shape::area(numbers).check())?;
    Ok(Shape::area(numbers))
}

pub(super) fn circle(entry: &Entry) -> Result<Shape> {
    let [x, y, radius] = entry.numbers("[x, y, radius]")?;
    entry.place(Shape::circle([x, y], radius).check())?;
    Ok(Shape::circle([x, y], radius))
}

/// Refuses a shape that has no cell in the world.
pub(super) fn check_inside(world: &World, entry: &Entry, shape: Shape) -> Result<Shape> {
    let [width, height] = world.size();
    if shape.spans(shape.bounds()).next().is_none() {
        return entry.refuse(format!("this `{}` is too small to hold the centre of any cell", entry.key));
    }
    if shape.spans(world.bounds()).next().is_none() {
        return entry.refuse(format!("this `{}` lies wholly outside the world of {width} × {height} cells", entry.key));
    }
    Ok(shape)
}

/// A table's `rect` or `circle`.
pub(super) fn shape(world: &World, table: &Entry) -> Result<Shape> {
    match (table.get("rect"), table.get("circle")) {
        (Some(entry), None) => check_inside(world, &entry, rect(&entry)?),
        (None, Some(entry)) => check_inside(world, &entry, circle(&entry)?),
        _ => table.refuse(format!("this {} needs either `rect` or `circle`", table.key)),
    }
}

pub(super) fn fill(world: &mut World, table: &Entry, folder: &Path) -> Result<()> {
    if table.get("png").is_some() {
        return fill_with_picture(world, table, folder);
    }
    table.allow(&["material", "rect", "circle", "png", "velocity", "fill", "step", "temperature", "value"])?;
    let paint = Edit::paint(material_named(world, &table.require("material")?)?, shape(world, table)?);
    let velocity = table.optional("velocity", Entry::velocity)?.unwrap_or_default();
    let fill = table.optional("fill", |entry| entry.within([0.0, 1.0]))?.unwrap_or(1.0);
    let paint = Edit { charge: climate::charge(table)?, ..paint.with_velocity(velocity).with_fill(fill) };
    match step_of(table)? {
        0 => world.edit(&[paint]),
        step => world.state.edit_at(step, paint),
    }
}

fn step_of(table: &Entry) -> Result<u64> {
    Ok(table.optional("step", Entry::whole)?.unwrap_or_default())
}

pub(super) fn dig(world: &mut World, table: &Entry) -> Result<()> {
    table.allow(&["rect", "circle", "strength", "step"])?;
    let strength = table.require("strength")?.within([0.0, PUSHES[1]])?;
    world.state.edit_at(step_of(table)?, Edit::dig(shape(world, table)?, strength))
}

pub(super) fn blast(world: &mut World, table: &Entry) -> Result<()> {
    table.allow(&["at", "radius", "strength", "step"])?;
    let (at, radius) = (table.require("at")?.vector()?, table.require("radius")?.within([0.0, COORDINATES[1]])?);
    let blast = Edit::blast(at, radius, table.require("strength")?.within(PUSHES)?);
    blast.check(&world.state)?;
    check_inside(world, table, blast.shape)?;
    world.state.edit_at(step_of(table)?, blast)
}

pub(super) fn emitter(world: &mut World, table: &Entry) -> Result<()> {
    let drains = table.key == "drain";
    let keys = ["material", "rect", "circle", "rate", "until", "velocity", "temperature", "value"];
    table.allow(&keys[..keys.len() - 3 * usize::from(drains)])?;
    if !drains {
        table.require("material").and(table.require("rate"))?;
    }
    let emitter = Emitter {
        shape: shape(world, table)?,
        drains,
        material: table.optional("material", |entry| material_named(world, entry))?,
        rate: table.optional("rate", |entry| entry.within(Emitter::RATES))?,
        velocity: table.optional("velocity", Entry::velocity)?,
        until: table.optional("until", Entry::whole)?.unwrap_or(u64::MAX),
        charge: climate::charge(table)?,
    };
    world.add_emitter(emitter).map(drop)
}

pub(super) fn force(world: &mut World, table: &Entry) -> Result<()> {
    table.allow(&["rect", "circle", "force", "until"])?;
    let steps = table.optional("until", Entry::whole)?.map_or(u32::MAX, |last| last.try_into().unwrap_or(u32::MAX));
    world.edit(&[Edit::force(shape(world, table)?, table.require("force")?.vector()?, steps)])
}

pub(super) fn focus(world: &mut World, table: &Entry) -> Result<()> {
    table.allow(&["rect", "velocity"])?;
    let (entry, velocity) = (table.require("rect")?, table.optional("velocity", Entry::velocity)?.unwrap_or_default());
    // One that moves may come into the world later.
    let shape = if velocity == [0.0; 2] { check_inside(world, &entry, rect(&entry)?)? } else { rect(&entry)? };
    world.set_focus(&[world.focus(), &[Focus { shape, velocity }]].concat())
}

pub(super) fn attractor(world: &mut World, table: &Entry) -> Result<()> {
    table.allow(&["at", "mass"])?;
    world.add_attractor(table.require("at")?.vector()?, table.require("mass")?.number()?)
}

/// The bytes of the PNG file that an entry names, from the scene's folder.
#[cfg(feature = "png")]
pub(super) fn picture(entry: &Entry, folder: &Path) -> Result<Vec<u8>> {
    let path = folder.join(entry.text()?);
    read_file(&path).or_else(|error| entry.refuse(format!("cannot read {}: {error}", path.display())))
}

#[cfg(feature = "png")]
fn fill_with_picture(world: &mut World, table: &Entry, folder: &Path) -> Result<()> {
    table.allow(&["material", "png", "at"])?;
    let (material, png) = (material_named(world, &table.require("material")?)?, table.require("png")?);
    let at = table.optional("at", |entry| entry.wholes("[x, y]", [0, World::SIZES[1]]))?.unwrap_or_default();
    let area = png.place(world.paint_png_in(material, &picture(&png, folder)?, at.map(|along| along as i32)))?;
    check_inside(world, &png, area.into()).map(drop)
}

#[cfg(not(feature = "png"))]
fn fill_with_picture(_: &mut World, table: &Entry, _: &Path) -> Result<()> {
    table.refuse("a fill from a PNG needs the `png` feature")
}

#[cfg(feature = "png")]
pub(super) fn level(world: &mut World, table: &Entry, folder: &Path) -> Result<()> {
    table.allow(&["png", "at", "palette", "keep_look"])?;
    let palette = table.require("palette")?.entries()?.into_iter().map(|entry| {
        let digits = entry.key.trim_start_matches('#');
        match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
            Ok([_, red, green, blue]) if digits.len() == 6 => Ok(([red, green, blue], material_named(world, &entry)?)),
            _ => entry.refuse(format!("a palette's key is a colour such as \"#2e7cd6\", not {:?}", entry.key)),
        }
    });
    let palette: Vec<([u8; 3], MaterialId)> = palette.collect::<Result<_>>()?;
    let at = table.optional("at", |entry| entry.wholes("[x, y]", [0, World::SIZES[1]]))?.unwrap_or_default();
    let png = table.require("png")?;
    let [width, height] = world.size();
    if at[0] + 1 >= width || at[1] + 1 >= height {
        return table
            .require("at")?
            .refuse(format!("this level lies wholly outside the world of {width} × {height} cells"));
    }
    let keeps_look = table.optional("keep_look", Entry::switch)?.unwrap_or(true);
    png.place(world.paint_level(&picture(&png, folder)?, at.map(|along| along as i32), &palette, keeps_look))
}

#[cfg(not(feature = "png"))]
pub(super) fn level(_: &mut World, table: &Entry, _: &Path) -> Result<()> {
    table.refuse("a level needs the `png` feature")
}
