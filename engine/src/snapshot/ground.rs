//! What terrain adds to a world, to its record and back.

use super::{ensure, records};
use crate::World;
use crate::error::Result;
use crate::world::State;

pub(super) fn record(state: &State) -> records::Ground {
    records::Ground { debris: state.materials.table.iter().map(|material| material.debris).collect() }
}

pub(super) fn restore(record: &records::Ground, world: &mut World) -> Result<()> {
    let materials = &mut world.state.materials;
    ensure(record.debris.len() == materials.table.len(), "its debris does not match its materials")?;
    materials.table.iter_mut().zip(&record.debris).for_each(|(material, &debris)| material.debris = debris);
    materials
        .iter()
        .zip(&materials.table)
        .try_for_each(|((id, name), material)| materials.check_debris(name, Some(id), material))
}
