//! The game preset, and its stride.

use siltwater::{Body, Control, Edit, Emitter, Lanes, Mask, MaterialId as M, Phase, Pose, Scene, Shape, World};
use siltwater_tests::{GRAVITY, Probe, grains, liquid, world};

use crate::bodies::{block, pool, pose};
use crate::determinism::busy_world;
use crate::{near, within};

fn game(mut world: World) -> World {
    world.use_preset("game").unwrap();
    world
}

#[test]
fn a_scene_names_the_preset_and_any_other_key_overrides_it() {
    let stride =
        |text: &str| Scene::parse(&format!("size = [9, 9]\n{text}")).map(|scene| scene.into_world().settings().stride);
    assert_eq!(stride(""), Ok(1));
    assert_eq!(stride("preset = \"game\""), Ok(2));
    assert_eq!(stride("settings.stride = 1\npreset = \" Game\""), Ok(1));
    for (text, cause) in [("preset = \"gmae\"", "game"), ("preset = 2", "preset"), ("settings.stride = 3", "stride")] {
        let error = stride(text).unwrap_err();
        assert!(error.line() == Some(2) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn grains_drops_and_bodies_fall_as_far_in_a_step_as_without_it() {
    let [single, double] = [1.0, 2.0].map(|stride| {
        let mut world = world([90, 80], &[(M::METAL, [10, 5, 4, 4]), (M::WATER, [40, 5, 4, 4])]);
        world.set("stride", stride).unwrap();
        let id = world.add_body(block(4, 4, [70.0, 7.0], 0.0)).unwrap();
        near(pose(world.run(140), id).velocity[1], GRAVITY * 140.0, 0.001);
        [world.centre(M::METAL)[1], world.centre(M::WATER)[1], pose(&world, id).position[1]]
    });
    single.into_iter().zip(double).for_each(|(single, double)| near(double, single, 1.0));
}

#[test]
fn sources_forces_and_kinematic_bodies_count_single_steps() {
    let mut world = game(world([90, 80], &[(M::METAL, [10, 40, 1, 1])]));
    world.set_gravity([0.0, 0.0]).unwrap();
    world.add_emitter(Emitter::source(M::WATER, Shape::rect(40, 5, 4, 4), 0.5).until(7)).unwrap();
    world.edit(&[Edit::force(Shape::rect(5, 35, 10, 10), [0.078, 0.0], 5)]).unwrap();
    let moving = Pose { velocity: [0.25, 0.0], ..Pose::at([60.0, 60.0]) };
    let id = world.add_body(Body::new(Mask::rect(4, 4).unwrap(), moving).with_control(Control::Kinematic)).unwrap();
    world.run(9);
    assert_eq!((world.account(M::WATER).added, pose(&world, id).position[0]), (3.5, 62.25));
    near(world.cell([10, 40]).velocity[0], 0.05, 0.001);
}

#[test]
fn a_dams_front_follows_martin_and_moyce() {
    let fronts = liquid::fronts_of(game(liquid::dam(32, Phase::Liquid)));
    for (front, [_, measured]) in fronts.into_iter().zip(liquid::MARTIN_AND_MOYCE) {
        near(front / measured, 1.0, 0.1);
    }
}

#[test]
fn poured_sand_rests_at_its_angle() {
    for seed in [1, 2, 3] {
        let pile = grains::pour(game(grains::yard(seed)), M::SAND);
        within(grains::angle_of_repose(&pile, M::SAND), 23.0, 34.0);
    }
}

#[test]
fn planks_float_at_their_draft() {
    for density in [0.1, 0.5, 0.9] {
        near(liquid::draft(game(pool()), density), density, 0.04);
    }
}

#[test]
fn one_hash_and_an_exact_ledger_on_any_threads_and_lanes() {
    let hashes = [(1, Lanes::Auto), (3, Lanes::Portable), (2, Lanes::Scalar)].map(|(threads, lanes)| {
        let mut world = game(busy_world(false));
        world.set_threads(threads).unwrap();
        world.set_lanes(lanes);
        world.run(121).assert_sound();
        world.hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn a_world_saved_between_two_passes_resumes_to_the_same_bits() {
    let mut world = game(busy_world(false));
    let (bytes, checkpoint) = (world.run(41).snapshot().unwrap(), world.checkpoint());
    let mut resumed = World::from_snapshot(&bytes[..], 1 << 30).unwrap();
    assert!(resumed.run(1).stats().awake_cells > 0);
    let hash = world.run(40).hash();
    world.rewind(&checkpoint);
    assert_eq!([resumed.run(39).hash(), world.run(40).hash()], [hash; 2]);
}
