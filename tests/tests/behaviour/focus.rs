use siltwater::{CellInfo, Edit, Focus, MaterialId as M, Rect, Shape, World};
use siltwater_tests::{Chance, Probe, churn};

use crate::{game, near, pose, scene, spread, within};

fn look_at(world: &mut World, [x, y, width, height]: [i32; 4]) {
    world.set_focus(&[Focus::new(Rect::new(x, y, width as u32, height as u32))]).unwrap();
}

/// All that can be read of what lies to the right of a column.
fn all_beyond(world: &World, x: f32) -> String {
    let cells: Vec<([i32; 2], CellInfo)> = world.cells().filter(|(place, _)| place[0] as f32 >= x).collect();
    let mut specks = Vec::from_iter(world.loose_matter().filter(|matter| matter.position[0] >= x));
    specks.sort_by(|a, b| (a.position, a.velocity).partial_cmp(&(b.position, b.velocity)).unwrap());
    let bodies = Vec::from_iter(world.bodies().map(|body| body.pose()).filter(|pose| pose.position[0] >= x));
    let mut fish = Vec::from_iter(world.fish().iter().filter(|fish| fish.position[0] >= x));
    fish.sort_by_key(|fish| fish.id);
    format!("{cells:?} {specks:?} {bodies:?} {fish:?}")
}

const TWO_SPRINGS: &str = "size = [640, 256]
    fill = [{material = 'water', rect = [1, 200, 638, 55]}]
    source = [{material = 'water', rect = [100, 9, 3, 2], rate = 0.6}, {material = 'sand', rect = [500, 9, 3, 2], rate = 0.5}]
    force = [{rect = [400, 210, 30, 30], force = [0.001, 0]}]
    body = [{rects = [[420, 20, 12, 6]], spin = 0.01}, {rects = [[560, 60, 9, 9]], kinematic = true, velocity = [0.02, 0]}]
    school = [{count = 60, rect = [10, 210, 620, 40]}]";

#[test]
fn all_outside_the_focus_pauses_with_its_velocity_and_resumes() {
    let mut world = scene(TWO_SPRINGS);
    look_at(world.run(280), [0, 0, 300, 256]);
    let (paused, sand, falling) = (all_beyond(&world, 320.0), world.account(M::SAND), pose(&world, 0));
    assert!(falling.velocity[1] > 0.3);
    world.run(900).assert_sound();
    assert!(all_beyond(&world, 320.0) == paused && world.account(M::SAND) == sand);
    assert!(world.stats().awake_cells <= 320 * 256 && world.is_paused([320, 9]) && !world.is_paused([319, 9]));
    near(world.account(M::WATER).added as f32, 638.0 * 55.0 + 0.6 * 1180.0, 1.0);

    world.set_focus(&[]).unwrap();
    near(pose(world.run(10), 0).position[1], falling.position[1] + 10.0 * falling.velocity[1], 0.3);
    near(world.run(90).account(M::SAND).added as f32, sand.added as f32 + 50.0, 1.0);
}

#[test]
fn liquid_that_was_paused_goes_on_to_the_same_bits() {
    // A wave without spray, since chance goes by the step.
    let start = || {
        scene(&format!(
            "size = [300, 130]\n{}",
            crate::fills(&[("water", [1, 90, 298, 39]), ("water", [1, 84, 70, 6])])
        ))
    };
    let (mut unbroken, mut paused) = (start(), start());
    look_at(paused.run(150), [900, 0, 9, 9]);
    assert_eq!(paused.run(608).stats().awake_cells, 0);
    paused.set_focus(&[]).unwrap();
    assert_eq!(paused.run(200).hash(), unbroken.run(350).hash());
}

#[test]
fn a_focus_that_moves_over_a_deep_lake_leaves_it_level_and_still() {
    for (start, velocity) in
        [("[0, 0", "[2.5, 0]"), ("[0, 300", "[0.7, 0]"), ("[200, -200", "[0.3, 0.6]"), ("[700, 500", "[-0.7, -0.6]")]
    {
        let lake = "size = [900, 520]\nfill = [{material = 'water', rect = [1, 100, 898, 419]}]";
        let mut world = scene(&format!("{lake}\nfocus = [{{rect = {start}, 200, 150], velocity = {velocity}}}]"));
        (0..20).for_each(|_| within(world.run(50).top_speed(), 0.0, 0.003));
        within(spread(&world.heights(M::WATER)[1..899]), 0.0, 0.2);
        world.assert_sound();
    }
}

#[test]
fn a_focus_that_passes_springs_leaves_no_step_higher_than_their_waves() {
    let springs = [300, 800].map(|x| format!("{{material = 'water', rect = [{x}, 160, 3, 2], rate = 0.5}}")).join(",");
    let lake =
        format!("size = [1200, 300]\nfill = [{{material = 'water', rect = [1, 220, 1198, 79]}}]\nsource = [{springs}]");
    let mut world = scene(&format!("{lake}\nfocus = [{{rect = [0, 0, 420, 300], velocity = [2.5, 0]}}]"));
    let depth = |world: &World, x: i32| world.amount_in(Shape::rect(x, 206, 1, 93), M::WATER) as f32;
    world.run(500).assert_sound();
    (64..1199).step_by(64).for_each(|x| near(depth(&world, x), depth(&world, x - 1), 3.0));
    assert!(world.cells().all(|(_, cell)| cell.fill < 1.2));
}

#[test]
fn a_sleeping_lake_stays_asleep_under_a_moving_focus() {
    let mut world = game("size = [900, 200]\nfill = [{material = 'water', rect = [1, 100, 898, 99]}]");
    assert!(world.sleeps_within(2000));
    world.set_focus(&[Focus::new(Rect::new(0, 0, 200, 200)).with_velocity([1.0, 0.0])]).unwrap();
    assert!((0..700).all(|_| world.run(1).stats().awake_cells == 0));
    assert_eq!(world.focus()[0].area(), Rect::new(700, 0, 200, 200));
}

#[test]
fn water_that_leans_on_the_edge_of_the_focus_runs_once_that_has_moved_on() {
    for detour in [false, true] {
        let mut world = crate::scene("size = [256, 64]\nfocus = [{rect = [0, 0, 128, 64]}]");
        world.fill(M::WATER, [1, 33, 127, 30]);
        assert!(world.sleeps_within(2000));
        assert_eq!(world.amount(M::WATER, |[x, _]| x > 128.0), 0.0);
        if detour {
            look_at(&mut world, [128, 0, 128, 64]);
            assert!(world.sleeps_within(10));
        }
        look_at(&mut world, [0, 0, 256, 64]);
        assert!(world.run(1).sleeps_within(20_000));
        within(spread(&world.heights(M::WATER)[1..255]), 0.0, 0.5);
    }
}

#[test]
fn paused_sand_falls_once_it_is_in_focus_if_its_floor_was_dug_away() {
    let mut world = game(
        "size = [128, 192]\nfill = [{material = 'wall', rect = [1, 64, 126, 9]}, {material = 'sand', rect = [1, 54, 126, 10]}]",
    );
    assert!(world.sleeps_within(2000));
    look_at(&mut world, [0, 64, 128, 128]);
    world.fill(M::AIR, [1, 64, 126, 9]);
    within(world.run(1500).extent(M::SAND, 1)[1], 60.0, 64.0);
    world.set_focus(&[]).unwrap();
    within(world.run(1500).extent(M::SAND, 1)[0], 170.0, 191.0);
}

#[test]
fn fish_and_spray_do_not_gather_at_the_edge_of_the_focus() {
    let mut world = game(
        "size = [512, 256]\nfocus = [{rect = [0, 0, 256, 256]}]\nfill = [{material = 'water', rect = [1, 200, 510, 55]}]
        school = [{count = 80, rect = [100, 210, 150, 40]}]
        source = [{material = 'water', rect = [150, 60, 2, 2], rate = 0.3, velocity = [2, 0], until = 2000}]",
    );
    assert!(world.run(3000).fish().iter().all(|fish| fish.position[0] < 256.0));
    assert_eq!((world.loose_matter().count(), world.amount(M::WATER, |[x, _]| x > 256.0)), (0, 255.0 * 55.0));
}

#[test]
fn rain_over_a_whole_level_falls_at_its_own_density_in_each_focus() {
    let mut world = crate::scene(
        "size = [1026, 128]\nsource = [{material = 'water', rect = [1, 5, 1024, 1], rate = 2}]
        focus = [{rect = [64, 0, 128, 128]}, {rect = [128, 0, 128, 60]}, {rect = [640, 0, 64, 128]}]",
    );
    near(world.run(100).account(M::WATER).added as f32, 200.0 * 256.0 / 1024.0, 0.01);
}

#[test]
fn a_paused_body_holds_what_hangs_from_it_and_what_hits_it() {
    let mut world = game(
        "size = [256, 200]\nfocus = [{rect = [0, 64, 128, 136]}]
        body = [{rects = [[60, 50, 8, 8]]}, {rects = [[60, 90, 8, 8]]}, {rects = [[100, 150, 60, 6]]}, {rects = [[104, 120, 8, 8]]}]
        joint = [{kind = 'rope', bodies = [0, 1], at = [64, 54], to = [64, 94]}]",
    );
    world.run(1200);
    for (body, height) in [54.0, 94.0, 153.0, 146.0].into_iter().enumerate() {
        near(pose(&world, body as u64).position[1], height, 0.3);
    }
}

#[test]
fn jumping_focus_areas_lose_nothing_and_repeat_across_threads_snapshots_and_rewinds() {
    for seed in 0..3 {
        let [mut plain, mut other] = [0, 1].map(|_| game(TWO_SPRINGS));
        for round in 0..14 {
            for world in [&mut plain, &mut other] {
                let mut chance = Chance(100 * seed as u64 + round);
                churn(world, &[M::WATER, M::SAND, M::OIL, M::WOOD], 4, &mut chance);
                world
                    .edit(&[
                        Edit::blast(chance.point(world), 30.0, 3.0),
                        Edit::scoop(Shape::circle(chance.point(world), 9.0), None),
                    ])
                    .unwrap();
                let areas = [0, 1].map(|_| {
                    let [x, y] = chance.point(world).map(|along| along as i32 - 80);
                    Focus::new(Rect::new(x, y, 200, 130))
                        .with_velocity([chance.between(-3.0, 3.0), chance.between(-2.0, 2.0)])
                });
                world.set_focus(&areas[..round as usize % 5 % 3]).unwrap();
            }
            let checkpoint = other.run(21).checkpoint();
            look_at(&mut other, [200, 0, 300, 300]);
            other.run(9).rewind(&checkpoint);
            other = World::from_snapshot(&other.run(20).snapshot().unwrap()[..], 1 << 30).unwrap();
            other.set_threads(2).unwrap();
            assert_eq!(other.run(20).hash(), plain.run(61).hash(), "seed {seed}, round {round}");
            assert_eq!(other.hash(), plain.hash());
            plain.assert_sound();
        }
    }
}
