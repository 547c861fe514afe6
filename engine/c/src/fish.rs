//! Schools, single fish and lures.

use std::ffi::c_char;

use siltwater::{FishId, FishInfo, FishState, Lure, School, SchoolId, World};

use crate::guard::{Result, borrow, borrow_mut, field, guard, list, number_of, out, set_field, slice, text};
use crate::shapes::SiltShape;
use crate::world::SiltWorld;

/// In liquid.
pub const SILT_FISH_SWIMMING: u32 = 0;
/// Out of liquid.
pub const SILT_FISH_STRANDED: u32 = 1;
/// Inside a solid or a body.
pub const SILT_FISH_BURIED: u32 = 2;

/// All of one fish.
#[repr(C)]
pub struct SiltFishInfo {
    id: u32,
    school: u32,
    position: [f32; 2],
    velocity: [f32; 2],
    heading: [f32; 2],
    radius: f32,
    state: u32,
}

/// Draws the fish within a radius, or with a negative strength drives them off.
#[repr(C)]
pub struct SiltLure {
    at: [f32; 2],
    radius: f32,
    strength: f32,
}

impl From<FishInfo> for SiltFishInfo {
    fn from(FishInfo { id, school, position, velocity, heading, radius, state, .. }: FishInfo) -> Self {
        let state = number_of(&[FishState::Swimming, FishState::Stranded, FishState::Buried], state);
        Self { id: id.number(), school: school.index().into(), position, velocity, heading, radius, state }
    }
}

fn school_of(world: &World, number: u32) -> Result<(SchoolId, School)> {
    let found = world.schools().nth(number as usize).map(|(id, school)| (id, *school));
    Ok(found.ok_or_else(|| format!("there is no school number {number}"))?)
}

/// Adds a school with the default settings, and no fish.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_add_school(world: *mut SiltWorld, school: *mut u32) -> bool {
    guard! {
        let school = out(school)?;
        school.write(borrow_mut(world)?.world.add_school(School::default())?.index().into());
    }
}

/// Reads a number of a school by its name in scenes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_school_get(
    world: *const SiltWorld,
    school: u32,
    name: *const c_char,
    value: *mut f64,
) -> bool {
    guard! { out(value)?.write((field::<School>(text(name)?)?.get)(&school_of(&borrow(world)?.world, school)?.1)); }
}

/// Sets it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_school_set(world: *mut SiltWorld, school: u32, name: *const c_char, value: f64) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let (id, mut school) = school_of(world, school)?;
        set_field(&mut school, text(name)?, value)?;
        world.set_school(id, school)?;
    }
}

/// Sets its colour.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_school_color(
    world: *mut SiltWorld,
    school: u32,
    red: u8,
    green: u8,
    blue: u8,
) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let (id, mut school) = school_of(world, school)?;
        school.color = [red, green, blue];
        world.set_school(id, school)?;
    }
}

/// Adds one fish.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_place_fish(
    world: *mut SiltWorld,
    school: u32,
    x: f32,
    y: f32,
    vx: f32,
    vy: f32,
    radius: f32,
    id: *mut u32,
) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let id = out(id)?;
        id.write(world.add_fish(school_of(world, school)?.0, [x, y], [vx, vy], radius)?.number());
    }
}

/// Reads one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_fish_info(world: *const SiltWorld, id: u32, fish: *mut SiltFishInfo) -> bool {
    guard! { out(fish)?.write(borrow(world)?.world.fish().get(FishId::from_number(id)).ok_or("the fish is gone")?.into()); }
}

/// Lists all fish. Their order changes in each step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_all_fish(
    world: *const SiltWorld,
    fish: *mut SiltFishInfo,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! { list(borrow(world)?.world.fish().iter().map(SiltFishInfo::from), fish, capacity, count)?; }
}

/// Replaces the lures. With none, `lures` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_lures(world: *mut SiltWorld, lures: *const SiltLure, count: usize) -> bool {
    guard! {
        let lures = slice(lures, count)?;
        borrow_mut(world)?.world.set_lures(&Vec::from_iter(lures.iter().map(|lure| Lure::new(lure.at, lure.radius, lure.strength))))?;
    }
}

/// Scatters fish of a school over an area, in liquid where it has some.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_scatter_fish(
    world: *mut SiltWorld,
    school: u32,
    count: u32,
    shape: SiltShape,
    least_radius: f32,
    greatest_radius: f32,
) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let (school, _) = school_of(world, school)?;
        world.scatter_fish(school, count as usize, shape.shape()?, [least_radius, greatest_radius])?;
    }
}

/// Removes a fish.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_remove_fish(world: *mut SiltWorld, id: u32) -> bool {
    guard! { borrow_mut(world)?.world.remove_fish(FishId::from_number(id)).then_some(()).ok_or("the fish is gone")?; }
}
