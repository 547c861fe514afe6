//! The length of a pass, which follows the water unless the host pins it.

use siltwater::{Body, Control, Edit, Emitter, Lanes, Mask, MaterialId as M, Phase, Pose, Scene, Shape, World};
use siltwater_tests::{GRAVITY, Probe, liquid, world};

use crate::bodies::{block, pose};
use crate::determinism::busy_world;
use crate::{near, spread, within};

#[test]
fn a_pass_is_short_only_while_a_flood_is_fast() {
    let strides = |mut world: World| {
        let mut strides = Vec::from_iter((0..3000).map(|_| world.run(1).stats().stride));
        strides.dedup();
        strides
    };
    let flood = strides(liquid::dam(60, Phase::Liquid));
    assert!(flood.starts_with(&[2, 1, 2]) && flood.ends_with(&[2]), "{flood:?}");

    let mut waterfall = world([200, 400], &[(M::WATER, [1, 350, 198, 49])]);
    waterfall.add_emitter(Emitter::source(M::WATER, Shape::rect(90, 5, 4, 2), 1.0)).unwrap();
    assert_eq!(strides(waterfall), [2]);

    for pinned in [1, 2] {
        let mut world = liquid::dam(40, Phase::Liquid);
        world.set("stride", pinned.into()).unwrap();
        assert_eq!(strides(world), [pinned]);
    }
    let error = Scene::parse("size = [9, 9]\nsettings.stride = 3").unwrap_err();
    assert!(error.line() == Some(2) && error.to_string().contains("stride"), "{error}");
}

#[test]
fn changing_the_stride_disturbs_neither_a_deep_pool_nor_a_slosh() {
    let after = |tilt: i32, period: u64| {
        let mut world = world([130, 200], &[(M::WATER, [1, 40, 128, 159]), (M::WATER, [1, 40 - tilt, 64, tilt])]);
        for step in 0..1200 {
            world.set("stride", (2 - step / period % 2) as f64).unwrap();
            world.step();
        }
        world
    };
    for period in [7, 8, 120] {
        let pool = after(0, period);
        within(pool.top_speed().max(spread(&pool.heights(M::WATER)[1..129]) / 100.0), 0.0, 0.002);
        let [changed, steady] = [period, u64::MAX].map(|period| after(4, period).amount(M::WATER, |[x, _]| x < 65.0));
        near(changed / 64.0, steady / 64.0, 0.2);
    }
}

#[test]
fn crates_in_a_flood_do_not_keep_it_going() {
    let mut world = world([300, 220], &[(M::WATER, [1, 160, 298, 59]), (M::WATER, [1, 20, 80, 140])]);
    for [x, y] in (0..60).map(|nth| [120 + nth % 12 * 10, 155 + nth / 12 * 10]) {
        world.fill(M::AIR, [x, y, 8, 8]);
        world.add_body(block(8, 8, [x as f32 + 4.0, y as f32 + 4.0], 0.0).with_density(0.6)).unwrap();
    }
    let mut short_steps = |steps: u32| (0..steps).filter(|_| world.run(1).stats().stride == 1).count();
    assert!(short_steps(1500) > 100);
    assert_eq!(short_steps(500), 0);
}

#[test]
fn a_change_of_stride_does_not_jolt_a_stack() {
    let mut world = world([40, 100], &[]);
    world.set("sleep", 0.0).unwrap();
    let ids =
        Vec::from_iter((0..8).map(|nth| world.add_body(block(10, 8, [20.0, 95.0 - 8.0 * nth as f32], 0.0)).unwrap()));
    world.run(300);
    for step in 0..200 {
        world.set("stride", (1 + step / 25 % 2).into()).unwrap();
        near(pose(world.run(1), ids[7]).velocity[1], 0.0, 0.01);
    }
}

#[test]
fn an_edit_is_felt_in_the_next_step_whichever_that_is() {
    for before in 10..14 {
        let mut world = world([60, 60], &[(M::WATER, [1, 50, 20, 9])]);
        world.run(before).fill(M::SAND, [40, 10, 1, 1]);
        within(world.run(1).cell([40, 10]).velocity[1] / GRAVITY, 0.99, 2.01);
    }
}

#[test]
fn grains_drops_and_bodies_fall_as_far_with_either_stride() {
    let [single, double] = [1.0, 2.0].map(|stride| {
        let mut world = world([90, 80], &[(M::METAL, [10, 5, 3, 2]), (M::WATER, [40, 5, 4, 4])]);
        world.set("stride", stride).unwrap();
        let id = world.add_body(block(4, 4, [70.0, 7.0], 0.0)).unwrap();
        near(pose(world.run(140), id).velocity[1], GRAVITY * 140.0, 0.001);
        [world.centre(M::METAL)[1], world.centre(M::WATER)[1], pose(&world, id).position[1]]
    });
    single.into_iter().zip(double).for_each(|(single, double)| near(double, single, 1.0));
}

#[test]
fn sources_forces_and_kinematic_bodies_count_single_steps() {
    let mut world = world([90, 80], &[(M::METAL, [10, 40, 1, 1])]);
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
fn a_world_resumes_to_the_same_bits_within_a_pass_a_flood_or_a_slide() {
    let slide = world([260, 140], &[(M::SAND, [70, 10, 100, 80])]);
    for (mut world, steps) in [(busy_world(false), 41), (liquid::dam(50, Phase::Liquid), 91), (slide, 171)] {
        world.run(steps);
        for (threads, lanes) in [(1, Lanes::Auto), (3, Lanes::Portable), (2, Lanes::Scalar)] {
            let (bytes, checkpoint) = (world.snapshot().unwrap(), world.checkpoint());
            let mut resumed = World::from_snapshot(&bytes[..], 1 << 30).unwrap();
            resumed.set_threads(threads).unwrap();
            resumed.set_lanes(lanes);
            let hash = world.run(61).hash();
            world.rewind(&checkpoint);
            assert_eq!([resumed.run(61).hash(), world.run(61).hash()], [hash; 2]);
            resumed.assert_sound();
        }
    }
}

/// The share of short steps in a steady stream down a chute, and the water that is then on its way.
fn stream(drop: i32, stride: f64) -> (f32, f32) {
    let top = 40;
    let mut world = world([360, (top + drop + 30) as u32], &[]);
    for x in 1..330 {
        let y = top + (x - 30).clamp(0, 200) * drop / 200;
        world.fill(M::WALL, [x, y, 1, top + drop + 29 - y]);
    }
    let source = Emitter::source(M::WATER, Shape::rect(1, 18, 24, 22), 8.0).with_velocity([0.36, 0.0]);
    world.add_emitter(source).unwrap();
    world.add_emitter(Emitter::drain(Shape::rect(335, 1, 24, (top + drop + 28) as u32))).unwrap();
    world.set("stride", stride).unwrap();
    world.run(1500);
    let short = (0..1500).filter(|_| world.run(1).stats().stride == 1).count();
    (short as f32 / 1500.0, world.amount_in(Shape::rect(30, 1, 300, (top + drop) as u32), M::WATER) as f32)
}

#[test]
fn a_river_that_stays_near_the_cap_goes_back_to_long_passes_and_a_torrent_does_not() {
    for (drop, short_steps) in [(20, [0.0, 0.25]), (30, [0.0, 0.25]), (60, [1.0, 1.0])] {
        let [(short, water), (_, exact)] = [0.0, 1.0].map(|stride| stream(drop, stride));
        within(short, short_steps[0], short_steps[1]);
        near(water / exact, 1.0, 0.06);
    }
}
