//! Siltwater through its public API.

mod air;
mod beds;
mod blasts;
mod bodies;
mod building;
mod bulk;
mod buoyancy;
mod characters;
mod conservation;
mod contacts;
mod determinism;
mod disk;
mod drawing;
mod editing;
mod embedding;
mod endless;
mod fish;
mod flight;
mod float_modes;
mod focus;
mod gases;
mod golden;
mod grains;
mod gravity;
mod harm;
mod hashes;
mod heat;
mod joints;
mod joints_fuzz;
mod layout;
mod levels;
mod libraries;
mod liquid;
mod machines;
mod manual;
mod matter;
mod mechanisms;
mod outlines;
mod packing;
mod passes;
mod plants;
mod pores;
mod properties;
mod queries;
mod reactions;
mod rest;
mod resuming;
mod rollback;
mod rolling;
mod rubble;
mod rules;
mod scenes;
mod shapes;
mod silt;
mod sleep;
mod snapshots;
mod solutions;
mod sounds;
mod sources;
mod steam;
mod stored;
mod stores;
mod strength;
mod terrain;
mod wind;

/// Asserts that a figure lies in a range, and shows it if not.
#[track_caller]
fn within(value: f32, least: f32, most: f32) {
    assert!((least..=most).contains(&value), "{value} is not from {least} to {most}");
}

#[track_caller]
fn near(value: f32, expected: f32, tolerance: f32) {
    within(value, expected - tolerance, expected + tolerance);
}

/// The highest less the lowest.
fn spread(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::MIN, f32::max) - values.iter().copied().fold(f32::MAX, f32::min)
}

/// A scene with the game preset.
fn game(text: &str) -> siltwater::World {
    scene(&format!("preset = 'game'\n{text}"))
}

/// The text of some fills, each of a material and a rectangle.
fn fills(all: &[(&str, [i32; 4])]) -> String {
    all.iter().map(|(material, rect)| format!("[[fill]]\nmaterial = '{material}'\nrect = {rect:?}\n")).collect()
}

/// A scene with the game preset, some fills, and some more text before them.
fn filled(size: [u32; 2], more: &str, all: &[(&str, [i32; 4])]) -> siltwater::World {
    game(&format!("size = {size:?}\n{more}\n{}", fills(all)))
}

/// All of a material that is in the world.
fn now(world: &siltwater::World, name: &str) -> f32 {
    world.account(named(world, name)).now as f32
}

/// All the liquid in the pores of a world's cells.
fn in_pores(world: &siltwater::World) -> f64 {
    world.cells().map(|(_, cell)| f64::from(cell.moisture)).sum()
}

fn id(nth: u64) -> siltwater::BodyId {
    siltwater::BodyId::from_bits(nth)
}

fn pose(world: &siltwater::World, nth: u64) -> siltwater::Pose {
    world.body(id(nth)).unwrap().pose()
}

/// The events of some more steps.
fn events(world: &mut siltwater::World, steps: u32) -> Vec<siltwater::Event> {
    use siltwater_tests::Probe;
    (0..steps).flat_map(|_| world.run(1).events().to_vec()).collect()
}

fn named(world: &siltwater::World, name: &str) -> siltwater::MaterialId {
    world.materials().id(name).unwrap()
}

fn scene(text: &str) -> siltwater::World {
    siltwater::Scene::parse(text).unwrap().into_world()
}
