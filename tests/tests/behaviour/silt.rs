//! Grains in liquid.

use siltwater::{MaterialId as M, Scene, World};
use siltwater_tests::Probe;
use siltwater_tests::silt::{bed_load, meyer_peter_and_muller, raft, raft_draft};

use crate::{filled, named, near, within};

/// The row in which the water of a column ends.
fn level(world: &World, x: i32) -> f32 {
    (0..).find(|&y| world.cell([x, y]).material == M::WATER && world.cell([x, y + 3]).fill > 0.9).unwrap() as f32
}

#[test]
fn dirt_that_is_dropped_into_water_does_not_stand_in_spires() {
    let mut world = filled([140, 90], "", &[("water", [1, 40, 138, 49]), ("dirt", [55, 5, 30, 25])]);
    assert!(world.run(500).stats().flying > 300);
    assert!(world.sleeps_within(12_000));
    within(89.0 - world.extent(M::DIRT, 1)[0], 5.0, 20.0);
    world.assert_sound();
}

#[test]
fn falling_sand_does_not_dam_a_river() {
    let emitters = "drain = [{material = 'water', rect = [290, 1, 9, 99]}]
        source = [{material = 'water', rect = [2, 105, 3, 60], rate = 6}, {material = 'sand', rect = [146, 20, 8, 2], rate = 1.5}]";
    let mut world = filled([300, 180], emitters, &[("water", [1, 100, 298, 79])]);
    near(level(world.run(1000), 120), level(&world, 180), 5.0);
    assert!(world.amount(M::SAND, |[x, y]| x > 160.0 && y > 110.0) > 300.0);
}

#[test]
fn a_bed_is_still_below_a_threshold_and_then_carries_as_meyer_peter_and_muller_found() {
    assert_eq!(bed_load(|_| M::SAND, 0.05), 0.0);
    for current in [0.14, 0.2] {
        within(bed_load(|_| M::SAND, current) / meyer_peter_and_muller(current), 0.6, 1.7);
    }
    let coarse = |world: &mut World| world.derive("shingle", M::SAND, |grain| grain.grain_size = 4.0);
    within(bed_load(coarse, 0.14) / meyer_peter_and_muller(0.14), 0.0, 0.3);
}

#[test]
fn a_river_drops_coarse_grains_before_fine_ones() {
    let river = "fill = [{material = 'water', rect = [1, 20, 298, 59], velocity = [0.04, 0]}]
        drain = [{material = 'water', rect = [296, 20, 3, 59], rate = 2.36}]
        source = [{material = 'water', rect = [1, 20, 3, 59], rate = 2.36, velocity = [0.04, 0]}]";
    let mut world = filled([300, 80], river, &[]);
    for name in ["gravel", "sand", "dirt"] {
        world.fill(named(&world, name), [60, 18, 12, 1]);
        world.run(200);
    }
    world.run(2000);
    let reaches = ["gravel", "sand", "dirt"].map(|name| world.centre(named(&world, name))[0]);
    assert!(reaches.is_sorted_by(|a, b| a + 5.0 < *b), "{reaches:?}");
}

#[test]
fn light_grains_float_at_their_draft_also_from_wall_to_wall() {
    for (density, width) in [(0.3, 60), (0.6, 60), (0.8, 60), (0.6, 150)] {
        near(raft_draft(density, width), density, 0.1);
    }
}

#[test]
fn light_grains_spread_out() {
    let (world, chip) = raft(0.6, 30);
    within(world.heights(chip).into_iter().fold(0.0, f32::max), 2.0, 8.0);
}

#[test]
fn splinters_that_cover_a_pond_come_to_rest_and_do_not_suck_it_apart() {
    let dig = "dig = [{rect = [1, 20, 62, 35], strength = 5}]";
    let mut world = filled([64, 96], dig, &[("water", [1, 60, 62, 35]), ("timber", [1, 25, 62, 25])]);
    assert!(world.run(10).sleeps_within(14_400));
    assert!(world.run(5000).is_at_rest() && (63..95).all(|y| world.cell([30, y]).fill > 0.99));
}

#[test]
fn the_delta_scene_moves_its_dune_into_the_lake_and_raises_a_wood() {
    let mut world = Scene::built_in("delta").unwrap().into_world();
    assert!(world.run(14_000).amount(M::SAND, |[x, _]| x > 215.0) > 500.0);
    assert!(world.account(named(&world, "foliage")).now > 200.0);
    world.assert_sound();
}
