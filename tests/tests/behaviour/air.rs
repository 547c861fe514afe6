//! Air with pressure.

use siltwater::{Emitter, MaterialId, Shape, World};
use siltwater_tests::{Probe, heat};

use crate::{fills, near, pose, scene, within};

fn aired(size: [u32; 2], text: &str) -> World {
    scene(&format!("size = {size:?}\n{text}"))
}

fn water(world: &World, [x, y, width, height]: [i32; 4]) -> f32 {
    world.amount_in(Shape::rect(x, y, width as u32, height as u32), MaterialId::WATER) as f32
}

#[test]
fn a_primed_siphon_draws_its_tank_down_to_its_mouth() {
    let walls = [[47, 17, 28, 10], [47, 17, 10, 46], [65, 17, 10, 74], [1, 71, 60, 2], [59, 27, 2, 46]]
        .map(|rect| ("wall", rect));
    let bore = [[49, 19, 24, 6], [49, 19, 6, 44], [67, 19, 6, 72]].map(|rect| ("water", rect));
    let mut world = aired([112, 132], &fills(&[&[("water", [1, 33, 58, 38])], &walls[..], &bore].concat()));
    // The mouth is 8 over the floor. Once air gets in, what is in the rising leg falls back: 4 at most.
    let levels = Vec::from_iter((0..60).map(|_| water(world.run(100), [1, 1, 46, 70]) / 46.0));
    within(levels.iter().copied().fold(38.0, f32::min), 5.0, 8.5);
    within(levels[59], 7.0, 12.0);
}

#[test]
fn an_upturned_glass_stays_full_and_sleeps() {
    let text = fills(&[("water", [1, 45, 64, 28]), ("wall", [23, 13, 20, 38]), ("water", [25, 15, 16, 36])]);
    let mut world = aired([66, 74], &text);
    near(water(world.run(3000), [25, 15, 16, 36]) / 576.0, 1.0, 0.01);
    assert_eq!(world.stats().awake_cells, 0);
    near(world.cell([30, 15]).pressure, -29.5 * 0.0027, 0.004);
}

#[test]
fn the_air_in_a_bell_follows_boyle_as_the_water_rises() {
    let mut world = aired(heat::BELL_TANK, "");
    for [depth, height] in heat::bell(&mut world) {
        near(height / heat::boyle(depth), 1.0, 0.02);
    }
    within(world.air_pressure([20, 122]), 0.25, 0.3);
    assert_eq!(world.run(8000).stats().awake_cells, 0);
}

#[test]
fn a_bubble_rises_and_bursts() {
    let text = fills(&[("water", [1, 17, 48, 104])]) + "[[fill]]\nmaterial = 'air'\ncircle = [25, 100, 6]";
    let mut world = aired([50, 122], &text);
    let air = |world: &World, top: i32| 48.0 * 30.0 - water(world, [1, top, 48, 30]);
    assert!(air(world.run(250), 90) < 20.0 && air(&world, 30) + air(&world, 60) > 70.0);
    assert!(air(world.run(1500), 30) + air(&world, 60) < 10.0);
}

#[test]
fn a_capsized_hull_floats_on_its_air() {
    let hull = "[[body]]\nrects = [[30, 24, 60, 3], [30, 27, 3, 14], [87, 27, 3, 14]]\ndensity = 2.0\n";
    let text = fills(&[("water", [1, 42, 118, 77])]) + hull;
    let mut world = aired([120, 120], &text);
    within(pose(world.run(4000), 0).position[1], 30.0, 48.0);
    assert!(world.air_pressure([60, pose(&world, 0).position[1] as i32 + 2]) > 0.01);
}

#[test]
fn air_escapes_through_a_heap_and_not_through_a_lid() {
    let level_under = |lid: &str| {
        let walls = [
            ("wall", [20, 10, 40, 50]),
            ("water", [22, 50, 38, 10]),
            ("air", [22, 20, 37, 30]),
            ("wall", [58, 20, 2, 40]),
        ];
        // The plug lies on a shelf, in a passage that leads out to the left.
        let passage =
            [("air", [20, 22, 2, 6]), ("wall", [8, 28, 24, 2]), ("wall", [8, 20, 14, 2]), (lid, [12, 22, 16, 6])];
        let text = fills(&[&[("water", [1, 50, 78, 29])], &walls[..], &passage].concat());
        let mut world = aired([80, 80], &text);
        world.add_emitter(Emitter::source(MaterialId::WATER, Shape::rect(66, 70, 6, 6), 0.5).until(1500)).unwrap();
        water(world.run(3000), [34, 20, 20, 30]) / 20.0
    };
    assert!(level_under("dirt") > 9.0 && level_under("wall") < 4.5);
}

#[test]
fn a_piston_rests_on_dry_air() {
    let piston = "[[body]]\nrects = [[11, 20, 20, 10]]\ndensity = 2.0\nfriction = 0.0\n";
    let mut world = aired([42, 82], &(fills(&[("wall", [1, 10, 10, 71]), ("wall", [31, 10, 10, 71])]) + piston));
    let heights = Vec::from_iter((0..2000).map(|_| 76.0 - pose(world.run(1), 0).position[1]));
    near(heights.iter().sum::<f32>() / 2000.0, 51.0 / 1.2, 1.5);
}

#[test]
fn each_of_many_bells_keeps_its_own_air() {
    let mut world = siltwater_tests::world([500, 70], &[(MaterialId::WATER, [1, 10, 498, 59])]);
    let bells = Vec::from_iter((0..60).map(|nth| [12 + nth % 30 * 16, 18 + nth / 30 * 22 + nth % 5]));
    for &[x, y] in &bells {
        world.fill(MaterialId::WALL, [x, y, 8, 14]);
        world.fill(MaterialId::AIR, [x + 1, y + 1, 6, 13]);
    }
    let surface = 69.0 - world.run(2400).heights(MaterialId::WATER)[5];
    for [x, y] in bells {
        let level = (y + 1..).find(|&y| world.cell([x + 4, y]).fill > 0.5).unwrap();
        near(world.air_pressure([x + 4, y + 1]) / siltwater_tests::GRAVITY, level as f32 - surface, 1.5);
        within((level - y) as f32, 7.0, 14.0);
    }
}
