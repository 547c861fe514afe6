//! Bodies and grains push each other.

use siltwater::MaterialId as M;
use siltwater_tests::Probe;
use siltwater_tests::grains::dent;

use crate::{game, near, pose, scene, within};

#[test]
fn an_anvil_sinks_into_leaves_and_stands_on_sand() {
    let sunk = |material: &str| {
        let mut world = scene(&format!(
            "size = [120, 120]\nfill = [{{material = '{material}', rect = [1, 60, 118, 59]}}]
            body = [{{rect = [50, 44, 16, 16], density = 7.8}}]"
        ));
        assert!(world.sleeps_within(6000));
        world.assert_sound();
        pose(&world, 0).position[1] - 52.0
    };
    within(sunk("leaf"), 16.0, 59.1);
    within(sunk("sand"), -0.05, 0.1);
}

#[test]
fn a_dent_grows_with_density_and_drop_as_uehara_found() {
    let dents =
        [(0.6, 88.0), (2.5, 20.0), (2.5, 88.0), (7.8, 40.0), (7.8, 88.0)].map(|(density, drop)| dent(density, drop));
    dents.iter().for_each(|[depth, published]| within(depth / published, 0.65, 1.3));
    assert!(dents.is_sorted_by(|a, b| a[0] < b[0]), "{dents:?}");
}

#[test]
fn a_load_presses_a_raft_of_wood_into_leaves() {
    let sunk = |load: &str| {
        let mut world = scene(&format!(
            "size = [120, 140]\nfill = [{{material = 'leaf', rect = [1, 60, 118, 79]}}]
            body = [{{rect = [50, 56, 16, 4], density = 0.6}}, {load}]"
        ));
        pose(world.run(1500), 0).position[1] - 58.0
    };
    near(sunk(""), 0.0, 0.05);
    within(sunk("{rect = [51, 42, 14, 14], density = 7.8}"), 10.0, 70.0);
}

#[test]
fn a_body_on_sand_does_not_creep_into_it_while_it_is_awake() {
    let mut world = scene(
        "size = [64, 64]\nsettings.sleep = false\nfill = [{material = 'sand', rect = [1, 40, 62, 23]}]
        body = [{rect = [24, 28, 12, 12], density = 3}]",
    );
    near(pose(world.run(10_000), 0).position[1], 34.0, 0.1);
}

#[test]
fn one_leaf_does_not_stop_a_sled() {
    let mut world = scene(
        "size = [260, 80]\nfill = [{material = 'wall', rect = [1, 39, 258, 1]}, {material = 'leaf', rect = [70, 38, 1, 1]}]
        body = [{rect = [10, 23, 40, 16], density = 7.8, velocity = [0.6, 0]}, {rect = [10, 63, 40, 16], density = 7.8, velocity = [0.6, 0]}]",
    );
    let [hindered, free] = [0, 1].map(|nth| pose(world.run(450), nth).position[0] - 30.0);
    within(hindered / free, 0.95, 1.0);
}

#[test]
fn a_dune_stops_a_sled_which_heaps_it_up() {
    let mut world = scene(
        "size = [260, 80]\nfill = [{material = 'sand', rect = [120, 69, 139, 10]}]
        body = [{rect = [40, 63, 40, 16], density = 7.8, velocity = [0.6, 0]}]",
    );
    within(pose(world.run(900), 0).position[0] + 20.0, 125.0, 195.0);
    assert!(world.extent(M::SAND, 1)[0] < 66.0);
    world.assert_sound();
}

#[test]
fn a_piston_stops_where_the_grains_have_no_room() {
    let mut world = scene(
        "size = [22, 100]\nfill = [{material = 'leaf', rect = [1, 60, 20, 39]}]\nbody = [{rect = [1, 20, 20, 30], density = 20}]",
    );
    within(pose(world.run(1000), 0).position[1] + 15.0, 60.0, 62.5);
    assert_eq!(world.amount(M::LEAF, |[_, y]| y < 60.0), 0.0);
}

#[test]
fn a_bullet_stops_in_sand() {
    let mut world = game(
        "size = [120, 400]\nfill = [{material = 'sand', rect = [1, 100, 118, 299]}]
        body = [{rect = [58, 10, 4, 4], density = 7.8, velocity = [0, 6]}]",
    );
    within(pose(world.run(600), 0).position[1], 115.0, 220.0);
    world.assert_sound();
}

#[test]
fn sand_stays_in_a_cart_and_on_a_tray() {
    let cart = "rects = [[120, 56, 40, 3], [120, 38, 3, 18], [157, 38, 3, 18]]";
    for (shape, velocity) in
        [(cart, [0.02, 0.0]), (cart, [-0.3, 0.0]), (cart, [0.05, -0.01]), ("rect = [95, 56, 90, 3]", [0.1, 0.0])]
    {
        let mut world = scene(&format!(
            "size = [300, 80]\nbody = [{{{shape}, kinematic = true, velocity = {velocity:?}}}]
            fill = [{{material = 'sand', rect = [123, 44, 34, 12]}}]"
        ));
        let [x, y] = pose(world.run((90.0 / f32::abs(velocity[0])) as u32), 0).position;
        within(world.amount(M::SAND, |at| (at[0] - x).abs() < 46.0 && at[1] < y + 6.0), 404.0, 408.0);
        near(world.centre(M::SAND)[0], x, 3.0);
    }
}

#[test]
fn poured_sand_does_not_jam_on_a_pool() {
    let mut world = scene(
        "size = [120, 170]\nfill = [{material = 'water', rect = [1, 60, 118, 109]}]
        source = [{material = 'sand', rect = [57, 10, 6, 2], rate = 1.0}]",
    );
    for _ in 0..4 {
        within(world.run(300).amount(M::SAND, |[_, y]| (44.0..52.0).contains(&y)), 5.0, 29.0);
        assert!(world.amount(M::WATER, |[_, y]| y < 40.0) < 3.0);
    }
    assert_eq!(world.account(M::SAND).now, 1200.0);
}
