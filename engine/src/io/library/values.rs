//! Values that the tables of materials and of reactions share.

use crate::base::error::Result;
use crate::base::materials::MaterialId;
use crate::io::reader::Entry;
use crate::world::World;

pub(in crate::io) fn material_named(world: &World, entry: &Entry) -> Result<MaterialId> {
    entry.place(world.materials().id(entry.text()?))
}

pub(super) fn chance(table: &Entry) -> Result<f32> {
    table.require("chance")?.within([0.0, 1.0])
}
