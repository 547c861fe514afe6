//! Hinges, ropes, springs, sliders and welds.

use std::f32::consts::TAU;

use siltwater::{Edit, EventKind, Joint, JointId, MaterialId as M, Scene, Shape, World};
use siltwater_tests::{GRAVITY, Probe};

use crate::{events, game, id, near, pose, scene, within};

fn first(world: &World) -> siltwater::JointView<'_> {
    world.joint(JointId::from_bits(0)).unwrap()
}

/// The mean steps between the first four times that a figure rises through zero.
fn period(world: &mut World, figure: impl Fn(&World) -> f32) -> f32 {
    let (mut last, mut times) = (figure(world), Vec::new());
    while times.len() < 4 {
        let now = figure(world.run(1));
        times.extend((last < 0.0 && now >= 0.0).then_some(world.steps()));
        last = now;
        assert!(world.steps() < 10_000, "it has stopped after {times:?}");
    }
    (times[3] - times[0]) as f32 / 3.0
}

#[test]
fn a_pendulum_keeps_the_period_of_theory() {
    let (length, swing) = (60.0_f32.hypot(12.0), 12.0_f32.atan2(60.0));
    for (kind, gyration) in [("hinge", 8.0), ("rope", 0.0)] {
        let mut world = scene(&format!(
            "size = [160, 120]\nbody = [{{circle = [92, 80, 4], density = 2}}]\njoint = [{{kind = '{kind}', bodies = [0], at = [80, 20]}}]"
        ));
        let theory = TAU * ((length + gyration / length) / GRAVITY).sqrt() * (1.0 + swing * swing / 16.0);
        near(period(&mut world, |world| pose(world, 0).position[0] - 80.0) / theory, 1.0, 0.01);
        near(first(&world).force() / (world.body(id(0)).unwrap().mass() * GRAVITY), 1.0, 0.06);
        // The swing has lost little.
        within(pose(&world, 0).velocity[0] / (swing * (GRAVITY * length).sqrt()), 0.75, 1.01);
    }
}

#[test]
fn a_spring_sags_and_swings_by_its_stiffness() {
    let mut world = scene(
        "size = [64, 120]\nbody = [{rect = [27, 45, 10, 10], density = 1}]
        joint = [{kind = 'spring', bodies = [0], at = [32, 10], stiffness = 0.027}]",
    );
    near(period(&mut world, |world| pose(world, 0).position[1] - 60.0), TAU * (100.0_f32 / 0.027).sqrt(), 8.0);
    near(first(world.run(8000)).position(), 50.0, 0.15);
}

#[test]
fn a_slider_keeps_to_its_line_and_its_limits_and_a_motor_drives_it_back() {
    let mut world = scene(
        "size = [120, 120]\nbody = [{rect = [15, 15, 10, 10]}]
        joint = [{kind = 'slider', bodies = [0], at = [20, 20], axis = [4, 3], limits = [0, 50]}]",
    );
    near(first(world.run(100)).position(), 0.5 * 0.6 * GRAVITY * 1e4, 0.2);
    let end = pose(world.run(600), 0);
    [end.position[0] - 60.0, end.position[1] - 50.0, end.angle].into_iter().for_each(|error| near(error, 0.0, 0.05));
    world.set_motor(JointId::from_bits(0), -0.1, 0.5 * 0.6 * 50.0 * GRAVITY).unwrap();
    near(first(world.run(200)).position(), 50.0, 0.05);
    world.set_motor(JointId::from_bits(0), -0.1, 100.0).unwrap();
    near(first(world.run(200)).position(), 30.0, 0.3);
}

#[test]
fn a_hinge_stops_at_its_limit_and_a_weld_holds_a_beam_out() {
    let mut world = scene(
        "size = [160, 120]\nbody = [{rect = [20, 20, 40, 4]}, {rect = [80, 20, 30, 4]}, {rect = [110, 17, 10, 10], density = 4}]
        joint = [{kind = 'hinge', bodies = [0], at = [22, 22], limits = [-0.5, 0.5]},
            {kind = 'weld', bodies = [1], at = [80, 22]}, {kind = 'weld', bodies = [1, 2], at = [110, 22]}]",
    );
    near(first(world.run(1500)).position(), 0.5, 0.01);
    near(pose(&world, 2).position[1], 22.0, 0.3);
    assert!(world.bodies().all(|body| body.is_asleep() || !world.settings().sleep));
}

#[test]
fn a_joint_snaps_under_more_than_its_strength() {
    let hang = |share: f32| {
        let strength = share * 100.0 * GRAVITY;
        let mut world = scene(&format!(
            "size = [64, 120]\nbody = [{{rect = [27, 45, 10, 10], density = 1}}]
            joint = [{{kind = 'rope', bodies = [0], at = [32, 10], strength = {strength}}}]"
        ));
        let snapped = events(&mut world, 600).into_iter().filter(|event| event.kind == EventKind::Snapped);
        (Vec::from_iter(snapped.map(|event| (event.joint, event.body))), pose(&world, 0).position[1].round())
    };
    assert_eq!(hang(1.3), (vec![], 50.0));
    assert_eq!(hang(0.9), (vec![(Some(JointId::from_bits(0)), Some(id(0)))], 114.0));
}

#[test]
fn a_jerk_snaps_a_joint_that_bears_the_weight() {
    for kind in ["rope", "hinge", "weld", "slider"] {
        for (impulse, left) in [(4.0, 1), (8.0, 0)] {
            let mut world = scene(&format!(
                "size = [64, 120]\nbody = [{{rect = [27, 45, 10, 10], density = 1}}]
                joint = [{{kind = '{kind}', bodies = [0], at = [32, 40], strength = 3}}]"
            ));
            world.run(50).apply_impulse(id(0), [0.0, impulse], [32.0, 50.0]).unwrap();
            assert_eq!(world.run(50).joints().count(), left, "{kind}");
        }
    }
}

fn bridge(kind: &str) -> String {
    let planks =
        String::from_iter((0..10).map(|nth| format!("{{rect = [{}, 60, 10, 3], density = 0.6}},", 31 + 12 * nth)));
    let joints = String::from_iter((0..=10).map(|nth| {
        let (x, bodies) =
            (30 + 12 * nth, Vec::from_iter([nth - 1, nth].into_iter().filter(|nth| (0..10).contains(nth))));
        let [from, to] = if nth < 10 { [x - 1, x + 1] } else { [x + 1, x - 1] };
        let ends = if kind == "rope" {
            format!("at = [{from}, 61], to = [{to}, 61], length = 2.5")
        } else {
            format!("at = [{x}, 61]")
        };
        format!("{{kind = '{kind}', bodies = {bodies:?}, {ends}}},")
    }));
    format!("size = [180, 140]\nbody = [{planks} {{rect = [82, 40, 16, 12], density = 2}}]\njoint = [{joints}]")
}

#[test]
fn a_bridge_bears_a_load_and_comes_to_rest() {
    for kind in ["hinge", "rope"] {
        let mut world = scene(&bridge(kind));
        world.run(7000);
        within(pose(&world, 10).position[1], 54.0, 80.0);
        world.bodies().for_each(|body| near(body.pose().velocity[1], 0.0, 0.001));
        assert!(world.bodies().all(|body| body.is_asleep() || !world.settings().sleep), "{kind}");
        let slack = if kind == "rope" { 2.5 } else { 0.0 };
        world
            .joints()
            .map(|joint| joint.ends())
            .for_each(|[a, b]| within((a[0] - b[0]).hypot(a[1] - b[1]), 0.0, slack + 0.2));
        // It wakes as one when it is cut.
        assert!(world.remove_joint(JointId::from_bits(0)));
        assert!(pose(world.run(900), 4).position[1] > 90.0);
    }
}

const WHEEL: &str = "circle = [80, 60, 12], rects = [[50, 58, 60, 4], [78, 30, 4, 60]]";

#[test]
fn a_stream_turns_a_hinged_wheel() {
    let mut world = scene(&format!(
        "size = [160, 120]\nbody = [{{{WHEEL}}}]\njoint = [{{kind = 'hinge', bodies = [0], at = [80, 60]}}]
        source = [{{material = 'water', rect = [96, 10, 6, 2], rate = 0.8}}]\ndrain = [{{rect = [1, 115, 158, 4]}}]"
    ));
    // Even from a start the wrong way round. Where the stream hits it, after a fall of 50 cells, it is no faster than that.
    world.set_pose(id(0), siltwater::Pose { spin: -0.02, ..pose(&world, 0) }).unwrap();
    let spin = (0..3000).map(|_| pose(world.run(1), 0).spin).skip(1500).sum::<f32>() / 1500.0;
    within(spin * 19.0 / (2.0 * GRAVITY * 50.0).sqrt(), 0.5, 1.0);
    near(pose(&world, 0).position[1], 60.0, 0.1);
    world.assert_sound();
}

#[test]
fn a_motor_lifts_water_with_a_wheel() {
    let mut world = scene(&format!(
        "size = [160, 100]\nbody = [{{{WHEEL}}}]\njoint = [{{kind = 'hinge', bodies = [0], at = [80, 60], motor = 0.004}}]
        fill = [{{material = 'water', rect = [1, 72, 158, 27]}}]"
    ));
    let lifted = (0..100).map(|_| world.run(20).amount(M::WATER, |[_, y]| y < 62.0)).fold(0.0, f32::max);
    within(lifted, 20.0, 600.0);
    near(pose(&world, 0).spin, 0.004, 0.0001);
    world.assert_sound();
}

#[test]
fn a_joint_goes_with_its_part_of_a_body_and_ends_with_the_body() {
    let mut world = game("size = [120, 120]\nfill = [{material = 'wood', rect = [20, 20, 60, 6]}]");
    let joint = world.run(1).add_joint(None, id(0), Joint::weld([24.0, 23.0])).unwrap();
    world.edit(&[Edit::paint(M::AIR, Shape::rect(36, 10, 2, 30))]).unwrap();
    assert_eq!(world.run(600).joint(joint).unwrap().bodies(), [None, Some(id(1))]);
    near(pose(&world, 1).position[1], 23.0, 0.1);
    assert!(pose(&world, 0).position[1] > 100.0 && world.remove_body(id(1)));
    assert!(world.joint(joint).is_none() && !world.remove_joint(joint));
}

#[test]
fn a_faulty_joint_is_refused_and_changes_nothing() {
    let mut world = scene(
        "size = [64, 64]\nbody = [{rect = [9, 9, 4, 4]}, {rect = [19, 9, 4, 4]}, {rect = [29, 9, 4, 4], kinematic = true}]",
    );
    let (rope, hinge) =
        (world.add_joint(None, id(0), Joint::rope([9.0, 1.0], [9.0, 9.0])).unwrap(), Joint::hinge([9.0, 9.0]));
    world.remove_body(id(1));
    let before = world.hash();
    for (result, cause) in [
        (world.add_joint(id(0), id(1), hinge).map(drop), "body 1 is gone"),
        (world.add_joint(id(0), id(0), hinge).map(drop), "another body"),
        (world.add_joint(None, id(2), hinge).map(drop), "dynamic"),
        (world.add_joint(None, id(0), Joint::weld([f32::NAN, 0.0])).map(drop), "`at`"),
        (world.add_joint(None, id(0), Joint::slider([9.0; 2], [0.0; 2])).map(drop), "`axis`"),
        (world.add_joint(None, id(0), hinge.with_limits(1.0, -1.0)).map(drop), "`limits`"),
        (world.add_joint(None, id(0), hinge.with_motor(0.1, f32::NAN)).map(drop), "`motor_force`"),
        (world.set_motor(rope, 0.1, 1.0), "a rope has no `motor`"),
        (world.set_joint_length(JointId::from_bits(7), 1.0), "joint 7 is gone"),
    ] {
        assert!(result.as_ref().is_err_and(|error| error.to_string().contains(cause)), "{result:?}");
    }
    assert_eq!((world.hash(), world.joints().count()), (before, 1));
    let error = Scene::parse("size = [64, 64]\n[[joint]]\nkind = 'weld'\nbodies = [3]\nat = [1, 1]").unwrap_err();
    assert!(error.to_string().starts_with("line 4: there is no body 3"), "{error}");
}

#[test]
fn a_chain_hardly_stretches_under_a_heavy_swinging_load() {
    let links = String::from_iter((0..20).map(|nth| format!("{{rect = [149, {}, 2, 4], density = 1}},", 10 + 5 * nth)));
    let hinges = String::from_iter(
        (1..=20)
            .map(|nth| format!("{{kind = 'hinge', bodies = [{}, {nth}], at = [150, {}.5]}},", nth - 1, 9 + 5 * nth)),
    );
    let mut world = scene(&format!(
        "size = [300, 160]\nbody = [{links} {{rect = [145, 110, 10, 10], density = 12, velocity = [0.3, 0]}}]
        joint = [{{kind = 'hinge', bodies = [0], at = [150, 9.5]}}, {hinges}]"
    ));
    let stretch = |world: &World| {
        world.joints().map(|joint| joint.ends()).map(|[a, b]| (a[0] - b[0]).hypot(a[1] - b[1])).sum::<f32>()
    };
    within((0..3000).map(|_| stretch(world.run(1))).fold(0.0, f32::max), 0.0, 2.0);
    near(first(&world).force() / (1360.0 * GRAVITY), 1.0, 0.4);
}

#[test]
fn a_motor_turns_a_small_ball_on_a_long_arm() {
    let mut world = scene(
        "size = [200, 200]\ngravity = [0, 0]\nbody = [{circle = [180, 100, 2]}]\njoint = [{kind = 'hinge', bodies = [0], at = [100, 100], motor = -0.002}]",
    );
    near(first(world.run(1000)).position(), -2.0, 0.05);
}

#[test]
fn a_winch_presses_its_load_against_a_wall_and_not_half_way_in() {
    let mut world = scene(
        "size = [100, 100]\nfill = [{material = 'wall', rect = [20, 22, 60, 20]}]\nbody = [{rect = [47, 57, 6, 6], density = 1}]
        joint = [{kind = 'rope', bodies = [0], at = [50, 10]}]",
    );
    for step in 0..200 {
        world.run(1).set_joint_length(JointId::from_bits(0), 50.0 - 0.1 * step as f32).unwrap();
    }
    within(pose(world.run(300), 0).position[1], 43.8, 45.0);
}

#[test]
fn a_body_on_a_rope_of_no_length_comes_to_rest() {
    let body = "body = [{rect = [50, 50, 4, 4], density = 1}]";
    let mut world = scene(&format!(
        "size = [100, 100]\n{body}\njoint = [{{kind = 'rope', bodies = [0], at = [40, 52], length = 0}}]"
    ));
    assert!(world.sleeps_within(5000), "{:?}", pose(&world, 0));
}

#[test]
fn a_slow_motor_does_not_fall_asleep() {
    for (kind, speed) in [("slider", 0.0005), ("hinge", 0.0001)] {
        let mut world = scene(&format!(
            "size = [64, 64]\nbody = [{{rect = [20, 30, 10, 2]}}]\njoint = [{{kind = '{kind}', bodies = [0], at = [25, 31], motor = {speed}}}]"
        ));
        near(first(world.run(1200)).position() / (1200.0 * speed), 1.0, 0.03);
    }
}
