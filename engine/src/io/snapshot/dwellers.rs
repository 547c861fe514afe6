//! Bodies and fish to their records and back.

use std::sync::Arc;

use siltwater_kernels::solvers::fish::{FishState, School};

use super::records;
use super::world::{named, tuned};
use crate::base::error::{Result, VELOCITIES, check_range, damaged, ensure};
use crate::base::ids::BodyId;
use crate::base::memory;
use crate::base::shape::Rect;
use crate::state::State;
use crate::systems::bodies::physics::{self, Physics};
use crate::systems::bodies::{
    Bodies, Buoyancy, BuoyancySettings, BuoyancyState, CELL_BYTES, Control, Form, MOST_BODIES, Mask, Placed, Pose,
    Rules, Traits,
};
use crate::systems::fish::{FISH_BYTES, Fish, Fishery, Lure, MOST_FISH, check_radii};
use crate::world::World;

const CONTROLS: [Control; 3] = [Control::Dynamic, Control::Kinematic, Control::Host];
const MODES: [Option<Buoyancy>; 5] =
    [Some(Buoyancy::Pressure), Some(Buoyancy::Sampled), Some(Buoyancy::Simple), Some(Buoyancy::None), None];
/// The world's mode among the named settings.
const MODE: &str = "mode";
const STATES: [FishState; 3] = [FishState::Swimming, FishState::Stranded, FishState::Buried];

pub(super) fn code<T: PartialEq>(choices: &[T], choice: T) -> u8 {
    choices.iter().position(|known| *known == choice).expect("every choice has a code") as u8
}

pub(super) fn choice<T: Copy>(choices: &[T], code: u8) -> Result<T> {
    choices.get(usize::from(code)).copied().ok_or_else(|| damaged("a choice is unknown"))
}

fn flat(Pose { position, angle, velocity, spin }: Pose) -> records::Pose {
    [position[0], position[1], angle, velocity[0], velocity[1], spin]
}

fn pose([x, y, angle, speed_x, speed_y, spin]: records::Pose) -> Result<Pose> {
    let pose = Pose { position: [x, y], angle, velocity: [speed_x, speed_y], spin };
    pose.check().and(Ok(pose))
}

fn numbers(state: &mut BuoyancyState) -> [&mut f32; 13] {
    let BuoyancyState { submerged_centre: [a, b], lift: [c, d], force: [e, f], drag: [g, h], .. } = state;
    [
        &mut state.submerged_fraction,
        &mut state.wet_outline,
        a,
        b,
        &mut state.liquid_density,
        c,
        d,
        e,
        f,
        &mut state.torque,
        g,
        h,
        &mut state.drag_torque,
    ]
}

pub(super) fn record_body(body: &Placed) -> records::Body {
    let (mask, Traits { density, control, buoyancy, color, .. }) = (&body.form.mask, body.traits);
    records::Body {
        id: body.id.to_bits(),
        size: mask.size(),
        pixels: mask.bounds().cells().map(|pixel| mask.get(pixel)).collect(),
        density,
        control: code(&CONTROLS, control),
        buoyancy: code(&MODES, buoyancy),
        color,
        pose: flat(body.pose),
        stamped: body.stamped.map(flat),
        resting_under: body.resting_under,
        recent_motion: body.recent_motion,
        is_submerged: body.state.is_submerged,
        state: numbers(&mut { body.state }).map(|number| *number),
    }
}

pub(super) fn record_bodies(bodies: &Bodies) -> records::Bodies {
    records::Bodies {
        settings: [named(&bodies.settings), vec![(MODE.to_owned(), code(&MODES, Some(bodies.settings.mode)).into())]]
            .concat(),
        bodies: bodies.iter().map(record_body).collect(),
        vacant: bodies.vacant.iter().map(|id| id.to_bits()).collect(),
        vacated: bodies.vacated.iter().map(|area| (area.x, area.y, area.width, area.height)).collect(),
        growing: bodies.growing.iter().map(|&id| id as u32).collect(),
        cache: bodies.physics.record(&bodies.slots),
    }
}

pub(super) fn restore_body(stored: &records::Body, settings: &BuoyancySettings) -> Result<Placed> {
    ensure(
        stored.pixels.len() as u64 == u64::from(stored.size[0]) * u64::from(stored.size[1]),
        "a mask has the wrong size",
    )?;
    memory::check("a body", size_of::<Placed>() + 2 * stored.pixels.len() * CELL_BYTES)?;
    let mask = Mask::from_fn(stored.size, |[x, y]| stored.pixels[(y * stored.size[0] + x) as usize])?;
    let (control, buoyancy) = (choice(&CONTROLS, stored.control)?, choice(&MODES, stored.buoyancy)?);
    physics::check_control(control)?;
    check_range("density", &[stored.density], Traits::DENSITIES)?;
    check_range("a body's motion", &stored.recent_motion, VELOCITIES)?;
    ensure(
        stored.state.iter().chain(stored.resting_under.iter().flatten()).all(|number| number.is_finite()),
        "a force is not finite",
    )?;
    let (id, traits) = (
        BodyId::from_bits(stored.id),
        Traits { density: stored.density, control, buoyancy, color: stored.color, properties: Default::default() },
    );
    let mut body = Placed::new(id, Arc::new(Form::new(mask, settings)), traits, pose(stored.pose)?);
    (body.stamped, body.resting_under) = (stored.stamped.map(pose).transpose()?, stored.resting_under);
    (body.recent_motion, body.state.is_submerged) = (stored.recent_motion, stored.is_submerged);
    numbers(&mut body.state).into_iter().zip(stored.state).for_each(|(number, stored)| *number = stored);
    Ok(body)
}

/// On an endless map there are so many `slots`, since bodies in its store keep theirs.
pub(super) fn restore_bodies(record: &records::Bodies, slots: Option<u32>, world: &mut World) -> Result<()> {
    let State { bodies, grid, gravity, settings, materials, .. } = &mut world.state;
    let (modes, others): (records::Named, records::Named) =
        record.settings.iter().cloned().partition(|entry| entry.0 == MODE);
    bodies.settings = tuned(&others)?;
    for (_, code) in modes {
        bodies.settings.mode = choice(&MODES, code as u8)?.unwrap_or_default();
    }
    let ids = record.bodies.iter().map(|body| &body.id).chain(&record.vacant);
    let mut indices: Vec<u32> = ids.map(|&bits| BodyId::from_bits(bits).index).collect();
    indices.sort_unstable();
    let slots = slots.map_or(indices.len(), |slots| slots as usize);
    ensure(
        slots <= MOST_BODIES && indices.iter().map(|&index| index as usize).chain([slots]).is_sorted_by(|a, b| a < b),
        "its bodies' ids do not add up",
    )?;
    ensure(record.growing.iter().all(|&id| (id as usize) < grid.chunk_count()), "a chunk is out of place")?;
    bodies.slots.resize(slots, None);
    bodies.has_lost = true;
    bodies.vacant = record.vacant.iter().copied().map(BodyId::from_bits).collect();
    bodies.vacated = record.vacated.iter().map(|&(x, y, width, height)| Rect::new(x, y, width, height)).collect();
    bodies.growing = record.growing.iter().map(|&id| id as usize).collect();
    for stored in &record.bodies {
        bodies.put(restore_body(stored, &bodies.settings)?);
    }
    let stored = record.cache.as_ref().map(|cache| Physics::restore(cache, &mut bodies.slots, grid)).transpose()?;
    let rules = Rules { gravity, settings, surfaces: &bodies.settings, materials: &materials.table };
    bodies.physics = stored.flatten().unwrap_or_else(|| Physics::find_anew(&mut bodies.slots, grid, rules));
    Ok(())
}

pub(super) fn record_fishery(fishery: &Fishery) -> records::Fishery {
    records::Fishery {
        schools: fishery.schools.iter().map(|school| (school.color, named(school))).collect(),
        lures: fishery.lures.iter().map(|lure| (lure.at, lure.radius, lure.strength)).collect(),
        issued: fishery.issued,
    }
}

pub(super) fn record_one_fish((numbers, id, school, state): Fish) -> records::Fish {
    (numbers, id, school, code(&STATES, state))
}

pub(super) fn check_fish(
    &(numbers, id, school, state): &records::Fish,
    fishery: &records::Fishery,
) -> Result<FishState> {
    check_range("a fish's place", &numbers[..2], [0.0, World::SIZES[1] as f32])?;
    check_range("a fish's motion", &numbers[2..8], [-1e3, 1e3])?;
    check_radii([numbers[8]; 2])?;
    ensure(id < fishery.issued && usize::from(school) < fishery.schools.len(), "a fish is unknown")?;
    choice(&STATES, state)
}

pub(super) fn restore_fish(
    record: &records::Fishery,
    all: impl ExactSizeIterator<Item = Result<records::Fish>>,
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
