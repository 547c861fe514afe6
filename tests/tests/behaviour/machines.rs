//! Lifts, flippers, motors, welds and belts.

use std::f32::consts::PI;

use siltwater::{JointId, MaterialId as M, Pose, Stance, World};
use siltwater_tests::{GRAVITY, Probe};

use crate::{game, id, near, pose, scene, within};

fn joint(world: &World, nth: u64) -> siltwater::JointView<'_> {
    world.joint(JointId::from_bits(nth)).unwrap()
}

#[test]
fn a_fast_lift_keeps_its_riders() {
    for speed in [1.0, 3.0, 7.5] {
        let mut world = scene(&format!(
            "size = [100, 900]\nbody = [{{rect = [20, 880, 60, 2], kinematic = true, velocity = [0, -{speed}]}},
            {{rect = [25, 870, 5, 10], velocity = [0, -{speed}], character = {{}}}}, {{rect = [50, 876, 4, 4]}}]"
        ));
        let floor = pose(world.run(100), 0).position[1] - 1.0;
        near(pose(&world, 1).position[1], floor - 5.0, 0.2);
        assert!(pose(&world, 2).position[1] < floor && world.body(id(1)).unwrap().stance() == Some(Stance::Standing));
    }
}

#[test]
fn a_flipper_gives_a_ball_its_speed() {
    for spin in [0.01, 0.04, 0.1] {
        let mut world = scene(&format!(
            "size = [400, 400]\ngravity = [0, 0]
            body = [{{rect = [140, 198, 120, 4], kinematic = true, spin = {spin}}}, {{circle = [240, 230, 3]}}]"
        ));
        let [across, down] = pose(world.run((0.8 / spin) as u32), 1).velocity;
        within(across.hypot(down) / (50.0 * spin), 0.8, 1.6);
    }
}

#[test]
fn spin_is_limited_only_by_the_speed_of_the_tips_and_is_told_truly() {
    for (motor, spin) in [(0.06, 0.06), (0.25, 0.25), (1.0, 8.0 / 30.0)] {
        let mut world = scene(&format!(
            "size = [100, 100]\nbody = [{{rect = [20, 48, 60, 4]}}]\njoint = [{{kind = 'hinge', bodies = [0], at = [50, 50], motor = {motor}}}]"
        ));
        let before = pose(world.run(400), 0).angle;
        near((pose(world.run(2), 0).angle - before).rem_euclid(2.0 * PI) / 2.0 / spin, 1.0, 0.03);
        near(pose(&world, 0).spin / spin, 1.0, 0.03);
    }
}

#[test]
fn a_hinge_stops_at_half_a_turn_each_way() {
    let mut world = scene(&format!(
        "size = [100, 100]\ngravity = [0, 0]\nbody = [{{rect = [50, 48, 24, 4]}}]
        joint = [{{kind = 'hinge', bodies = [0], at = [50, 50], limits = [-{PI}, {PI}]}}]"
    ));
    for speed in [0.02, -0.1, 0.01] {
        world.set_motor(JointId::from_bits(0), speed, 20.0).unwrap();
        world = World::from_snapshot(&world.run(800).snapshot().unwrap()[..], u64::MAX).unwrap();
        near(joint(world.run(10), 0).position(), PI.copysign(speed), 0.01);
        near(pose(&world, 0).spin, 0.0, 1e-4);
    }
}

#[test]
fn a_motor_stalls_against_rock_however_strong_it_is() {
    for motor in ["motor = 0.1", "motor = 1.5", "motor = 0.2, motor_force = 1e7"] {
        let mut world = game(&format!(
            "size = [160, 60]\nfill = [{{material = 'rock', rect = [120, 1, 30, 58]}}]\nbody = [{{rect = [70, 28, 20, 4]}}]
            joint = [{{kind = 'slider', bodies = [0], at = [80, 30], {motor}}}]"
        ));
        within((0..600).map(|_| pose(world.run(1), 0).position[0]).fold(0.0, f32::max), 109.9, 110.5);
    }
}

/// Twelve blocks of 10 × 4 in a row from x = 20, each welded to the last.
fn beam(more_bodies: &str, more_joints: &str) -> World {
    let blocks =
        String::from_iter((0..12).map(|nth| format!("{{rect = [{}, 40, 10, 4], density = 1}},", 20 + 10 * nth)));
    let welds = String::from_iter(
        (1..12).map(|nth| format!("{{kind = 'weld', bodies = [{}, {nth}], at = [{}, 42]}},", nth - 1, 20 + 10 * nth)),
    );
    scene(&format!("size = [180, 180]\nbody = [{blocks} {more_bodies}]\njoint = [{welds} {more_joints}]"))
}

#[test]
fn a_beam_of_welded_blocks_is_stiff_and_each_weld_tells_its_load() {
    let mut world = beam(
        "{rect = [130, 30, 10, 10], density = 2}, {rect = [100, 70, 10, 10], density = 4}",
        "{kind = 'weld', bodies = [0], at = [20, 42]}, {kind = 'rope', bodies = [8, 13], at = [105, 44]}",
    );
    near(pose(world.run(60), 11).position[1], 42.0, 0.01);
    near(pose(&world, 12).position[1], 35.0, 0.05);
    for (weld, load) in [(10, 240.0), (7, 760.0), (11, 1080.0)] {
        near(joint(&world, weld).force() / GRAVITY / load, 1.0, 0.02);
    }
    assert!(world.sleeps_within(1000));
}

#[test]
fn a_welded_beam_swings_as_one_body_does() {
    let hinge = "{kind = 'hinge', bodies = [0], at = [22, 42]}";
    let mut welded = beam("", hinge);
    let mut whole =
        scene(&format!("size = [180, 180]\nbody = [{{rect = [20, 40, 120, 4], density = 1}}]\njoint = [{hinge}]"));
    let angle = pose(whole.run(240), 0).angle;
    welded.run(240).bodies().for_each(|block| near(block.pose().angle, angle, 0.005));
}

#[test]
fn a_welded_body_that_is_put_elsewhere_comes_back() {
    let mut world = beam("", "{kind = 'weld', bodies = [0], at = [20, 42]}");
    world.set_pose(id(11), Pose { angle: 0.5, ..Pose::at([140.0, 60.0]) }).unwrap();
    let Pose { position: [x, y], angle, .. } = pose(world.run(200), 11);
    [x - 135.0, y - 42.0, angle].into_iter().for_each(|error| near(error, 0.0, 0.01));
}

#[test]
fn a_body_that_is_put_elsewhere_takes_those_welded_to_it_along() {
    for kinematic in [false, true] {
        let mut world = scene(&format!(
            "size = [300, 200]\ngravity = [0, 0]
            body = [{{rect = [20, 40, 10, 4], kinematic = {kinematic}}}, {{rect = [30, 40, 10, 4]}}, {{rect = [40, 40, 10, 4]}}]
            joint = [{{kind = 'weld', bodies = [0, 1], at = [30, 42]}}, {{kind = 'weld', bodies = [1, 2], at = [40, 42]}}]"
        ));
        let upright = Pose { angle: std::f32::consts::FRAC_PI_2, velocity: [0.1, 0.0], ..Pose::at([200.0, 100.0]) };
        world.run(10).set_pose(id(0), upright).unwrap();
        let Pose { position: [x, y], angle, .. } = pose(world.run(20), 2);
        [x - 202.0, y - 120.0, angle - upright.angle].into_iter().for_each(|error| near(error, 0.0, 0.05));
    }
}

#[test]
fn a_belt_carries_bodies_characters_and_grains() {
    for (speed, angle) in [(0.15_f32, 0.0_f32), (-0.1, 0.0), (0.1, -0.2)] {
        let mut world = scene(&format!(
            "size = [300, 120]\nfill = [{{material = 'sand', rect = [140, 52, 8, 4]}}]
            body = [{{rect = [30, 60, 240, 4], kinematic = true, belt_speed = {speed}, angle = {angle}}},
            {{rect = [110, 50, 8, 8]}}, {{rect = [175, 42, 5, 10], character = {{}}}}]"
        ));
        let before = world.run(300).centre(M::SAND)[0];
        near((world.run(200).centre(M::SAND)[0] - before) / 200.0 / speed, angle.cos(), 0.15);
        [1, 2].into_iter().for_each(|nth| near(pose(&world, nth).velocity[0] / speed, angle.cos(), 0.03));
        assert_eq!(pose(&world, 0).position, [150.0, 62.0]);
        world.assert_sound();
    }
}

#[test]
fn a_wedged_body_gathers_no_speed_and_sleeps() {
    for body in ["character = {}", "density = 1"] {
        let mut world = game(&format!(
            "size = [64, 64]\nfill = [{{material = 'rock', rect = [1, 10, 20, 53]}}, {{material = 'rock', circle = [39, 49, 17]}}]
            body = [{{rect = [19, 33, 5, 10], {body}}}]"
        ));
        assert!(world.sleeps_within(3000), "{:?}", pose(&world, 0));
    }
}

#[test]
fn a_light_body_does_not_tremble_over_a_film() {
    for (film, density) in [("[1, 38, 158, 1], fill = 0.6", 0.01), ("[1, 38, 158, 1]", 0.05), ("[1, 37, 158, 2]", 0.5)]
    {
        for shape in ["rect = [50, 26, 20, 10]", "rect = [50, 32, 40, 4]", "circle = [60, 30, 6]"] {
            let mut world = scene(&format!(
                "size = [160, 40]\nfill = [{{material = 'water', rect = {film}}}]\nbody = [{{{shape}, density = {density}}}]"
            ));
            world.run(2000);
            (0..200).for_each(|_| near(pose(world.run(1), 0).velocity[1], 0.0, 0.005));
        }
    }
}

#[test]
fn a_buoyant_body_is_not_held_to_the_bed() {
    for (depth, height, density) in [(40, 14, 0.9), (40, 2, 0.8), (8, 12, 0.5), (4, 4, 0.25), (3, 4, 0.25)] {
        let mut world = scene(&format!(
            "size = [160, 60]\nfill = [{{material = 'water', rect = [1, {}, 158, {depth}]}}]
            body = [{{rect = [50, {}, 12, {height}], density = {density}}}]",
            59 - depth,
            59 - height
        ));
        near(world.run(6000).body(id(0)).unwrap().buoyancy().submerged_fraction, density, 0.07);
    }
}

#[test]
fn a_raft_of_leaves_does_not_stop_a_boat() {
    let mut world = game(
        "size = [300, 80]\nfill = [{material = 'water', rect = [1, 40, 298, 39]}, {material = 'leaf', rect = [110, 37, 80, 3]}]
        body = [{rect = [30, 35, 30, 10]}]\njoint = [{kind = 'slider', bodies = [0], at = [50, 40], motor = 0.08, motor_force = 1}]",
    );
    within(joint(world.run(1800), 0).position(), 130.0, 144.0);
    assert!(world.amount(M::LEAF, |[x, _]| x > 190.0) > 160.0);
    world.assert_sound();
}
