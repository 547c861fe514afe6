use siltwater::{Edit, Emitter, MaterialId as M, Shape, World};
use siltwater_tests::{Probe, world};

use crate::{near, within};

fn asleep(size: [u32; 2], fills: &[(M, [i32; 4])]) -> World {
    let mut world = world(size, fills);
    assert!(world.sleeps_within(1000));
    world
}

#[test]
fn a_sleeping_lake_drains_through_a_far_hole() {
    let left_after = |steps: u32, bed: &[(M, [i32; 4])], sleep: f64| {
        let mut world = asleep([260, 62], &[&[(M::WALL, [1, 40, 258, 1]), (M::WATER, [1, 4, 258, 36])], bed].concat());
        let lake = world.account(M::WATER).now as f32;
        world.set("sleep", sleep).unwrap();
        world.fill(M::AIR, [245, 40, 10, 1]);
        world.add_emitter(Emitter::drain(Shape::rect(230, 55, 29, 6))).unwrap();
        world.run(steps).amount(M::WATER, |[_, y]| y < 40.0) / lake
    };
    let slope: Vec<_> = (0..30).map(|nth| (M::WALL, [1 + 8 * nth, 10 + nth, 8, 30 - nth])).collect();
    within(left_after(16_000, &slope, 1.0), 0.0, 0.005);
    // A level bed keeps a film that thins ever more slowly. Sleep must not be what holds it back.
    near(left_after(16_000, &[], 1.0) / left_after(16_000, &[], 0.0), 1.0, 0.01);
}

#[test]
fn a_change_of_gravity_or_settings_wakes_everything() {
    let mut world = asleep([150, 100], &[(M::SAND, [1, 89, 148, 10])]);
    world.set_gravity([0.0, -0.0027]).unwrap();
    within(world.run(1000).centre(M::SAND)[1], 1.0, 8.0);
    assert!(world.sleeps_within(3000));
    world.set("friction", 0.0).unwrap();
    assert!(world.run(1).stats().awake_cells > 0);
}

#[test]
fn a_column_falls_when_its_foot_is_erased_chunks_away() {
    let mut world = asleep([20, 400], &[(M::WALL, [1, 350, 18, 1]), (M::SAND, [1, 50, 18, 300])]);
    world.fill(M::AIR, [1, 350, 18, 1]);
    assert!(world.sleeps_within(8000));
    near(world.centre(M::SAND)[1], 249.0, 0.5);
}

#[test]
fn matter_crosses_the_corner_of_four_chunks() {
    // The faster matter flies. In the grid a drop loses a fifth of its speed on the way.
    for (material, speed, end) in
        [(M::SAND, 0.12, 97.0), (M::WATER, 0.12, 91.0), (M::SAND, 0.3, 97.0), (M::WATER, 0.3, 97.0)]
    {
        let mut world = asleep([200, 200], &[]);
        world.set_gravity([0.0, 0.0]).unwrap();
        world.set("air_resistance", 0.0).unwrap();
        world.edit(&[Edit::paint(material, Shape::rect(50, 50, 4, 4)).with_velocity([speed; 2])]).unwrap();
        let [x, y] = world.run((45.0_f32 / speed).round() as u32).centre(material);
        near(x, end, 2.0);
        near(y, x, 1.0);
    }
}

#[test]
fn chunks_that_matter_has_left_are_freed() {
    let mut world = world([64, 1000], &[(M::SAND, [20, 5, 10, 4])]);
    assert!(world.sleeps_within(6000));
    assert_eq!(world.run(2).chunks().count(), 1);
}

#[test]
fn an_empty_vast_world_is_small() {
    let mut world = world([16384, 16384], &[(M::WATER, [8000, 8000, 5, 5])]);
    assert!(world.run(10).memory() < 4 << 20);
}

#[test]
fn the_sound_of_a_drop_does_not_wake_a_whole_sea() {
    let mut world = asleep([900, 700], &[(M::WATER, [1, 41, 898, 658])]);
    world.paint(M::WATER, Shape::circle([160.0, 31.0], 3.0)).unwrap();
    within(world.run(400).stats().awake_chunks as f32, 9.0, 60.0);
}

#[test]
fn one_cell_of_head_is_felt_through_a_long_sleeping_channel() {
    let mut world = asleep([400, 120], &[(M::WATER, [1, 20, 398, 99]), (M::WALL, [21, 1, 358, 106])]);
    world.fill(M::WATER, [1, 19, 20, 1]);
    assert!(world.sleeps_within(14_000));
    // Level is 99.5. So slow a swing can fall asleep at its turning point.
    within(world.heights(M::WATER)[390], 99.3, 99.9);
}

#[test]
fn scattered_bodies_own_no_planes_and_are_still_in_the_way() {
    let mut world = world([2000, 2000], &[]);
    world.set_gravity([0.0, 0.0]).unwrap();
    let place = |nth: u16| [100.0 + 90.0 * f32::from(nth % 20), 100.0 + 90.0 * f32::from(nth / 20)];
    let ids = Vec::from_iter((0..400).map(|nth| world.add_body(crate::bodies::block(4, 4, place(nth), 0.0)).unwrap()));
    assert!(world.run(10).memory() < 1 << 20, "{}", world.memory());
    let mut opened = World::from_snapshot(&world.snapshot().unwrap()[..], 1 << 30).unwrap();
    for world in [&mut world, &mut opened] {
        assert_eq!(
            world.cast_line([50.0, 100.0], [150.0, 100.0], Default::default()).unwrap().unwrap().body,
            Some(ids[0])
        );
        world.fill(M::WATER, [95, 95, 10, 10]);
        assert_eq!(world.account(M::WATER).now, 84.0);
    }
    assert_eq!(opened.run(50).hash(), world.run(50).hash());
}
