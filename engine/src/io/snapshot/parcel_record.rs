//! The record of a chunk of an endless map.

use super::bodies::{BodyRecord, ThrustRecord};
use super::chunks::{ChunkRecord, FieldsRecord};
use super::edits::{EmitterRecord, ForceRecord, HoldRecord};
use super::fish::FishRecord;
use super::flight::SpeckRecord;
use super::joints::JointRecord;
use super::values::records;

records! {
    /// Places are from the chunk's first cell.
    ParcelRecord {
        chunk: ChunkRecord,
        fields: FieldsRecord,
        is_cut: bool,
        is_vacated: bool,
        bodies: Vec<BodyRecord>,
        joints: Vec<JointRecord>,
        touching: Vec<(u64, Option<u64>)>,
        thrusts: Vec<ThrustRecord>,
        fish: Vec<FishRecord>,
        specks: Vec<SpeckRecord>,
        emitters: Vec<EmitterRecord>,
        forces: Vec<ForceRecord>,
        holds: Vec<HoldRecord>,
        attractors: Vec<([f32; 2], f32)>,
    }
}
