//! A chunk of an endless map as bytes: the version of the format (u32), a checksum (u64), and its record as an LZ4 block after
//! its length (u32).
//!
//! The checksum is the XXH3 of the chunk's column and row (i32 each), the version and the rest, so that a store which
//! returns another chunk's bytes is found out. All is little-endian.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::Xxh3;

use super::parcel_record::ParcelRecord;
use super::{CHUNK_BYTES, VERSION, bodies, chunks, edits, fish, flight, joints, migrate};
use crate::base::error::{COORDINATES, DAMAGED, Error, Result, check_range, damaged, ensure};
use crate::base::gravity::MASSES;
use crate::base::ids::BodyId;
use crate::base::memory;
use crate::base::shape::Rect;
use crate::grid::CHUNK;
use crate::ops::scroll::{Entities, Parcel};
use crate::state::State;
use crate::systems::bodies::CELL_BYTES;

const HEADER: usize = 12;
/// The first version that has them.
const FIRST_VERSION: u32 = 3;
/// LZ4 cannot make anything so many times shorter.
const MOST_EXPANSION: usize = 256;
const AREA: Rect = Rect::new(0, 0, CHUNK as u32, CHUNK as u32);

fn checksum(chunk: [i32; 2], bytes: &[u8]) -> [u8; 8] {
    let mut hasher = Xxh3::new();
    [chunk.map(i32::to_le_bytes).as_flattened(), &bytes[..4], &bytes[HEADER..]]
        .into_iter()
        .for_each(|part| hasher.update(part));
    hasher.digest().to_le_bytes()
}

fn record(Parcel { entry, is_cut, is_vacated, entities }: &Parcel) -> ParcelRecord {
    let Entities { bodies, links, touching, thrusts, fish, specks, emitters, forces, holds, attractors } = entities;
    let (chunk, fields) = chunks::record(entry);
    ParcelRecord {
        chunk,
        fields,
        is_cut: *is_cut,
        is_vacated: *is_vacated,
        bodies: bodies.iter().map(bodies::record_body).collect(),
        joints: links.iter().map(joints::record_joint).collect(),
        touching: touching.iter().map(|(first, second)| (first.to_bits(), second.map(BodyId::to_bits))).collect(),
        thrusts: thrusts.iter().map(bodies::record_thrust).collect(),
        fish: fish.iter().copied().map(fish::record_fish).collect(),
        specks: specks.iter().copied().map(flight::record_speck).collect(),
        emitters: emitters.iter().map(edits::record_emitter).collect(),
        forces: forces.iter().map(edits::record_force).collect(),
        holds: holds.iter().map(edits::record_hold).collect(),
        attractors: attractors.iter().map(|attractor| (attractor.at, attractor.mass)).collect(),
    }
}

fn seal(record: &[u8], chunk: [i32; 2]) -> Vec<u8> {
    let mut bytes = [&VERSION.to_le_bytes()[..], &[0; 8], &lz4_flex::compress_prepend_size(record)].concat();
    let checksum = checksum(chunk, &bytes);
    bytes[4..HEADER].copy_from_slice(&checksum);
    bytes
}

pub(crate) fn encode(parcel: &Parcel, chunk: [i32; 2]) -> Result<Vec<u8>> {
    let cells: usize = parcel.entities.bodies.iter().map(|body| body.form.mask.cell_count()).sum();
    memory::check("this scroll", CHUNK_BYTES + cells * CELL_BYTES)?;
    let record = postcard::to_allocvec(&record(parcel));
    Ok(seal(&record.map_err(|error| Error::in_chunk(chunk, format!("cannot be stored: {error}")))?, chunk))
}

/// Every value is checked, against the materials and the schools of `state`.
pub(crate) fn decode(bytes: &[u8], chunk: [i32; 2], state: &State) -> Result<Parcel> {
    memory::check("this scroll", CHUNK_BYTES + 8 * bytes.len())?;
    let parcel = read(bytes, chunk).and_then(|record| restore(&record, state));
    parcel.map_err(|error| {
        Error::in_chunk(chunk, format!("is damaged: {}", error.to_string().trim_start_matches(DAMAGED)))
    })
}

fn read(bytes: &[u8], chunk: [i32; 2]) -> Result<ParcelRecord> {
    ensure(bytes.len() >= HEADER, "it is cut short")?;
    ensure(checksum(chunk, bytes) == bytes[4..HEADER], "its checksum is wrong")?;
    let version = bytes.first_chunk().copied().map_or(0, u32::from_le_bytes);
    ensure(
        (FIRST_VERSION..=VERSION).contains(&version),
        &format!("it is of format version {version}, and this release reads up to {VERSION}"),
    )?;
    let (length, block) = lz4_flex::block::uncompressed_size(&bytes[HEADER..]).map_err(damaged)?;
    ensure(length <= MOST_EXPANSION * bytes.len(), "its length is wrong")?;
    let bytes = lz4_flex::decompress(block, length).map_err(damaged)?;
    if version < VERSION { migrate::parcel(&bytes, version) } else { postcard::from_bytes(&bytes).map_err(damaged) }
}

fn restore(record: &ParcelRecord, state: &State) -> Result<Parcel> {
    let materials = &state.materials.table;
    let entry = chunks::Decoder::new(materials).decode((&record.chunk, &record.fields), AREA, AREA)?;
    let mut entities = Entities::default();
    for stored in &record.bodies {
        entities.bodies.push(bodies::restore_body(stored, materials, &state.bodies.settings)?);
    }
    let ids = BTreeSet::from_iter(entities.bodies.iter().map(|body| body.id));
    for stored in &record.joints {
        entities.links.push(joints::restore_joint(stored, |id| ids.contains(&id))?);
    }
    entities.touching.extend(
        record.touching.iter().map(|&(first, second)| (BodyId::from_bits(first), second.map(BodyId::from_bits))),
    );
    entities.thrusts = record.thrusts.iter().map(bodies::restore_thrust).collect::<Result<_>>()?;
    let named = entities.touching.iter().flat_map(|&(first, second)| second.into_iter().chain([first]));
    ensure(
        named.chain(entities.thrusts.iter().map(|thrust| thrust.body)).all(|id| ids.contains(&id)),
        "a body is missing",
    )?;

    let fish_set = fish::record(&state.fish);
    for fish @ &(numbers, id, school, _) in &record.fish {
        check_range("a fish's place", &numbers[..2], [0.0, CHUNK as f32])?;
        entities.fish.push((numbers, id, school, fish::check_fish(fish, &fish_set)?));
    }
    for stored in &record.specks {
        entities.specks.push(flight::restore_speck(stored, AREA, materials)?);
    }
    for stored in &record.emitters {
        entities.emitters.push(edits::restore_emitter(stored, &state.materials)?);
    }
    entities.forces = record.forces.iter().map(edits::restore_force).collect::<Result<_>>()?;
    entities.holds = record.holds.iter().map(edits::restore_hold).collect::<Result<_>>()?;
    for &(at, mass) in &record.attractors {
        check_range("at", &at, COORDINATES.map(|bound| 2.0 * bound)).and(check_range("mass", &[mass], MASSES))?;
        entities.attractors.push(siltwater_kernels::stencil::gravity::Attractor { at, mass });
    }
    Ok(Parcel { entry, is_cut: record.is_cut, is_vacated: record.is_vacated, entities })
}

#[cfg(all(test, feature = "rapier"))]
mod tests {
    use std::sync::Arc;

    use siltwater_kernels::base::random::Dice;

    use super::*;
    use crate::{
        Body, Edit, Emitter, Joint, Map, Mask, MaterialId, MemoryStore, Plot, Pose, School, Shape, Store, World,
    };

    /// Damages a record behind the checksum's back. Whatever still comes back must step without a panic.
    #[test]
    fn fuzzed_parcels_are_refused_or_make_a_sound_world() {
        let store = Arc::new(MemoryStore::default());
        let mut world = World::new([192, 192]).unwrap();
        let mut map = Map::new(|_: &mut Plot| (), Arc::clone(&store));
        world.use_preset("game").unwrap();
        map.start(&mut world, [0, 0]).unwrap();
        let rock = world.materials().id("rock").unwrap();
        for (x, material) in (70..).step_by(4).zip([MaterialId::WATER, MaterialId::OIL, MaterialId::SAND, rock]) {
            world.paint(material, Shape::rect(x, 124, 4, 4)).unwrap();
        }
        let [a, b] =
            [100.0, 103.0].map(|x| world.add_body(Body::new(Mask::rect(3, 3).unwrap(), Pose::at([x, 100.0]))).unwrap());
        world.add_joint(None, a, Joint::rope([100.0, 90.0], [100.0, 100.0])).unwrap();
        world.apply_torque(b, 0.01, 99).unwrap();
        world.scatter_school(School::default(), 2, Shape::rect(70, 124, 8, 4), [1.0, 1.0]).unwrap();
        world
            .add_emitter(Emitter::source(MaterialId::WATER, Shape::rect(70, 70, 1, 1), 0.2).with_velocity([1.0, 0.0]))
            .unwrap();
        world.edit(&[Edit::force(Shape::rect(70, 124, 4, 4), [0.01, 0.0], 99)]).unwrap();
        (0..5).for_each(|_| world.step());
        map.scroll(&mut world, [3, 0]).unwrap();
        let away = world.checkpoint();
        let sound = store.get([1, 1]).unwrap().unwrap();
        let clean = lz4_flex::decompress_size_prepended(&sound[HEADER..]).unwrap();

        let rounds = std::env::var("SILTWATER_FUZZ_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap());
        let lively = Vec::from_iter((1..clean.len()).filter(|&at| clean[at] != clean[at - 1]));
        let mut returned = 0;
        for round in 0..rounds {
            let mut record = clean.clone();
            let dice = Dice::new(round, 0);
            for dice in (0..=round % 2).map(|nth| dice.with(nth)) {
                record[lively[dice.below(lively.len())]] = [0, 1, 0x7F, 0xFF, dice.bits() as u8][dice.with(1).below(5)];
            }
            world.rewind(&away);
            // A save brings the store up to date with the rewind.
            drop(map.save(&mut world).unwrap());
            map.plant([1, 1], seal(&record, [1, 1]));
            match map.scroll(&mut world, [-3, 0]) {
                Ok(_) => {
                    (0..4).for_each(|_| world.step());
                    assert!(
                        world.ledger().iter().all(|(_, account)| account.now == account.added - account.removed),
                        "{round}"
                    );
                    assert!(world.top_speed().is_finite(), "{round}");
                    map.scroll(&mut world, [1, 2]).unwrap();
                    returned += 1;
                }
                Err(error) => assert_eq!(error.chunk(), Some([1, 1]), "{round}"),
            }
        }
        assert!(returned > rounds / 100 && returned < rounds);
    }
}
