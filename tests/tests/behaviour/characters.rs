//! A character walks, takes steps, jumps, wades and swims.

use siltwater::{Stance, World};
use siltwater_tests::{GRAVITY, Probe};

use crate::{game, id, near, pose, scene, within};

/// One of 5 × 10 cells, with its soles at `y`.
fn walker(x: i32, y: i32, steering: f32) -> String {
    format!("{{rect = [{x}, {}, 5, 10], density = 0.9, character.steering = [{steering}, 0]}}", y - 10)
}

fn stance(world: &World) -> Stance {
    world.body(id(0)).unwrap().stance().unwrap()
}

#[test]
fn it_walks_at_its_speed_stops_sleeps_and_jumps() {
    let mut world = scene(&format!("size = [200, 80]\nbody = [{}]", walker(10, 79, 1.0)));
    near(pose(world.run(200), 0).velocity[0], 0.2, 0.002);
    let x = pose(&world, 0).position[0];
    world.steer(id(0), [0.0; 2], false).unwrap();
    within(pose(world.run(600), 0).position[0] - x, 0.5, 3.0);
    assert!(stance(&world) == Stance::Standing && world.body(id(0)).unwrap().is_asleep() == world.settings().sleep);
    world.steer(id(0), [0.0; 2], true).unwrap();
    near(74.0 - pose(world.run(122), 0).position[1], 0.33 * 0.33 / (2.0 * GRAVITY), 1.0);
    assert_eq!(stance(&world), Stance::Airborne);
}

#[test]
fn it_takes_stairs_up_and_down_at_its_pace_and_stops_at_a_wall() {
    let stairs = String::from_iter((0..10).map(|nth| {
        format!("{{material = 'wall', rect = [{}, {}, {}, 3]}},", 30 + 4 * nth, 76 - 3 * nth, 90 - 8 * nth)
    }));
    let mut world = scene(&format!(
        "size = [200, 80]\nfill = [{stairs} {{material = 'wall', rect = [150, 75, 9, 4]}}]\nbody = [{}]",
        walker(10, 79, 1.0)
    ));
    let airborne = (0..600).filter(|_| stance(world.run(1)) != Stance::Standing).count();
    assert_eq!(airborne, 0);
    within(pose(&world, 0).position[0], 120.0, 135.0);
    near(pose(world.run(400), 0).position[0], 147.5, 0.1);
}

#[test]
fn it_crosses_a_dune() {
    let mut world = scene(&format!(
        "size = [300, 80]\nfill = [{{material = 'sand', rect = [130, 39, 40, 40]}}]\nbody = [{}]",
        walker(5, 79, 0.0)
    ));
    world.run(3000).steer(id(0), [1.0, 0.0], false).unwrap();
    let highest = (0..1500).map(|_| pose(world.run(1), 0).position[1]).fold(f32::MAX, f32::min);
    within(highest, 45.0, 62.0);
    assert!(pose(&world, 0).position[0] > 270.0, "{:?}", pose(&world, 0));
    world.assert_sound();
}

#[test]
fn it_rides_a_lift_and_walks_on_it() {
    for velocity in [[0.1, -0.05], [-0.05, 0.08]] {
        let mut world = scene(&format!(
            "size = [300, 200]\nbody = [{}, {{rect = [100, 100, 80, 4], kinematic = true, velocity = {velocity:?}}}]",
            walker(120, 100, 0.0)
        ));
        let offset = |world: &World| [0, 1].map(|axis| pose(world, 0).position[axis] - pose(world, 1).position[axis]);
        let start = offset(world.run(200));
        near(offset(world.run(400))[0], start[0], 0.2);
        world.steer(id(0), [1.0, 0.0], false).unwrap();
        near(offset(world.run(200))[0], start[0] + 38.0, 1.5);
        near(offset(&world)[1], -7.0, 0.3);
    }
}

#[test]
fn it_pushes_a_crate_and_skids_on_ice() {
    let mut world = scene(&format!("size = [200, 80]\nbody = [{}, {{rect = [30, 69, 16, 10]}}]", walker(10, 79, 1.0)));
    assert!(pose(world.run(400), 1).position[0] > 85.0);
    let mut world = game(&format!(
        "size = [300, 80]\nfill = [{{material = 'ice', rect = [1, 70, 298, 9]}}]\nbody = [{}]",
        walker(10, 70, 1.0)
    ));
    let x = pose(world.run(400), 0).position[0];
    world.steer(id(0), [0.0; 2], false).unwrap();
    within(pose(world.run(400), 0).position[0] - x, 8.0, 14.0);
}

#[test]
fn it_wades_in_swims_dives_and_leaps_out() {
    let beach = String::from_iter(
        (0..20).map(|nth| format!("{{material = 'wall', rect = [1, {}, {}, 1]}},", 50 + nth, 30 + 3 * nth)),
    );
    let mut world = scene(&format!(
        "size = [240, 100]\nfill = [{{material = 'water', rect = [1, 52, 238, 47]}}, {beach}
            {{material = 'wall', rect = [1, 70, 90, 29]}}, {{material = 'wall', rect = [190, 48, 49, 51]}}]\nbody = [{}]",
        walker(10, 50, 1.0)
    ));
    let mut stances = Vec::from_iter((0..90).map(|_| stance(world.run(10))));
    stances.dedup();
    assert!(
        stances.starts_with(&[Stance::Standing, Stance::Wading]) && stances.ends_with(&[Stance::Swimming]),
        "{stances:?}"
    );
    assert!(pose(&world, 0).position[0] > 100.0, "{:?}", pose(&world, 0));
    world.steer(id(0), [0.0, 1.0], false).unwrap();
    assert!(pose(world.run(600), 0).position[1] > 80.0, "{:?}", pose(&world, 0));
    world.steer(id(0), [1.0, -1.0], true).unwrap();
    world.run(2000).steer(id(0), [0.0; 2], false).unwrap();
    near(pose(world.run(300), 0).position[1], 43.0, 0.1);
    world.assert_sound();
}

#[test]
fn it_weighs_on_a_boat_and_drifts_with_it() {
    let mut world = scene(&format!(
        "size = [200, 80]\nfill = [{{material = 'water', rect = [1, 40, 198, 39]}}]\nbody = [{}, {{rect = [50, 35, 45, 8], density = 0.3}}]",
        walker(70, 35, 0.0)
    ));
    near(world.run(2000).body(id(1)).unwrap().buoyancy().submerged_fraction, 0.425, 0.05);
    world.apply_force(id(1), [0.08, 0.0], pose(&world, 1).position, 1000).unwrap();
    let boat = pose(world.run(1000), 1).position[0];
    assert!(boat > 90.0 && world.body(id(0)).unwrap().standing_on() == Some(id(1)), "{boat}");
    near(pose(&world, 0).position[0], boat, 1.0);
    assert!(world.steer(id(1), [1.0, 0.0], false).is_err() && world.steer(id(0), [f32::NAN, 0.0], false).is_err());
}

#[test]
fn it_is_not_stuck_in_sand_that_has_fallen_on_it() {
    let mut world = scene(&format!(
        "size = [240, 80]\nfill = [{{material = 'sand', rect = [45, 20, 36, 36]}}]\nbody = [{}]",
        walker(60, 79, 0.0)
    ));
    assert!(world.run(1500).cell([62, 73]).fill > 0.0);
    world.steer(id(0), [1.0, 0.0], false).unwrap();
    assert!(pose(world.run(800), 0).position[0] > 170.0, "{:?}", pose(&world, 0));
}
