//! A character walks, takes steps, jumps, wades and swims.

use siltwater::{Character, MaterialId as M, Scene, Stance, World};
use siltwater_tests::machines::{SUMMIT, hillside};
use siltwater_tests::{GRAVITY, Probe};

use crate::{game, id, near, pose, scene, spread, within};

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
    // It has walked 120 cells, and each step up has cost it a little more than its slant.
    within(pose(&world, 0).position[0], 12.5 + 120.0 - 16.0, 12.5 + 120.0 - 10.0);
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

/// Ground that rises from x = 40 by steps of some width and height, up to 100 cells.
fn flight_of_steps([width, height]: [i32; 2], jumps: bool) -> World {
    let mut world = scene(&format!("size = [400, 160]\nbody = [{}]", walker(20, 159, 1.0)));
    (0..100 / height).for_each(|nth| world.fill(M::WALL, [40 + width * nth, 159 - height * (nth + 1), 360, height]));
    world.steer(id(0), [1.0, 0.0], jumps).unwrap();
    world
}

#[test]
fn it_is_no_faster_uphill_than_on_the_flat() {
    for steps in [[5, 1], [2, 1], [1, 1], [3, 3], [2, 3]] {
        let mut world = flight_of_steps(steps, false);
        let [x, y] = pose(world.run(200), 0).position;
        let [to_x, to_y] = pose(world.run(300), 0).position;
        within((to_x - x).hypot(to_y - y) / 300.0, 0.15, 0.205);
    }
}

#[test]
fn it_neither_walks_nor_jumps_up_a_cliff() {
    for steps in [[1, 2], [1, 3], [1, 5]] {
        for (jumps, most) in [(false, 3.0), (true, 25.0)] {
            let mut world = flight_of_steps(steps, jumps);
            within(spread(&Vec::from_iter((0..1000).map(|_| pose(world.run(1), 0).position[1]))), 0.0, most);
        }
    }
}

#[test]
fn it_stands_on_a_slope_up_to_its_steepest_and_slides_on_any_other() {
    for (degrees, steepest, slides) in
        [(40.0_f32, 50.0_f32, false), (58.0, 50.0, true), (25.0, 15.0, true), (58.0, 70.0, false)]
    {
        let mut world = hillside(200, degrees);
        let mut character = Character::default();
        character.steepest_slope = steepest.to_radians();
        let feet = SUMMIT + 27.5 * degrees.to_radians().tan();
        let body = siltwater::Body::new(siltwater::Mask::rect(5, 10).unwrap(), siltwater::Pose::at([30.0, feet - 5.2]));
        world.add_character(body, character).unwrap();
        assert_eq!(pose(world.run(200), 0).position[0] > 30.5, slides);
        assert_eq!(stance(&world) == Stance::Airborne, slides);
    }
    let error =
        Scene::parse("size = [64, 64]\nbody = [{rect = [9, 9, 5, 9], character.steepest_slope = 50}]").unwrap_err();
    assert!(error.to_string().contains("`steepest_slope`"), "{error}");
}

#[test]
fn it_walks_round_a_planet() {
    let mut world = scene(&format!(
        "size = [200, 200]\ngravity = [0, 0]\nattractor = [{{at = [100, 100], mass = 8}}]
        fill = [{{material = 'wall', circle = [100, 100, 50]}}]\nbody = [{}]",
        walker(98, 50, 1.0)
    ));
    let mut quarters = Vec::new();
    for _ in 0..170 {
        let siltwater::Pose { position: [x, y], angle, .. } = pose(world.run(10), 0);
        near((x - 100.0).hypot(y - 100.0), 55.0, 0.6);
        near(angle.sin(), (x - 100.0) / 55.0, 0.03);
        assert_eq!(stance(&world), Stance::Standing);
        quarters.push((x > 100.0, y > 100.0));
    }
    quarters.dedup();
    assert_eq!(quarters[..4], [(true, false), (true, true), (false, true), (false, false)]);
}

#[test]
fn it_jumps_up_through_a_one_way_platform_stands_on_it_and_drops_through() {
    let platform = "{rect = [5, 64, 40, 3], kinematic = true, one_way = true}";
    let mut world = scene(&format!("size = [100, 80]\nbody = [{}, {platform}]", walker(20, 79, 0.0)));
    world.run(10).steer(id(0), [0.0; 2], true).unwrap();
    world.run(10).steer(id(0), [0.0; 2], false).unwrap();
    near(pose(world.run(400), 0).position[1], 59.0, 0.1);
    assert_eq!(world.body(id(0)).unwrap().standing_on(), Some(id(1)));
    world.steer(id(0), [0.0, 1.0], false).unwrap();
    near(pose(world.run(300), 0).position[1], 74.0, 0.1);
}

#[test]
fn it_can_jump_just_after_an_edge_but_not_later_and_not_twice() {
    for (delay, rises) in [(16, true), (40, false)] {
        let mut world = scene(&format!(
            "size = [200, 140]\nfill = [{{material = 'wall', rect = [1, 60, 40, 79]}}]\nbody = [{}]",
            walker(20, 60, 1.0)
        ));
        while stance(world.run(2)) == Stance::Standing {}
        world.run(delay).steer(id(0), [1.0, 0.0], true).unwrap();
        assert_eq!(pose(world.run(4), 0).velocity[1] < -0.3, rises);
        assert!(pose(world.run(16), 0).velocity[1] > -0.29);
    }
}
