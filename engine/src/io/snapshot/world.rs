//! The order of the records in a snapshot. All that is read is checked as if a host had passed it in.

use std::io::{Read, Write};

use super::stream::{Reader, Writer};
use super::{CHUNK_BYTES, air, bodies, bulk, chunks, edits, events, fish, flight, fracture, joints, rules, wind};
use crate::base::error::{Result, ensure};
use crate::base::memory;
use crate::state::State;
use crate::systems::bodies::CELL_BYTES;
use crate::world::World;

/// The host's bytes are cut into records of this length, so that none is long.
const USER_PIECE: usize = 1 << 16;

/// Each record is also restored into a trial world, so that no world is saved that cannot be opened.
pub(super) fn write(state: &State, out: &mut Writer<impl Write>) -> Result<()> {
    let State {
        grid,
        air,
        wind,
        bulk,
        specks,
        bodies,
        fish,
        // These are the rules.
        materials: _,
        settings: _,
        gravity: _,
        focus: _,
        seed: _,
        steps: _,
        passes: _,
        // These are the edits.
        emitters: _,
        forces: _,
        holds: _,
        timeline: _,
        painted,
        doubts,
        footings,
        events,
        user_data,
        // The host has had these, and a map gives its own era.
        reported: _,
        era: _,
    } = state;
    // Bodies are there as records, as bytes, and as the trial's own.
    let cells: u64 = bodies.iter().map(|body| body.form.mask.cell_count() as u64).sum();
    memory::check("its snapshot", 2 * state.bytes_without_grid() + 2 * cells * CELL_BYTES as u64)?;

    let record = rules::record(state);
    let trial = &mut rules::restore(&record)?.state;
    out.put(&record)?;
    out.put_checked(edits::record(state), |record| edits::restore(record, trial))?;
    write_chunks(state, out)?;
    out.put_checked(bodies::record(bodies), |record| bodies::restore(record, trial))?;
    out.put_checked(joints::record(&bodies.joints), |record| joints::restore(record, &mut trial.bodies))?;

    let schools = fish::record(fish);
    out.put(&(&schools, fish.shoal.ids.len()))?;
    for one in fish.shoal.iter() {
        out.put_checked(fish::record_fish(one), |record| fish::check_fish(record, &schools))?;
    }
    out.put(&(specks.parked.count() as u64, specks.iter().count()))?;
    for speck in specks.iter().map(flight::record_speck) {
        out.put_checked(speck, |record| flight::restore_speck(record, grid.unwalled(), &state.materials.table))?;
    }
    out.put_checked(air::record(air), |record| air::restore(record, &mut trial.air, grid))?;
    out.put(&wind.gusts.len())?;
    for (&id, gust) in &wind.gusts {
        out.put_checked(wind::record(id, gust), |record| wind::restore(record, grid))?;
    }
    out.put_checked(bulk::record(bulk), |record| bulk::restore(record, &mut trial.bulk, grid))?;
    out.put_checked(fracture::record(grid, painted, doubts, footings), |record| fracture::restore(record, trial))?;
    out.put_checked(events::record(events), |record| events::restore(record, trial))?;
    out.put(&user_data.len().div_ceil(USER_PIECE))?;
    user_data.chunks(USER_PIECE).try_for_each(|piece| out.put(&piece))
}

pub(super) fn read(from: &mut Reader<impl Read>) -> Result<World> {
    let mut world = rules::restore(&from.take()?)?;
    edits::restore(&from.take()?, &mut world.state)?;
    read_chunks(from, &mut world.state)?;
    bodies::restore(&from.take()?, &mut world.state)?;
    joints::restore(&from.take()?, &mut world.state.bodies)?;
    let (schools, count): (fish::Record, usize) = from.take()?;
    fish::restore(&schools, (0..count).map(|_| from.take()), &mut world)?;

    let state = &mut world.state;
    let (parked, count): (u64, usize) = from.take()?;
    flight::restore((0..count).map(|_| from.take()), parked, state)?;
    air::restore(&from.take::<Vec<_>>()?, &mut state.air, &state.grid)?;
    for _ in 0..from.take::<usize>()? {
        memory::check("this snapshot", CHUNK_BYTES)?;
        state.wind.gusts.extend([wind::restore(&from.take()?, &state.grid)?]);
    }
    bulk::restore(&from.take::<Vec<_>>()?, &mut state.bulk, &state.grid)?;
    fracture::restore(&from.take()?, state)?;
    events::restore(&from.take::<Vec<_>>()?, state)?;
    let mut user_data = Vec::new();
    for _ in 0..from.take::<usize>()? {
        let piece: Vec<u8> = from.take()?;
        memory::reserve("this snapshot", &mut user_data, piece.len())?;
        user_data.extend(piece);
    }
    state.user_data = user_data.into();

    let ledger = &state.grid.ledger;
    let mut accounts = state.census().into_iter().zip(ledger.added).zip(ledger.removed);
    let adds_up = accounts.all(|((now, added), removed)| added.checked_sub(removed) == Some(now));
    ensure(adds_up, "its ledger does not add up")?;
    state.check_room_for_timed_edits()?;
    Ok(world)
}

/// Their count, and then each after its id, which is counted row by row.
fn write_chunks(State { grid, materials, .. }: &State, out: &mut Writer<impl Write>) -> Result<()> {
    let ids = Vec::from_iter(grid.ids_with_entries());
    let mut decoder = chunks::Decoder::new(&materials.table);
    out.put(&ids.len())?;
    for id in ids {
        memory::check("its snapshot", CHUNK_BYTES)?;
        let entry = grid.entry(id);
        let (chunk, fields) = chunks::record(&entry);
        let trial = decoder.decode((&chunk, &fields), grid.area_of(id), grid.unwalled())?;
        let plan = chunks::record_plan(&entry);
        chunks::restore_plan(&plan, trial)?;
        out.put(&(id as u32, chunk, fields, plan))?;
    }
    Ok(())
}

fn read_chunks(from: &mut Reader<impl Read>, State { grid, materials, .. }: &mut State) -> Result<()> {
    let mut decoder = chunks::Decoder::new(&materials.table);
    for _ in 0..from.take::<usize>()? {
        memory::check("this snapshot", CHUNK_BYTES)?;
        let id = from.take::<u32>()? as usize;
        ensure(id < grid.chunk_count() && grid.chunk(id).is_none(), "a chunk is out of place")?;
        let (chunk, fields, plan) = from.take()?;
        let entry = decoder.decode((&chunk, &fields), grid.area_of(id), grid.unwalled())?;
        grid.shelve(id, chunks::restore_plan(&plan, entry)?);
    }
    grid.relist();
    Ok(())
}
