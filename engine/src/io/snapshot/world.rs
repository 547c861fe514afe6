//! A world to its record and back. All that comes back is checked as if a host had passed it in.

use std::io::{Read, Write};

use siltwater_kernels::base::tunable::Tunable;
use siltwater_kernels::cell::material::Material;
use siltwater_kernels::cell::phase_of;

use super::stream::{Reader, Writer};
use super::{CHUNK_BYTES, air, cells, climate, dwellers, flying, ground, planes, records, rigging};
use crate::base::edit::Edit;
use crate::base::emitter::{Emitter, Running};
use crate::base::error::{Result, ensure};
use crate::base::focus::Focus;
use crate::base::materials::MaterialId;
use crate::base::shape::Shape;
use crate::base::{memory, tuning};
use crate::grid::check_window;
use crate::state::State;
use crate::systems::bodies::CELL_BYTES;
use crate::world::World;

/// Counters up to this leave room to count on.
pub(super) const MOST_COUNTED: u64 = u64::MAX / 4;

pub(super) fn named<T: Tunable>(owner: &T) -> records::Named {
    T::FIELDS.iter().map(|field| (field.name.to_owned(), (field.get)(owner))).collect()
}

pub(super) fn tuned<T: Tunable + Default>(named: &records::Named) -> Result<T> {
    let mut owner = T::default();
    tune(&mut owner, named)?;
    Ok(owner)
}

fn tune<T: Tunable>(owner: &mut T, named: &records::Named) -> Result<()> {
    named.iter().try_for_each(|(name, value)| tuning::set(owner, tuning::field(name, &[])?, *value))
}

pub(super) fn flat(shape: Shape) -> records::Shape {
    (shape.centre, shape.half, shape.round)
}

pub(super) fn shape((centre, half, round): records::Shape) -> Shape {
    Shape { centre, half, round }
}

pub(super) fn record_emitter(&Running { id, emitter, owed }: &Running) -> records::Emitter {
    let Emitter { shape, drains, material, rate, velocity, until, .. } = emitter;
    records::Emitter {
        id,
        shape: flat(shape),
        drains,
        material: material.map(MaterialId::index),
        rate,
        velocity,
        until,
        owed,
    }
}

pub(super) fn restore_emitter(stored: &records::Emitter, state: &State) -> Result<Running> {
    let &records::Emitter { id, shape: area, drains, material, rate, velocity, until, owed } = stored;
    let emitter =
        Emitter { drains, material: material.map(MaterialId), rate, velocity, until, ..Emitter::drain(shape(area)) };
    // Its material may have ceased to move since it was added.
    Emitter { material: None, ..emitter }.check(&state.materials)?;
    emitter.material.map(|material| state.materials.require(material)).transpose()?;
    ensure(owed < MOST_COUNTED && (drains || rate.is_some()), "a source is out of range")?;
    Ok(Running { id, emitter, owed })
}

fn record(state: &State) -> records::World {
    let grid = &state.grid;
    let materials =
        state.materials.iter().zip(&state.materials.table).map(|((id, name), material)| records::Material {
            name: name.to_owned(),
            phase: material.phase as u8,
            color: material.color,
            numbers: named(material),
            added: grid.ledger.added[usize::from(id.0)],
            removed: grid.ledger.removed[usize::from(id.0)],
        });
    records::World {
        size: [grid.bounds().width, grid.bounds().height],
        seed: state.seed,
        steps: state.steps,
        settings: named(&state.settings),
        gravity: state.gravity.uniform,
        attractors: state.gravity.attractors.iter().map(|attractor| (attractor.at, attractor.mass)).collect(),
        materials: materials.collect(),
        emitters: state.emitters.running.iter().map(record_emitter).collect(),
        emitters_issued: state.emitters.issued,
        forces: state.forces.iter().map(|force| (flat(force.shape), force.force, force.steps)).collect(),
    }
}

/// Each record is checked as it will be when it is read, so that no world is saved that cannot be opened.
pub(super) fn write(state: &State, out: &mut Writer<impl Write>) -> Result<()> {
    let (head, grid) = (record(state), &state.grid);
    // Bodies are there as records, as bytes, and as the trial's own.
    let cells: u64 = state.bodies.iter().map(|body| body.form.mask.cell_count() as u64).sum();
    memory::check("its snapshot", 2 * state.bytes_without_grid() + 2 * cells * CELL_BYTES as u64)?;
    let mut trial = restore(&head)?;
    out.put(&head)?;
    let reach = record_reach(state);
    restore_reach(&reach, &mut trial)?;
    out.put(&reach)?;
    let weather = climate::record(state);
    climate::restore_laws(&weather, &mut trial)?;
    out.put(&weather)?;
    let (ids, mut decoder) = (Vec::from_iter(grid.ids_with_entries()), cells::Decoder::new(&state.materials.table));
    out.put(&ids.len())?;
    for id in ids {
        memory::check("its snapshot", CHUNK_BYTES)?;
        let (chunk, fields) = cells::record(&grid.entry(id));
        decoder.decode((&chunk, &fields), grid.area_of(id), grid.unwalled())?;
        out.put(&(id as u32, chunk, fields))?;
    }
    let (bodies, fishery) = (dwellers::record_bodies(&state.bodies), dwellers::record_fishery(&state.fish));
    dwellers::restore_bodies(&bodies, reach.window.map(|window| window.slots), &mut trial)?;
    out.put(&(bodies, &fishery, state.fish.shoal.ids.len()))?;
    state
        .fish
        .shoal
        .iter()
        .map(dwellers::record_one_fish)
        .try_for_each(|fish| dwellers::check_fish(&fish, &fishery).and_then(|_| out.put(&fish)))?;
    let ground = ground::record(state);
    ground::restore(&ground, &weather.timeline, &mut trial.state)?;
    restore_freight(&weather, &mut trial.state)?;
    let rigging = rigging::record(&state.bodies);
    rigging::restore(&rigging, &mut trial.state.bodies)?;
    out.put(&(ground, rigging, state.specks.iter().count()))?;
    state.specks.iter().map(flying::record).enumerate().try_for_each(|(nth, speck)| {
        flying::check(speck, climate::carried(&weather.freight.specks, nth)?, grid.unwalled(), &state.materials.table)
            .and_then(|_| out.put(&speck))
    })?;
    let pockets = air::record(&state.air);
    air::restore(&pockets, &mut trial.state.air, &trial.state.grid)?;
    out.put(&(pockets, ground::record_event_details(state)))
}

pub(super) fn read(from: &mut Reader<impl Read>, version: u32) -> Result<World> {
    let head: records::World = from.take()?;
    let mut world = restore(&head)?;
    let reach: records::Reach = if version >= 3 { from.take()? } else { records::Reach::default() };
    restore_reach(&reach, &mut world)?;
    let weather: records::Climate = if version >= 4 { from.take()? } else { records::Climate::default() };
    climate::restore_laws(&weather, &mut world)?;
    read_chunks(from, version, &mut world.state)?;
    dwellers::restore_bodies(&from.take()?, reach.window.map(|window| window.slots), &mut world)?;
    let (fishery, count): (records::Fishery, usize) = from.take()?;
    dwellers::restore_fish(&fishery, (0..count).map(|_| from.take()), &mut world)?;
    if version >= 2 {
        ground::restore(&from.take()?, &weather.timeline, &mut world.state)?;
        restore_freight(&weather, &mut world.state)?;
        rigging::restore(&from.take()?, &mut world.state.bodies)?;
        flying::restore(
            (0..from.take::<usize>()?).map(|_| from.take()),
            &weather.freight.specks,
            reach.parked,
            &mut world.state,
        )?;
    } else {
        world.state.materials.table.iter_mut().for_each(|material| material.debris = Material::default().debris);
    }
    if version >= 4 {
        air::restore(&from.take::<Vec<records::Pocket>>()?, &mut world.state.air, &world.state.grid)?;
    }
    if version >= 5 {
        ground::restore_event_details(&from.take::<Vec<records::EventDetail>>()?, &mut world.state)?;
    }
    for (nth, stored) in head.materials.iter().enumerate() {
        let ledger = &mut world.state.grid.ledger;
        (ledger.added[nth], ledger.removed[nth]) = (stored.added, stored.removed);
    }
    let grid = &world.state.grid;
    let mut accounts = world.state.census().into_iter().zip(grid.ledger.added).zip(grid.ledger.removed);
    let adds_up =
        accounts.all(|((now, added), removed)| added < MOST_COUNTED && added.checked_sub(removed) == Some(now));
    ensure(adds_up, "its ledger does not add up")?;
    world.state.check_room_for_timed_edits()?;
    Ok(world)
}

fn restore_freight(weather: &records::Climate, state: &mut State) -> Result<()> {
    climate::restore_freight(&weather.freight, &mut state.emitters.running, state.bodies.slots.iter_mut().flatten())
}

fn record_reach(state: &State) -> records::Reach {
    let window = |origin: [i32; 2]| records::Window {
        origin,
        stored: state.grid.ledger.stored[..state.materials.table.len()].to_vec(),
        slots: state.bodies.slots.len() as u32,
    };
    let focus = state.focus.iter().map(|focus| (flat(focus.shape), focus.velocity)).collect();
    records::Reach { focus, parked: state.specks.parked.count() as u64, window: state.grid.origin.map(window) }
}

fn restore_reach(records::Reach { focus, window, .. }: &records::Reach, world: &mut World) -> Result<()> {
    if let Some(records::Window { origin, stored, .. }) = window {
        let State { grid, materials, .. } = &mut world.state;
        grid.origin = Some(check_window(grid, origin.map(i64::from))?);
        let is_sound = stored.len() == materials.table.len() && stored.iter().all(|&stored| stored < MOST_COUNTED);
        ensure(is_sound, "its ledger does not add up")?;
        grid.ledger.stored[..stored.len()].copy_from_slice(stored);
    }
    world.set_focus(&Vec::from_iter(focus.iter().map(|&(area, velocity)| Focus { shape: shape(area), velocity })))
}

fn read_chunks(from: &mut Reader<impl Read>, version: u32, State { grid, materials, .. }: &mut State) -> Result<()> {
    let mut decoder = cells::Decoder::new(&materials.table);
    for _ in 0..from.take::<usize>()? {
        memory::check("this snapshot", CHUNK_BYTES)?;
        let place = |id: u32| {
            let is_free = (id as usize) < grid.chunk_count() && grid.chunk(id as usize).is_none();
            ensure(is_free, "a chunk is out of place").map(|()| (id as usize, grid.area_of(id as usize)))
        };
        let ((id, area), chunk) = if version >= 3 {
            (place(from.take()?)?, from.take()?)
        } else {
            let old: records::Planes = from.take()?;
            let (id, area) = place(old.id)?;
            ((id, area), planes::migrate(&old, area, grid.interior(), &materials.table)?)
        };
        let fields = if version >= 4 { from.take()? } else { records::Fields::default() };
        grid.shelve(id, decoder.decode((&chunk, &fields), area, grid.unwalled())?);
    }
    grid.relist();
    Ok(())
}

/// The world without its chunks, bodies and fish.
fn restore(record: &records::World) -> Result<World> {
    let mut world = World::new(record.size)?;
    ensure(record.steps.max(record.emitters_issued) < MOST_COUNTED, "a counter is out of range")?;
    (world.state.seed, world.state.steps, world.state.settings) = (record.seed, record.steps, tuned(&record.settings)?);
    world.set_gravity(record.gravity)?;
    record.attractors.iter().try_for_each(|&(at, mass)| world.add_attractor(at, mass))?;
    for (nth, stored) in record.materials.iter().enumerate() {
        // A built-in material keeps its own value of a property that is newer than the snapshot.
        let mut material: Material = world.state.materials.table.get(nth).copied().unwrap_or_default();
        tune(&mut material, &stored.numbers)?;
        (material.phase, material.color, material.debris) = (phase_of(stored.phase), stored.color, MaterialId::AIR.0);
        ensure(usize::from(world.define_material(&stored.name, material)?.0) == nth, "its materials are out of order")?;
    }
    for stored in &record.emitters {
        let running = restore_emitter(stored, &world.state)?;
        world.state.emitters.running.push(running);
    }
    world.state.emitters.issued = record.emitters_issued;
    record.forces.iter().try_for_each(|&(area, force, steps)| world.edit(&[Edit::force(shape(area), force, steps)]))?;

    Ok(world)
}
