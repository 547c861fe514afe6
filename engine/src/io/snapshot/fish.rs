//! Schools and lures, and then the fish one by one.

use siltwater_kernels::solvers::fish::{FishState, School};

use super::values::{Named, choice, code, named, records, tuned};
use crate::base::error::{Result, check_range, ensure};
use crate::base::memory;
use crate::systems::fish::{FISH_BYTES, Fish, FishSet, Lure, MOST_FISH, check_radii};
use crate::world::World;

const STATES: [FishState; 3] = [FishState::Swimming, FishState::Stranded, FishState::Buried];

/// Position, swim, drift, heading and radius; then id, school and state.
pub(super) type FishRecord = ([f32; 9], u32, u8, u8);

records! {
    Record {
        schools: Vec<([u8; 3], Named)>,
        lures: Vec<([f32; 2], f32, f32)>,
        issued: u32,
    }
}

pub(super) fn record(fish_set: &FishSet) -> Record {
    Record {
        schools: fish_set.schools.iter().map(|school| (school.color, named(school))).collect(),
        lures: fish_set.lures.iter().map(|lure| (lure.at, lure.radius, lure.strength)).collect(),
        issued: fish_set.issued,
    }
}

pub(super) fn record_fish((numbers, id, school, state): Fish) -> FishRecord {
    (numbers, id, school, code(&STATES, state))
}

pub(super) fn check_fish(&(numbers, id, school, state): &FishRecord, fish_set: &Record) -> Result<FishState> {
    check_range("a fish's place", &numbers[..2], [0.0, World::SIZES[1] as f32])?;
    check_range("a fish's motion", &numbers[2..8], [-1e3, 1e3])?;
    check_radii([numbers[8]; 2])?;
    ensure(id < fish_set.issued && usize::from(school) < fish_set.schools.len(), "a fish is unknown")?;
    choice(&STATES, state)
}

pub(super) fn restore(
    record: &Record,
    all: impl ExactSizeIterator<Item = Result<FishRecord>>,
    world: &mut World,
) -> Result<()> {
    for (color, numbers) in &record.schools {
        let mut school: School = tuned(numbers)?;
        school.color = *color;
        world.add_school(school)?;
    }
    world.set_lures(&Vec::from_iter(
        record.lures.iter().map(|&(at, radius, strength)| Lure::new(at, radius, strength)),
    ))?;
    ensure(all.len() <= MOST_FISH, "it has too many fish")?;
    memory::check("these fish", all.len() * FISH_BYTES)?;
    for fish in all {
        let fish @ (numbers, id, school, _) = fish?;
        world.state.fish.shoal.push(numbers, id, school, check_fish(&fish, record)?);
    }
    world.state.fish.issued = record.issued;
    Ok(())
}
