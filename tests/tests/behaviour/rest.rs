//! Whatever has no source, no moving kinematic body and no fish comes to rest.

use siltwater::{MaterialId as M, Shape, World};
use siltwater_tests::{Chance, Probe, world};

use crate::bodies::{block, pose};
use crate::determinism::busy_world;
use crate::{near, within};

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
    let mut world = world([100, 70], &[(M::WATER, [1, 36, 98, 33]), (M::SAND, [30, 24, 9, 6])]);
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

/// A scene has either bodies and oil, or matter that breaks into `scraps`. Bodies do not push scraps aside and can stay
/// awake among them, and oil takes even longer to spread between them. Leaves are left out: a thick raft of them does not
/// always come to rest, as the manual says among the known limits.
fn random_scene(seed: u64, scraps: bool) -> World {
    let chance = &mut Chance(seed);
    let [width, height] = [chance.between(50.0, 90.0), chance.between(45.0, 75.0)].map(|side| side as i32);
    let depth = chance.between(-8.0, 28.0).max(0.0) as i32;
    let mut world = world([width as u32, height as u32], &[(M::WATER, [1, height - 1 - depth, width, depth])]);
    let materials: &[M] = match scraps {
        true => &[M::WALL, M::WATER, M::SAND, M::DIRT, M::ROOT, M::METAL, M::SEED, M::WOOD],
        false => &[M::WALL, M::WATER, M::OIL, M::SAND, M::DIRT],
    };
    for _ in 0..if scraps { 5 } else { 3 } {
        let material = chance.pick(materials);
        let [x, y] = chance.point(&world);
        world.paint(material, Shape::circle([x, 16.0 + 0.5 * y], chance.between(1.0, 7.0))).unwrap();
    }
    for nth in 0..if scraps { 0 } else { chance.pick(&[0, 1, 2]) } {
        let [long, short] = [chance.between(6.0, 14.0), chance.between(4.0, 8.0)].map(|side| side as u32);
        let body = block(long, short, [12.0 + 24.0 * nth as f32, 8.0], chance.between(-0.4, 0.4));
        world.add_body(body.with_density(chance.pick(&[0.3, 0.6, 0.8, 1.5, 3.0]))).unwrap();
    }
    world
}

/// Oil takes minutes to spread over a pool, hence the time allowed. `SILTWATER_REST_SCENES` asks for more scenes.
#[test]
fn random_scenes_sleep_and_what_sleeps_would_not_have_moved() {
    let scenes = std::env::var("SILTWATER_REST_SCENES").map_or(12, |count| count.parse().unwrap());
    let mut tipped = Vec::new();
    for (seed, scraps) in (0..scenes).flat_map(|seed| [(seed, false), (seed, true)]) {
        let mut world = random_scene(seed, scraps);
        assert!(world.sleeps_within(36_000), "scene {seed}, scraps {scraps}");
        let [width, height] = world.size().map(|side| side as i32);
        let fills =
            |world: &World| Vec::from_iter((0..width * height).map(|nth| world.cell([nth % width, nth / width]).fill));
        let places = |world: &World| Vec::from_iter(world.bodies().flat_map(|body| body.pose().position));
        let particles = |world: &World| {
            let is_particle = |material: M| material != M::WATER && material != M::OIL;
            Vec::from_iter(world.cells().filter(|(_, cell)| is_particle(cell.material)).map(|(place, _)| place))
        };
        let (asleep, placed, lying) = (fills(&world), places(&world), particles(&world));
        world.set("sleep", 0.0).unwrap();
        if particles(world.run(240)) != lying {
            tipped.push((seed, scraps));
            continue;
        }
        let most = |before: Vec<f32>, after: Vec<f32>| {
            before.iter().zip(after).fold(0.0, |most, (a, b)| (a - b).abs().max(most))
        };
        // At the speed of sleep, matter goes a quarter of a cell in this second.
        let changes = [most(asleep, fills(&world)), most(placed, places(&world))];
        assert!(changes.iter().all(|&change| change < 0.25), "scene {seed}, scraps {scraps}: {changes:?}");
    }
    // A particle that creeps slower than that can be at its cell's very face. It is in one scene of fifty.
    assert!(10 * tipped.len() as u64 <= 2 * scenes, "{tipped:?}");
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
