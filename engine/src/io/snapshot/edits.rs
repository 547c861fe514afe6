//! What acts on a world in its later steps: sources, drains, forces and timed edits.

use super::values::{
    ChargeRecord, MOST_COUNTED, ShapeRecord, choice, record_charge, record_shape, records, restore_charge,
    restore_shape,
};
use crate::base::edit::{Edit, LastingForce};
use crate::base::edit_kind::EditKind;
use crate::base::emitter::{Emitter, Emitters, Running};
use crate::base::error::{PUSHES, Result, check_range, ensure};
use crate::base::materials::{MaterialId, Materials};
use crate::state::State;

/// The shape, the force, and the steps that are left.
pub(super) type ForceRecord = (ShapeRecord, [f32; 2], u32);

records! {
    Record {
        emitters: Vec<EmitterRecord>,
        emitters_issued: u64,
        forces: Vec<ForceRecord>,
        /// Each with its step.
        timeline: Vec<(u64, EditRecord)>,
    }

    EmitterRecord {
        id: u64,
        shape: ShapeRecord,
        drains: bool,
        material: Option<u8>,
        rate: Option<f32>,
        velocity: Option<[f32; 2]>,
        until: u64,
        owed: u64,
        charge: ChargeRecord,
    }

    EditRecord {
        kind: u8,
        shape: ShapeRecord,
        material: Option<u8>,
        amount: f32,
        vector: [f32; 2],
        steps: u32,
        charge: ChargeRecord,
    }
}

pub(super) fn record_emitter(&Running { id, emitter, owed }: &Running) -> EmitterRecord {
    let Emitter { shape, drains, material, rate, velocity, until, charge } = emitter;
    let material = material.map(MaterialId::index);
    EmitterRecord {
        id,
        shape: record_shape(shape),
        drains,
        material,
        rate,
        velocity,
        until,
        owed,
        charge: record_charge(charge),
    }
}

pub(super) fn restore_emitter(stored: &EmitterRecord, materials: &Materials) -> Result<Running> {
    let &EmitterRecord { id, shape, drains, material, rate, velocity, until, owed, ref charge } = stored;
    let material = material.map(MaterialId);
    let emitter = Emitter {
        shape: restore_shape(shape),
        drains,
        material,
        rate,
        velocity,
        until,
        charge: restore_charge(charge)?,
    };
    // Its material may have ceased to move since it was added.
    Emitter { material: None, ..emitter }.check(materials)?;
    material.map(|material| materials.require(material)).transpose()?;
    ensure(owed < MOST_COUNTED && (drains || rate.is_some()), "a source is out of range")?;
    Ok(Running { id, emitter, owed })
}

pub(super) fn record_force(&LastingForce { shape, force, steps }: &LastingForce) -> ForceRecord {
    (record_shape(shape), force, steps)
}

pub(super) fn restore_force(&(shape, force, steps): &ForceRecord) -> Result<LastingForce> {
    let shape = restore_shape(shape);
    shape.check()?;
    check_range("force", &force, PUSHES)?;
    Ok(LastingForce { shape, force, steps })
}

pub(super) fn record_edit(&Edit { kind, shape, material, amount, vector, steps, charge }: &Edit) -> EditRecord {
    let material = material.map(MaterialId::index);
    EditRecord {
        kind: kind as u8,
        shape: record_shape(shape),
        material,
        amount,
        vector,
        steps,
        charge: record_charge(charge),
    }
}

fn restore_edit(&EditRecord { kind, shape, material, amount, vector, steps, ref charge }: &EditRecord) -> Result<Edit> {
    let kind = choice(EditKind::ALL, kind)?;
    let edit = Edit::new(kind, restore_shape(shape), material.map(MaterialId), amount, vector, steps);
    Ok(Edit { charge: restore_charge(charge)?, ..edit })
}

pub(super) fn record(state: &State) -> Record {
    Record {
        emitters: state.emitters.running.iter().map(record_emitter).collect(),
        emitters_issued: state.emitters.issued,
        forces: state.forces.iter().map(record_force).collect(),
        timeline: state.timed_edits().map(|(step, edit)| (step, record_edit(edit))).collect(),
    }
}

pub(super) fn restore(record: &Record, state: &mut State) -> Result<()> {
    ensure(record.emitters_issued < MOST_COUNTED, "a counter is out of range")?;
    let running = record.emitters.iter().map(|stored| restore_emitter(stored, &state.materials));
    state.emitters = Emitters { running: running.collect::<Result<_>>()?, issued: record.emitters_issued };
    state.forces = record.forces.iter().map(restore_force).collect::<Result<_>>()?;
    record.timeline.iter().try_for_each(|(step, edit)| state.edit_at(*step, restore_edit(edit)?))
}
