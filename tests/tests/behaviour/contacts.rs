//! Bodies against each other and against terrain.

use std::collections::BTreeSet;

use siltwater::{Body, BodyId, Control, EventKind, Mask, MaterialId as M, Pose, Shape, World};
use siltwater_tests::{Chance, Probe, world};

use crate::bodies::{block, pose};
use crate::{near, within};

fn arena(size: [u32; 2], friction: f32, restitution: f32) -> World {
    let mut world = world(size, &[]);
    let mut settings = world.buoyancy_settings();
    (settings.friction, settings.restitution) = (friction, restitution);
    world.set_buoyancy_settings(settings).unwrap();
    world
}

fn weightless(mut world: World) -> World {
    world.set_gravity([0.0, 0.0]).unwrap();
    world
}

fn throw(world: &mut World, mask: Mask, position: [f32; 2], velocity: [f32; 2]) -> BodyId {
    world.add_body(Body::new(mask, Pose { velocity, ..Pose::at(position) })).unwrap()
}

fn square(side: u32) -> Mask {
    Mask::rect(side, side).unwrap()
}

fn kinds_over(world: &mut World, steps: u32) -> Vec<EventKind> {
    (0..steps).flat_map(|_| world.run(1).events().to_vec()).map(|event| event.kind).collect()
}

#[test]
fn a_crate_without_friction_is_not_braked_by_any_floor() {
    for floor in [M::AIR, M::WALL, M::SAND] {
        let mut world = arena([300, 40], 0.0, 0.1);
        world.fill(floor, [1, 35, 298, 4]);
        // Holes below the surface cut the floor into many boxes.
        (0..40).for_each(|nth| world.fill(M::AIR, [7 * nth, 37, i32::from(floor == M::WALL), 1]));
        let id = throw(&mut world, square(8), [20.0, if floor == M::AIR { 35.0 } else { 31.0 }], [0.4, 0.0]);
        near(pose(world.run(500), id).velocity[0], 0.4, 0.004);
    }
}

#[test]
fn bodies_that_meet_squarely_do_not_spin_and_keep_their_share_of_speed() {
    for mask in [square(7), Mask::rect(2, 24).unwrap(), Mask::rect(20, 3).unwrap(), Mask::circle(6.0).unwrap()] {
        for restitution in [0.3, 1.0] {
            let mut world = weightless(arena([200, 60], 0.5, restitution));
            let ids = [(70.3, 0.35), (130.0, -0.35)]
                .map(|(x, speed)| throw(&mut world, mask.clone(), [x, 30.0], [speed, 0.0]));
            for (id, way) in ids.into_iter().zip([-1.0, 1.0]) {
                let Pose { angle, velocity, .. } = pose(world.run(90), id);
                near(angle.to_degrees(), 0.0, 0.5);
                near(velocity[0], way * 0.35 * restitution, 0.005);
            }
        }
    }
}

#[test]
fn a_heavy_block_does_not_sink_into_light_ones() {
    for (layers, drop) in [(1, 0.0), (3, 0.0), (2, 30.0)] {
        let mut world = world([80, 130], &[]);
        let light = (0..layers).map(|nth| block(16, 6, [40.0, 126.0 - 6.0 * nth as f32], 0.0).with_density(0.01));
        let top = 129.0 - 6.0 * layers as f32;
        light.for_each(|body| _ = world.add_body(body).unwrap());
        let id = world.add_body(block(30, 30, [40.0, top - 15.0 - drop], 0.0).with_density(100.0)).unwrap();
        within((0..400).map(|_| pose(world.run(1), id).position[1] + 15.0 - top).fold(0.0, f32::max), 0.0, 0.5);
        assert!(world.sleeps_within(1000));
        near(pose(&world, id).position[1] + 15.0, top, 0.1);
    }
}

#[test]
fn a_tower_of_crates_stands_and_sleeps() {
    let mut world = world([60, 200], &[]);
    let shift = |nth: u8| 30.0 + 0.4 * f32::from(nth % 3);
    let ids = Vec::from_iter(
        (0..20).map(|nth| world.add_body(block(10, 8, [shift(nth), 195.0 - 8.0 * f32::from(nth)], 0.0)).unwrap()),
    );
    assert!(world.run(1500).bodies().all(|body| body.is_asleep()));
    near(pose(&world, ids[19]).position[0], shift(19), 0.3);
    near(pose(&world, ids[19]).position[1], 43.0, 0.5);
}

#[test]
fn bodies_that_pass_with_a_gap_report_nothing() {
    for gap in [0.05, 0.2, 0.6] {
        let mut world = weightless(world([200, 50], &[]));
        let id = throw(&mut world, square(6), [10.0, 20.0], [0.4, 0.0]);
        throw(&mut world, square(6), [60.0, 26.0 + gap], [0.0, 0.0]);
        assert_eq!((kinds_over(&mut world, 300), pose(&world, id).velocity), (vec![], [0.4, 0.0]));
    }
}

#[test]
fn fast_pellets_pass_neither_each_other_nor_a_thin_wall() {
    let mut world = weightless(world([100, 130], &[(M::WALL, [50, 65, 1, 64])]));
    let pairs = Vec::from_iter((0..40).map(|nth| {
        let (x, y) = (0.173 * nth as f32, 3.0 + 3.0 * nth as f32);
        [
            throw(&mut world, square(1), [10.0 + x, y], [0.9, 0.0]),
            throw(&mut world, square(1), [90.0, y + 0.3], [-0.9, 0.0]),
        ]
    }));
    for _ in 0..110 {
        world.run(1);
        assert!(pairs.iter().all(|&[left, right]| pose(&world, left).position[0] < pose(&world, right).position[0]));
    }
}

#[test]
fn a_body_with_full_restitution_comes_back_to_its_height() {
    for mask in [square(9), Mask::circle(5.0).unwrap(), Mask::rect(30, 2).unwrap()] {
        let mut world = arena([60, 70], 0.5, 1.0);
        let floor = 69.0 - mask.size()[1] as f32 / 2.0;
        let id = throw(&mut world, mask, [30.0, floor - 25.0], [0.0, 0.0]);
        world.run(150);
        near((0..200).map(|_| floor - pose(world.run(1), id).position[1]).fold(0.0, f32::max), 25.0, 1.0);
    }
}

#[test]
fn a_body_that_is_given_too_much_speed_never_goes_backwards() {
    for speed in [2.0, 50.0, 1000.0] {
        let mut world = world([200, 50], &[]);
        let id = throw(&mut world, square(4), [50.0, 20.0], [speed, 0.0]);
        for _ in 0..5 {
            let before = pose(&world, id).position[0];
            near(pose(world.run(2), id).position[0] - before, 2.0 * speed.min(8.0), 0.1);
        }
    }
}

#[test]
fn a_body_sleeps_only_below_the_speed_of_sleep() {
    for (share, sleeps) in [(0.9, true), (1.1, false), (1.9, false)] {
        let mut world = weightless(world([60, 50], &[]));
        world.set("sleep", 1.0).unwrap();
        let id = throw(&mut world, square(4), [20.0, 20.0], [0.001 * share, 0.0]);
        assert_eq!(world.run(1000).body(id).unwrap().is_asleep(), sleeps);
    }
}

#[test]
fn a_change_of_terrain_wakes_only_the_bodies_that_it_can_affect() {
    let mut world = world([60, 60], &[(M::WALL, [1, 30, 58, 1])]);
    world.set("sleep", 1.0).unwrap();
    let ids = [[10.0, 27.0], [10.0, 21.0], [40.0, 27.0]].map(|at| throw(&mut world, square(6), at, [0.0, 0.0]));
    let asleep = |world: &World| ids.map(|id| world.body(id).unwrap().is_asleep());
    world.run(600).fill(M::WALL, [25, 20, 2, 10]);
    assert_eq!(asleep(world.run(4)), [true; 3]);
    world.fill(M::AIR, [5, 30, 10, 1]);
    assert_eq!(asleep(world.run(10)), [false, false, true]);
    near(pose(world.run(600), ids[1]).position[1], 50.0, 0.3);
}

#[test]
fn touched_and_parted_take_turns_for_each_pair() {
    for seed in 0..6 {
        let (mut world, mut chance) =
            (world([90, 70], &[(M::WALL, [40, 50, 4, 19]), (M::SAND, [60, 60, 20, 9])]), Chance(seed));
        let (mut touching, mut count) = (BTreeSet::new(), 0);
        for step in 0..1446 {
            let (point, ids) = (chance.point(&world), Vec::from_iter(world.bodies().map(|body| body.id())));
            match step % 90 {
                0 | 20 | 40 => {
                    let moving = Pose { velocity: [chance.between(-0.1, 0.1), 0.02], ..Pose::at(point) };
                    let control = chance.pick(&[Control::Dynamic, Control::Dynamic, Control::Kinematic]);
                    world.add_body(Body::new(Mask::rect(12, 6).unwrap(), moving).with_control(control)).unwrap();
                }
                55 => _ = world.remove_body(chance.pick(&ids)),
                65 => world.set_pose(chance.pick(&ids), Pose::at(point)).unwrap(),
                80 => {
                    let id = chance.pick(&ids);
                    world.carve_body(id, Shape::circle(pose(&world, id).position, 3.5)).unwrap();
                }
                1 if step > 1400 => ids.into_iter().for_each(|id| _ = world.remove_body(id)),
                _ => {}
            }
            for event in world.run(1).events() {
                let pair = (event.body, event.other);
                assert!(if event.kind == EventKind::Touched { touching.insert(pair) } else { touching.remove(&pair) });
                count += 1;
            }
        }
        assert!(touching.is_empty() && count > 50, "{touching:?} after {count}");
    }
}

#[test]
fn a_kinematic_body_reports_the_wall_that_it_passes_through() {
    let mut world = world([90, 40], &[(M::WALL, [30, 1, 20, 38])]);
    let moving = Pose { velocity: [0.25, 0.0], ..Pose::at([10.0, 20.0]) };
    world.add_body(Body::new(square(6), moving).with_control(Control::Kinematic)).unwrap();
    assert_eq!(kinds_over(&mut world, 240), [EventKind::Touched, EventKind::Parted]);
}

#[test]
fn a_crowd_of_bodies_on_one_point_spreads_out() {
    let mut world = world([160, 80], &[]);
    (0..120).for_each(|_| _ = throw(&mut world, square(4), [80.0, 60.0], [0.0, 0.0]));
    let places = Vec::from_iter(world.run(2500).bodies().map(|body| body.pose().position));
    for (nth, [x, y]) in places.iter().enumerate() {
        assert!((1.0..159.0).contains(x) && (1.0..79.0).contains(y));
        assert!(places[..nth].iter().all(|other| (other[0] - x).hypot(other[1] - y) > 3.5), "{x}, {y}");
    }
}
