//! What acts on a world in its later steps: sources, drains, forces, holds and timed edits.

use super::values::{
    ChargeRecord, MOST_COUNTED, ShapeRecord, choice, record_charge, record_shape, records, restore_charge,
    restore_shape,
};
use crate::base::edit::{Edit, Hold, LastingForce};
use crate::base::edit_kind::EditKind;
use crate::base::emitter::{Emitter, Emitters, Running};
use crate::base::error::{PUSHES, Result, check_range, ensure};
use crate::base::materials::{MaterialId, Materials};
use crate::base::region::Region;
use crate::base::timeline::TimedEdit;
use crate::state::State;

/// The shape, the force, and the steps that are left.
pub(super) type ForceRecord = (ShapeRecord, [f32; 2], u32);
/// The shape, and whether it is a pin.
pub(super) type HoldRecord = (ShapeRecord, bool);

records! {
    Record {
        emitters: Vec<EmitterRecord>,
        emitters_issued: u64,
        forces: Vec<ForceRecord>,
        holds: Vec<HoldRecord>,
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
        /// The row, the first column and the end of each run.
        region: Option<Vec<[i32; 3]>>,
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

pub(super) fn record_hold(&Hold { shape, is_pin }: &Hold) -> HoldRecord {
    (record_shape(shape), is_pin)
}

pub(super) fn restore_hold(&(shape, is_pin): &HoldRecord) -> Result<Hold> {
    let shape = restore_shape(shape);
    shape.check().and(Ok(Hold { shape, is_pin }))
}

fn record_edit((edit, region): &TimedEdit) -> EditRecord {
    let &Edit { kind, shape, material, amount, vector, steps, charge } = edit;
    let runs = |region: &Region| region.runs().iter().map(|(y, run)| [*y, run.start, run.end]).collect();
    let material = material.map(MaterialId::index);
    EditRecord {
        kind: kind as u8,
        shape: record_shape(shape),
        material,
        amount,
        vector,
        steps,
        charge: record_charge(charge),
        region: region.as_ref().map(runs),
    }
}

fn restore_edit(stored: &EditRecord) -> Result<TimedEdit> {
    let &EditRecord { kind, shape, material, amount, vector, steps, ref charge, ref region } = stored;
    let kind = choice(EditKind::ALL, kind)?;
    let edit = Edit::new(kind, restore_shape(shape), material.map(MaterialId), amount, vector, steps);
    let region = region.as_ref().map(|runs| Region::of_runs(runs.iter().map(|&[y, first, end]| (y, first..end))));
    Ok((Edit { charge: restore_charge(charge)?, ..edit }, region.transpose()?))
}

pub(super) fn record(state: &State) -> Record {
    Record {
        emitters: state.emitters.running.iter().map(record_emitter).collect(),
        emitters_issued: state.emitters.issued,
        forces: state.forces.iter().map(record_force).collect(),
        holds: state.holds.iter().map(record_hold).collect(),
        timeline: state.timed_edits().map(|(step, edit)| (step, record_edit(edit))).collect(),
    }
}

pub(super) fn restore(record: &Record, state: &mut State) -> Result<()> {
    ensure(record.emitters_issued < MOST_COUNTED, "a counter is out of range")?;
    let running = record.emitters.iter().map(|stored| restore_emitter(stored, &state.materials));
    state.emitters = Emitters { running: running.collect::<Result<_>>()?, issued: record.emitters_issued };
    state.forces = record.forces.iter().map(restore_force).collect::<Result<_>>()?;
    state.holds = record.holds.iter().map(restore_hold).collect::<Result<_>>()?;
    record.timeline.iter().try_for_each(|(step, stored)| {
        let (edit, region) = restore_edit(stored)?;
        state.edit_at(*step, edit, region)
    })
}
