//! The invariants and edge cases of the sampled mode.

use siltwater::{
    Body, BodyId, Buoyancy, BuoyancySettings, BuoyancyState, Control, MaterialId as M, Pose, Shape, World,
};
use siltwater_tests::{GRAVITY, Probe, world};

use crate::bodies::{block, pool};
use crate::{near, within};

/// Holds a body still until the liquid has settled around it.
fn hold(world: &mut World, body: Body) -> BodyId {
    let id = world.add_body(body.with_control(Control::Host).with_buoyancy(Buoyancy::Sampled)).unwrap();
    world.run(600);
    id
}

fn state(world: &World, id: BodyId) -> BuoyancyState {
    world.body(id).unwrap().buoyancy()
}

fn tuned(mut world: World, change: impl FnOnce(&mut BuoyancySettings)) -> World {
    let mut settings = world.buoyancy_settings();
    change(&mut settings);
    world.set_buoyancy_settings(settings).unwrap();
    world
}

fn deep() -> World {
    world([40, 260], &[(M::WATER, [1, 20, 38, 239])])
}

fn offsets(world: &World, id: BodyId) -> Vec<[f32; 2]> {
    world.body(id).unwrap().samples().iter().map(|sample| sample.local_offset).collect()
}

#[test]
fn the_grid_is_rebuilt_only_when_the_shape_changes() {
    let mut world = pool();
    let id = world.add_body(block(20, 10, [64.0, 20.0], 0.0)).unwrap();
    let grid = |world: &World| (std::ptr::from_ref(world.body(id).unwrap().mask()), offsets(world, id));
    let before = grid(&world);
    world.carve_body(id, Shape::rect(1, 1, 3, 3)).unwrap();
    assert_eq!(grid(world.run(20)), before);
    world.carve_body(id, Shape::rect(50, 1, 8, 50)).unwrap();
    assert_ne!(grid(&world).1, before.1);
}

#[test]
fn samples_follow_the_body_as_it_moves_and_turns() {
    let mut world = pool();
    let id = hold(&mut world, block(20, 10, [64.0, 20.0], 0.0));
    world.set_pose(id, Pose { angle: std::f32::consts::FRAC_PI_2, ..Pose::at([30.0, 15.0]) }).unwrap();
    for sample in world.run(1).body(id).unwrap().samples() {
        near(sample.position[0], 30.0 - sample.local_offset[1], 1e-3);
        near(sample.position[1], 15.0 + sample.local_offset[0], 1e-3);
    }
}

#[test]
fn the_search_for_the_surface_is_bounded() {
    let depth = |radius: u32| {
        let mut world = tuned(deep(), |settings| settings.surface_search_radius = radius);
        let id = hold(&mut world, block(8, 8, [20.0, 200.0], 0.0));
        world.body(id).unwrap().samples()[0].surface_distance
    };
    within(depth(16), 16.0, 20.0);
    near(depth(1000), 197.0 - 20.0 + 64.0 / 38.0, 0.7);
}

#[test]
fn a_sunken_body_has_all_samples_under_and_its_force_is_clamped_by_depth() {
    for (y, max_depth) in [(60.0, 1.0), (200.0, 1.0), (60.0, 5.0), (200.0, 5.0)] {
        let mut world = tuned(deep(), |settings| settings.max_depth = max_depth);
        let id = hold(&mut world, block(8, 8, [20.0, y], 0.0));
        assert!(
            world.body(id).unwrap().samples().iter().all(|sample| sample.is_submerged && sample.surface_distance > 0.0)
        );
        near(state(&world, id).lift[1] / (64.0 * GRAVITY * max_depth), -1.0, 0.01);
    }
}

#[test]
fn only_liquid_lifts() {
    let mut world = world([60, 60], &[(M::SAND, [1, 10, 58, 49])]);
    let id = hold(&mut world, block(8, 8, [30.0, 40.0], 0.0));
    assert_eq!((state(&world, id).lift, state(&world, id).submerged_fraction), ([0.0; 2], 0.0));
}

#[test]
fn a_body_above_the_liquid_has_negative_distances_and_no_force() {
    let mut world = pool();
    let id = hold(&mut world, block(8, 8, [64.0, 20.0], 0.0));
    for sample in world.body(id).unwrap().samples() {
        near(sample.surface_distance, sample.position[1] - 40.0, 0.2);
    }
    assert_eq!(state(&world, id).lift, [0.0; 2]);
}

#[test]
fn a_body_that_straddles_the_surface_is_turned_back() {
    for (angle, torque_enabled) in [(0.3, true), (-0.3, true), (0.3, false)] {
        let mut world = tuned(pool(), |settings| settings.torque_enabled = torque_enabled);
        let id = hold(&mut world, block(40, 8, [64.0, 39.0], angle));
        let turning = state(&world, id).torque * angle;
        assert!(if torque_enabled { turning < -0.01 } else { turning == 0.0 }, "{turning}");
    }
}

#[test]
fn density_is_gathered_through_all_layers() {
    let mut world = world([80, 80], &[(M::OIL, [1, 10, 78, 30]), (M::WATER, [1, 40, 78, 39])]);
    let id = hold(&mut world, block(4, 4, [40.0, 70.0], 0.0));
    near(world.body(id).unwrap().samples()[0].liquid_density, 0.9, 0.01);
    near(state(&world, id).liquid_density, 1.0, 0.01);
}

#[test]
fn tiny_and_vast_bodies_keep_to_the_bounds_on_samples() {
    let mut world = pool();
    let tiny = hold(&mut world, block(1, 1, [64.5, 60.5], 0.0));
    near(state(&world, tiny).lift[1] / GRAVITY, -1.0, 0.05);
    let vast = world.add_body(block(1000, 400, [64.0, -900.0], 0.0).with_control(Control::Host)).unwrap();
    assert_eq!([offsets(&world, tiny).len(), offsets(&world, vast).len()], [4 * 4, 64 * 64]);
}

#[test]
fn the_parts_of_a_body_split_under_water_get_grids_of_their_own() {
    let mut world = pool();
    let id = hold(&mut world, block(42, 8, [64.0, 60.0], 0.0));
    let parts = world.carve_body(id, Shape::rect(55, 1, 6, 78)).unwrap();
    world.run(600).assert_sound();
    for (part, width) in parts.into_iter().zip([24, 12]) {
        assert_eq!(offsets(&world, part).len(), 4 * (width / 4).max(4));
        near(state(&world, part).lift[1] / (width as f32 * 8.0 * GRAVITY), -1.0, 0.03);
    }
}

#[test]
fn a_fast_body_has_its_force_in_the_very_next_step() {
    let mut world = pool();
    let id = hold(&mut world, block(8, 8, [64.0, 60.0], 0.0));
    world.set_pose(id, Pose::at([64.0, 15.0])).unwrap();
    assert_eq!(state(world.run(1), id).lift, [0.0; 2]);
    assert_eq!(world.events()[0].kind, siltwater::EventKind::Surfaced);
    world.set_pose(id, Pose::at([30.0, 60.0])).unwrap();
    near(state(world.run(1), id).lift[1] / (64.0 * GRAVITY), -1.0, 0.05);
}

#[test]
fn a_turning_body_keeps_its_lift() {
    let mut world = deep();
    let turning = Body::new(siltwater::Mask::rect(16, 6).unwrap(), Pose { spin: 0.004, ..Pose::at([20.0, 100.0]) });
    let id = world.add_body(turning.with_control(Control::Kinematic).with_buoyancy(Buoyancy::Sampled)).unwrap();
    for _ in 0..10 {
        near(state(world.run(100), id).lift[1] / (96.0 * GRAVITY), -1.0, 0.03);
    }
}

#[test]
fn a_short_search_for_the_surface_weakens_the_lift() {
    let lifts = [0, 1, 128].map(|radius| {
        let mut world = tuned(pool(), |settings| settings.surface_search_radius = radius);
        let id = hold(&mut world, block(16, 16, [64.0, 60.0], 0.0));
        -state(&world, id).lift[1] / (256.0 * GRAVITY)
    });
    lifts.into_iter().zip([0.0, 0.25, 1.0]).for_each(|(lift, expected)| near(lift, expected, 0.02));
}

#[test]
fn the_worlds_mode_holds_for_each_body_without_one_of_its_own() {
    let text = "size = [90, 60]\nbuoyancy.mode = 'none'\nfill = [{ material = 'water', rect = [1, 20, 88, 39] }]
body = [{ rect = [15, 14, 12, 6] }, { rect = [60, 14, 12, 6], buoyancy = 'simple' }]";
    let mut world = World::from_snapshot(&crate::scene(text).snapshot().unwrap()[..], 1 << 30).unwrap();
    let ids = Vec::from_iter(world.bodies().map(|body| body.id()));
    let floats =
        |world: &mut World| Vec::from_iter(world.run(2000).bodies().map(|body| body.pose().position[1] < 30.0));
    assert_eq!(floats(&mut world), [false, true]);
    world.set_buoyancy(ids[0], Buoyancy::Sampled).unwrap();
    world.set_buoyancy(ids[1], None).unwrap();
    assert_eq!(floats(&mut world), [true, false]);
    let mut world = tuned(world, |settings| settings.mode = Buoyancy::Pressure);
    assert_eq!(floats(&mut world), [true, true]);
    assert_eq!(
        Vec::from_iter(world.bodies().map(|body| body.buoyancy_mode())),
        [Buoyancy::Sampled, Buoyancy::Pressure]
    );
}

#[test]
fn a_part_that_is_carved_off_a_floater_gets_no_kick() {
    let pool = "size = [160, 80]\nfill = [{material = 'water', rect = [1, 40, 158, 39]}]";
    let mut world = crate::scene(&format!("{pool}\nbody = [{{rect = [30, 35, 100, 10], density = 0.5}}]"));
    let raft = crate::id(0);
    let parts = world.run(3000).carve_body(raft, siltwater::Shape::rect(36, 0, 1, 80)).unwrap();
    assert_eq!(parts.len(), 2);
    let sinking = world.run(2).body(parts[1]).unwrap().pose().velocity[1];
    crate::near(sinking, 0.0, 0.003);
}

#[test]
fn floaters_that_the_host_moves_do_not_pump_their_pool_into_waves() {
    let mut world = crate::scene("size = [168, 62]\nfill = [{material = 'water', rect = [1, 40, 166, 21]}]");
    let plank = |x: f32| block(40, 10, [x, 28.0 + 0.03 * x], 0.1).with_control(Control::Host);
    let planks = [30.0, 82.0, 135.0].map(|x| world.add_body(plank(x)).unwrap());
    for step in 0..6000 {
        world.step();
        for id in planks {
            let body = world.body(id).unwrap();
            let (liquid, mut pose) = (body.buoyancy(), body.pose());
            pose.velocity[1] += (liquid.force[1] + liquid.drag[1]) / body.mass() + GRAVITY;
            pose.position[1] += pose.velocity[1];
            pose.spin += (liquid.torque + liquid.drag_torque) / body.inertia();
            pose.angle += pose.spin;
            assert!(step < 5000 || pose.velocity[1].abs() < 0.003, "{pose:?}");
            world.set_pose(id, pose).unwrap();
        }
    }
}
