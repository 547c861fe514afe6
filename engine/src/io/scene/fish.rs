//! The tables of a scene that add fish.

use siltwater_kernels::solvers::fish::School;

use super::values;
use crate::base::error::Result;
use crate::io::library::tables;
use crate::io::reader::Entry;
use crate::systems::fish::{Lure, check_radii};
use crate::world::World;

pub(super) fn school(world: &mut World, table: &Entry) -> Result<()> {
    let mut school = School::default();
    table.tune(&mut school, &[values::SHAPES, &["count", "radius", "color"]].concat())?;
    school.color = table.optional("color", tables::color)?.unwrap_or(school.color);
    let radii = table.optional("radius", |entry| {
        let radii = entry.number().map(|radius| [radius; 2]).or_else(|_| entry.numbers("[least, greatest]"))?;
        check_radii(radii).and(Ok(radii))
    });
    let count = table.require("count")?;
    let shape = values::shape(world, table)?;
    let radii = radii?.unwrap_or([1.0, 2.0]);
    let id = world.add_school(school)?;
    count.place(world.scatter_fish(id, count.whole()?.try_into().unwrap_or(usize::MAX), shape, radii))
}

pub(super) fn lure(table: &Entry) -> Result<Lure> {
    table.allow(&["at", "radius", "strength"])?;
    let lure = Lure::new(
        table.require("at")?.vector()?,
        table.require("radius")?.number()?,
        table.require("strength")?.number()?,
    );
    lure.check().and(Ok(lure))
}
