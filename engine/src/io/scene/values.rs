//! Values that several tables of a scene share: shapes, files and charges.

#[cfg(feature = "png")]
use std::borrow::Cow;

use siltwater_kernels::cell::VALUE;

#[cfg(feature = "png")]
use super::files::Files;
use crate::base::carried::Charge;
use crate::base::error::Result;
use crate::base::shape::Shape;
use crate::io::library::tables::temperature;
use crate::io::reader::Entry;
use crate::world::World;

pub(super) fn rect(entry: &Entry) -> Result<Shape> {
    let numbers = entry.numbers("[x, y, width, height]")?;
    entry.place(Shape::area(numbers).check())?;
    Ok(Shape::area(numbers))
}

fn circle(entry: &Entry) -> Result<Shape> {
    let [x, y, radius] = entry.numbers("[x, y, radius]")?;
    entry.place(Shape::circle([x, y], radius).check())?;
    Ok(Shape::circle([x, y], radius))
}

fn line(entry: &Entry) -> Result<Shape> {
    let [x, y, to_x, to_y, radius] = entry.numbers("[x, y, to x, to y, radius]")?;
    let line = Shape::line([x, y], [to_x, to_y], radius);
    entry.place(line.check()).and(Ok(line))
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

/// The keys of a table's shape.
pub(super) const SHAPES: &[&str] = &["rect", "circle", "line"];

/// The one of some `keys` that a table has.
pub(super) fn one_of<'a>(table: &Entry<'a>, keys: &[&'static str]) -> Result<Entry<'a>> {
    let mut given = keys.iter().filter_map(|key| table.get(key));
    match (given.next(), given.next()) {
        (Some(entry), None) => Ok(entry),
        _ => table.refuse(format!("this {} needs just one of `{}`", table.key, keys.join("`, `"))),
    }
}

/// The shape under a key that is one of those, or its plural.
pub(super) fn any_shape(entry: &Entry) -> Result<Shape> {
    match entry.key.trim_end_matches('s') {
        "rect" => rect(entry),
        "circle" => circle(entry),
        _ => line(entry),
    }
}

/// A table's `rect`, `circle` or `line`.
pub(super) fn shape(world: &World, table: &Entry) -> Result<Shape> {
    let entry = one_of(table, SHAPES)?;
    check_inside(world, &entry, any_shape(&entry)?)
}

/// The bytes of the PNG file that an entry names.
#[cfg(feature = "png")]
pub(super) fn picture<'a>(entry: &Entry, files: Files<'a>) -> Result<Cow<'a, [u8]>> {
    let name = entry.text()?;
    files.read(name).or_else(|error| entry.refuse(format!("cannot read {}: {error}", files.path_of(name).display())))
}

/// What a fill or a source gives its matter.
pub(super) fn charge(table: &Entry) -> Result<Charge> {
    let value = table.optional("value", |entry| entry.within(Charge::VALUES))?.unwrap_or_default();
    Ok(Charge { temperature: table.optional("temperature", temperature)?, ..Charge::default() }.with(VALUE, value))
}
