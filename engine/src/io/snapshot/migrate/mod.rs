//! Rewrites snapshots and parcels of formats 1 to 4 as today's records. No other module reads their records.
//!
//! The records of a snapshot come in this order, each from the format that is named:
//!
//! | Records | From |
//! | --- | --- |
//! | `World` | 1 |
//! | `Reach` | 3 |
//! | `Climate` | 4 |
//! | The chunks: as `Planes`, packed from 3, and each with its fields from 4 | 1 |
//! | `Bodies`, the schools, the fish | 1 |
//! | `Ground`, `Attachments`, the specks | 2 |
//! | The pockets of air | 4 |

mod planes;
mod records;

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use serde::de::DeserializeOwned;
use siltwater_kernels::cell::material::Material;
use siltwater_kernels::cell::{Field, phase_of};

use super::air::PocketRecord;
use super::bodies::{self, BodyRecord};
use super::bulk::FlowRecord;
use super::chunks::{ChunkRecord, FieldsRecord, PlanRecord};
use super::edits::{self, EditRecord, EmitterRecord, ForceRecord};
use super::events::{self, EventRecord};
use super::fish::{self, FishRecord};
use super::flight::SpeckRecord;
use super::parcel_record::ParcelRecord;
use super::rules::{self, MaterialRecord, PassesRecord, ReactionRecord};
use super::stream::{Growing, Reader, Writer};
use super::values::{ChargeRecord, Named, ShapeRecord, code, trimmed};
use super::{CHUNK_BYTES, fracture, joints};
use crate::base::edit_kind::EditKind;
use crate::base::error::{Result, damaged, ensure};
use crate::base::event::EventKind;
use crate::base::memory;
use crate::base::tuning::RETIRED_SETTINGS;
use crate::grid::UNREST;
use crate::world::World;

/// A record that is there from some format on.
fn since<T: DeserializeOwned + Default>(first: u32, version: u32, from: &mut Reader<impl Read>) -> Result<T> {
    if version >= first { from.take() } else { Ok(T::default()) }
}

/// Today's records for the same world. Values are checked as those are read.
pub(super) fn snapshot<R: Read>(from: &mut Reader<R>, version: u32) -> Result<impl Read + use<R>> {
    let world: records::World = from.take()?;
    let reach: records::Reach = since(3, version, from)?;
    let climate: records::Climate = since(4, version, from)?;

    // The first records of today need the last of then, so the others are written first.
    let mut rest = Writer { to: Growing(Vec::new()), length: 0 };
    copy_chunks(from, version, &world, &mut rest)?;
    let old_bodies: records::Bodies = from.take()?;
    let mut fish = Writer { to: Growing(Vec::new()), length: 0 };
    let (schools, count): (fish::Record, usize) = from.take()?;
    fish.put(&(schools, count))?;
    (0..count).try_for_each(|_| fish.put(&from.take::<FishRecord>()?))?;
    let mut ground: records::Ground = since(2, version, from)?;
    let records::Attachments { fittings, thrusts, joints, joints_issued } = since(2, version, from)?;
    if version == 1 {
        ground.debris = vec![Material::default().debris.0; world.materials.len()];
        ground.matter = vec![Vec::new(); old_bodies.bodies.len()];
    }

    ensure(ground.matter.len() == old_bodies.bodies.len(), "its matter does not match its bodies")?;
    let records::Bodies { settings, bodies, vacant, vacated, growing, cache } = old_bodies;
    let slots = reach.window.as_ref().map_or((bodies.len() + vacant.len()) as u32, |window| window.slots);
    let mut fittings = BTreeMap::from_iter(fittings);
    let bodies = bodies.into_iter().zip(ground.matter).enumerate().map(|(nth, (placement, matter))| BodyRecord {
        properties: fittings.remove(&placement.id),
        placement,
        matter,
        carried: by_channel(&climate.carried, nth),
        ..BodyRecord::default()
    });
    rest.put(&bodies::Record { settings, slots, bodies: bodies.collect(), vacant, vacated, growing, thrusts, cache })?;
    ensure(fittings.is_empty(), "a body is missing")?;
    rest.put(&joints::Record { joints: joints.into_iter().map(joint).collect(), issued: joints_issued })?;

    let mut last = Writer { to: Growing(Vec::new()), length: 0 };
    let count: usize = since(2, version, from)?;
    last.put(&(reach.parked, count))?;
    (0..count).try_for_each(|nth| last.put(&speck(from.take()?, &climate.carried, nth)))?;
    last.put(&Vec::from_iter(since::<Vec<records::Pocket>>(4, version, from)?.into_iter().zip(0..).map(pocket)))?;
    // No air moves, and no grains flow in bulk.
    last.put(&0_usize)?;
    last.put(&Vec::<FlowRecord>::new())?;
    last.put(&fracture::Record { cuts: ground.cuts, painted: ground.painted, ..fracture::Record::default() })?;
    last.put(&Vec::from_iter(ground.events.iter().map(event)))?;
    // The host has no bytes.
    last.put(&0_usize)?;

    let timeline = ground.timeline.iter().enumerate();
    let edits = edits::Record {
        emitters: emitters(&world.emitters, &climate.carried),
        emitters_issued: world.emitters_issued,
        forces: world.forces.iter().copied().map(force).collect(),
        holds: Vec::new(),
        timeline: timeline
            .map(|(nth, &(step, area, action))| (step, edit(shape(area), action, charge(&climate.timeline, nth))))
            .collect(),
    };
    let mut first = Writer { to: Growing(Vec::new()), length: 0 };
    first.put(&(laws(world, reach, climate, &ground.debris)?, edits))?;
    let [first, rest, fish, last] = [first, rest, fish, last].map(|part| Cursor::new(part.to.0));
    Ok(first.chain(rest).chain(fish).chain(last))
}

/// Adds what follows from a world's cells, and had no record.
pub(super) fn completed(mut world: World) -> World {
    let state = &mut world.state;
    for nth in 0..state.bodies.joints.links.len() {
        let link = &state.bodies.joints.links[nth];
        let is_in_terrain = link.bodies[0].is_none() && state.is_terrain_at(link.joint.ends[0]);
        state.bodies.joints.links[nth].is_in_terrain = is_in_terrain;
    }
    world
}

fn pocket(((air, pressure, lasting, announced, parts), lineage): (records::Pocket, u64)) -> PocketRecord {
    PocketRecord { air, pressure, lasting, announced, borne: pressure, lineage, parts, ..PocketRecord::default() }
}

fn shape((centre, half, round): records::Shape) -> ShapeRecord {
    (centre, half, round, [0.0; 2])
}

fn force((area, force, steps): records::Force) -> ForceRecord {
    (shape(area), force, steps)
}

fn reaction((between, gives, chance, heat): ([u8; 2], [u8; 2], f32, f32)) -> ReactionRecord {
    ReactionRecord { between, gives, chance, heat, ..ReactionRecord::default() }
}

fn joint(old: records::Joint) -> joints::JointRecord {
    let records::Joint { id, kind, bodies, ends, axes, limits, motor, numbers, impulses: _, force } = old;
    joints::JointRecord {
        id,
        kind,
        bodies,
        ends,
        axes,
        limits,
        motor,
        numbers,
        // A first guess, along other axes. The solver finds them anew in a pass.
        impulses: [0.0; 5],
        force,
        angle: 0.0,
        is_in_terrain: false,
    }
}

/// A parcel of format 3 or 4.
pub(super) fn parcel(bytes: &[u8], version: u32) -> Result<ParcelRecord> {
    let (old, rest): (records::Parcel, &[u8]) = postcard::take_from_bytes(bytes).map_err(damaged)?;
    let (fields, carried): (FieldsRecord, records::Carried) =
        if version >= 4 { postcard::from_bytes(rest).map_err(damaged)? } else { Default::default() };
    let bodies =
        old.bodies.into_iter().enumerate().map(|(nth, (placement, matter, (_, properties), still_steps))| BodyRecord {
            placement,
            matter,
            carried: by_channel(&carried, nth),
            properties: Some(properties),
            still_steps,
            ..BodyRecord::default()
        });
    Ok(ParcelRecord {
        chunk: old.chunk,
        fields: renumbered(fields),
        is_cut: old.is_cut,
        is_vacated: old.is_vacated,
        bodies: bodies.collect(),
        joints: old.joints.into_iter().map(joint).collect(),
        touching: old.touching,
        thrusts: old.thrusts,
        fish: old.fish,
        specks: old.specks.into_iter().enumerate().map(|(nth, old)| speck(old, &carried, nth)).collect(),
        emitters: emitters(&old.emitters, &carried),
        forces: old.forces.into_iter().map(force).collect(),
        holds: Vec::new(),
        attractors: old.attractors,
    })
}

fn copy_chunks(
    from: &mut Reader<impl Read>,
    version: u32,
    world: &records::World,
    out: &mut Writer<Growing>,
) -> Result<()> {
    let grid = World::new(world.size)?.state.grid;
    let phases = Vec::from_iter(world.materials.iter().map(|material| phase_of(material.phase)));
    let count: usize = from.take()?;
    out.put(&count)?;
    for _ in 0..count {
        memory::check("this snapshot", CHUNK_BYTES)?;
        let (id, chunk): (u32, ChunkRecord) = if version >= 3 {
            from.take()?
        } else {
            let old: records::Planes = from.take()?;
            ensure((old.id as usize) < grid.chunk_count(), "a chunk is out of place")?;
            (old.id, planes::migrate(&old, grid.area_of(old.id as usize), grid.interior(), &phases)?)
        };
        let (unrest, stirred) = if chunk.sleep_timer > 0 { (UNREST, u64::MAX) } else { (0, 0) };
        let plan = PlanRecord {
            is_running: chunk.particles || !chunk.liquids.is_empty(),
            unrest,
            stirred,
            ..PlanRecord::default()
        };
        out.put(&(id, chunk, renumbered(since(4, version, from)?), plan))?;
    }
    Ok(())
}

/// Format 4 numbers the two channels of matter, the two of gas and the two of wind from 0 to 5.
fn renumbered(mut fields: FieldsRecord) -> FieldsRecord {
    for (field, _) in &mut fields.planes {
        *field = match *field {
            2 | 3 => Field::IN_GAS[usize::from(*field - 2)].0,
            4 | 5 => Field::DRAUGHT[usize::from(*field - 4)].0,
            other => other,
        };
    }
    fields
}

fn laws(
    world: records::World,
    reach: records::Reach,
    climate: records::Climate,
    debris: &[u8],
) -> Result<rules::Record> {
    let count = world.materials.len();
    let stored = reach.window.as_ref().map_or(vec![0; count], |window| window.stored.clone());
    ensure(stored.len() == count, "its ledger does not add up")?;
    ensure(debris.len() == count, "its debris does not match its materials")?;
    ensure(climate.materials.len() <= count, "its heat does not match its materials")?;
    let mut thermals = climate.materials.into_iter();
    let materials = world.materials.into_iter().enumerate().map(|(nth, old)| {
        let records::Material { name, phase, color, numbers, added, removed } = old;
        let thermal = thermals.next().unwrap_or_default();
        MaterialRecord {
            name,
            phase,
            color,
            numbers,
            debris: debris[nth],
            thermal,
            is_ruled: false,
            added,
            removed,
            stored: stored[nth],
        }
    });
    let (passes, settings) = settings(world.settings, world.steps);
    Ok(rules::Record {
        size: world.size,
        seed: world.seed,
        steps: world.steps,
        passes,
        settings,
        gravity: world.gravity,
        attractors: world.attractors,
        materials: materials.collect(),
        reactions: climate.reactions.into_iter().map(reaction).collect(),
        has_heat: climate.has_heat,
        focus: reach.focus.into_iter().map(|(area, velocity)| (shape(area), velocity)).collect(),
        origin: reach.window.map(|window| window.origin),
    })
}

/// These formats store a stride even if the host has set none: 2 with the game preset, which turned flight on, and else 1.
/// Only another one was the host's own choice, and stays pinned. A long pass was done in its first step.
fn settings(mut named: Named, steps: u64) -> (PassesRecord, Named) {
    let is = |wanted: &str, number: f64| named.iter().any(|(name, value)| name == wanted && *value == number);
    let stride = if is("stride", 2.0) { 2 } else { 1 };
    let was_left = is("stride", if is("flight", 1.0) { 2.0 } else { 1.0 });
    named.retain(|(name, _)| !(RETIRED_SETTINGS.contains(&name.as_str()) || (was_left && name == "stride")));
    let count = steps.div_ceil(stride);
    (
        PassesRecord {
            time: count.saturating_mul(stride),
            count,
            are_bodies_short: stride == 1,
            ..PassesRecord::default()
        },
        named,
    )
}

fn charge(all: &[records::Charge], nth: usize) -> ChargeRecord {
    all.get(nth).map_or_else(Default::default, |&(temperature, value)| (temperature, trimmed(&[0.0, value])))
}

fn emitters(old: &[records::Emitter], carried: &records::Carried) -> Vec<EmitterRecord> {
    let one = |(nth, old): (usize, &records::Emitter)| {
        let &records::Emitter { id, shape: area, drains, material, rate, velocity, until, owed } = old;
        EmitterRecord {
            id,
            shape: shape(area),
            drains,
            material,
            rate,
            velocity,
            until,
            owed,
            charge: charge(&carried.emitters, nth),
        }
    };
    old.iter().enumerate().map(one).collect()
}

fn edit(shape: ShapeRecord, action: records::Action, charge: ChargeRecord) -> EditRecord {
    let (kind, material, amount, vector) = match action {
        records::Action::Paint { material, velocity, fill } => (EditKind::Paint, Some(material), fill, velocity),
        records::Action::Blast(strength) => (EditKind::Blast, None, strength, [0.0; 2]),
        records::Action::Dig(strength) => (EditKind::Dig, None, strength, [0.0; 2]),
    };
    EditRecord { kind: kind as u8, shape, material, amount, vector, steps: 0, charge, region: None }
}

/// What the pixels of one body carry.
fn by_channel(carried: &records::Carried, body: usize) -> Vec<Vec<f32>> {
    let pixels = carried.bodies.get(body).map_or(&[][..], Vec::as_slice);
    (0..2).map(|channel| pixels.iter().map(|pixel| pixel[channel]).collect()).collect()
}

fn speck(
    (position, velocity, fill, material, shade): records::Speck,
    carried: &records::Carried,
    nth: usize,
) -> SpeckRecord {
    (position, velocity, fill, material, shade, carried.specks.get(nth).map_or_else(Vec::new, |own| trimmed(own)))
}

fn event(&records::Event { body, other, material, cells, place }: &records::Event) -> EventRecord {
    let kind = if body.is_some() { EventKind::Detached } else { EventKind::Broken };
    EventRecord {
        kind: code(&events::KINDS, kind),
        body,
        other,
        material,
        materials: Vec::new(),
        product: None,
        cells,
        place,
    }
}
