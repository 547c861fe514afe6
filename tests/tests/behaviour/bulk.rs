//! Thick masses of grains.

use siltwater::{Body, Edit, Mask, MaterialId as M, Pose, Shape, World};
use siltwater_tests::{Chance, GRAVITY, Probe, SIZES, grains, world};

use crate::{near, within};

#[test]
fn a_cliff_of_any_size_slumps_at_once_as_far_as_lube_measured() {
    for side in SIZES {
        let [early, late] = grains::slump(side, [4.0, 6.0]);
        within(early.run_out / grains::lube(1.0), 0.7, 1.5);
        within(late.run_out / early.run_out, 0.95, 1.1);
        within(late.moving, 0.0, 0.01);
    }
}

#[test]
fn a_block_keeps_its_volume_as_it_lands_and_then_sleeps() {
    for (material, side) in [(M::SAND, 30), (M::SAND, 90), (M::DIRT, 60)] {
        let mut world = world([side as u32 + 2, 320], &[(material, [1, 3, side, side])]);
        let settled = 319.0 - 0.5 * side as f32;
        let lowest = (0..200).map(|_| world.run(4).centre(material)[1]).fold(0.0, f32::max);
        near(lowest, settled, 1.0);
        assert!(world.sleeps_within(2000));
        near(world.centre(material)[1], settled, 0.5);
    }
}

#[test]
fn a_thick_block_falls_as_fast_as_a_grain() {
    for side in [2, 50] {
        let mut world = world([90, 520], &[(M::SAND, [20, 5, side, side])]);
        world.set("air_resistance", 0.0).unwrap();
        let start = world.centre(M::SAND)[1];
        near((world.run(540).centre(M::SAND)[1] - start) / (0.5 * GRAVITY * 540.0 * 540.0), 1.0, 0.03);
    }
}

#[test]
fn a_thick_block_that_is_thrown_stays_in_one_piece() {
    let mut world = world([400, 200], &[]);
    world.edit(&[Edit::paint(M::SAND, Shape::rect(10, 100, 40, 40)).with_velocity([1.5, -0.3])]).unwrap();
    near(world.run(100).centre(M::SAND)[0], 180.0, 6.0);
    let [left, right] = world.extent(M::SAND, 0);
    assert!(world.stats().flying == 0 && right - left < 44.0, "{left} {right}");
}

#[test]
fn a_cliff_slumps_alike_whichever_way_is_down() {
    let ways = [
        ([256, 128], [1, 57, 70, 70], [0.0, GRAVITY]),
        ([256, 128], [1, 1, 70, 70], [0.0, -GRAVITY]),
        ([128, 256], [57, 1, 70, 70], [GRAVITY, 0.0]),
        ([128, 256], [1, 1, 70, 70], [-GRAVITY, 0.0]),
    ];
    let spreads = ways.map(|(size, cliff, gravity)| {
        let mut world = world(size, &[(M::SAND, cliff)]);
        world.set_gravity(gravity).unwrap();
        world.run(800).centre(M::SAND)[usize::from(gravity[1] == 0.0)]
    });
    spreads.into_iter().for_each(|spread| near(spread, spreads[0], 1.5));
    within(spreads[0], 45.0, 60.0);
}

#[test]
fn a_heap_at_its_angle_stands_when_a_grain_drops_on_it() {
    let mut world = world([520, 160], &[]);
    (0..120).for_each(|row| world.fill(M::SAND, [20 + 2 * row, 158 - row, 480 - 4 * row, 1]));
    let before = world.centre(M::SAND)[1];
    world.fill(M::SAND, [200, 20, 3, 3]);
    assert!(world.sleeps_within(4000));
    near(world.centre(M::SAND)[1], before, 0.5);
}

#[test]
fn a_heap_that_cohesion_holds_is_not_set_flowing_again_and_again() {
    for seed in 0..8 {
        let (mut world, chance) = (world([200, 130], &[]), &mut Chance(seed));
        for material in [M::LEAF, M::ROOT, M::DIRT] {
            let [x, y, width, height] = [130.0, 50.0, 50.0, 50.0].map(|most| chance.between(1.0, most) as i32);
            world.fill(material, [x, y, 20 + width, 20 + height]);
        }
        assert!(world.sleeps_within(10_000), "seed {seed}");
    }
}

#[test]
fn a_slide_loses_nothing_to_water_bodies_or_edits_and_carries_its_value() {
    let mut world = world([320, 150], &[(M::WATER, [170, 130, 149, 19]), (M::WALL, [166, 125, 4, 24])]);
    world.edit(&[Edit::paint(M::SAND, Shape::rect(1, 29, 110, 120)).with_value(3.0)]).unwrap();
    let id = world.add_body(Body::new(Mask::rect(12, 12).unwrap(), Pose::at([60.0, 23.0]))).unwrap();
    world.run(200).edit(&[Edit::blast([90.0, 110.0], 15.0, 1.0)]).unwrap();
    let is_marked = |world: &World| world.cells().all(|(_, cell)| cell.material != M::SAND || cell.value == 3.0);
    for _ in 0..10 {
        world.run(100).assert_sound();
        assert!(is_marked(&world));
    }
    within(world.amount(M::SAND, |[x, _]| x > 170.0), 100.0, 4000.0);
    let [x, y] = world.body(id).unwrap().pose().position;
    near(y + 6.0, 149.0 - world.heights(M::SAND)[x as usize], 8.0);
}
