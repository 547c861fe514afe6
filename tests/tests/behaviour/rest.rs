//! Whatever has no source, no moving kinematic body and no fish comes to rest.

use siltwater::{MaterialId as M, Phase, Shape, World};
use siltwater_tests::{LAST_EDIT, Probe, random_scene, world};

use crate::bodies::{block, pose};
use crate::determinism::busy_world;
use crate::{fills, game, near, now, scene, spread, within};

/// Thirty seconds.
const SETTLING: u32 = 7200;

#[test]
fn water_sealed_under_a_sunken_crate_does_not_race() {
    let mut world = world([70, 70], &[(M::WATER, [1, 25, 68, 44])]);
    let id = world.add_body(block(16, 9, [33.0, 15.0], -0.35).with_density(2.5)).unwrap();
    assert!(world.sleeps_within(SETTLING));
    near((2.0 * pose(&world, id).angle).sin(), 0.0, 0.02);
}

#[test]
fn water_between_stacked_crates_does_not_race() {
    let mut world = world([60, 70], &[(M::WATER, [1, 20, 58, 49])]);
    for y in [65.0, 56.0, 47.0] {
        world.add_body(block(12, 8, [30.0, y], 0.0).with_density(2.5)).unwrap();
    }
    assert!(world.sleeps_within(SETTLING));
}

#[test]
fn a_leaf_stops_bobbing_at_any_level_of_its_pool() {
    for tenths in 1..=10 {
        let mut world = world([40, 30], &[(M::WATER, [1, 16, 38, 13]), (M::LEAF, [20, 10, 1, 1])]);
        let row = siltwater::Edit::paint(M::WATER, Shape::rect(1, 15, 38, 1)).with_fill(tenths as f32 / 10.0);
        world.edit(&[row]).unwrap();
        assert!(world.sleeps_within(3000), "{tenths}");
        within(world.centre(M::LEAF)[1], 14.0, 17.0);
    }
}

#[test]
fn a_light_crate_stops_trembling_in_a_shallow_pool() {
    let mut world = world([70, 50], &[(M::WATER, [1, 35, 68, 14])]);
    let id = world.add_body(block(13, 9, [10.5, 28.0], 0.2).with_density(0.3)).unwrap();
    assert!(world.sleeps_within(SETTLING));
    near(world.body(id).unwrap().buoyancy().submerged_fraction, 0.3, 0.03);
}

#[test]
fn a_raft_that_lists_under_sand_stops_rocking() {
    let mut world = world([100, 70], &[(M::WATER, [1, 36, 98, 33]), (M::SAND, [38, 25, 9, 6])]);
    let id = world.add_body(block(44, 8, [48.0, 35.0], 0.0).with_density(0.4)).unwrap();
    assert!(world.sleeps_within(SETTLING));
    within(pose(&world, id).angle, -0.3, -0.02);
}

#[test]
fn a_sheet_of_water_runs_down_a_hill_and_does_not_creep() {
    let mut world = world([240, 100], &[]);
    world.paint(M::WALL, Shape::circle([120.0, 200.0], 150.0)).unwrap();
    world.paint(M::WATER, Shape::circle([112.0, 35.0], 8.0)).unwrap();
    let total = world.account(M::WATER).now as f32;
    within(world.run(2400).amount(M::WATER, |[x, _]| (40.0..200.0).contains(&x)) / total, 0.0, 0.15);
    assert!(world.sleeps_within(2400));
}

#[test]
fn a_leaf_under_a_puddle_on_a_raft_does_not_bob() {
    // The leaf's row ends at air, inside a box, although it has water above and below.
    let fills =
        [(M::WATER, [1, 10, 38, 19]), (M::WALL, [1, 13, 5, 3]), (M::AIR, [1, 14, 4, 1]), (M::LEAF, [5, 14, 9, 1])];
    let mut world = world([40, 30], &fills);
    assert!(world.sleeps_within(SETTLING));
    within(world.centre(M::LEAF)[1], 8.0, 12.0);
}

#[test]
fn leaves_under_a_ceiling_stop_pushing() {
    let fills = [(M::WATER, [1, 5, 38, 24]), (M::WALL, [10, 10, 9, 8]), (M::LEAF, [14, 12, 1, 6])];
    let mut world = world([40, 30], &fills);
    assert!(world.sleeps_within(1000));
    assert_eq!(world.extent(M::LEAF, 1), [12.5, 17.5]);
}

#[test]
fn a_metal_bridge_does_not_push_a_leaf_under_again_and_again() {
    let fills =
        [(M::WATER, [1, 5, 38, 24]), (M::METAL, [10, 22, 7, 7]), (M::WATER, [13, 26, 1, 3]), (M::LEAF, [13, 26, 1, 1])];
    assert!(world([40, 30], &fills).sleeps_within(1000));
}

#[test]
fn a_sunken_heap_of_roots_does_not_pluck_at_itself() {
    let mut world = world([60, 50], &[(M::WATER, [1, 20, 58, 29])]);
    world.paint(M::ROOT, Shape::circle([30.0, 28.0], 6.0)).unwrap();
    assert!(world.sleeps_within(SETTLING));
}

#[test]
fn a_wide_light_raft_does_not_hum_over_a_shallow_bed() {
    for (depth, density) in [(8, 0.05), (8, 0.3), (15, 0.1), (15, 0.3)] {
        let mut world = world([64, 64], &[(M::WATER, [1, 63 - depth, 62, depth])]);
        let id = world.add_body(block(30, 4, [35.0, 60.0 - depth as f32], 0.0).with_density(density)).unwrap();
        assert!(world.sleeps_within(9000), "{depth} {density}");
        near(world.body(id).unwrap().buoyancy().submerged_fraction, density, 0.05);
    }
}

#[test]
fn sand_beside_a_stream_falls_at_once_however_long_it_has_lain() {
    let silo = [
        (M::WALL, [8, 1, 24, 130]),
        (M::AIR, [10, 1, 20, 128]),
        (M::SAND, [10, 30, 20, 99]),
        (M::SAND, [20, 20, 1, 1]),
    ];
    for wait in [1500, 2500, 3500] {
        let mut world = world([128, 260], &silo);
        world.add_emitter(siltwater::Emitter::source(M::WATER, Shape::rect(68, 4, 2, 2), 0.1)).unwrap();
        world.run(wait).fill(M::AIR, [10, 129, 20, 2]);
        within(world.run(600).extent(M::SAND, 1)[0], 70.0, 260.0);
    }
}

/// Rock with a cave in it, and then some more fills.
fn cave(more: &str) -> World {
    let rock = "{material = 'rock', rect = [1, 1, 148, 108]}, {material = 'air', circle = [70, 55, 34]}";
    game(&format!("size = [150, 110]\nfill = [{rock}, {more}]"))
}

#[test]
fn what_is_painted_at_rest_sleeps_within_a_second_or_two() {
    let pool = |liquid: &str| {
        format!("{{material = '{liquid}', circle = [70, 55, 34]}}, {{material = 'air', rect = [30, 15, 80, 45]}}")
    };
    assert!(cave(&pool("water")).sleeps_within(240));
    assert!(cave(&pool("lava")).sleeps_within(480));
    assert!(cave("{material = 'sand', circle = [125, 64, 12]}").sleeps_within(120));
}

#[test]
fn a_slow_swing_is_not_caught_at_its_turning_point() {
    let fills = [(M::WATER, [1, 40, 178, 39]), (M::WALL, [9, 1, 162, 70]), (M::WATER, [1, 36, 8, 4])];
    let mut world = world([180, 80], &fills);
    assert!(world.sleeps_within(14_400));
    let heights = world.heights(M::WATER);
    near(heights[4], heights[175], 0.4);
}

#[test]
fn oil_painted_level_beside_water_does_not_sleep_there() {
    let mut world = world([80, 40], &[(M::WATER, [1, 20, 60, 19]), (M::OIL, [61, 20, 18, 19])]);
    assert!(world.sleeps_within(21_600));
    within(spread(&world.heights(M::OIL)[1..79]), 0.0, 1.0);
}

#[test]
fn a_box_on_a_spring_stops_swinging() {
    let joint = "joint = [{kind = 'spring', bodies = [0], at = [40, 4]}]";
    let mut world = game(&format!("size = [80, 80]\nbody = [{{rect = [52, 20, 6, 6]}}]\n{joint}"));
    assert!(world.sleeps_within(28_800));
    near(crate::pose(&world, 0).position[0], 40.0, 1.0);
}

#[test]
fn acid_thinned_in_a_pool_does_not_keep_it_awake() {
    let pool =
        [("soil", [1, 30, 78, 29]), ("water", [1, 22, 78, 8]), ("acid", [30, 10, 8, 8]), ("oil", [50, 10, 6, 6])];
    let mut world = game(&format!("size = [80, 60]\n{}", fills(&pool)));
    assert!(world.sleeps_within(21_600));
    // It stays in solution once it is too thin to eat soil.
    within(now(&world, "acid") / now(&world, "water"), 0.0, 1.0 / 32.0);
}

#[test]
fn drops_shut_into_a_crust_of_lava_get_out() {
    let pool = [("water", [1, 45, 98, 24]), ("lava", [40, 20, 16, 16])];
    let mut world = game(&format!("size = [100, 70]\n{}", fills(&pool)));
    assert!(now(world.run(3000), "rock") + now(&world, "gravel") > 250.0);
    assert!((0..100).any(|_| world.run(200).stats().flying == 0));
    world.assert_sound();
}

/// Whether a world has bodies, and grains that liquid bears. The two can shove each other for ever.
fn has_raft(world: &World) -> bool {
    let material = |place: [i32; 2]| world.materials().get(world.cell(place).material).unwrap();
    let floats = |[x, y]: [i32; 2]| {
        let (own, below) = (material([x, y]), material([x, y + 1]));
        own.phase == Phase::Grain && below.phase == Phase::Liquid && own.density < below.density
    };
    world.bodies().count() > 0 && world.cells().filter(|&(place, _)| floats(place)).count() >= 3
}

/// The most by which a cell's fill or a body's place changes in a second, once a world is kept from sleeping.
fn change_if_kept_awake(world: &mut World) -> f32 {
    let [width, height] = world.size().map(|side| side as i32);
    let state = |world: &World| {
        let fills = (0..width * height).map(|nth| world.cell([nth % width, nth / width]).fill);
        Vec::from_iter(fills.chain(world.bodies().flat_map(|body| body.pose().position)))
    };
    let present = world.checkpoint();
    let asleep = state(world.run(240));
    world.rewind(&present);
    world.set("sleep", 0.0).unwrap();
    asleep.iter().zip(state(world.run(240))).fold(0.0, |most, (a, b)| (a - b).abs().max(most))
}

/// Of some scenes, one in 24 may take longer than its `steps`, and as many may sleep with a grain on the very face of its cell.
fn assert_rest(seeds: std::ops::Range<u64>, with_heat: bool, steps: u32) {
    let (mut late, mut moved) = (Vec::new(), Vec::new());
    for seed in seeds.clone() {
        let mut world = scene(&random_scene(seed, with_heat));
        if !world.run(LAST_EDIT).sleeps_within(steps - LAST_EDIT) {
            late.extend((!has_raft(&world)).then_some(seed));
        // At the speed of sleep, matter goes a quarter of a cell in that second.
        } else if change_if_kept_awake(&mut world) > 0.25 {
            moved.push(seed);
        }
    }
    assert!(late.len().max(moved.len()) <= seeds.count().div_ceil(24), "late {late:?}, moved {moved:?}");
}

/// `SILTWATER_REST_SCENES` asks for more scenes.
fn scenes() -> u64 {
    std::env::var("SILTWATER_REST_SCENES").map_or(24, |count| count.parse().unwrap())
}

#[test]
fn random_scenes_sleep_in_a_minute_and_a_half_and_would_not_have_moved() {
    assert_rest(0..scenes(), false, 21_600);
}

#[test]
fn random_scenes_with_ice_or_lava_sleep_once_that_is_spent() {
    assert_rest(100..100 + scenes() / 4, true, 200_000);
}

#[test]
fn skipping_the_blocks_at_rest_changes_no_bit() {
    let dunes = || {
        let mut world = world([200, 140], &[(M::WATER, [1, 70, 198, 69]), (M::DIRT, [150, 100, 40, 39])]);
        world.paint(M::SAND, Shape::circle([70.0, 190.0], 110.0)).unwrap();
        for (material, x) in [(M::SAND, 62), (M::WATER, 120), (M::LEAF, 170)] {
            world.add_emitter(siltwater::Emitter::source(material, Shape::rect(x, 50, 3, 2), 0.1).until(500)).unwrap();
        }
        world.add_body(block(10, 8, [100.0, 60.0], 0.3).with_density(3.0)).unwrap();
        world
    };
    for (mut skipping, mut thorough, steps) in [(dunes(), dunes(), 1200), (busy_world(true), busy_world(true), 100)] {
        for _ in 0..steps {
            // A world that is rewound knows of no block that it rests.
            let present = thorough.run(1).checkpoint();
            thorough.rewind(&present);
        }
        assert_eq!(skipping.run(steps).hash(), thorough.hash());
    }
}

#[test]
fn foam_under_the_suction_of_a_bell_does_not_boil_for_ever() {
    let bell =
        [("water", [1, 50, 68, 19]), ("wall", [20, 20, 30, 36]), ("water", [22, 26, 26, 30]), ("air", [22, 22, 26, 4])];
    let stir = "edit = [{kind = 'impulse', rect = [22, 26, 13, 10], impulse = [0.3, -0.6], step = 600}]";
    let mut world = game(&format!("size = [70, 70]\n{stir}\n{}", fills(&bell)));
    assert!(world.run(601).sleeps_within(7200));
}

#[test]
fn a_block_of_dirt_sinks_wherever_the_surface_lies() {
    for surface in 44..52 {
        let matter = [("water", [1, surface, 98, 119 - surface]), ("dirt", [36, surface - 36, 26, 24])];
        let mut world = game(&format!("size = [100, 120]\n{}", fills(&matter)));
        let dry = world.run(1500).cells().filter(|(place, cell)| cell.material == M::DIRT && place[1] < surface - 8);
        assert_eq!(dry.count(), 0, "surface at {surface}");
    }
}
