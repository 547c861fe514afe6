//! Discs roll, and staircases of pixels are slopes.

use siltwater::{Body, BodyProperties, Mask, MaterialId as M, Pose, Scene, Shape, World};
use siltwater_tests::machines::{SUMMIT, hillside, rolling};
use siltwater_tests::{GRAVITY, Probe};

use crate::{game, id, near, pose, scene, spread, within};

fn heights(world: &mut World, steps: u32) -> Vec<f32> {
    (0..steps).map(|_| pose(world.run(1), 0).position[1]).collect()
}

#[test]
fn a_disc_rolls_down_a_slope_of_pixels_as_theory_has_it() {
    for (radius, degrees) in [(3.0, 8.0), (3.0, 41.0), (6.5, 17.0), (8.0, 45.0), (20.0, 5.0), (20.0, 33.0)] {
        let [found, theory] = rolling(radius, degrees);
        near(found / theory, 1.0, 0.05);
    }
}

#[test]
fn a_ball_on_a_flat_floor_keeps_its_speed_and_does_not_hop() {
    for radius in [2.0, 3.3, 5.0, 12.0] {
        let ball = format!("circle = [20, {}, {radius}], velocity = [0.4, 0], spin = {}", 49.0 - radius, 0.4 / radius);
        let mut world = scene(&format!("size = [400, 50]\nbody = [{{{ball}}}]"));
        within(spread(&heights(&mut world, 720)), 0.0, 0.3);
        within(pose(&world, 0).velocity[0], 0.36, 0.42);
    }
}

#[test]
fn a_painted_log_rolls_until_it_is_cut() {
    let mut world = game("size = [400, 50]\nfill = [{material = 'wood', circle = [30, 41, 8]}]");
    let rolls = Pose { velocity: [0.2, 0.0], spin: 0.025, ..pose(world.run(2), 0) };
    world.set_pose(id(0), rolls).unwrap();
    within(spread(&heights(&mut world, 400)), 0.0, 0.05);
    let [x, y] = pose(&world, 0).position;
    world.carve_body(id(0), Shape::centred([x, y - 8.0], [20.0, 10.0])).unwrap();
    assert!(spread(&heights(&mut world, 400)) > 1.0 && world.sleeps_within(20_000));
}

#[test]
fn a_ball_comes_to_rest_at_the_bottom_of_a_hollow() {
    let mut world = scene(
        "size = [80, 60]\nfill = [{material = 'wall', rect = [1, 20, 78, 39]}, {material = 'air', circle = [40, 20, 30]}]
        body = [{circle = [20, 25, 4]}]",
    );
    assert!(world.sleeps_within(21_600));
    near(pose(&world, 0).position[0], 40.0, 5.0);
}

#[test]
fn a_crate_without_friction_does_not_catch_on_the_steps_of_a_slope() {
    for degrees in [6.0_f32, 22.0, 31.0, 60.0] {
        let angle = degrees.to_radians();
        let mut world = hillside(300, degrees);
        let mut properties = BodyProperties::default();
        properties.friction = Some(0.0);
        let start = Pose { angle, ..Pose::at([30.0, SUMMIT + 30.0 * angle.tan() - 4.0 / angle.cos()]) };
        world.add_body(Body::new(Mask::rect(8, 8).unwrap(), start).with_properties(properties)).unwrap();
        let [across, down] = pose(world.run(400), 0).velocity;
        near(across.hypot(down) / (400.0 * GRAVITY * angle.sin()), 1.0, 0.05);
    }
}

#[test]
fn a_lone_ledge_and_high_stairs_stay_sharp() {
    for rise in [1, 2] {
        let mut world = scene("size = [100, 40]\nbody = [{rect = [10, 33, 6, 6], velocity = [0.1, 0], friction = 0}]");
        (1..=if rise == 1 { 1 } else { 5 })
            .for_each(|nth| world.fill(M::WALL, [36 + 4 * nth, 39 - rise * nth, 50, rise]));
        within((0..600).map(|_| pose(world.run(1), 0).position[0]).fold(0.0, f32::max), 36.9, 38.0);
    }
}

#[test]
fn a_fast_ball_passes_no_thin_slope() {
    for speed in [1.0, 4.0, 8.0] {
        let mut world = scene(&format!(
            "size = [200, 120]\ngravity = [0, 0]\nbody = [{{circle = [20, 90, 3], velocity = [{speed}, 0]}}]"
        ));
        (0..100).for_each(|nth| world.fill(M::WALL, [60 + nth, 118 - nth, 2, 1]));
        for _ in 0..(100.0 / speed) as u32 {
            let [x, y] = pose(world.run(1), 0).position;
            assert!(x + y < 179.0, "{x}, {y} at a speed of {speed}");
        }
    }
}

#[test]
fn a_cart_neither_bucks_on_a_flat_road_nor_stalls_on_a_hill() {
    let cart = |motor: f32| {
        let wheel = |nth: u32, x: u32| {
            format!("{{kind = 'hinge', bodies = [0, {nth}], at = [{x}, 74], motor = {motor}, motor_force = 1.5}}")
        };
        scene(&format!(
            "size = [1500, 80]\njoint = [{}, {}]
            body = [{{rect = [20, 69, 32, 5]}}, {{circle = [24, 74, 5], friction = 1}}, {{circle = [48, 74, 5], friction = 1}}]",
            wheel(1, 24),
            wheel(2, 48)
        ))
    };
    let mut world = cart(0.25);
    within(spread(&heights(&mut world, 1200)), 0.0, 0.3);
    near(pose(&world, 0).velocity[0], 1.25, 0.03);
    let mut world = cart(0.04);
    (0..50).for_each(|nth| world.fill(M::WALL, [80 + 3 * nth, 78 - nth, 400, 1]));
    world.run(600);
    for _ in 0..300 {
        let [across, down] = pose(world.run(1), 0).velocity;
        near(across.hypot(down), 0.2, 0.01);
    }
}

#[test]
fn a_radius_out_of_range_is_refused_by_name() {
    assert!(Mask::circle(f32::NAN).unwrap_err().to_string().contains("`radius`"));
    let error = Scene::parse("size = [64, 64]\nbody = [{circle = [20, 20, 0.2]}]").unwrap_err().to_string();
    assert!(error.contains("`radius`") && error.starts_with("line 2"), "{error}");
}
