//! The tables of a scene that put matter into the world, or act on it.

use super::areas::{self, AREAS};
use super::files::Files;
#[cfg(feature = "png")]
use super::values::picture;
use super::values::{self, SHAPES, check_inside, rect, shape};
use crate::base::edit::Edit;
use crate::base::edit_kind::EditKind;
use crate::base::emitter::Emitter;
use crate::base::error::{COORDINATES, PUSHES, Result};
use crate::base::focus::Focus;
#[cfg(feature = "png")]
use crate::base::materials::MaterialId;
use crate::io::library::values::material_named;
use crate::io::reader::Entry;
use crate::world::World;
use std::collections::BTreeMap;

pub(super) fn fill(world: &mut World, table: &Entry, files: Files) -> Result<()> {
    if table.get("png").is_some() {
        return fill_with_picture(world, table, files);
    }
    if table.get("grid").is_some() {
        return fill_with_grid(world, table);
    }
    let keys = ["at", "material", "png", "grid", "velocity", "fill", "step", "temperature", "value", "displace"];
    table.allow(&[AREAS, &keys].concat())?;
    let material = material_named(world, &table.require("material")?)?;
    let (shape, region) = areas::read(world, table)?;
    let displaces = table.optional("displace", Entry::switch)? == Some(true);
    let paint = if displaces { Edit::displace(material, shape) } else { Edit::paint(material, shape) };
    let velocity = table.optional("velocity", Entry::velocity)?.unwrap_or_default();
    let fill = table.optional("fill", |entry| entry.within([0.0, 1.0]))?.unwrap_or(1.0);
    let paint = Edit { charge: values::charge(table)?, ..paint.with_velocity(velocity).with_fill(fill) };
    match step_of(table)? {
        0 => world.make_edits(&[paint], region.as_ref()),
        step => world.state.edit_at(step, paint, region),
    }
}

/// Rows of letters, each of which the legend gives a material.
fn fill_with_grid(world: &mut World, table: &Entry) -> Result<()> {
    table.allow(&["grid", "legend", "at"])?;
    let mut legend = BTreeMap::new();
    for entry in table.require("legend")?.entries()? {
        let Ok(letter) = entry.key.parse::<char>() else {
            return entry.refuse(format!("a legend's key is one letter, not {:?}", entry.key));
        };
        legend.insert(letter, material_named(world, &entry)?);
    }
    let grid = table.require("grid")?;
    let (area, letters) = areas::letters(world, table, &grid)?;
    let material = |(place, letter): ([i32; 2], char)| match legend.get(&letter) {
        None if !areas::BLANKS.contains(&letter) => {
            let [column, row] = [place[0] - area.x + 1, place[1] - area.y + 1];
            grid.refuse(format!("the legend has no {letter:?}, which is letter {column} of row {row} of the grid"))
        }
        found => Ok(found.copied()),
    };
    world.paint_grid(area, &area.cells().zip(letters).map(material).collect::<Result<Vec<_>>>()?)
}

fn step_of(table: &Entry) -> Result<u64> {
    Ok(table.optional("step", Entry::whole)?.unwrap_or_default())
}

pub(super) fn dig(world: &mut World, table: &Entry) -> Result<()> {
    table.allow(&[AREAS, &["at", "strength", "step"]].concat())?;
    let strength = table.require("strength")?.within([0.0, PUSHES[1]])?;
    let (shape, region) = areas::read(world, table)?;
    world.state.edit_at(step_of(table)?, Edit::dig(shape, strength), region)
}

pub(super) fn blast(world: &mut World, table: &Entry) -> Result<()> {
    table.allow(&["at", "radius", "strength", "step"])?;
    let at = table.require("at")?.vector()?;
    let radius = table.require("radius")?.within([0.0, COORDINATES[1]])?;
    let blast = Edit::blast(at, radius, table.require("strength")?.within(PUSHES)?);
    blast.check(&world.state.materials, None)?;
    check_inside(world, table, blast.shape)?;
    world.state.edit_at(step_of(table)?, blast, None)
}

/// An edit of any kind, whose other keys are that kind's parameters.
pub(super) fn edit(world: &mut World, table: &Entry) -> Result<()> {
    let kinds = Vec::from_iter(EditKind::ALL.iter().map(|&kind| (kind.name(), kind)));
    let kind = table.require("kind")?.choice(&kinds)?;
    let reads = kind.parameters();
    let mut keys = [AREAS, &["at", "kind", "step"]].concat();
    keys.extend([reads.amount, reads.vector].into_iter().flatten().map(|(name, _)| name));
    keys.extend(reads.lasts.then_some("steps"));
    keys.extend(reads.filters.then_some("material"));
    if reads.paints {
        keys.extend(["material", "temperature", "value"]);
    }
    table.allow(&keys)?;

    let is_wanted = |name: &'static str| !reads.paints || table.get(name).is_some();
    let amount = match reads.amount {
        Some((name, range)) if is_wanted(name) => table.require(name)?.within(range)?,
        _ => 1.0,
    };
    let vector = match reads.vector {
        Some((name, _)) if is_wanted(name) => table.require(name)?.vector()?,
        _ => [0.0; 2],
    };
    let steps = if reads.lasts { table.require("steps")?.whole()?.try_into().unwrap_or(u32::MAX) } else { 0 };
    let material = table.optional("material", |entry| material_named(world, entry))?;
    let (shape, region) = areas::read(world, table)?;
    let mut edit = Edit::new(kind, shape, material, amount, vector, steps);
    if reads.paints {
        edit.charge = values::charge(table)?;
    }
    world.state.edit_at(step_of(table)?, edit, region)
}

pub(super) fn emitter(world: &mut World, table: &Entry) -> Result<()> {
    let drains = table.key == "drain";
    if drains {
        table.allow(&[SHAPES, &["material", "rate", "until"]].concat())?;
    } else {
        table.allow(&[SHAPES, &["material", "rate", "until", "velocity", "temperature", "value"]].concat())?;
        table.require("material")?;
        table.require("rate")?;
    }
    let emitter = Emitter {
        shape: shape(world, table)?,
        drains,
        material: table.optional("material", |entry| material_named(world, entry))?,
        rate: table.optional("rate", |entry| entry.within(Emitter::RATES))?,
        velocity: table.optional("velocity", Entry::velocity)?,
        until: table.optional("until", Entry::whole)?.unwrap_or(u64::MAX),
        charge: values::charge(table)?,
    };
    world.add_emitter(emitter).map(drop)
}

pub(super) fn force(world: &mut World, table: &Entry) -> Result<()> {
    table.allow(&[SHAPES, &["force", "until"]].concat())?;
    let steps = table.optional("until", Entry::whole)?.map_or(u32::MAX, |last| last.try_into().unwrap_or(u32::MAX));
    world.edit(&[Edit::force(shape(world, table)?, table.require("force")?.vector()?, steps)])
}

pub(super) fn focus(world: &mut World, table: &Entry) -> Result<()> {
    table.allow(&["rect", "velocity"])?;
    let entry = table.require("rect")?;
    let velocity = table.optional("velocity", Entry::velocity)?.unwrap_or_default();
    // One that moves may come into the world later.
    let shape = if velocity == [0.0; 2] { check_inside(world, &entry, rect(&entry)?)? } else { rect(&entry)? };
    world.set_focus(&[world.focus(), &[Focus { shape, velocity }]].concat())
}

pub(super) fn attractor(world: &mut World, table: &Entry) -> Result<()> {
    table.allow(&["at", "mass"])?;
    world.add_attractor(table.require("at")?.vector()?, table.require("mass")?.number()?)
}

#[cfg(feature = "png")]
fn fill_with_picture(world: &mut World, table: &Entry, files: Files) -> Result<()> {
    table.allow(&["material", "png", "at"])?;
    let material = material_named(world, &table.require("material")?)?;
    let png = table.require("png")?;
    let at = table.optional("at", |entry| entry.wholes("[x, y]", [0, World::SIZES[1]]))?.unwrap_or_default();
    let area = png.place(world.paint_png_in(material, &picture(&png, files)?, at.map(|along| along as i32)))?;
    check_inside(world, &png, area.into()).map(drop)
}

#[cfg(not(feature = "png"))]
fn fill_with_picture(_: &mut World, table: &Entry, _: Files) -> Result<()> {
    table.refuse("a fill from a PNG needs the `png` feature")
}

#[cfg(feature = "png")]
pub(super) fn level(world: &mut World, table: &Entry, files: Files) -> Result<()> {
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
    png.place(world.state.paint_level(&picture(&png, files)?, at.map(|along| along as i32), &palette, keeps_look))
}

#[cfg(not(feature = "png"))]
pub(super) fn level(_: &mut World, table: &Entry, _: Files) -> Result<()> {
    table.refuse("a level needs the `png` feature")
}
