use siltwater::{
    Body, BodyId, Buoyancy, Control, Emitter, EventKind, Filter, Mask, MaterialId as M, Pose, Shape, World,
};
pub use siltwater_tests::liquid::pool;
use siltwater_tests::{GRAVITY, Probe, world};

use crate::{near, within};

pub fn block(width: u32, height: u32, position: [f32; 2], angle: f32) -> Body {
    Body::new(Mask::rect(width, height).unwrap(), Pose { angle, ..Pose::at(position) })
}

pub fn pose(world: &World, id: BodyId) -> Pose {
    world.body(id).unwrap().pose()
}

fn hull(world: &mut World) -> BodyId {
    let mask = Mask::from_fn([60, 22], |[x, y]| y >= 20 || !(2..58).contains(&x)).unwrap();
    world.add_body(Body::new(mask, Pose::at([64.0, 34.0])).with_density(2.0)).unwrap()
}

/// The water within a box around a body's centre.
fn water_in(world: &World, id: BodyId, columns: [f32; 2], rows: [f32; 2]) -> f32 {
    let Pose { position, angle, .. } = pose(world, id);
    let (sin, cos) = angle.sin_cos();
    world.amount(M::WATER, |[x, y]| {
        let (x, y) = (x - position[0], y - position[1]);
        (columns[0]..columns[1]).contains(&(cos * x + sin * y)) && (rows[0]..rows[1]).contains(&(cos * y - sin * x))
    })
}

#[test]
fn planks_settle_with_their_density_submerged_and_raise_the_pool() {
    for (mode, tolerance) in [(Buoyancy::Pressure, 0.03), (Buoyancy::Sampled, 0.06), (Buoyancy::Simple, 0.06)] {
        for density in [0.1, 0.5, 0.9] {
            let mut world = pool();
            let id =
                world.add_body(block(40, 10, [64.0, 35.0], 0.0).with_density(density).with_buoyancy(mode)).unwrap();
            world.run(5000).assert_sound();
            let [x, y] = pose(&world, id).position;
            let depth = world.heights(M::WATER)[if x > 64.0 { 10 } else { 117 }];
            near((y + 5.0 - (79.0 - depth)) / 10.0, density, tolerance);
            near(world.body(id).unwrap().buoyancy().submerged_fraction, density, tolerance);
            near(depth - 39.0, 400.0 * density / 126.0, 0.15);
        }
    }
}

#[test]
fn squares_and_planks_find_their_stable_angle() {
    let rests_at = |body: Body| {
        let mut world = pool();
        let id = world.add_body(body).unwrap();
        pose(world.run(5000), id).angle.to_degrees()
    };
    near(rests_at(block(20, 20, [64.0, 30.0], 0.1)).rem_euclid(90.0), 45.0, 6.0);
    near(rests_at(block(20, 20, [64.0, 29.0], 0.1).with_density(0.12)), 0.0, 3.0);
    near(rests_at(block(40, 10, [64.0, 28.0], 0.5)), 0.0, 2.0);
    near(rests_at(block(40, 10, [64.0, 28.0], 0.5).with_buoyancy(Buoyancy::Simple)), 0.5_f32.to_degrees(), 0.01);
}

#[test]
fn an_iron_hull_floats_dry_and_at_rest_until_it_is_holed() {
    let mut world = pool();
    let id = hull(&mut world);
    assert!(world.sleeps_within(12_000));
    let [x, y] = pose(&world, id).position;
    within(y, 36.0, 40.0);
    assert_eq!(water_in(&world, id, [-28.0, 28.0], [-16.0, 3.5]), 0.0);
    assert_eq!(world.carve_body(id, Shape::circle([x + 29.0, y], 1.0)).unwrap()[0], id);
    // This cuts the side off, which would drop onto its stump and close the hole.
    let side = world.carve_body(id, Shape::circle([x - 29.0, y + 1.0], 2.5)).unwrap()[1];
    world.remove_body(side);
    // It may come to lie at any angle.
    let floor = world.run(6000).overlaps(Shape::rect(1, 78, 126, 1), Filter::default()).unwrap();
    assert!(floor.iter().any(|overlap| overlap.body == Some(id)));
    within(world.body(id).unwrap().buoyancy().submerged_fraction, 0.9, 1.0);
    world.assert_sound();
}

#[test]
fn sand_rests_in_a_hull_and_enough_of_it_sinks_it() {
    let depth = |grains: u64| {
        let mut world = pool();
        let id = hull(&mut world);
        for x in [50, 64, 77] {
            world
                .add_emitter(Emitter::source(M::SAND, Shape::rect(x, 10, 1, 1), 0.0625).until(grains * 16 / 3))
                .unwrap();
        }
        assert!(world.run(4200).sleeps_within(20_000), "{grains} grains");
        world.assert_sound();
        (pose(&world, id).position[1], world.centre(M::SAND)[1])
    };
    let (empty, (laden, sand), (sunk, _)) = (38.1, depth(120), depth(750));
    near(laden - empty, 120.0 * 1.8 * (1.0 / 60.0 - 1.0 / 126.0), 0.6);
    within(sand, laden, laden + 5.0);
    within(sunk, 60.0, 79.0);
}

#[test]
fn a_wall_two_cells_thick_never_leaks_at_any_angle() {
    let mut world = world([100, 100], &[(M::WATER, [1, 15, 98, 84]), (M::AIR, [36, 41, 28, 28])]);
    let shell = Mask::from_fn([30, 30], |pixel| pixel.iter().any(|along| !(2..28).contains(along))).unwrap();
    let turning = Pose { spin: 0.004, velocity: [0.004, -0.003], ..Pose::at([50.0, 55.0]) };
    let id = world.add_body(Body::new(shell, turning).with_control(Control::Kinematic)).unwrap();
    world.fill(M::AIR, [36, 41, 28, 28]);
    for _ in 0..20 {
        assert_eq!(water_in(world.run(100), id, [-14.0, 14.0], [-14.0, 14.0]), 0.0);
    }
    world.assert_sound();
}

#[test]
fn a_body_rests_between_oil_and_water() {
    for mode in [Buoyancy::Pressure, Buoyancy::Sampled] {
        let mut world = world([80, 80], &[(M::OIL, [1, 15, 78, 30]), (M::WATER, [1, 45, 78, 34])]);
        let id = world.add_body(block(24, 10, [40.0, 9.0], 0.0).with_density(0.9).with_buoyancy(mode)).unwrap();
        near(pose(world.run(7000), id).position[1], 45.0 - 120.0 / 78.0, 1.5);
    }
}

#[test]
fn lift_is_the_weight_displaced_at_any_depth() {
    for mode in [Buoyancy::Pressure, Buoyancy::Sampled, Buoyancy::Simple] {
        for y in [40.3, 150.0, 280.6] {
            let mut world = world([40, 300], &[(M::WATER, [1, 20, 38, 279])]);
            let id =
                world.add_body(block(12, 12, [20.0, y], 0.3).with_control(Control::Host).with_buoyancy(mode)).unwrap();
            near(world.run(1500).body(id).unwrap().buoyancy().lift[1] / (144.0 * GRAVITY), -1.0, 0.03);
        }
    }
}

#[test]
fn a_floater_in_still_water_sleeps_and_stays_put() {
    for sleep in [1.0, 0.0] {
        let mut world = pool();
        world.set("sleep", sleep).unwrap();
        let id = world.add_body(block(21, 8, [50.3, 35.0], 0.0).with_density(0.4)).unwrap();
        let rest = pose(world.run(5000), id).position[0];
        near(pose(world.run(10_000), id).position[0], rest, 1.0);
        assert_eq!([world.stats().awake_cells == 0, world.body(id).unwrap().is_asleep()], [sleep == 1.0; 2]);
        world.fill(M::AIR, [80, 1, 47, 60]);
        // The pool sloshes by several cells, so this is the mean of a whole swing.
        world.run(1000);
        within((0..1000).map(|_| pose(world.run(1), id).position[1]).sum::<f32>() / 1000.0, 42.0, 50.0);
    }
}

#[test]
fn a_floater_goes_with_the_current() {
    for mode in [Buoyancy::Pressure, Buoyancy::Simple] {
        let mut world = world([400, 50], &[]);
        world.edit(&[siltwater::Edit::paint(M::WATER, Shape::rect(1, 25, 398, 24)).with_velocity([0.1, 0.0])]).unwrap();
        let id = world.add_body(block(12, 6, [200.0, 22.0], 0.0).with_buoyancy(mode)).unwrap();
        let speed = pose(world.run(400), id).velocity[0];
        near(speed / world.cell([260, 30]).velocity[0], 1.0, 0.3);
    }
}

#[test]
fn a_dropped_body_splashes_makes_waves_and_reports_once() {
    let mut world = pool();
    world.add_body(block(14, 14, [64.0, 9.0], 0.0).with_density(0.7)).unwrap();
    let (mut kinds, mut highest, mut far) = (Vec::new(), f32::MAX, Vec::new());
    for _ in 0..1200 {
        kinds.extend(world.run(1).events().iter().map(|event| event.kind));
        if world.steps().is_multiple_of(10) {
            highest = highest.min(world.extent(M::WATER, 1)[0]);
            far.push(world.heights(M::WATER)[5]);
        }
    }
    within(highest, 0.0, 32.0);
    within(crate::spread(&far), 2.0, 20.0);
    assert_eq!(kinds, [EventKind::Submerged]);
}

#[test]
fn nothing_is_lost_to_a_paddle_wheel_a_sealed_tank_or_a_crush() {
    let cross = Mask::from_fn([40, 40], |pixel| pixel.iter().any(|along| (18..22).contains(along))).unwrap();
    let paddle = Body::new(cross, Pose { spin: 0.015, ..Pose::at([64.0, 55.0]) }).with_control(Control::Kinematic);
    let ram = Body::new(Mask::rect(30, 78).unwrap(), Pose { velocity: [0.2, 0.0], ..Pose::at([20.0, 40.0]) });
    for (body, sealed) in
        [(paddle, false), (block(30, 30, [60.0, 40.0], 0.4), true), (ram.with_control(Control::Kinematic), false)]
    {
        let mut world = pool();
        world.fill(M::OIL, [1, if sealed { 1 } else { 35 }, 126, if sealed { 39 } else { 5 }]);
        world.fill(M::SAND, [1, 68, 126, 11]);
        let before = world.ledger();
        world.add_body(body).unwrap();
        for _ in 0..6 {
            world.run(150).assert_sound();
        }
        assert_eq!(world.ledger(), before);
    }
}

#[test]
fn bodies_land_on_terrain_and_on_each_other_and_fall_when_it_goes() {
    let mut world = world([128, 100], &[(M::WALL, [1, 60, 126, 2]), (M::SAND, [1, 50, 126, 10])]);
    let [lower, upper] = [30.0, 10.0].map(|y| world.add_body(block(16, 8, [64.0, y], 0.0)).unwrap());
    let events: Vec<_> = (0..1200)
        .flat_map(|_| world.run(1).events().to_vec())
        .filter(|event| event.kind == EventKind::Touched)
        .collect();
    assert!(events.iter().any(|event| (event.body, event.other) == (Some(lower), None)));
    assert!(events.iter().any(|event| event.other.is_some()));
    near(pose(&world, lower).position[1], 46.0, 0.2);
    near(pose(&world, upper).position[1], 38.0, 0.3);
    assert!(world.sleeps_within(1000));
    world.fill(M::AIR, [1, 50, 126, 12]);
    near(pose(world.run(1000), lower).position[1], 95.0, 0.3);
}

#[test]
fn a_cork_does_not_stick_to_the_floor() {
    let mut world = pool();
    let id = world.add_body(block(16, 8, [64.0, 75.0], 0.0)).unwrap();
    within(pose(world.run(3000), id).position[1], 36.0, 42.0);
}

#[test]
fn carved_parts_keep_their_motion_and_ids_are_not_reused() {
    let mut world = world([100, 100], &[]);
    let moving = Pose { velocity: [0.1, 0.0], spin: 0.01, ..Pose::at([50.0, 50.0]) };
    let id = world.add_body(Body::new(Mask::rect(30, 4).unwrap(), moving)).unwrap();
    let parts = world.carve_body(id, Shape::rect(43, 0, 2, 100)).unwrap();
    assert_eq!((parts.len(), parts[0]), (2, id));
    for (part, x, mass) in [(parts[0], 55.0, 40.0), (parts[1], 39.0, 16.0)] {
        let Pose { position, velocity, spin, .. } = pose(&world, part);
        assert_eq!((position, spin, world.body(part).unwrap().mass()), ([x, 50.0], 0.01, mass));
        near(velocity[1], 0.01 * (x - 50.0), 1e-6);
    }
    assert_eq!(world.carve_body(id, world.bounds().into()).unwrap(), []);
    let heir = world.add_body(block(3, 3, [9.0, 9.0], 0.0)).unwrap();
    assert!(heir.index() == id.index() && world.body(id).is_none() && !world.remove_body(id));
}

#[test]
fn a_bad_pose_or_an_empty_mask_is_refused() {
    let mut world = pool();
    assert!(Mask::from_fn([4, 4], |_| false).is_err() && Mask::rect(0, 4).is_err() && Mask::circle(f32::NAN).is_err());
    assert!(world.add_body(block(4, 4, [f32::NAN, 9.0], 0.0)).is_err());
    assert!(world.add_body(block(4, 4, [9.0, 9.0], 0.0).with_density(0.0)).is_err());
    let id = world.add_body(block(4, 4, [9.0, 9.0], 0.0)).unwrap();
    assert!(world.set_pose(id, Pose { spin: f32::INFINITY, ..Pose::at([9.0, 9.0]) }).is_err());
    assert_eq!((world.bodies().count(), pose(&world, id)), (1, Pose::at([9.0, 9.0])));
}

#[test]
fn a_host_floats_a_body_by_the_forces_that_it_reads() {
    let mut world = pool();
    let id = world.add_body(block(40, 10, [64.0, 30.0], 0.3).with_control(Control::Host)).unwrap();
    for _ in 0..9000 {
        let body = world.run(1).body(id).unwrap();
        let (mut pose, state) = (body.pose(), body.buoyancy());
        for axis in 0..2 {
            pose.velocity[axis] += (state.force[axis] + state.drag[axis]) / body.mass() + World::DEFAULT_GRAVITY[axis];
            pose.position[axis] += pose.velocity[axis];
        }
        pose.spin += (state.torque + state.drag_torque) / body.inertia();
        pose.angle += pose.spin;
        world.set_pose(id, pose).unwrap();
    }
    near(pose(&world, id).position[1], 40.0 - 200.0 / 126.0, 0.3);
    near(pose(&world, id).angle, 0.0, 0.03);
}

#[test]
fn a_light_crate_floats_in_a_particle_liquid() {
    for density in [0.3, 0.6] {
        let mut world = world([90, 70], &[]);
        let brine = world.derive("brine", M::WATER, |it| it.phase = siltwater::Phase::ParticleLiquid);
        world.fill(brine, [1, 30, 88, 39]);
        let id = world.add_body(block(24, 10, [45.0, 20.0], 0.0).with_density(density)).unwrap();
        world.run(3000).assert_sound();
        near((pose(&world, id).position[1] + 5.0 - (30.0 - 240.0 * density / 88.0)) / 10.0, density, 0.12);
    }
}

#[test]
fn a_body_that_is_placed_under_water_raises_the_pool_gently() {
    for (side, y) in [(24, 100.0), (50, 150.0)] {
        let mut world = world([100, 200], &[(M::WATER, [1, 70, 98, 129])]);
        world.add_body(block(side, side, [50.0, y], 0.2).with_density(1.0)).unwrap();
        let level = 70.0 - (side * side) as f32 / 98.0;
        for _ in 0..30 {
            near(world.run(6).extent(M::WATER, 1)[0], level, 3.0);
        }
        world.assert_sound();
    }
}

#[test]
fn a_piston_heaps_up_the_sand_that_it_is_pushed_into() {
    let mut world = world([120, 80], &[(M::SAND, [1, 40, 118, 39])]);
    let piston = Body::new(Mask::rect(20, 30).unwrap(), Pose { velocity: [0.0, 0.1], ..Pose::at([60.0, 24.0]) });
    world.add_body(piston.with_control(Control::Kinematic)).unwrap();
    world.run(200).assert_sound();
    assert_eq!(world.amount(M::SAND, |[x, y]| (51.0..69.0).contains(&x) && (30.0..58.0).contains(&y)), 0.0);
}

#[test]
fn planks_float_at_their_draft() {
    for density in [0.1, 0.5, 0.9] {
        near(siltwater_tests::liquid::draft(density), density, 0.04);
    }
}
