//! What heat and reactions add to a world, to its records and back.

use siltwater_kernels::cell::material::{Burning, Change, Material};
use siltwater_kernels::cell::{Carried, MOST_CARRIED};
use siltwater_kernels::solvers::climate::Recipe;
use siltwater_kernels::solvers::flight::Speck;

use super::records;
use crate::base::carried::Charge;
use crate::base::emitter::Running;
use crate::base::error::{Result, ensure};
use crate::base::materials::MaterialId;
use crate::base::reaction::Reaction;
use crate::state::State;
use crate::systems::bodies::Placed;
use crate::world::World;

fn flat(Charge { temperature, value }: Charge) -> records::Charge {
    (temperature, value)
}

/// That of the item with some number.
pub(super) fn charge(all: &[records::Charge], nth: usize) -> Result<Charge> {
    let charge = all.get(nth).map_or_else(Charge::default, |&(temperature, value)| Charge { temperature, value });
    charge.check().and(Ok(charge))
}

/// The same.
pub(super) fn carried(all: &[Carried], nth: usize) -> Result<Carried> {
    let carried = all.get(nth).copied().unwrap_or_default();
    ensure(carried.iter().all(|value| value.abs() <= 2.0 * MOST_CARRIED), "some heat or value is out of range")?;
    Ok(carried)
}

fn trimmed<T: Default + PartialEq>(all: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for (nth, item) in all.enumerate().filter(|(_, item)| *item != T::default()) {
        kept.resize_with(nth, T::default);
        kept.push(item);
    }
    kept
}

pub(super) fn record_freight<'a>(
    emitters: &[Running],
    specks: impl Iterator<Item = Speck>,
    bodies: impl Iterator<Item = &'a Placed>,
) -> records::Freight {
    let of_body =
        |body: &Placed| trimmed(body.carried.iter().flat_map(|_| body.form.mask.solid()).map(|at| body.carried_at(at)));
    records::Freight {
        emitters: trimmed(emitters.iter().map(|running| flat(running.emitter.charge))),
        specks: trimmed(specks.map(|speck| speck.carried)),
        bodies: trimmed(bodies.map(of_body)),
    }
}

/// The bodies must have their matter. Specks take theirs as they are read.
pub(super) fn restore_freight<'a>(
    freight: &records::Freight,
    emitters: &mut [Running],
    bodies: impl Iterator<Item = &'a mut Placed>,
) -> Result<()> {
    for (nth, running) in emitters.iter_mut().enumerate() {
        running.emitter.charge = charge(&freight.emitters, nth)?;
    }
    for (body, stored) in bodies.zip(&freight.bodies).filter(|(body, _)| body.is_matter()) {
        let mut all = (0..stored.len()).map(|nth| carried(stored, nth)).collect::<Result<Vec<Carried>>>()?.into_iter();
        body.carry(|_| all.next().unwrap_or_default());
    }
    Ok(())
}

pub(super) fn record(state: &State) -> records::Climate {
    let thermal = |material: &Material| records::Thermal {
        temperature: material.temperature,
        changes: [material.heated, material.cooled]
            .map(|change| change.map(|change| (change.at, change.into, change.heat))),
        burning: material
            .burning
            .map(|burning| (burning.at, burning.chance, [burning.flame, burning.smoke], burning.blast)),
    };
    records::Climate {
        has_heat: state.grid.ledger.has_heat,
        materials: state.materials.table.iter().map(thermal).collect(),
        reactions: state.materials.reactions.iter().map(|row| (row.between, row.gives, row.chance, row.heat)).collect(),
        freight: record_freight(&state.emitters.running, state.specks.iter(), state.bodies.iter()),
        timeline: trimmed(state.timed_edits().map(|(_, edit)| flat(edit.charge))),
    }
}

/// The world must have its materials, and no chunks yet. This leaves out the freight and the timeline.
pub(super) fn restore_laws(record: &records::Climate, world: &mut World) -> Result<()> {
    let materials = &mut world.state.materials;
    ensure(record.materials.len() <= materials.table.len(), "its heat does not match its materials")?;
    for (id, stored) in (0..).map(MaterialId).zip(&record.materials) {
        let mut material = *materials.require(id)?;
        let change = |(at, into, heat): (f32, u8, f32)| {
            let mut change = Change::new(at, into);
            change.heat = heat;
            change
        };
        (material.temperature, [material.heated, material.cooled]) =
            (stored.temperature, stored.changes.map(|one| one.map(change)));
        material.burning = stored.burning.map(|(at, chance, fumes, blast)| {
            let mut burning = Burning::new(at, chance);
            ([burning.flame, burning.smoke], burning.blast) = (fumes, blast);
            burning
        });
        materials.check_changes(materials.name(id).unwrap_or_default(), Some(id), &material)?;
        materials.table[usize::from(id.0)] = material;
    }
    world.state.grid.ledger.has_heat = record.has_heat;
    let mut rows =
        record.reactions.iter().map(|&(between, gives, chance, heat)| Recipe { between, gives, chance, heat });
    rows.try_for_each(|row| world.add_reaction(Reaction(row)))
}
