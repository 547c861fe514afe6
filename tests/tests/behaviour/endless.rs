use std::sync::Arc;

use siltwater::{
    Body, BodyId, Edit, Emitter, EventKind, Focus, Joint, Map, Mask, MaterialId as M, MemoryStore, Plot, Pose, Rect,
    School, Shape, Store, View, World,
};
use siltwater_tests::{Chance, Probe, churn};

use crate::{named, near, within};

/// Rock from row 200 down, with a pool in every 300 columns and some sand in each pool.
pub fn hills(plot: &mut Plot) {
    let rock = plot.materials().id("rock").unwrap();
    plot.fill_with(|[x, y]| match (x.rem_euclid(300), y) {
        (_, ..200) => M::AIR,
        (100..220, 255..260) => M::SAND,
        (100..220, ..260) => M::WATER,
        _ => rock,
    });
}

pub fn empty_window() -> World {
    let mut world = World::new([448, 384]).unwrap();
    world.use_preset("game").unwrap();
    world
}

pub fn start(store: impl Store + 'static) -> (Map, World) {
    let (mut map, mut world) = (Map::new(hills, store), empty_window());
    assert_eq!(map.start(&mut world, [0, 0]).unwrap().generated.len(), 42);
    (map, world)
}

/// A crate on a rope, a stack, a boat, a falling piece of rock, fish, a spring and a wind.
pub fn furnish(world: &mut World) -> [BodyId; 4] {
    let ids = [[250.0, 120.0], [300.0, 195.0], [300.0, 185.0], [160.0, 199.0]]
        .map(|at| world.add_body(Body::new(Mask::rect(10, 10).unwrap(), Pose::at(at)).with_density(0.5)).unwrap());
    world.add_joint(None, ids[0], Joint::rope([220.0, 80.0], [250.0, 120.0])).unwrap();
    world.apply_torque(ids[0], 0.001, 5000).unwrap();
    world.fill(named(world, "rock"), [340, 70, 12, 9]);
    world.scatter_school(School::default(), 30, Shape::rect(105, 210, 110, 30), [1.0, 2.0]).unwrap();
    world.add_emitter(Emitter::source(M::WATER, Shape::rect(120, 70, 2, 2), 0.2)).unwrap();
    world.edit(&[Edit::force(Shape::rect(140, 220, 20, 20), [0.0005, 0.0], 5000)]).unwrap();
    ids
}

fn picture(world: &World, area: Rect) -> Vec<u8> {
    let mut rgba = vec![0; (4 * area.width * area.height) as usize];
    world.render_cells(View::Material, area, &mut rgba).unwrap();
    rgba
}

#[test]
fn all_that_has_left_comes_back_as_it_was() {
    for route in [&[[1, 0]; 40][..], &[[0, -1]; 9], &[[-3, 2], [-1, 5], [2, 2]], &[[1 << 29, -(1 << 29)]]] {
        let (mut map, mut world) = start(MemoryStore::default());
        let ids = furnish(&mut world);
        let (cells, before) = (Vec::from_iter(world.run(301).cells()), world.checkpoint());
        for &by in route {
            map.scroll(&mut world, by).unwrap();
            world.assert_accounts();
        }
        assert_eq!(
            (world.bodies().count(), world.joints().count(), world.fish().iter().len(), world.loose_matter().count()),
            (0, 0, 0, 0)
        );
        assert!(world.body(ids[0]).is_none() && world.account(M::WATER).stored > 6000.0);
        route.iter().rev().for_each(|by| _ = map.scroll(&mut world, by.map(|along| -along)).unwrap());

        let mut stayed = empty_window();
        stayed.rewind(&before);
        assert!(Vec::from_iter(world.cells()) == cells && world.origin() == [0, 0]);
        for id in ids {
            let [back, left] = [&world, &stayed].map(|world| world.body(id).unwrap().pose());
            assert_eq!((back.velocity, back.angle, back.spin), (left.velocity, left.angle, left.spin));
            [0, 1].into_iter().for_each(|axis| near(back.position[axis], left.position[axis], 1e-3));
        }
        for fish in stayed.fish().iter() {
            near(world.fish().get(fish.id).unwrap().position[0], fish.position[0], 3e-3);
        }
        assert_eq!((world.bodies().count(), world.loose_matter().count()), (5, stayed.loose_matter().count()));
        // The rope, the spring and the torque work on.
        let added = world.account(M::WATER).added;
        near((world.run(100).account(M::WATER).added - added) as f32, 20.0, 0.01);
        let [back, left] = [&world, stayed.run(100)].map(|world| world.body(ids[0]).unwrap().pose());
        near(back.position[1], left.position[1], 0.05);
        near(back.spin, left.spin, 1e-4);
        world.assert_sound();
    }
}

#[test]
fn what_slept_when_it_left_sleeps_through_a_flight_there_and_back() {
    let (mut map, mut world) = start(MemoryStore::default());
    let ids = [[300.0, 195.0], [300.0, 185.0]]
        .map(|at| world.add_body(Body::new(Mask::rect(10, 10).unwrap(), Pose::at(at))).unwrap());
    assert!(world.sleeps_within(5000));
    let pool = |world: &World| Vec::from_iter(world.cells().filter(|(place, _)| place[0] < 320));
    let (cells, mut memory) = (pool(world.run(600)), Vec::new());
    for way in [1, -1] {
        for _ in 0..60 {
            map.scroll(&mut world, [way, 0]).unwrap();
            assert!(world.run(24).events().is_empty());
            memory.push(world.memory());
        }
    }
    assert!(pool(&world) == cells && ids.iter().all(|&id| world.body(id).unwrap().is_asleep()));
    assert!(memory[60..].iter().max() <= memory[..30].iter().max().map(|most| most * 5 / 4).as_ref());

    // They still know what they lie on.
    world.remove_body(ids[0]);
    near(world.run(600).body(ids[1]).unwrap().pose().position[1], 195.0, 0.1);
    world.run(1000).fill(M::AIR, [280, 200, 40, 30]);
    near(world.run(600).body(ids[1]).unwrap().pose().position[1], 225.0, 0.1);
}

#[test]
fn the_ground_looks_the_same_wherever_the_window_lies() {
    let (mut map, mut world) = start(MemoryStore::default());
    let before = picture(&world, Rect::new(230, 190, 100, 100));
    world.take_changed();
    assert_eq!(map.scroll(&mut world, [2, -1]).unwrap().shift, [-128, 64]);
    assert!(picture(&world, Rect::new(102, 254, 100, 100)) == before);
    assert_eq!((world.origin(), world.take_changed().len()), ([128, -64], 6));
}

#[test]
fn a_generated_pool_is_at_rest_from_whichever_side_it_enters() {
    for way in [[1, 0], [-1, 0], [0, 1], [0, -1]] {
        let (mut map, mut world) = (Map::new(hills, MemoryStore::default()), empty_window());
        map.start(&mut world, way.map(|along| -8 * along)).unwrap();
        for _ in 0..8 {
            map.scroll(&mut world, way).unwrap();
            (0..6).for_each(|_| within(world.run(10).top_speed(), 0.0, 0.02));
        }
        assert!(world.sleeps_within(4000));
    }
}

#[test]
fn a_followed_body_falls_on_without_end_and_without_a_jolt() {
    let (mut map, mut world) = (Map::new(|_: &mut Plot| (), MemoryStore::default()), empty_window());
    map.start(&mut world, [0, 0]).unwrap();
    let id = world
        .add_body(Body::new(Mask::circle(4.0).unwrap(), Pose { velocity: [-2.0, 0.0], ..Pose::at([224.0, 192.0]) }))
        .unwrap();
    let mut last = [224.0, 192.0];
    for _ in 0..1000 {
        let pose = world.run(4).body(id).unwrap().pose();
        let on_map = [0, 1].map(|axis| world.origin()[axis] as f64 + f64::from(pose.position[axis]));
        [0, 1].into_iter().for_each(|axis| near((on_map[axis] - last[axis]) as f32, 4.0 * pose.velocity[axis], 0.05));
        map.follow(&mut world, pose.position).unwrap();
        last = on_map;
        assert!(world.events().iter().all(|event| event.kind != EventKind::Touched));
    }
    assert!(last[1] > 10_000.0);
}

#[test]
fn a_world_that_is_rewound_across_scrolls_runs_as_one_that_never_is() {
    let [(mut plain_map, mut plain), (mut map, mut world)] = [0, 1].map(|_| start(MemoryStore::default()));
    let play = |map: &mut Map, world: &mut World, seed: u64| {
        let mut chance = Chance(seed);
        churn(world, &[M::WATER, M::SAND, M::WOOD], 3, &mut chance);
        world.edit(&[Edit::blast(chance.point(world), 25.0, 8.0)]).unwrap();
        let home = world.origin().map(|along| (along / 64) as i32);
        map.scroll(world, home.map(|along| chance.pick(&[-3, -1, 0, 1, 3]) - along / 2)).unwrap();
        let [x, y] = chance.point(world).map(|along| along as i32 - 100);
        world.set_focus(&[Focus::new(Rect::new(x, y, 260, 260))][..chance.pick(&[0, 0, 1])]).unwrap();
        world.run(chance.pick(&[0, 9, 30])).assert_accounts();
    };
    [&mut plain, &mut world].into_iter().for_each(|world| _ = furnish(world));
    for round in 0..40 {
        let before = world.checkpoint();
        play(&mut plain_map, &mut plain, round);
        play(&mut map, &mut world, round);
        let after = world.checkpoint();
        world.rewind(&before);
        (1..4).for_each(|guess| play(&mut map, &mut world, 1000 * guess + round));
        world.rewind(&after);
        if round % 4 == 3 {
            map.save(&mut world).unwrap().write().unwrap();
            world = map.open().unwrap().unwrap();
        }
        assert_eq!(world.hash(), plain.hash(), "round {round}");
    }
    world.assert_sound();
}

#[test]
fn rubble_gives_up_its_id_when_it_leaves_and_a_tagged_piece_does_not() {
    let (mut map, mut world) = start(MemoryStore::default());
    [250, 300].into_iter().for_each(|x| world.fill(named(&world, "rock"), [x, 180, 9, 9]));
    let ids = Vec::from_iter(world.run(2).bodies().map(|body| body.id()));
    let mut properties = world.body(ids[0]).unwrap().properties();
    properties.tag = 7;
    world.set_properties(ids[0], properties).unwrap();
    map.scroll(&mut world, [20, 0]).unwrap();
    let other = world.add_body(Body::new(Mask::rect(3, 3).unwrap(), Pose::at([200.0, 100.0]))).unwrap();
    assert_eq!(other.index(), ids[1].index());
    map.scroll(&mut world, [-20, 0]).unwrap();
    assert_eq!((world.body(ids[0]).is_some(), world.body(ids[1]).is_some(), world.bodies().count()), (true, false, 2));
    world.assert_accounts();
}

#[test]
fn a_world_that_does_not_fit_a_map_is_refused_with_the_cause() {
    let store = Arc::new(MemoryStore::default());
    let (mut map, mut world) = start(Arc::clone(&store));
    let refusal = |result: siltwater::Result<siltwater::Scrolled>| result.unwrap_err().to_string();
    assert!(refusal(map.start(&mut World::new([200, 256]).unwrap(), [0, 0])).contains("multiples of 64"));
    assert!(refusal(map.start(&mut world, [0, 0])).contains("never have had matter"));
    assert!(refusal(map.scroll(&mut world, [i32::MAX, 0])).contains("a map reaches"));
    assert!(refusal(map.follow(&mut world, [f32::NAN, 0.0])).contains("`point`"));
    let mut copy = World::from_snapshot(&world.snapshot().unwrap()[..], 1 << 30).unwrap();
    assert_eq!(copy.run(50).hash(), world.run(50).hash());
    for stranger in [&mut copy, &mut empty_window(), &mut start(MemoryStore::default()).1] {
        assert!(refusal(map.scroll(stranger, [1, 0])).contains("not on this map"));
    }
    let save = map.save(&mut world).unwrap();
    assert!(map.save(&mut world).err().unwrap().to_string().contains("has not been written"));
    save.write().unwrap();
    assert!(refusal(Map::new(hills, store).start(&mut empty_window(), [0, 0])).contains("must be opened"));

    let rock = named(&world, "rock");
    let mut foreign = Map::new(move |plot: &mut Plot| plot.cells_mut()[9] = rock, MemoryStore::default());
    assert!(
        refusal(foreign.start(&mut World::new([192, 192]).unwrap(), [4, -5]))
            .starts_with("chunk 4, -5 of the map cannot be generated")
    );
}

#[test]
fn a_sea_that_is_entered_from_below_does_not_bounce() {
    // Under the arch in every 200 columns, the water does not see the sky.
    let sea = |plot: &mut Plot| {
        let rock = plot.materials().id("rock").unwrap();
        plot.fill_with(|[x, y]| match (x.rem_euclid(200), y) {
            (_, 900..) | (..30, 300..340) => rock,
            (_, ..20) => M::AIR,
            _ => M::WATER,
        });
    };
    let (mut map, mut world) = (Map::new(sea, MemoryStore::default()), empty_window());
    map.start(&mut world, [0, 9]).unwrap();
    near(world.run(2).cell([230, 100]).pressure / (0.0027 * 656.5), 1.0, 0.01);
    for nth in 0..11 {
        map.scroll(&mut world, [nth % 2, -1]).unwrap();
        within((0..20).map(|_| world.run(2).top_speed()).fold(0.0, f32::max), 0.0, 0.005);
    }
    let surface = (20 - world.origin()[1]) as i32;
    assert_eq!([-1, 0].map(|depth| world.cell([230, surface + depth]).fill.round()), [0.0, 1.0]);
}
