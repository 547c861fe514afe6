//! Making, stepping and saving worlds.

use std::ffi::c_char;
use std::time::Duration;

use siltwater::{Checkpoint, Clock, Scene, Settings, World};

use crate::guard::{Result, borrow, borrow_mut, field, guard, list_text, out, slice, text};
use crate::shapes::SiltRect;
use crate::thread::on_fresh_thread;

/// A world.
pub struct SiltWorld {
    pub(crate) world: World,
    clock: Clock,
    /// What `silt_take_changed` has last given.
    pub(crate) changed: Vec<SiltRect>,
}

/// A copy of a world in memory, for rollback.
pub struct SiltCheckpoint(pub(crate) Checkpoint);

pub(crate) fn boxed(world: siltwater::Result<World>) -> Result<*mut SiltWorld> {
    Ok(Box::into_raw(Box::new(SiltWorld { world: world?, clock: Clock::default(), changed: Vec::new() })))
}

/// Makes an empty world, with a wall all round.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_world_new(width: u32, height: u32, world: *mut *mut SiltWorld) -> bool {
    guard! { out(world)?.write(boxed(World::new([width, height]))?); }
}

/// Makes a world from the TOML text of a scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_world_from_scene(toml: *const c_char, world: *mut *mut SiltWorld) -> bool {
    guard! { out(world)?.write(boxed(Scene::parse(text(toml)?).map(Scene::into_world))?); }
}

/// A file that a scene names, for a host that has a file system of its own.
#[repr(C)]
pub struct SiltFile {
    /// As the scene has it.
    pub name: *const c_char,
    /// Its content.
    pub bytes: *const u8,
    /// How many bytes that has.
    pub length: usize,
}

/// The files that a scene's text names, one on each line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_scene_files(
    toml: *const c_char,
    names: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! { list_text(&Scene::files(text(toml)?)?.join("\n"), names, capacity, count)?; }
}

/// Makes a world from the text of a scene and those files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_world_from_scene_with(
    toml: *const c_char,
    files: *const SiltFile,
    count: usize,
    world: *mut *mut SiltWorld,
) -> bool {
    guard! {
        let mut given = Vec::new();
        for file in slice(files, count)? {
            given.push((text(file.name)?, slice(file.bytes, file.length)?));
        }
        out(world)?.write(boxed(Scene::parse_with(text(toml)?, &given).map(Scene::into_world))?);
    }
}

/// Makes a world from a scene's file, and gives the steps that it asks for, or else 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_world_from_scene_file(
    path: *const c_char,
    steps: *mut u64,
    world: *mut *mut SiltWorld,
) -> bool {
    guard! {
        let scene = Scene::load(text(path)?)?;
        let steps = out(steps)?;
        let world = out(world)?;
        steps.write(scene.steps().unwrap_or(0));
        world.write(boxed(Ok(scene.into_world()))?);
    }
}

/// Makes a world from a snapshot file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_world_load(path: *const c_char, world: *mut *mut SiltWorld) -> bool {
    guard! { out(world)?.write(boxed(World::load(text(path)?))?); }
}

/// Writes a snapshot file, whole or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_world_save(world: *const SiltWorld, path: *const c_char) -> bool {
    guard! {
        let world = &borrow(world)?.world;
        let path = text(path)?;
        on_fresh_thread(|| world.save(path))?;
    }
}

/// Frees a world, and waits for the threads of `silt_set_threads` to end. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_world_free(world: *mut SiltWorld) {
    guard! { (!world.is_null()).then(|| Box::from_raw(world)); };
}

/// The width and height, the wall included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_size(world: *const SiltWorld, width: *mut u32, height: *mut u32) -> bool {
    guard! {
        let size = borrow(world)?.world.size();
        out(width)?.write(size[0]);
        out(height)?.write(size[1]);
    }
}

/// Steps on this many threads, the calling one included. 0 is one for each core. The default is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_threads(world: *mut SiltWorld, threads: u32) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        on_fresh_thread(|| world.set_threads(threads as usize))?;
    }
}

/// Sets the uniform part of gravity, in cells a step squared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_gravity(world: *mut SiltWorld, x: f32, y: f32) -> bool {
    guard! { borrow_mut(world)?.world.set_gravity([x, y])?; }
}

/// Sets a strength or switch of the matter model, by its name in scenes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set(world: *mut SiltWorld, name: *const c_char, value: f64) -> bool {
    guard! { borrow_mut(world)?.world.set(text(name)?, value)?; }
}

/// Defines the materials and adds the reactions of a library: TOML text with those tables of a scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_use_library(world: *mut SiltWorld, toml: *const c_char) -> bool {
    guard! { borrow_mut(world)?.world.use_library(text(toml)?)?; }
}

/// Uses a library that comes with the engine. There is one, "game".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_use_preset(world: *mut SiltWorld, name: *const c_char) -> bool {
    guard! { borrow_mut(world)?.world.use_preset(text(name)?)?; }
}

/// Takes one step. It fails if that would run out of memory, and the world is then as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_step(world: *mut SiltWorld) -> bool {
    guard! { borrow_mut(world)?.world.try_step()?; }
}

/// Sets the pace of `silt_advance`. The default is 240 steps a second, and 16 at most in a call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_clock(world: *mut SiltWorld, steps_per_second: u32, most_steps: u32) -> bool {
    guard! { borrow_mut(world)?.clock = Clock::new(steps_per_second, most_steps)?; }
}

/// Takes the steps that are due once `seconds` have passed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_advance(world: *mut SiltWorld, seconds: f64) -> bool {
    guard! {
        let SiltWorld { world, clock, .. } = borrow_mut(world)?;
        world.advance(clock, Duration::try_from_secs_f64(seconds)?);
        world.step_error().cloned().map_or(Ok(()), Err)?;
    }
}

/// A fingerprint of all matter, bodies and fish, and of their rules. It reads only what has changed since the last call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_hash(world: *const SiltWorld, hash: *mut u64) -> bool {
    guard! { out(hash)?.write(borrow(world)?.world.hash()); }
}

/// Copies a world for rollback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_checkpoint(world: *mut SiltWorld, checkpoint: *mut *mut SiltCheckpoint) -> bool {
    guard! { out(checkpoint)?.write(Box::into_raw(Box::new(SiltCheckpoint(borrow_mut(world)?.world.try_checkpoint()?)))); }
}

/// Goes back to a checkpoint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_rewind(world: *mut SiltWorld, checkpoint: *const SiltCheckpoint) -> bool {
    guard! { borrow_mut(world)?.world.try_rewind(&borrow(checkpoint)?.0)?; }
}

/// Frees a checkpoint. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_checkpoint_free(checkpoint: *mut SiltCheckpoint) {
    guard! { (!checkpoint.is_null()).then(|| Box::from_raw(checkpoint)); };
}

/// The names of the built-in scenes, one on each line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_scene_names(names: *mut c_char, capacity: usize, count: *mut usize) -> bool {
    guard! { list_text(&Vec::from_iter(Scene::catalogue().map(|scene| scene.0)).join("\n"), names, capacity, count)?; }
}

/// The text of one of them. Its first line describes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_scene_text(
    name: *const c_char,
    toml: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! { list_text(Scene::built_in_text(text(name)?)?, toml, capacity, count)?; }
}

/// The steps taken so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_steps(world: *const SiltWorld, steps: *mut u64) -> bool {
    guard! { out(steps)?.write(borrow(world)?.world.steps()); }
}

/// Chooses among the runs that chance allows. The default is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_seed(world: *mut SiltWorld, seed: u64) -> bool {
    guard! { borrow_mut(world)?.world.set_seed(seed); }
}

/// Reads what `silt_set` sets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_get(world: *const SiltWorld, name: *const c_char, value: *mut f64) -> bool {
    guard! { out(value)?.write((field::<Settings>(text(name)?)?.get)(&borrow(world)?.world.settings())); }
}

/// The acceleration at a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_gravity_at(world: *const SiltWorld, x: f32, y: f32, gravity: *mut [f32; 2]) -> bool {
    guard! { out(gravity)?.write(borrow(world)?.world.gravity_at([x, y])); }
}

/// Adds a point that pulls with its mass over the square of the distance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_add_attractor(world: *mut SiltWorld, x: f32, y: f32, mass: f32) -> bool {
    guard! { borrow_mut(world)?.world.add_attractor([x, y], mass)?; }
}

/// Removes them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_clear_attractors(world: *mut SiltWorld) -> bool {
    guard! { borrow_mut(world)?.world.clear_attractors(); }
}

/// How far `silt_advance` is into the next step, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_fraction(world: *const SiltWorld, fraction: *mut f32) -> bool {
    guard! { out(fraction)?.write(borrow(world)?.clock.fraction()); }
}

/// Counts `seconds` as `silt_advance` does, and gives the steps that are due without taking them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_tick(world: *mut SiltWorld, seconds: f64, steps: *mut u32) -> bool {
    guard! { out(steps)?.write(borrow_mut(world)?.clock.tick(Duration::try_from_secs_f64(seconds)?)); }
}
